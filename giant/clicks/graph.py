"""The bipartite click graph as a sparse matrix (searches by documents), and random walks on it."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranks

_LOOKUPS = 1 << 15  # their arrays stay in the processor's cache
_DOTS = 100_000
_PRODUCT_CELLS = 2_000_000


def matrix(rows: Any, columns: Any, values: Any, shape: tuple[int, int]) -> sparse.csr_array:
    """A sparse matrix from three columns. Repeated cells are added up."""
    cells = (np.asarray(rows, np.int64), np.asarray(columns, np.int64))
    return sparse.csr_array((np.broadcast_to(np.asarray(values, float), len(cells[0])), cells), shape=shape)


def values_at(table: sparse.csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """table[rows, columns] by binary search in each row. SciPy would scan a whole row for each cell."""
    table.sort_indices()
    rows, columns = np.broadcast_arrays(np.asarray(rows, np.int64), np.asarray(columns, np.int64))
    values = np.zeros(len(rows), np.result_type(table.dtype, np.int64))
    for start in range(0, len(rows) if table.nnz else 0, _LOOKUPS):
        some = slice(start, start + _LOOKUPS)
        place, end = (table.indptr.take(rows[some] + step, mode="clip").astype(np.int64) for step in (0, 1))
        wanted = columns[some]
        for bit in reversed(range(int((end - place).max()).bit_length())):
            further = place + (1 << bit)
            place += ((further < end) & (table.indices.take(further, mode="clip") <= wanted)) * (1 << bit)
        is_held = (place < end) & (table.indices.take(place, mode="clip") == wanted)
        values[some][is_held] = table.data[place[is_held]]
    return values


def row_blocks(left: sparse.csr_array, cells: np.ndarray) -> list[slice]:
    """Stretches of rows whose product with a table is small. `cells` counts those of each of its rows."""
    work = np.append(0, np.cumsum(cells[left.indices]))[left.indptr[:-1]]
    cuts = np.flatnonzero(np.diff(work // _PRODUCT_CELLS)) + 1
    return [slice(*ends) for ends in pairwise([0, *cuts.tolist(), left.shape[0]])]


def product_at(
    left: sparse.csr_array, right: sparse.csr_array, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """(left @ right)[rows, columns], without ever holding the whole product."""
    order, values = np.argsort(rows, kind="stable"), np.zeros(len(rows))
    is_first = np.diff(rows[order], prepend=-1) != 0
    left, place = left[rows[order[is_first]]], np.cumsum(is_first) - 1
    for block in row_blocks(left, np.diff(right.indptr)):
        some = slice(*np.searchsorted(place, [block.start, block.stop]))
        values[order[some]] = values_at(left[block] @ right, place[some] - block.start, columns[order[some]])
    return values


def dots_at(
    left: sparse.csr_array, right: sparse.csr_array, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """As `product_at`, for a `left` with short rows: each cell is worked out alone."""
    values = np.zeros(len(rows))
    for start in range(0, len(rows), _DOTS):
        some = slice(start, start + _DOTS)
        cells = left[rows[some]].tocoo()
        products = cells.data * values_at(right, cells.col, columns[some][cells.row])
        values[some] = np.bincount(cells.row, products, cells.shape[0])
    return values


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
    out, back = steps(clicks[starts], cap), steps(clicks.T.tocsr(), cap)
    blocks = []
    for block in row_blocks(out, np.diff(back.indptr)):
        ends = out[block] @ back
        ends.data[ends.data < floor] = 0
        ends.eliminate_zeros()
        blocks.append(ends.copy())  # without the room that the zeros took
    return sparse.vstack(blocks, "csr")
