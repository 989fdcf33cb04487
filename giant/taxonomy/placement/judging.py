"""Weighing what a concept's name says against what its documents, its categories and its log say."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from giant.clicks.graph import matrix
from giant.taxonomy.placement.placer import Placer, Ranking
from giant.taxonomy.placement.tree import Tree
from giant.taxonomy.placement.views import top

KEPT = 24
SURE = 0.5  # with less, a concept keeps its candidates but gets no parent
LEAF_BIAS = 1.5  # most searches are narrower than the leaves of a taxonomy
DOCUMENTS = 14.0  # the weight of the cosine between a concept's titles and a node's path
CATEGORY = 3.0  # the log odds added inside the category that takes a concept's clicks
COMPANIONS = 30.0  # how many times likelier a node would be if all a concept's companions were there
_UNNAMED = 0.002  # the chance left to a node that the name does not suggest
_OTHER_SENSE = 0.2  # how much better titles must fit elsewhere, for a namesake to be another thing


class Evidence(NamedTuple):
    """A row for each concept."""

    labels: list[str]
    documents: np.ndarray
    categories: sparse.csr_array  # [concept, node]: the share of its clicks that the log files there
    companions: sparse.csr_array  # [concept, concept]: by shared documents
    known: sparse.csr_array  # [concept, node]: companions that are nodes of the taxonomy


def namesake(placer: Placer, nodes: list[int], documents: np.ndarray) -> int | None:
    """Of the nodes with a concept's name, the one that it is. Washers for bolts wash no clothes."""
    fits = placer.seed.vectors["path"] @ documents
    branches = [fits[placer.tree.below[node].indices].max() for node in nodes]
    return nodes[np.argmax(branches)] if max(branches) >= fits.max() - _OTHER_SENSE else None


def judge(placer: Placer, evidence: Evidence) -> Ranking:
    """Judge each concept alone, then again in the light of where the others went."""
    tree = placer.tree
    by_name = placer.rank(placer.describe(evidence.labels, [""] * len(evidence.labels)), LEAF_BIAS)
    alone = _as_matrix(tree, *_weigh(placer, evidence, by_name, evidence.known, np.ones(len(tree))))
    company = evidence.known + evidence.companions @ alone
    nodes, chances = _weigh(placer, evidence, by_name, company, _demand(tree, alone.sum(axis=0)))
    declined = by_name.declined & (evidence.categories.sum(axis=1) == 0)
    return Ranking.of(*_back_off(tree, nodes, chances), declined)


def _as_matrix(tree: Tree, nodes: np.ndarray, chances: np.ndarray) -> sparse.csr_array:
    concepts = np.repeat(np.arange(len(nodes)), nodes.shape[1])
    return matrix(concepts, nodes.ravel(), chances.ravel(), (len(nodes), len(tree)))


def _back_off(tree: Tree, nodes: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where siblings split the vote, their parent is offered with the whole family's chance."""
    alone = _as_matrix(tree, nodes, chances)
    families = alone + alone @ tree.children.T
    best, chance = np.ravel(families.argmax(axis=1)), families.max(axis=1).toarray().ravel()
    lifted = (chances.max(axis=1) < SURE) & (chance >= SURE)
    chances = np.where(lifted[:, None] & (nodes == best[:, None]), 0, chances)
    return np.column_stack([nodes, best]), np.column_stack([chances, lifted * chance])


def _weigh(
    placer: Placer, evidence: Evidence, by_name: Ranking, company: sparse.csr_array, demand: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    parts = []
    for batch in placer.seed.batches(len(evidence.labels)):
        fits = evidence.documents[batch] @ placer.seed.vectors["path"].T
        named = np.full(fits.shape, _UNNAMED, np.float32)
        np.put_along_axis(named, by_name.parents[batch], by_name.scores[batch] + _UNNAMED, 1)
        odds = np.log(named * demand * (1 + COMPANIONS * company[batch].toarray())) + DOCUMENTS * fits
        odds += CATEGORY * (evidence.categories[batch] @ placer.tree.below).toarray()
        nodes = top(odds.T, KEPT)
        parts.append((nodes, np.take_along_axis(softmax(odds, axis=1), nodes, 1)))
    nodes, chances = map(np.concatenate, zip(*parts, strict=True))
    return nodes, chances


def _demand(tree: Tree, concepts: np.ndarray) -> np.ndarray:
    """Concepts a node, in the branch around each node. A hardware shop's "bit" is not a horse's."""
    density = (tree.below @ concepts + 1) / (tree.below.getnnz(axis=1) + 5)
    branch = np.arange(len(tree))
    for _ in range(2):
        branch = np.where(tree.parent[branch] >= 0, tree.parent[branch], branch)
    return density[branch]
