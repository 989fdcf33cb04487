"""A taxonomy as the placer sees it: its shape, each node's vectors, and what is usual in each family."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from giant.taxonomy.placement.tree import Tree
from giant.taxonomy.placement.views import ALIKE, VIEWS, Reader, row_products, top
from giant.taxonomy.placement.wording import Wording
from giant.text.encoder import Encoder

# How much each of the aspects in ALIKE counts in overall nearness.
BLEND = np.array([0.35, 0.25, 0.07, 0.15, 0.08, 0.1], np.float32)
CENTRED = ("name", "text", "grams")  # the aspects in which a term is compared with the mean of a family
_NEIGHBOURS = 64
_RIDGE = 0.5
_CELLS = 1_000_000  # of nodes × terms compared at once

# BLAS threads spin while they wait for each other, which is twenty times slower when a core is busy.
one_blas_thread = threadpool_limits.wrap(limits=1, user_api="blas")


class Seed:
    def __init__(self, tree: Tree, wordings: Sequence[Wording], encoders: Sequence[Encoder]) -> None:
        self.tree, self.wordings = tree, wordings
        self.read = Reader(encoders, wordings, tree.parent)
        self.vectors = vectors = self.read.nodes
        edges = tree.children.tocoo()
        # By view, how much a node's children resemble it, in sum.
        self.usual = [
            np.bincount(
                edges.row, row_products(vectors[theirs][edges.row], vectors[ours][edges.col]), len(tree)
            )
            for ours, theirs in VIEWS
        ]
        sums = [tree.children @ vectors[aspect] for aspect in CENTRED]
        self.cohesion = [row_products(total, total) for total in sums]
        parts = [vectors[aspect] * share**0.5 for aspect, share in zip(ALIKE, BLEND, strict=True)]
        self._blend = np.hstack([part for part in parts if not sparse.issparse(part)])
        self._blend_bags = sparse.hstack([part for part in parts if sparse.issparse(part)], "csr")

    def batches(self, count: int) -> list[slice]:
        size = min(max(_CELLS // len(self.tree), 32), 512)
        return [slice(start, start + size) for start in range(0, count, size)]

    def explain(self, near: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """Each term as a mix of its neighbours, by ridge regression, so that ten near twins count once."""
        weights = np.zeros_like(near)
        for term, rows in enumerate(top(np.where(visible, near, -9), _NEIGHBOURS)):
            rows = rows[visible[rows, term] > 0]
            bags = self._blend_bags[rows].tocoo()
            used, columns = np.unique(bags.col, return_inverse=True)
            packed = np.zeros((len(rows), len(used)), np.float32)
            packed[bags.row, columns] = bags.data
            vectors = np.hstack([self._blend[rows], packed])
            gram = vectors @ vectors.T + _RIDGE * np.eye(len(rows))
            weights[rows, term] = np.linalg.solve(gram, near[rows, term])
        return weights
