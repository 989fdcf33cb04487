import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def giant():
    """Run the real command. The result's `lines` are its JSON lines when --json is given."""

    def run(*arguments, code=0):
        command = [sys.executable, "-m", "giant", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        done.lines = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else []
        return done

    return run
