"""A small network from a candidate's measures to the log odds that it is a right tag. Runs without torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from giant.tagging.sources import Measures

_ROWS = 4096  # at a time, so that they stay in the cache


def as_table(measures: Measures, columns: Sequence[str]) -> np.ndarray:
    """Columns by rows. A source that is off gives zeros."""
    nothing = np.zeros_like(next(iter(measures.values())))
    return np.stack([measures.get(column, nothing) for column in columns])


@dataclass(frozen=True)
class Ranker:
    columns: list[str]
    means: np.ndarray
    scales: np.ndarray
    layers: list[tuple[np.ndarray, np.ndarray]]  # weights (outputs by inputs) and biases

    def __call__(self, measures: Measures) -> np.ndarray:
        table, found = as_table(measures, self.columns), [np.zeros(0, np.float32)]
        for start in range(0, table.shape[1], _ROWS):
            states = (table[:, start : start + _ROWS] - self.means[:, None]) / self.scales[:, None]
            for weights, biases in self.layers[:-1]:
                states = np.maximum(weights @ states + biases[:, None], 0)
            found.append((self.layers[-1][0] @ states + self.layers[-1][1])[0])
        return np.concatenate(found)
