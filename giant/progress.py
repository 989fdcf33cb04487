"""Progress of long steps, on stderr: bars on a terminal, plain log lines elsewhere."""

import ctypes
import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console

T = TypeVar("T")
QUIET_SECONDS = 15

log = logging.getLogger("giant")
console = Console(stderr=True)


def _draws_bars() -> bool:
    return console.is_terminal and log.isEnabledFor(logging.INFO)


def track(items: Sequence[T], description: str) -> Iterator[T]:
    """Iterate over batches of work, showing how far it has come."""
    if _draws_bars():
        from rich import progress

        yield from progress.track(items, description, console=console, transient=True)
        return
    reported = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - reported > QUIET_SECONDS:
            log.info("%s: %d%%", description, 100 * done // len(items))
            reported = time.monotonic()
        yield item


def gather(results: Iterable[T], batches: Sequence[object], description: str) -> list[T]:
    """Collect a result for each batch, showing how far they have come."""
    return [result for _, result in zip(track(batches, description), results, strict=True)]


class Stages:
    """Announces each stage of a job and keeps its seconds."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        log.info("%s ...", name)
        start = time.perf_counter()
        yield
        self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - start, 2)
        release_memory()


def release_memory() -> None:
    """Hand freed memory back. Arrow, NumPy and Python each keep their own, which the others cannot use."""
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
