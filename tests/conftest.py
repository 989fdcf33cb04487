import io
import json
import logging
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from hypothesis import settings

from giant import cli

if "PYTEST_XDIST_WORKER" in os.environ:  # a worker has one core; this comes before NumPy and torch load
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


def in_this_process(arguments):
    out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    log = logging.getLogger("giant")
    handlers, level = log.handlers[:], log.level
    try:
        with redirect_stdout(out), redirect_stderr(errors), pytest.raises(SystemExit) as ended:
            cli.run(arguments)
    finally:
        log.handlers, log.propagate = handlers, True
        log.setLevel(level)
    said = (stream.buffer.getvalue().decode() for stream in (out, errors))
    return subprocess.CompletedProcess(arguments, ended.value.code, *said)


def in_a_new_process(arguments):
    return subprocess.run([sys.executable, "-m", "giant", *arguments], capture_output=True, encoding="utf-8")


@pytest.fixture(scope="session")
def giant():
    """Run the real command. The result's `lines` are its JSON lines when --json is given.

    A process of its own costs seconds of imports, so it is for tests that are about the process.
    """

    def run(*arguments, code=0, process=False):
        done = (in_a_new_process if process else in_this_process)([*map(str, arguments)])
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        done.lines = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else []
        return done

    return run
