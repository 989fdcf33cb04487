"""This machine's cores as workers. Forked processes share the model's memory, and start at once."""

import gc
import logging
import math
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from giant.cluster.streams import ahead
from giant.errors import GiantError
from giant.progress import log

T = TypeVar("T")
_ROWS = 20_000  # of plain Python: enough to pay for a fork
_job: Callable[[Any], Any]  # set only in a forked worker


def usable_cores() -> int:
    """How many processes may be forked. As for the libraries' threads, OMP_NUM_THREADS lowers it."""
    torch = sys.modules.get("torch")
    is_safe = (
        sys.platform == "linux"
        and threading.current_thread() is threading.main_thread()
        and multiprocessing.parent_process() is None  # a worker has its one core already
        and not (torch and torch.cuda.is_available())  # CUDA does not survive a fork
    )
    if not is_safe:
        return 1
    import pyarrow

    limits = [pyarrow.cpu_count(), len(os.sched_getaffinity(0))]
    with suppress(OSError, ValueError):  # a container sees all of its host's cores, but may use only a quota
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        limits.append(math.ceil(quota / period))
    return min(limits)


class Cores:
    def map(self, work: Callable[[Any, Any], Any], model: Any, partitions: Iterable[Any]) -> Iterator[Any]:
        job, stream = partial(work, model), iter(partitions)
        first = list(islice(stream, usable_cores()))
        cores, stream = len(first), chain(first, stream)
        if cores < 2:
            yield from map(job, stream)
            return
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _start, (job,))
        try:
            for future in ahead((pool.submit(_run, partition) for partition in stream), lambda: 2 * cores):
                yield future.result()
        except BrokenExecutor:
            raise GiantError(
                "A worker process was killed, most likely for lack of memory. "
                "Set OMP_NUM_THREADS to use fewer cores."
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def each(function: Callable[..., T], *columns: Sequence[Any]) -> Iterator[T]:
    """As `map`, on all cores when the columns are long. The function need not pickle."""
    starts = range(0, len(columns[0]), _ROWS)
    partitions = ([column[start : start + _ROWS] for column in columns] for start in starts)
    return chain.from_iterable(Cores().map(lambda _, some: [*map(function, *some)], None, partitions))


def _start(job: Callable[[Any], Any]) -> None:
    import pyarrow
    from threadpoolctl import threadpool_limits

    global _job
    _job = job
    gc.freeze()  # a collection would copy every page that it visits
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent cleans up
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    log.setLevel(logging.WARNING)
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    threadpool_limits(1)
    pyarrow.set_cpu_count(1)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for work for ever, and hold the locks of the build that forked it."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _run(partition: Any) -> Any:
    return _job(partition)
