"""How good a tagger's tags are."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from giant.tagging.vocabulary import Vocabulary

AT = 5
BINS = 10


def right_ids(documents: pd.DataFrame, vocabulary: Vocabulary) -> list[set[str]]:
    """Each document's tags as ids. One that the vocabulary lacks stays, as a tag that was missed."""
    return [
        {*vocabulary.ids[nodes], *(f"\0{n}" for n in range(unknown))}
        for nodes, unknown in zip(documents["nodes"], documents["unknown"], strict=True)
    ]


def score_tags(lines: Sequence[dict[str, Any]], right: Sequence[Collection[str]]) -> dict[str, float | None]:
    """Means over the documents. Calibration error: the gap between scores and shares right, in ten bins."""
    hits = [[tag["id"] in ids for tag in line["tags"]] for line, ids in zip(lines, right, strict=True)]
    found, given = np.array([sum(row[:AT]) for row in hits]), np.array([len(row[:AT]) for row in hits])
    wanted = np.array([len(ids) for ids in right])
    scores = np.array([tag.get("score", 0) for line in lines for tag in line["tags"]], float)
    gaps = np.bincount((scores * BINS).astype(int), scores - [hit for row in hits for hit in row])
    measures = {
        "f1_at_5": np.mean(2 * found / (given + wanted).clip(1)),
        "precision_at_1": np.mean([any(row[:1]) for row in hits]),
        "precision_at_5": np.mean(found / given.clip(1)),
        "recall_at_5": np.mean(found / wanted.clip(1)),
        "calibration_error": np.abs(gaps).sum() / max(len(scores), 1),
    }
    return {"documents": len(lines)} | {name: round(float(value), 3) for name, value in measures.items()}
