"""Sparse rows of terms or tags, in single precision: counting, TF-IDF, thinning and cosines."""

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranks


def indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    """How often each (row, column) is named."""
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)


def unit_rows(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel())
    return sparse.csr_matrix(sparse.diags(1 / np.maximum(lengths, 1e-9)) @ matrix).sorted_indices()


def tf_idf(counts: sparse.csr_matrix, rarity: np.ndarray) -> sparse.csr_matrix:
    """Unit rows of log(1 + count) times each column's rarity."""
    weighted = counts.log1p()
    weighted.data *= rarity[weighted.indices]
    return unit_rows(weighted)


def heaviest(matrix: sparse.csr_matrix, count: int) -> sparse.csr_matrix:
    """The matrix with only so many entries a row."""
    cells = matrix.tocoo()
    kept = ranks(cells.row, cells.data) < count
    return sparse.csr_matrix((cells.data[kept], (cells.row[kept], cells.col[kept])), matrix.shape)


def row_products(left: sparse.csr_matrix, right: sparse.csr_matrix, pairs: np.ndarray) -> np.ndarray:
    """left[a] · right[b] for each pair (a, b)."""
    blocks = np.array_split(pairs, 1 + len(pairs) // 8192)
    return np.concatenate([left[a].multiply(right[b]).sum(axis=1).A1 for a, b in map(np.transpose, blocks)])
