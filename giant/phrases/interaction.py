"""The query-title interaction graphs of a batch of groups, as one graph in arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from giant.learning.arrays import hashes, ranks
from giant.phrases.arrays import least
from giant.phrases.corpus import Corpus
from giant.phrases.counts import squeeze
from giant.phrases.groups import QUERIES
from giant.phrases.occurrences import (
    LEAD,
    RESPELT,
    TITLE,
    WORDS,
    Occurrences,
    Spellings,
    gather,
    near_spellings,
    with_suggestions,
)
from giant.phrases.spelling import Speller
from giant.text.analysis import RELATIONS

# The network sees each arc both ways. A dependency is a modifier's or another word's.
QUERY_SEQ, TITLE_SEQ, DEPENDENCY, SPELLING, MODIFIER = range(5)
ARCS = 5
_MODIFIES = np.isin(RELATIONS, ["compound", "amod", "nummod"])


@dataclass(frozen=True)
class Interaction:
    """A node for each distinct word of a group, in order of first appearance.

    A word that the main query repeats ("2 x 4 x 8") has a node for each time.
    """

    corpus: Corpus
    groups: np.ndarray  # their rows in the corpus
    words: list[str]
    found: Occurrences
    node: np.ndarray  # each occurrence's node
    first: np.ndarray  # each node's first occurrence
    anchor: np.ndarray  # each node's position in the main query, or that of a word spelt like it; else WORDS
    likeness: np.ndarray  # to the nearest such word, in tenths
    arcs: np.ndarray  # three rows: source, target, type

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def group(self) -> np.ndarray:
        return self.found.group[self.first]

    @cached_property
    def word(self) -> np.ndarray:
        return self.found.word[self.first]

    @cached_property
    def spelt(self) -> np.ndarray:
        return np.array(self.words, object)[self.word]

    @cached_property
    def hashed(self) -> np.ndarray:
        return hashes(self.words)[self.word]

    @cached_property
    def in_lead(self) -> np.ndarray:
        return self.found.role[self.first] == LEAD

    @cached_property
    def starts(self) -> np.ndarray:
        """Group g owns the nodes starts[g]:starts[g + 1]."""
        return np.searchsorted(self.group, np.arange(len(self.groups) + 1))

    @cached_property
    def lead_texts(self) -> list[str]:
        return [self.corpus.texts[text] for text in self.corpus.leads[self.groups].tolist()]

    @cached_property
    def squeezed_titles(self) -> list[str]:
        """Each group's titles as one text, with a line break around each."""
        texts = self.corpus.texts
        rows = self.corpus.members[self.groups, QUERIES:].tolist()
        return [squeeze("\n".join(["", *[texts[title] for title in row if title], ""])) for row in rows]

    def count(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen occurrences each node has."""
        return np.bincount(self.node[chosen], minlength=len(self))


def _nodes(found: Occurrences, words: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    repeat = np.zeros(len(found.word), np.int64)
    ordered = np.flatnonzero((found.role == LEAD) | (found.role == RESPELT))
    repeat[ordered] = ranks(found.text[ordered] * words + found.word[ordered], -ordered)
    keys, first, node = np.unique((found.group * words + found.word) * WORDS + repeat, True, True)
    order = np.argsort(first)
    number = np.argsort(order)
    return number[node], first[order], np.stack([keys, number])


def _arcs(found: Occurrences, node: np.ndarray, alike: np.ndarray, size: int) -> np.ndarray:
    before = np.flatnonzero(np.diff(found.text) == 0)
    dependent = np.flatnonzero(np.abs(found.head) > 1)
    in_sequence = [node[before], node[before + 1], np.where(found.role[before] < TITLE, QUERY_SEQ, TITLE_SEQ)]
    kinds = np.where(_MODIFIES[found.relation[dependent]], MODIFIER, DEPENDENCY)
    in_dependency = [node[dependent], node[dependent + found.head[dependent]], kinds]
    arcs = np.hstack([np.stack([*alike, np.full(alike.shape[1], SPELLING)]), in_sequence, in_dependency])
    source, target, kind = arcs = arcs[:, arcs[0] != arcs[1]]
    # Two words keep only their first dependency, and none if they are neighbours anywhere.
    _, first_link = np.unique(
        np.minimum(source, target) * size + np.maximum(source, target), return_index=True
    )
    _, first_arc = np.unique((source * size + target) * ARCS + kind, return_index=True)
    kept = np.union1d(first_link, first_arc[np.isin(kind[first_arc], (QUERY_SEQ, TITLE_SEQ))])
    return arcs[:, kept]


def _alike(
    found: Occurrences, spellings: Spellings, node: np.ndarray, index: np.ndarray, words: int
) -> np.ndarray:
    """Pairs of a main query's node and a node that may be its right spelling."""
    lead_starts = np.searchsorted(found.group, np.arange(found.group.max(initial=0) + 1))
    titled = index[1, np.searchsorted(index[0], (spellings.group * words + spellings.other) * WORDS)]
    respelt = np.flatnonzero(found.role == RESPELT)
    typed = np.concatenate(
        [
            lead_starts[spellings.group] + spellings.position,
            lead_starts[found.group[respelt]] + found.position[respelt],
        ]
    )
    return np.stack([node[typed], np.concatenate([titled, node[respelt]])])


def interaction_graphs(corpus: Corpus, groups: np.ndarray, speller: Speller) -> Interaction:
    words, found = gather(corpus, groups)
    spellings = near_spellings(words, found)
    words, found = with_suggestions(words, found, spellings, speller)
    node, first, index = _nodes(found, len(words))
    alike = _alike(found, spellings, node, index, len(words))
    anchor = least(alike[1], found.position[first[alike[0]]], len(first), WORDS)
    anchor = np.where(found.role[first] == LEAD, found.position[first], anchor)
    tenths = (spellings.likeness * 10).astype(np.int64)
    likeness = -least(alike[:, : len(tenths)].ravel(), -np.tile(tenths, 2), len(first), 0)
    return Interaction(
        corpus, groups, words, found, node, first, anchor, likeness, _arcs(found, node, alike, len(first))
    )
