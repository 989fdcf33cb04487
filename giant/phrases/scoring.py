"""Scores of mined phrases against labelled ones."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from giant.text.normalize import is_chinese


def exact_form(phrase: str) -> str:
    return "".join(phrase.lower().split())


def loose_form(phrase: str) -> str:
    """The published measure's key. It is coarser than `phrase_key`, which must keep "3/4" from "34"."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", phrase).casefold().replace("的", ""))
    return "".join(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _f1(hits: float, ours: float, theirs: float) -> float:
    return 2 * hits / (ours + theirs) if hits else 0.0


def overlap(ours: str, theirs: str) -> float:
    """F1 between the characters of two Chinese phrases, or the words of two English ones."""
    a, b = (
        Counter(exact_form(text) if is_chinese(theirs) else text.lower().split()) for text in (ours, theirs)
    )
    return _f1((a & b).total(), a.total(), b.total())


def right(mined: pd.DataFrame, gold: pd.DataFrame) -> np.ndarray:
    """For each group, whether the kind and the phrase's key are both right: what a score is the chance of."""
    same = [
        loose_form(ours) == loose_form(theirs) for ours, theirs in zip(mined.phrase, gold.phrase, strict=True)
    ]
    return np.array(same, bool) & (mined.kind.to_numpy() == gold.kind.to_numpy())


def score_phrases(mined: pd.DataFrame, gold: pd.DataFrame) -> dict[str, float | None]:
    """A measure is None where the labels have nothing for it to count."""
    pairs = list(zip(mined.phrase, gold.phrase, gold.kind, strict=True))
    hits, concepts = right(mined, gold), gold.kind.eq("concept").to_numpy()
    exact = [exact_form(ours) == exact_form(theirs) for ours, theirs, kind in pairs if kind != "none"]
    events = [overlap(ours, theirs) for ours, theirs, kind in pairs if kind == "event"]
    scores = {
        "exact_match": np.mean(exact) if exact else None,
        "concept_f1": _f1(hits[concepts].sum(), mined.kind.eq("concept").sum(), concepts.sum())
        if concepts.any()
        else None,
        "event_phrase_f1": np.mean(events) if events else None,
        "kind_accuracy": np.mean(mined.kind.to_numpy() == gold.kind.to_numpy()),
        "accuracy": hits.mean(),
        "mean_score": mined.score.mean(),
    }
    return {"groups": len(gold)} | {
        name: None if v is None else round(float(v), 3) for name, v in scores.items()
    }
