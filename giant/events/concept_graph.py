"""Concept Interaction Graphs, for a whole batch of pairs at once.

A vertex is a keyword of either article, and holds the sentences of each that mention it; one more holds the
titles, and one the remaining sentences. Each article is cut to its heaviest terms, so that all is dense.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from giant.events.terms import SENTENCES, Terms
from giant.learning.arrays import ranks
from giant.learning.graphs import dgl
from giant.learning.sparse import heaviest
from giant.phrases.lexicon import VECTOR_SIZE, load_lexicon

SLOTS = 64  # an article's terms, heaviest first; the last slot is always empty
KEYWORDS = 6
VERTEX_FEATURES = 12
LEAST_EDGE = 0.3
TINY = 1e-6


@dataclass(frozen=True)
class ConceptGraphs:
    graph: dgl.DGLGraph
    weights: torch.Tensor  # each edge's share of its target's mean
    pair: torch.Tensor  # each vertex's pair
    features: torch.Tensor  # vertices x VERTEX_FEATURES
    meanings: torch.Tensor | None  # vertices x 2 sides x VECTOR_SIZE, for the Siamese encoder


def _pick(values: torch.Tensor, slots: torch.Tensor) -> torch.Tensor:
    """Pairs x rows x slots, at each pair's own choice of slots."""
    return values.gather(2, slots[:, None].expand(-1, values.shape[1], -1))


def _compare(
    a: torch.Tensor, b: torch.Tensor, b_at_a: torch.Tensor, rarity_a: torch.Tensor, rarity_b: torch.Tensor
) -> list[torch.Tensor]:
    """TF-IDF cosine, TF cosine, BM25, Jaccard and Ochiai of the two sides of each vertex; and their sizes."""
    product, size_a, size_b = a * b_at_a, a.sign().sum(2), b.sign().sum(2)
    shared, mass = product.sign(), (a.sign() @ rarity_a + b.sign() @ rarity_b)[..., 0]
    squares = (a.square() @ rarity_a.square() * (b.square() @ rarity_b.square()))[..., 0]
    saturated = shared * (a / (a + 1.2) + b_at_a / (b_at_a + 1.2))
    common = shared.sum(2)
    return [
        (product @ rarity_a.square())[..., 0] / (squares.sqrt() + TINY),
        product.sum(2) / (a.norm(dim=2) * b.norm(dim=2) + TINY),
        2.2 * (saturated @ rarity_a)[..., 0] / (mass + TINY),  # both ways, as a share of a full match
        common / (size_a + size_b - common + TINY),
        common / ((size_a * size_b).sqrt() + TINY),
        size_a.minimum(size_b).log1p() / 3,
        size_a.maximum(size_b).log1p() / 3,
    ]


class GraphMaker:
    def __init__(self, terms: Terms, siamese: bool) -> None:
        cells = heaviest(terms.vectors, SLOTS - 1).tocoo()
        slot, blank = ranks(cells.row, cells.data), len(terms.words)
        held, weights = np.full((len(terms), SLOTS), blank), np.zeros((len(terms), SLOTS), np.float32)
        held[cells.row, slot], weights[cells.row, slot] = cells.col, cells.data
        counts = np.zeros((len(terms), SENTENCES, SLOTS), np.uint8)
        for sentence in range(SENTENCES):
            found = terms.counts(sentence, sentence + 1)
            found.resize(len(terms), blank + 1)
            counts[:, sentence] = found[np.arange(len(terms))[:, None], held].toarray().clip(max=255)
        self._terms, self._weights, self._counts = map(torch.from_numpy, (held, weights, counts))
        self._rarity = torch.from_numpy(np.append(terms.rarity, np.float32(0)))
        self._vectors = torch.from_numpy(load_lexicon().vectors_of([*terms.words, ""])) if siamese else None

    def _places(self, a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        """For each slot of a, the slot of b that holds its term, or an empty one."""
        ordered, slots = self._terms[b].sort()
        at = torch.searchsorted(ordered, self._terms[a])
        return torch.where(ordered.gather(1, at) == self._terms[a], slots.gather(1, at), SLOTS - 1)

    def __call__(self, pairs: np.ndarray) -> ConceptGraphs:
        a, b = torch.from_numpy(pairs).T
        in_b, in_a = self._places(a, b), self._places(b, a)
        own = torch.arange(KEYWORDS).expand(len(pairs), -1)
        repeated = in_a[:, :KEYWORDS] < KEYWORDS  # a keyword of both has one vertex
        keywords_a = torch.cat([own, in_a[:, :KEYWORDS].masked_fill(repeated, SLOTS - 1)], 1)
        keywords_b = torch.cat([in_b[:, :KEYWORDS], own.masked_fill(repeated, SLOTS - 1)], 1)
        (bag_a, rarity_a, traits_a), (bag_b, rarity_b, traits_b) = (
            self._side(a, keywords_a),
            self._side(b, keywords_b),
        )
        b_at_a = _pick(bag_b, in_b)
        kinds = torch.zeros_like(traits_a[..., 0])
        kinds[:, -2], kinds[:, -1] = 1, -1
        measures = torch.stack([*_compare(bag_a, bag_b, b_at_a, rarity_a, rarity_b), kinds], 2)
        features = torch.cat([measures, traits_a.minimum(traits_b), traits_a.maximum(traits_b)], 2)

        only_b = rarity_b.mT * (in_a == SLOTS - 1)[:, None]
        texts = functional.normalize(torch.cat([(bag_a + b_at_a) * rarity_a.mT, bag_b * only_b], 2), dim=2)
        closeness = functional.threshold(texts @ texts.mT, LEAST_EDGE, 0)
        present = closeness.sum(2) > 0
        number = present.flatten().cumsum(0).view_as(present) - 1
        pair, target, source = closeness.nonzero().T
        graph = dgl.graph((number[pair, source], number[pair, target]), num_nodes=int(present.sum()))
        shares = functional.normalize(closeness, 1, dim=2)[pair, target, source]
        meanings = None
        if self._vectors is not None:
            sides = [(bag_a * rarity_a.mT) @ self._vectors[self._terms[a]]]
            sides += [(bag_b * rarity_b.mT) @ self._vectors[self._terms[b]]]
            meanings = functional.normalize(torch.stack(sides, 2)[present], dim=2) * VECTOR_SIZE**0.5
        return ConceptGraphs(graph, shares, present.nonzero()[:, 0], features[present], meanings)

    def _side(self, articles: torch.Tensor, keywords: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """One article's part of each vertex: its terms, their rarity, and the keyword's weight and place."""
        counts = self._counts[articles].float()
        mentions = _pick(counts, keywords).mT.sign()
        title = torch.eye(1, SENTENCES).expand(len(articles), 1, -1)
        holds = torch.cat([mentions, title, (1 - title) * (1 - mentions.amax(1, keepdim=True))], 1)
        traits = torch.stack([2 * self._weights[articles].gather(1, keywords), mentions[..., 0]], 2)
        return (
            holds @ counts,
            self._rarity[self._terms[articles]][..., None],
            functional.pad(traits, (0, 0, 0, 2)),
        )
