"""Flat arrays in which each owner (a text, a group, a row) has a stretch of items."""

import zlib
from collections.abc import Iterable

import numpy as np


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """start, start + 1, ... for each start and length, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def places(owners: np.ndarray) -> np.ndarray:
    """Each item's place among those of its owner; owners are sorted."""
    return np.arange(len(owners)) - np.searchsorted(owners, owners)


def ranks(owners: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each item's rank among those of its owner, from 0 for the highest value; ties go to the earlier."""
    order = np.lexsort((-values, owners))
    result = np.empty(len(owners), np.int64)
    result[order] = places(owners[order])
    return result


def hashes(texts: Iterable[str]) -> np.ndarray:
    """The same on every machine and run, unlike `hash`."""
    return np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint32)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
