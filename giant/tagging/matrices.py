"""Reading and thinning sparse matrices of documents by nodes or terms."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranges


def matrix_of(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_matrix:
    """Values of one cell are added."""
    return sparse.csr_matrix((np.asarray(values, np.float32), (rows, columns)), shape)


def at(matrix: sparse.csr_matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    if not len(rows):
        return np.zeros(0, matrix.dtype)
    matrix.sum_duplicates()  # sorted rows are searched by halving
    return np.asarray(matrix[rows.astype(np.int32), columns.astype(np.int32)]).ravel()


def best(matrix: sparse.csr_matrix, count: int) -> sparse.csr_matrix:
    """The matrix with only the largest entries of each row. Quicker than sorting where rows are long."""
    kept, bounds = matrix.data > 0, matrix.indptr.tolist()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count).tolist():
        start, end = bounds[row : row + 2]
        values = matrix.data[start:end]
        cut = np.partition(values, -count - 1)[-count - 1]
        above = values > cut
        # Of equals at the cut, the lowest columns stay, however the row happens to be stored.
        equals = np.flatnonzero(values == cut)
        above[equals[matrix.indices[start + equals].argsort()[: count - above.sum()]]] = True
        kept[start:end] &= above
    places = np.flatnonzero(kept)
    rows = np.searchsorted(places, matrix.indptr)
    return sparse.csr_matrix((matrix.data[places], matrix.indices[places], rows), matrix.shape)


def highest(owners: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """Each owner's largest value, and at least 0."""
    found = np.zeros(size, values.dtype)
    np.maximum.at(found, owners, values)
    return found


def of_best(owners: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value as a share of its owner's largest."""
    return values / np.maximum(highest(owners, values, owners.max(initial=0) + 1), 1e-6)[owners]


@dataclass(frozen=True)
class Entries:
    """The entries of chosen rows of a matrix, end to end. `owners` numbers the chosen rows."""

    owners: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    size: int

    @classmethod
    def of(cls, matrix: sparse.csr_matrix, rows: np.ndarray) -> "Entries":
        starts = matrix.indptr[rows]
        lengths = matrix.indptr[rows + 1] - starts
        places = ranges(starts, lengths)
        owners = np.repeat(np.arange(len(rows)), lengths)
        return cls(owners, matrix.indices[places].astype(np.int64), matrix.data[places], len(rows))

    def look_up(self, matrix: sparse.csr_matrix, rows: np.ndarray) -> np.ndarray:
        """For each entry, the cell of `matrix` in its column and its owner's row."""
        return at(matrix, rows[self.owners], self.columns)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owners, self.values * values, self.size)

    def most(self, values: np.ndarray) -> np.ndarray:
        return highest(self.owners, values, self.size)

    def least(self, values: np.ndarray) -> np.ndarray:
        found = np.full(self.size, np.inf)
        np.minimum.at(found, self.owners, values.astype(float))
        return np.where(np.isinf(found), 0, found)
