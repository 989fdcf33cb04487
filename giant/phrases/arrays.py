"""Small operations on the flat arrays that hold a batch."""

import numpy as np


def least(owners: np.ndarray, values: np.ndarray, size: int, limit: int) -> np.ndarray:
    """Each owner's least value, or `limit` if that is less."""
    result = np.full(size, limit, np.int64)
    np.minimum.at(result, owners, values)
    return result


def mix(first: np.ndarray, second: np.ndarray | int) -> np.ndarray:
    """A hash of two hashes, in their order."""
    mixed = first * np.uint32(0x9E3779B1)
    return ((mixed ^ (mixed >> 15)) + np.asarray(second, np.uint32)) * np.uint32(0x85EBCA6B)


def octaves(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2, 2, 3, 3, 3, 3, ...: the number of binary digits."""
    return np.frexp(counts)[1]
