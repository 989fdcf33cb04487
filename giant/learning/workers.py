"""Running a small network on many batches, a batch on each core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

from giant.progress import track

Batch = TypeVar("Batch")
Result = TypeVar("Result")
THREADS = 4  # more would only wait for the interpreter's lock


def in_parallel(work: Callable[[Batch], Result], batches: Sequence[Batch], name: str) -> list[Result]:
    """Torch's own threads meet after every small operation, which is 30 times slower when a core is busy."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(min(threads, THREADS), initializer=torch.set_num_threads, initargs=(1,))
    try:
        return [future.result() for future in track([pool.submit(work, batch) for batch in batches], name)]
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
