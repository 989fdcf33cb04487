"""Keeping workers busy without reading a whole stream of partitions."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def ahead(started: Iterable[T], most: Callable[[], int]) -> Iterator[T]:
    """The items in order, each held back until `most()` later ones have been started."""
    waiting: deque[T] = deque()
    for item in started:
        waiting.append(item)
        while len(waiting) > most():
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()
