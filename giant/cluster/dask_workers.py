"""The workers of a `dask.distributed` scheduler."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

import dask
from distributed import Client, Future, KilledWorker

import giant
from giant.cluster.parcels import Parcel, hold, run
from giant.cluster.streams import ahead
from giant.errors import GiantError, InputError
from giant.progress import log

CONNECT_SECONDS = 4
WORKER_SECONDS = 60  # how long a cluster may be without any worker
_POLL_SECONDS = 2
_SETTINGS = {
    "distributed.comm.timeouts.connect": f"{CONNECT_SECONDS}s",
    "distributed.admin.large-graph-warning-threshold": "4GB",  # the models are meant to travel
}


class DaskWorkers:
    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address

    def map(self, work: Callable[[Any, Any], Any], model: Any, partitions: Iterable[Any]) -> Iterator[Any]:
        submit = partial(self._client.submit, pure=False)
        try:
            job = submit(hold, Parcel(partial(work, model)))
            started = (submit(run, job, Parcel(partition)) for partition in partitions)
            for future in ahead(started, lambda: 3 * self._threads()):
                result = self._result(future).content
                if isinstance(result, GiantError):
                    raise result
                yield result
        except KilledWorker:
            raise GiantError(
                "Every worker that took one partition died. Give the workers more memory, or the log in "
                "smaller files."
            ) from None
        except (CancelledError, OSError) as error:
            if isinstance(error, OSError) and self._client.status == "running":
                raise
            raise GiantError(f"The scheduler at {self._address} was lost. Start it and run again.") from None

    def _threads(self) -> int:
        """Waits for a cluster that is starting, or replacing its workers."""
        for waited in range(WORKER_SECONDS):
            if threads := sum(self._client.nthreads().values()):
                return threads
            if not waited:
                log.warning("The scheduler has no workers. Waiting up to %d seconds for one.", WORKER_SECONDS)
            time.sleep(1)
        raise GiantError(f"The scheduler has no workers. Start some with: dask worker {self._address}")

    def _result(self, future: Future) -> Parcel:
        while True:
            try:
                return future.result(_POLL_SECONDS)
            except TimeoutError:
                self._threads()

    def check_releases(self) -> None:
        self._threads()
        ours = _releases()
        for worker, theirs in self._client.run(_releases, on_error="return").items():
            if theirs != ours:
                found = theirs if isinstance(theirs, str) else "no GIANT that can be imported"
                raise InputError(f"The worker {worker} has {found}. Install {ours} there, as here.")


def _releases() -> str:
    """DuckDB's matters because users are told apart by its hash."""
    import duckdb

    return f"GIANT {giant.__version__} with DuckDB {duckdb.__version__}"


@contextmanager
def dask_workers(address: str) -> Iterator[DaskWorkers]:
    with dask.config.set(_SETTINGS):
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError, AssertionError):
            raise InputError(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints, such "
                "as tcp://10.0.0.5:8786, or leave --scheduler out to use this machine."
            ) from None
        with client:
            workers = DaskWorkers(client, address)
            workers.check_releases()
            yield workers
