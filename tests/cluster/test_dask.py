"""A real scheduler and two workers, each a process of its own, on loopback."""

import json
import operator
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client, WorkerPlugin

from giant import Ontology, build_ontology, export
from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.cluster import connect
from giant.errors import GiantError, InputError
from giant.phrases import miner
from pipelines.synthetic_log import write_log

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
ENVIRONMENT = {  # as docs/scaling.md advises
    "OMP_NUM_THREADS": "1",
    "DASK_DISTRIBUTED__SCHEDULER__ACTIVE_MEMORY_MANAGER__START": "False",
}
FILES = 3


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    card, logs = folder / "scheduler.json", folder / "log.txt"
    with ExitStack() as stack:
        output = stack.enter_context(logs.open("wb"))

        def start(role, *options):
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", role, "--scheduler-file", card, *LOOPBACK, *options],
                stdout=output,
                stderr=output,
                cwd=folder,
                env=os.environ | ENVIRONMENT,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1", "--name", name) for name in "ab"]
        client = stack.enter_context(Client(scheduler_file=str(card), timeout=120, set_as_default=False))
        client.wait_for_workers(2, 120)
        yield SimpleNamespace(
            address=json.loads(card.read_text())["address"], client=client, workers=workers, logs=logs
        )


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """One log dealt over several files, so that no file alone shows that a query has enough users."""
    folder = tmp_path_factory.mktemp("logs")
    rows = pd.read_csv(write_log(folder / "whole", 12_000, users=True))
    for part in range(FILES):
        rows[part::FILES].to_csv(folder / f"{part}.csv.gz", index=False)
    return folder


def test_an_unreachable_scheduler_is_a_quick_error(giant, examples, tmp_path):
    with socket.socket() as silent:  # accepts the call, and never answers
        silent.bind(("127.0.0.1", 0))
        silent.listen()
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        log = examples / "shop" / "clicks.csv"
        done = giant("build", log, "--out", tmp_path / "out", "--scheduler", address, code=2)
    assert f"No Dask scheduler answers at {address}" in done.stderr
    assert not (tmp_path / "out").exists()


def test_private_text_stays_out_of_errors_and_logs(cluster):
    with connect(cluster.address) as workers, pytest.raises(GiantError, match="KeyError") as raised:
        list(workers.map(operator.getitem, {"secret model": 1}, ["secret query"]))
    assert "secret" not in str(raised.value) + cluster.logs.read_text()


def test_a_model_is_unpacked_once_on_each_worker(cluster):
    class Model:
        def __reduce__(self):
            return time.time_ns, ()

    with connect(cluster.address) as workers:
        unpacked = [moment for _ in range(2) for moment in workers.map(operator.add, Model(), [0] * 20)]
    assert len(set(unpacked)) <= len(cluster.workers)


def test_a_worker_names_a_bad_file(cluster, tmp_path):
    (tmp_path / "bad.csv").write_text("query,colour\ndrill,red\n")
    with (
        connect(cluster.address) as workers,
        pytest.raises(InputError, match=r"bad\.csv has no column title"),
    ):
        read_log([tmp_path / "bad.csv"], LogSettings(), PrivacySettings(), workers=workers)


def test_the_cluster_builds_what_one_machine_does_also_if_a_worker_dies(cluster, logs, tmp_path, monkeypatch):
    class Fatal(WorkerPlugin):
        """Kills a worker as it starts a partition, after more of them than reading and analysis have."""

        started = 0

        def setup(self, worker):
            self.doomed = worker.name == "a"

        def transition(self, key, start, finish, **_):
            self.started += finish == "executing" and key.startswith("run")
            if self.doomed and self.started > FILES + 1:
                os.kill(os.getpid(), signal.SIGKILL)

    def built(name, **options):
        summary = build_ontology(f"file://{logs}/*.csv.gz", tmp_path / name, **options)
        export(Ontology(tmp_path / name).snapshot(), "jsonl", tmp_path / f"{name}.jsonl")
        return summary["log"], (tmp_path / f"{name}.jsonl").read_text("utf-8")

    monkeypatch.setattr(miner, "PARTITION", 20)
    report, nodes = built("local")
    assert report["rows_dropped"]["too_few_users"]
    assert nodes.count("\n") > 200
    assert built("whole", scheduler=cluster.address) == (report, nodes)
    cluster.client.register_plugin(Fatal())
    assert built("maimed", scheduler=cluster.address) == (report, nodes)
    assert [worker.poll() for worker in cluster.workers] == [-signal.SIGKILL, None]
