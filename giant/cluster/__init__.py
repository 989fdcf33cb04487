"""Where partitions of work run: on this machine's cores, or on a Dask cluster.

with connect(scheduler) as workers:
    for result in workers.map(work, model, partitions):  # work(model, partition)
        ...
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from giant.cluster.local import Cores
from giant.errors import MissingExtra

Model = TypeVar("Model")
Partition = TypeVar("Partition")
Result = TypeVar("Result")


class Workers(Protocol):
    def map(
        self, work: Callable[[Model, Partition], Result], model: Model, partitions: Iterable[Partition]
    ) -> Iterator[Result]:
        """`work(model, partition)` for each partition, in order, reading only a few partitions ahead.

        The model reaches each worker once. `work` is a module's function, may run twice on a partition, and
        changes nothing but its result. Everything must pickle. A partition should take about a second.
        """


LOCAL: Workers = Cores()


@contextmanager
def connect(scheduler: str | None = None) -> Iterator[Workers]:
    """The workers of the Dask scheduler at this address, or without one, this machine's cores."""
    if scheduler is None:
        yield LOCAL
        return
    try:
        from giant.cluster.dask_workers import dask_workers
    except ImportError:
        raise MissingExtra("--scheduler", "dask") from None
    with dask_workers(scheduler) as workers:
        yield workers
