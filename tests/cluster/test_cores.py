import os
import signal
import subprocess
import sys
from itertools import count, islice

import pytest

from giant.cluster import LOCAL, local
from giant.errors import GiantError, InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(local, "usable_cores", lambda: 2)


def add(model, number):
    return model + number, os.getpid()


def fail(error, number):
    if error is None:
        os.kill(os.getpid(), signal.SIGKILL)
    raise error


def test_other_processes_work_through_an_endless_stream_in_order():
    stream = count()
    sums, processes = zip(*islice(LOCAL.map(add, 100, stream), 20), strict=True)
    assert sums == tuple(range(100, 120))
    assert os.getpid() not in processes
    assert next(stream) < 30


def test_one_partition_forks_nothing():
    assert list(LOCAL.map(add, 1, [1])) == [(2, os.getpid())]
    assert list(LOCAL.map(add, 1, [])) == []


def test_a_workers_failure_is_reported():
    with pytest.raises(InputError, match="bad row"):
        list(LOCAL.map(fail, InputError("bad row"), range(4)))
    with pytest.raises(GiantError, match="lack of memory"):
        list(LOCAL.map(fail, None, range(4)))


def test_workers_end_when_their_parent_is_killed():
    script = """
import operator, os
from giant.cluster import LOCAL, local
local.usable_cores = lambda: 2
for _ in LOCAL.map(operator.add, 1, range(99)):
    os.kill(os.getpid(), 9)
"""
    # The workers inherit the pipes, so this returns only once they have ended.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False)
    assert done.returncode == -signal.SIGKILL
