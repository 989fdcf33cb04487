import os
import subprocess
import sys
import time

import pytest

# The real command, held inside the scratch database: in Python, or in a query that would run for hours.
HELD = """
import contextlib, time
from giant.cli import main
from giant.clicks import reading

scratch_database = reading.scratch_database

@contextlib.contextmanager
def held(memory_gb):
    with scratch_database(memory_gb) as db:
        print("held", flush=True)
        {wait}
        yield db

reading.scratch_database = held
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    "wait", ["time.sleep(60)", "db.execute('SELECT sum(range) FROM range(1e13::BIGINT)')"]
)
def test_sigterm_leaves_no_temporary_folder(examples, tmp_path, wait):
    script = HELD.format(wait=wait)
    arguments = ["build", examples / "shop" / "clicks.csv", "--out", tmp_path / "ontology"]
    with subprocess.Popen(
        [sys.executable, "-c", script, *arguments],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
    ) as build:
        try:
            assert build.stdout.readline() == b"held\n"
            assert list(tmp_path.glob("giant-*"))
            time.sleep(0.2)
            build.terminate()
            assert build.wait(5) == 143
        finally:
            build.kill()
    assert not list(tmp_path.iterdir())
