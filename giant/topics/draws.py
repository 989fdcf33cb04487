"""Random draws for many distributions at once."""

import numpy as np

from giant.learning.arrays import places

_NEGLIGIBLE = 1e-12


def dirichlet(shapes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A distribution in each column."""
    drawn = random.standard_gamma(shapes)
    return drawn / np.maximum(drawn.sum(0), np.finfo(float).tiny)


def dirichlets(shapes: np.ndarray, offsets: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A distribution in each stretch of rows, offsets[i]:offsets[i + 1]. No stretch is empty."""
    drawn = np.maximum(random.standard_gamma(shapes), np.finfo(float).tiny)
    return drawn / np.repeat(np.add.reduceat(drawn, offsets[:-1]), np.diff(offsets), axis=0)


def columns(weights: np.ndarray, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each of `rows`, a column drawn by that row's weights."""
    ends = weights.cumsum(1)
    ends = ends / ends[:, -1:] + np.arange(len(weights))[:, None]
    return np.searchsorted(ends.ravel(), rows + random.uniform(1e-6, 1 - 1e-6, len(rows))) % weights.shape[1]


def share_out(
    counts: np.ndarray, owners: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Deal each owner's count among its options by their weights. `owners`, one an option, are sorted."""
    mass = np.bincount(owners, weights, len(counts))
    options = np.flatnonzero(weights >= _NEGLIGIBLE * mass[owners])
    place, last = places(owners[options]), np.diff(owners[options], append=-1) != 0
    dealt, left = np.zeros(len(owners), np.int64), counts.astype(np.int64)
    for turn in range(place.max(initial=0)):
        option = options[(place == turn) & ~last]
        owner, weight = owners[option], weights[option]
        dealt[option] = random.binomial(left[owner], weight / np.maximum(mass[owner], weight + 1e-300))
        left[owner] -= dealt[option]
        mass[owner] -= weight
    dealt[options[last]] = left[owners[options[last]]]
    return dealt
