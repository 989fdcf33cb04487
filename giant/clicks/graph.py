"""The bipartite click graph as a sparse matrix (searches by documents), and random walks on it."""

from typing import Any

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranks


def matrix(rows: Any, columns: Any, values: Any, shape: tuple[int, int]) -> sparse.csr_array:
    """A sparse matrix from three columns. Repeated cells are added up."""
    cells = (np.asarray(rows, np.int64), np.asarray(columns, np.int64))
    return sparse.csr_array((np.broadcast_to(np.asarray(values, float), len(cells[0])), cells), shape=shape)


def values_at(table: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """table[rows, columns] by binary search. SciPy would scan a whole row for each cell."""
    table.sort_indices()
    height, width = table.shape
    cells = np.repeat(np.arange(height, dtype=np.int64) * width, np.diff(table.indptr)) + table.indices
    wanted = np.asarray(rows, np.int64) * width + columns
    places = np.searchsorted(cells, wanted)
    return np.where(np.append(cells, -1)[places] == wanted, np.append(table.data, 0)[places], 0)


def steps(clicks: sparse.csr_array, cap: int) -> sparse.csr_array:
    """The chance of each step: an edge's share of its row's clicks. Only a row's `cap` heaviest are kept."""
    edges = clicks.sorted_indices().tocoo()
    shares = edges.data / clicks.sum(axis=1)[edges.row]
    kept = np.diff(clicks.indptr)[edges.row] <= cap
    kept[~kept] = ranks(edges.row[~kept], shares[~kept]) < cap
    return matrix(edges.row[kept], edges.col[kept], shares[kept], clicks.shape)


def visits(clicks: sparse.csr_array, starts: np.ndarray, cap: int, floor: float) -> sparse.csr_array:
    """For each start, the chance that a walk to a document and back ends on each search, if over `floor`.

    The cap bounds a row at cap² cells, however popular a document is.
    """
    ends = steps(clicks[starts], cap) @ steps(clicks.T.tocsr(), cap)
    ends.data[ends.data < floor] = 0
    ends.eliminate_zeros()
    return ends
