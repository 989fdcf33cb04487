"""The workers of a `dask.distributed` scheduler."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from hashlib import sha256
from importlib.metadata import version
from typing import Any

import dask
from distributed import Client, Future, KilledWorker, Security, rpc

from giant.cluster.parcels import Parcel, hold, run
from giant.cluster.streams import ahead
from giant.errors import GiantError, InputError
from giant.progress import log

CONNECT_SECONDS = 3
WORKER_SECONDS = 60  # how long a cluster may be without any worker
_POLL_SECONDS = 2
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "4GB",  # the models are meant to travel
}


class DaskWorkers:
    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address
        self._models: dict[bytes, Future] = {}

    def map(self, work: Callable[[Any, Any], Any], model: Any, partitions: Iterable[Any]) -> Iterator[Any]:
        try:
            held = self._hold(Parcel(model))
            started = (self._client.submit(run, held, Parcel((work, p)), pure=False) for p in partitions)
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
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise GiantError(f"The scheduler at {self._address} was lost. Start it and run again.") from None

    def _hold(self, model: Parcel) -> Future:
        """A model stays on the cluster for as long as the connection, since a later stage may use it too."""
        digest = sha256(model.packed).digest()
        if digest not in self._models:
            self._models[digest] = self._client.submit(hold, model, pure=False)
        return self._models[digest]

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
            except asyncio.TimeoutError:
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
    return f"GIANT {version('giant-ontology')} with DuckDB {version('duckdb')}"


async def _is_scheduler(address: str) -> bool:
    """Dask's own client would wait for ever on a port that accepts the call and then says nothing."""
    try:
        async with rpc(address, connection_args=Security().get_connection_args("client")) as server:
            return (await asyncio.wait_for(server.identity(), CONNECT_SECONDS))["type"] == "Scheduler"
    except Exception:  # a bad address, a closed port and another kind of server each fail in their own way
        return False


@contextmanager
def _quiet() -> Iterator[None]:
    """The client logs a traceback when it loses its scheduler."""
    logger = logging.getLogger("distributed.client")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


@contextmanager
def dask_workers(address: str) -> Iterator[DaskWorkers]:
    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has an event loop already
        if not thread.submit(asyncio.run, _is_scheduler(address)).result():
            raise InputError(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` prints, "
                "such as tcp://10.0.0.5:8786, or leave --scheduler out to use this machine."
            )
    with dask.config.set(_SETTINGS), _quiet(), Client(address, set_as_default=False) as client:
        workers = DaskWorkers(client, address)
        workers.check_releases()
        yield workers
