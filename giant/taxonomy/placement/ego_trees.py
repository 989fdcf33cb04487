"""For each term, a shortlist of parents, each with its ego-tree: itself, ancestors and nearest children."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from giant.learning.arrays import places
from giant.taxonomy.placement.seed import BLEND, CENTRED, Seed
from giant.taxonomy.placement.views import ALIKE, NAMING, VIEWS, VOTING, Vectors, resemblances, top

SHORTLIST = 48
ANCESTORS, CHILDREN = 2, 3
MEMBERS = 1 + ANCESTORS + CHILDREN
MEMBER_FEATURES = 2 * (len(VIEWS) + 1) + 2
TREE_FEATURES = 3 * (len(VOTING) + 1) + 6 + len(VIEWS) + 2 * len(CENTRED) + 8
_SHARPNESS = 12


class EgoTrees(NamedTuple):
    """Arrays that start [term, candidate]."""

    nodes: np.ndarray
    members: np.ndarray  # [..., member, feature]: how the term resembles each
    levels: np.ndarray  # [..., member]: its depth from 1, or 0 where the tree has no such member
    summary: np.ndarray  # [..., feature]: what all the candidate's children say, and its shape
    parent: np.ndarray  # the place in the shortlist of the candidate's parent, or -1
    best_child: np.ndarray  # and of its child nearest to the term


class Comparison:
    """Some terms against every node, in matrices of [node, term]. In training, some nodes are not visible."""

    def __init__(self, seed: Seed, terms: Vectors, visible: np.ndarray | None = None) -> None:
        self.seed, self.tree = seed, seed.tree
        self.defined = terms["mentions"].getnnz(axis=1) > 0
        self.views = resemblances(seed.vectors, terms)
        self.visible = np.ones_like(self.views[0]) if visible is None else visible
        self.views *= self.visible
        self.near = np.tensordot(BLEND, self.views[: len(ALIKE)], 1)
        self.weights = seed.explain(self.near, self.visible)
        self.counts = self.tree.children @ self.visible
        self.votes = self._votes(self.near)
        self.promise = self._promise()
        self.shortlist = top(self.promise + self.visible, SHORTLIST)

    def ego_trees(self) -> EgoTrees:
        members = self._members()
        present = (members >= 0) & (self._at(self.visible, members) > 0)
        views = (self.near, *self.views)
        alike = np.stack([self._at(view, members) for view in views], -1)
        best = np.stack([view.max(axis=0) for view in views], -1)[:, None, None]
        others = [3 * self._at(self.weights, members), np.log1p(self._at(self.counts, members)) / 2]
        features = np.concatenate([2 * alike, 2 * (alike - best), np.stack(others, -1)], -1)
        summary = [*self._family_votes(), *self._explained(), *self._typicality(), *self._shape()]
        return EgoTrees(
            self.shortlist,
            (features * present[..., None]).astype(np.float32),
            np.where(present, self.tree.depth[members] + 1, 0),
            np.stack(summary, -1).astype(np.float32),
            self._places(members[..., 1]),
            self._places(members[..., 1 + ANCESTORS]),
        )

    def _at(self, matrix: np.ndarray, nodes: np.ndarray | None = None) -> np.ndarray:
        """Each term's values at its own nodes: by default, its shortlist."""
        nodes = self.shortlist if nodes is None else nodes
        return np.take_along_axis(matrix.T, nodes.reshape(len(nodes), -1), 1).reshape(nodes.shape)

    def _of_children(self, matrix: np.ndarray) -> np.ndarray:
        return self._at(self.tree.children @ matrix)

    def _votes(self, view: np.ndarray) -> np.ndarray:
        """Each node's share of a vote that goes to those most like the term."""
        votes = np.exp(_SHARPNESS * (view - view.max(axis=0))) * self.visible
        return votes / np.maximum(votes.sum(axis=0), 1e-9)

    def _promise(self) -> np.ndarray:
        """A rough score: the node, its children or its descendants are near, or the term names it."""
        named = self.views[[VIEWS.index(view) for view in NAMING]].max(axis=0)
        siblings = self.tree.children @ (self.votes + self.weights.clip(0))
        promise = siblings + self.votes + 0.1 * named + 0.02 * (self.tree.below @ self.votes)
        return promise * np.where(self.counts > 0, 1, np.float32(0.3))

    def _members(self) -> np.ndarray:
        """The candidate, its ancestors, then its children by nearness; -1 where there is none."""
        members = np.full((self.shortlist.size, MEMBERS), -1)
        members[:, 0] = self.shortlist.ravel()
        for step in range(ANCESTORS):
            members[:, step + 1] = np.append(self.tree.parent, -1)[members[:, step]]
        families = self.tree.children[members[:, 0]].tocoo()
        term = families.row // self.shortlist.shape[1]
        seen = self.visible[families.col, term] > 0
        family, child, term = families.row[seen], families.col[seen], term[seen]
        child = child[np.argsort(8.0 * family - self.near[child, term], kind="stable")]
        rank = places(family)
        kept = rank < CHILDREN
        members[family[kept], 1 + ANCESTORS + rank[kept]] = child[kept]
        return members.reshape(*self.shortlist.shape, MEMBERS)

    def _places(self, nodes: np.ndarray) -> np.ndarray:
        found = nodes[..., None] == self.shortlist[:, None]
        return np.where(found.any(-1), found.argmax(-1), -1)

    def _family_votes(self) -> Iterator[np.ndarray]:
        for view in (self.near, *self.views[: len(VOTING)]):
            votes = self._votes(view)
            yield _log(self._of_children(votes))
            yield _log(self._at(self.tree.below @ votes))
            yield 3 * self._of_children(view) / self._at(self.counts).clip(1)

    def _explained(self) -> Iterator[np.ndarray]:
        """How much of the term is explained by the candidate's family and branch, and by its parent's."""
        parents = self.tree.parent[self.shortlist]
        for weights in (self.tree.children @ self.weights, self.tree.below @ self.weights):
            yield 3 * self._at(weights)
            yield 3 * self._at(weights, np.where(parents >= 0, parents, self.shortlist))
        yield _log(self._of_children(self.weights).clip(0))
        yield _log(self._of_children(self.tree.children @ self.votes))

    def _typicality(self) -> Iterator[np.ndarray]:
        """Whether the term stands to the candidate as its children do, and is as like them as they are."""
        counts = self._at(self.counts)
        # A family that lacks some child lacks the term itself, whose part in the sums must go.
        own, has_children = self.tree.child_counts[self.shortlist] - counts, counts > 0
        for view, usual in zip(self.views, self.seed.usual, strict=True):
            yield has_children * 3 * (usual[self.shortlist] - (own + counts) * self._at(view)) / (counts + 1)
        for aspect, cohesion in zip(CENTRED, self.seed.cohesion, strict=True):
            total = self._of_children(self.views[ALIKE.index(aspect)])
            square = has_children * (cohesion[self.shortlist] - own * (2 * total + 1))
            yield 3 * total / np.sqrt(square.clip(1))
            yield 3 * (square - counts).clip(0) / (counts * counts - counts + 1)

    def _shape(self) -> Iterator[np.ndarray]:
        counts, leaves = self._at(self.counts), self._of_children(self.visible * (self.counts == 0))
        yield counts == 0
        yield leaves / counts.clip(1)
        yield np.log1p(leaves) / 2
        yield np.log1p(self._at(self.tree.below @ self.visible)) / 3
        yield np.sqrt(self.tree.depth[self.shortlist] / (self.tree.depth.mean() + 1))
        yield _log(self._at(self.promise))
        yield np.broadcast_to(self.defined[:, None], counts.shape)
        yield self.seed.vectors["mentions"].getnnz(axis=1)[self.shortlist] > 0


def _log(shares: np.ndarray) -> np.ndarray:
    return np.log(shares + 1e-3) / 3 + 1
