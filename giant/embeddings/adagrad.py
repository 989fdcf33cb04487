"""A table of vectors trained a few rows at a time, in NumPy: rows that a batch leaves alone cost nothing."""

import numpy as np
from scipy.sparse import csr_array


class Table:
    """AdaGrad with one running sum for each row."""

    def __init__(self, rows: int, dimensions: int, random: np.random.Generator, length: float) -> None:
        self.vectors = random.standard_normal((rows, dimensions), np.float32)
        self.vectors *= length / np.linalg.norm(self.vectors, axis=1, keepdims=True)
        self._squares = np.full(rows, 1e-12, np.float32)

    def descend(self, rows: np.ndarray, gradients: np.ndarray, rate: float, unit: bool = False) -> None:
        """A row's first step has length `rate`. Rows may repeat; with `unit` they stay on the sphere."""
        order = np.argsort(rows)
        starts = np.flatnonzero(np.diff(rows[order], prepend=-1, append=-1))
        touched = rows[order[starts[:-1]]]
        step = csr_array((np.ones(len(rows), np.float32), order, starts)) @ gradients
        self._squares[touched] += np.vecdot(step, step)
        step *= (-rate / np.sqrt(self._squares[touched]))[:, None]
        step += self.vectors.take(touched, 0)
        if unit:
            step /= np.sqrt(np.vecdot(step, step))[:, None]
        self.vectors[touched] = step
