"""A group's interaction graph as it is kept for evidence: readable without the miner or torch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

ARC_TYPES = ("query", "title", "dependency", "spelling")
# The evidence of a group that the miner did not read.
NO_GRAPH = {"runners_up": "[]", "words": "", "probabilities": b"", "tour": b"", "arcs": b""}


@dataclass(frozen=True)
class WordGraph:
    words: list[str]
    probabilities: list[float]  # that each word belongs in the phrase
    tour: list[int]  # the chosen words, in the phrase's order
    arcs: list[tuple[int, int, str]]  # from, to, and one of ARC_TYPES
    runners_up: list[tuple[str, float]]

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "WordGraph":
        """Unpack a mined group: a graph has under 256 words, so each number is one byte."""
        arcs = row["arcs"]
        return cls(
            words=row["words"].split(),
            probabilities=[round(byte / 255, 2) for byte in row["probabilities"]],
            tour=list(row["tour"]),
            arcs=[(arcs[i], arcs[i + 1], ARC_TYPES[arcs[i + 2]]) for i in range(0, len(arcs), 3)],
            runners_up=[(phrase, score) for phrase, score in json.loads(row["runners_up"] or "[]")],
        )
