"""A seed taxonomy's shape, as arrays."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Tree:
    """Nodes are row numbers. One with several parents counts under each, and its path is by the first."""

    children: sparse.csr_matrix  # [parent, child]
    below: sparse.csr_matrix  # [ancestor, descendant], with each node below itself
    parent: np.ndarray  # the first, or -1
    depth: np.ndarray

    @classmethod
    def of(cls, size: int, child: np.ndarray, parent: np.ndarray) -> "Tree":
        children = sparse.csr_matrix((np.ones(len(child), np.float32), (parent, child)), (size, size))
        below = level = sparse.identity(size, np.float32, "csr")
        while (level := (level @ children).sign()).nnz:
            below = below + level
        first = np.full(size + 1, -1)
        first[child[::-1]] = parent[::-1]
        depth, above = np.zeros(size, int), first[:-1]
        while (above >= 0).any():
            depth, above = depth + (above >= 0), first[above]
        return cls(children.sign(), below.sign(), first[:-1], depth)

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def child_counts(self) -> np.ndarray:
        return np.diff(self.children.indptr)

    @property
    def leaves(self) -> np.ndarray:
        """The nodes with a parent and no child."""
        return np.flatnonzero((self.child_counts == 0) & (self.parent >= 0))
