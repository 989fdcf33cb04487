"""Nearest neighbours among unit vectors: exact for a few nodes, approximate for all of a large graph."""

from collections.abc import Iterator

import numpy as np

from giant.learning.arrays import ranks
from giant.ontology.hierarchy import Pairs, distinct, pair_codes, split_codes

LEAF = 1024
TREES = 4
_PAIRS = 1 << 15


def cosines(vectors: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    parts = [slice(start, start + _PAIRS) for start in range(0, len(first) + 1, _PAIRS)]
    return np.concatenate([np.vecdot(vectors[first[part]], vectors[second[part]]) for part in parts])


def nearest_to(vectors: np.ndarray, vector: np.ndarray, among: np.ndarray, count: int) -> Pairs:
    """The nearest of the nodes in the mask `among`, best first, and their cosines."""
    nodes, scores = np.flatnonzero(among), (vectors @ vector)[among]
    best = np.argsort(-scores, kind="stable")[:count]
    return nodes[best], scores[best]


def nearest_pairs(vectors: np.ndarray, count: int, random: np.random.Generator) -> Pairs:
    """Each node with up to `count` near ones. Only nodes in one leaf of a random tree are compared."""
    found = [np.empty(0, np.int64)]
    for _ in range(1 if len(vectors) <= LEAF else TREES):
        for leaf in _leaves(vectors, np.arange(len(vectors)), random):
            distances = -vectors[leaf] @ vectors[leaf].T
            np.fill_diagonal(distances, np.inf)
            if most := min(count, len(leaf) - 1):
                best = np.argpartition(distances, most - 1)[:, :most]
                found.append(pair_codes(leaf[:, None], leaf[best]).ravel())
    nodes, others = split_codes(distinct(np.concatenate(found)))
    kept = ranks(nodes, cosines(vectors, nodes, others)) < count
    return nodes[kept], others[kept]


def _leaves(vectors: np.ndarray, nodes: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    if len(nodes) <= LEAF:
        yield nodes
        return
    one, other = vectors[random.choice(nodes, 2, replace=False)]
    for half in np.array_split(nodes[np.argsort(vectors[nodes] @ (one - other))], 2):
        yield from _leaves(vectors, half, random)
