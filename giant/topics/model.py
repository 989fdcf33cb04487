"""A fitted topic model of any kind: saved, loaded, and applied to new documents."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from giant.learning.weights import load_weights, save_weights
from giant.tagging.documents import Documents, read_documents
from giant.tagging.names import in_plain_words, read
from giant.text.linker import Linker
from giant.topics.chain import fold_in
from giant.topics.corpus import NO_MENTIONS, Corpus, are_fillers, find_words, read_tokens

Json = dict[str, Any]
VERSION = 1


@dataclass(frozen=True)
class TopicModel:
    """Topic k is `topics[k]`, and column k of every array. The largest topic comes first."""

    kind: str
    topics: list[Json]
    words: list[str]
    entities: list[str]  # ids in the ontology
    spellings: dict[str, int]  # the entity of each name; empty for a model that emits only words
    alpha: np.ndarray
    emission: np.ndarray  # p(word | topic); then the entities, if the model emits them
    counts: np.ndarray  # words, then entities: how many tokens each topic held

    def save(self, folder: Path | str) -> None:
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        # Half precision would round a rare word's chances to nothing, so nothing is given as float32.
        arrays = {
            name: np.ascontiguousarray(parts.pop(name), float) for name in ("alpha", "emission", "counts")
        }
        save_weights(Path(folder), arrays, {"model": "topic", "version": VERSION, "parts": parts})

    @classmethod
    def load(cls, folder: Path | str) -> "TopicModel":
        arrays, about = load_weights(Path(folder), "topic", "giant topics", VERSION)
        return cls(**(about["parts"] | arrays))

    @cached_property
    def _linker(self) -> Linker:
        return Linker(in_plain_words(read(list(self.spellings))))

    def __getstate__(self) -> Json:
        return {field.name: getattr(self, field.name) for field in fields(self)}  # a linker is made anew

    def read(self, documents: pd.DataFrame) -> Corpus:
        """Rows of title and text, in the model's words and entities."""
        tokens, mentions = read_tokens(documents), NO_MENTIONS
        if self.spellings:
            found = self._linker.longest(in_plain_words(tokens))
            found = found[~are_fillers(tokens, found)]
            entities = np.array(list(self.spellings.values()))[found["name"].to_numpy(np.int64)]
            mentions = tuple(np.unique([found["text"].to_numpy(np.int64), entities], axis=1))
        emitted = len(self.emission) - len(self.words)
        return Corpus.of(len(documents), self.words, find_words(tokens, self.words), emitted, mentions)

    def mixtures(self, corpus: Corpus) -> np.ndarray:
        """Documents x topics. A row is NaN where the model knows none of its words."""
        mixtures = fold_in(corpus, self.alpha, self.emission, self.kind == "kge-corr")
        return np.where(corpus.lengths[:, None] > 0, mixtures, np.nan)

    def apply(self, documents: Documents) -> Iterator[Json]:
        """{id, known_words, topic, name, mixture} for each document, in order; `topic` is its chief one."""
        for batch in read_documents(documents):
            corpus = self.read(batch)
            yield from self.lines(batch["id"].tolist(), corpus.lengths, self.mixtures(corpus))

    def lines(self, ids: list[str], lengths: np.ndarray, mixtures: np.ndarray) -> Iterator[Json]:
        for id, known, mixture in zip(ids, lengths.tolist(), mixtures, strict=True):
            line = {"id": id, "known_words": known, "topic": None, "name": None, "mixture": None}
            if known:
                chief, shares = self.topics[mixture.argmax()], mixture.astype(float).round(4).tolist()
                line.update(topic=chief["topic"], name=chief["name"], mixture=shares)
            yield line
