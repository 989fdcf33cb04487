"""Word-knowledge graphs: a sentence's words, the nodes that it mentions, and some of their edges."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from giant.embeddings.colake.sentences import Sentence
from giant.embeddings.graph import Graph
from giant.learning.arrays import ranks
from giant.ontology.hierarchy import pair_codes

WORD, ENTITY, RELATION = range(3)
UNKNOWN = -1  # the relation of a pair that is asked about
EDGES = 16  # in one sentence's graph, shared by its mentions
ANCHORS = 8
_LOOKED_AT = 64  # of a hub's edges


@dataclass
class WordGraph:
    """Its slots are the words, then the anchors (the nodes mentioned), then relations and neighbours.

    Words and anchors all see each other. A relation sees its two ends, and they see it.
    """

    kinds: list[int]
    items: list[int]  # a word piece, a node or a relation
    positions: list[int]
    clique: int = 0
    spans: list[tuple[int, int]] = field(default_factory=list)  # the slots of an anchor and one of its words
    edges: list[tuple[int, int, int]] = field(default_factory=list)  # the slots of relation, head and tail

    def add(self, kind: int, item: int, position: int) -> int:
        self.kinds.append(kind)
        self.items.append(item)
        self.positions.append(position)
        return len(self.kinds) - 1

    def join(self, head: int, relation: int, tail: int) -> None:
        self.edges.append((self.add(RELATION, relation, self.positions[head] + 1), head, tail))

    def adjacency(self, size: int) -> np.ndarray:
        sees = np.eye(size, dtype=bool)
        sees[: self.clique, : self.clique] = True
        for relation, *ends in self.edges:
            sees[relation, ends] = sees[ends, relation] = True
        return sees

    def hidden(self, share: float, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The slots to mask, and those of them to predict.

        A relation between two anchors is always masked, and its ends never: the sentence may be stating it.
        """
        asked = random.random(len(self.kinds)) < share
        asked[[0, self.kinds.count(WORD) - 1]] = False  # the marks around a sentence
        for relation, head, tail in self.edges:
            if tail < self.clique:
                asked[[relation, head, tail]] = True, False, False
        masked = asked.copy()
        for anchor, word in self.spans:  # its own words would give a masked anchor away
            masked[word] |= asked[anchor]
        return masked, asked


class Knowledge:
    """Each node's edges. Seen from its tail, relation r is r + the number of relations."""

    def __init__(self, graph: Graph, neighbours: int) -> None:
        heads, kinds, tails = graph.triples.T
        self.neighbours, self.inverse = neighbours, len(graph.relations)
        codes = np.concatenate([pair_codes(heads, tails), pair_codes(tails, heads)])
        order = np.argsort(codes, kind="stable")
        self._codes, self._relations = codes[order], np.concatenate([kinds, kinds + self.inverse])[order]

    def around(
        self, sentence: Sentence, random: np.random.Generator, asked: Sequence[int] | None = None
    ) -> WordGraph:
        """Two nodes are joined at most once, so no twin or inverse edge tells what a masked relation is.

        `asked` is a mentioned head and tail, joined by an unknown relation whatever the graph knows of them.
        """
        count = len(sentence.pieces)
        graph = WordGraph([WORD] * count, list(sentence.pieces), list(range(count)))
        slots: dict[int, int] = {}
        for node, start, end in sentence.mentions:
            if node not in slots and len(slots) < ANCHORS:
                slots[node] = graph.add(ENTITY, node, start)
            if node in slots:
                graph.spans += [(slots[node], word) for word in range(start, end)]
        graph.clique, anchors = len(graph.kinds), list(slots)
        if asked:
            graph.join(slots[asked[0]], UNKNOWN, slots[asked[1]])
        for first, second in combinations(anchors, 2):
            low, high = self._codes.searchsorted(np.array([0, 1]) + (first << 32 | second))
            if low < high and {first, second} != set(asked or ()):
                relation = int(self._relations[random.integers(low, high)])
                ends = (first, second) if relation < self.inverse else (second, first)
                graph.join(slots[ends[0]], relation % self.inverse, slots[ends[1]])
        for node in anchors if self.neighbours else ():
            edges = list(self._edges_of(node, anchors, random).items())
            for other, relation in edges[: min(self.neighbours, EDGES // len(anchors))]:
                if other not in slots:
                    slots[other] = graph.add(ENTITY, other, graph.positions[slots[node]] + 2)
                graph.join(slots[node], relation, slots[other])
        return graph

    def _edges_of(self, node: int, anchors: list[int], random: np.random.Generator) -> dict[int, int]:
        """Neighbours and their relations, which take turns, lest a hub's children crowd out its parent."""
        low, high = self._codes.searchsorted([node << 32, node + 1 << 32])
        rows = low + np.flatnonzero(((self._codes[low:high, None] & 0xFFFFFFFF) != anchors).all(1))
        if len(rows) > _LOOKED_AT:
            chances = 1 / np.bincount(self._relations[rows])[self._relations[rows]]
            rows = random.choice(rows, _LOOKED_AT, replace=False, p=chances / chances.sum())
        luck = random.random(len(rows))
        rows = rows[np.argsort(ranks(self._relations[rows], luck) + luck)]
        return dict(
            zip((self._codes[rows] & 0xFFFFFFFF).tolist(), self._relations[rows].tolist(), strict=True)
        )
