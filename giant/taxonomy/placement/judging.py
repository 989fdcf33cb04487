"""Weighing what a concept's name says against what its documents, its categories and its log say."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from giant.taxonomy.placement.placer import Placer, Ranking
from giant.taxonomy.placement.views import top

KEPT = 24
LEAF_BIAS = 1.5  # most searches are narrower than the leaves of a taxonomy
DOCUMENTS = 14.0  # the weight of the cosine between a concept's titles and a node's path
CATEGORY = 3.0  # the log odds added inside the category that takes a concept's clicks
SITE = 1.0
_UNNAMED = 0.002  # the chance left to a node that the name does not suggest
_OTHER_SENSE = 0.2  # how much better titles must fit some other node, for a namesake to be another thing


def namesake(placer: Placer, nodes: list[int], documents: np.ndarray) -> int | None:
    """Of the nodes with a concept's name, the one that it is. Washers for bolts wash no clothes."""
    fits = placer.seed.vectors["path"] @ documents
    best = nodes[np.argmax(fits[nodes])]
    return best if fits[best] >= fits.max() - _OTHER_SENSE else None


def judge(placer: Placer, labels: list[str], documents: np.ndarray, categories: sparse.csr_array) -> Ranking:
    """`categories` is [concept, node]: the share of its clicks that the log itself files under the node."""
    by_name = placer.rank(placer.describe(labels, [""] * len(labels)), LEAF_BIAS)
    parts = []
    for batch in placer.seed.batches(len(labels)):
        fits = documents[batch] @ placer.seed.vectors["path"].T
        named = np.full(fits.shape, _UNNAMED, np.float32)
        np.put_along_axis(named, by_name.parents[batch], by_name.scores[batch] + _UNNAMED, 1)
        odds = np.log(named) + DOCUMENTS * fits + CATEGORY * (categories[batch] @ placer.tree.below).toarray()
        nodes = top(odds.T, KEPT)
        parts.append((nodes, np.take_along_axis(odds, nodes, 1), fits.max(axis=1)))
    nodes, odds, fit = map(np.concatenate, zip(*parts, strict=True))
    odds += SITE * np.log(_demand(placer, nodes, softmax(odds, axis=1)))[nodes]
    order = np.argsort(-odds, axis=1, kind="stable")
    nodes, odds = np.take_along_axis(nodes, order, 1), np.take_along_axis(odds, order, 1)
    return Ranking(nodes, softmax(odds, axis=1), by_name.declined & (categories.sum(axis=1) == 0))


def _demand(placer: Placer, nodes: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Concepts for each node of the branch around a node. A hardware shop's "bit" is not a horse's."""
    tree = placer.tree
    density = (tree.below @ np.bincount(nodes.ravel(), chances.ravel(), len(tree)) + 1) / (
        tree.below.getnnz(axis=1) + 5
    )
    branch = np.arange(len(tree))
    for _ in range(2):
        branch = np.where(tree.parent[branch] >= 0, tree.parent[branch], branch)
    return density[branch]
