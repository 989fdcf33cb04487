"""Documents with their right tags, their vocabulary and their splits."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from giant.tagging.linking import NodeLinker
from giant.tagging.vocabulary import Vocabulary


@dataclass(frozen=True)
class TaggedSet:
    vocabulary: Vocabulary
    documents: pd.DataFrame  # id, title, text, tags, split
    judged: np.ndarray | None = None  # the nodes whose absence from a document's tags means "wrong"
    strays: pd.DataFrame = field(
        default_factory=pd.DataFrame
    )  # documents about something else, which deserve no tag

    @cached_property
    def linker(self) -> NodeLinker:
        return NodeLinker(self.vocabulary)

    def split(self, name: str, most: int | None = None) -> pd.DataFrame:
        some = self.documents[self.documents["split"] == name]
        return (some.sample(most, random_state=0) if most and len(some) > most else some).reset_index(
            drop=True
        )


def lot(texts: pd.Series, lots: int, salt: str = "") -> np.ndarray:
    return np.array([zlib.crc32((salt + text).encode()) // 7 % lots for text in texts])


def split_by(keys: pd.Series) -> np.ndarray:
    return np.array(["train", "train", "dev", "test", "test"])[lot(keys, 5, "split")]


def read_lines(data: Path, name: str) -> pd.DataFrame:
    return pd.read_json(data / "tagging" / f"{name}.jsonl.gz", lines=True, dtype=False)
