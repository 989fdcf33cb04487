"""Timing whole processes, with their peak memory."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

GIANT = [sys.executable, "-m", "giant"]
PEERS = Path(__file__).parent / "peers"
_SAMPLING_SHARE = 0.02  # of a core, for looking at memory
# A process's peak starts at that of the one that started it, so a small one stands between.
_STOPWATCH = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))
sys.exit(bool(status))
"""

Command = Sequence[str | Path]


def _megabytes_together(stopwatch: int) -> float:
    """Of a command and its workers, counting the pages that they share once."""
    with suppress(psutil.Error, AttributeError):  # one has just ended, or this is not Linux
        if len(processes := psutil.Process(stopwatch).children(recursive=True)) > 1:
            return sum(process.memory_full_info().pss for process in processes) / (1 << 20)
    return 0


def run_once(command: Command) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    with tempfile.TemporaryFile() as errors:
        timed = [sys.executable, "-S", "-c", _STOPWATCH, *command]
        with subprocess.Popen(timed, stdout=subprocess.PIPE, stderr=errors) as process:
            together = 0.0
            while process.returncode is None:
                start = time.thread_time()
                together = max(together, _megabytes_together(process.pid))
                pause = max(0.2, (time.thread_time() - start) / _SAMPLING_SHARE)
                with suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=pause)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()[-2000:]}")
    seconds, largest = map(float, output.split())
    return seconds, max(largest, together)


def cell(seconds: float, megabytes: float) -> str:
    return f"{seconds:.{2 if seconds < 1 else 1}f} s, {megabytes:,.0f} MB"


def race(ours: Command, theirs: Command, runs: int, out: Path | None = None) -> dict[str, str]:
    """The two take turns, so that a slow spell hits both. `out` is removed, and our caches with it."""
    results = []
    for _ in range(runs):
        if out:
            shutil.rmtree(out, ignore_errors=True)
        results.append((*run_once(ours), *run_once(theirs)))
    seconds, memory, peer_seconds, peer_memory = map(statistics.median, zip(*results, strict=True))
    ratio = peer_seconds / seconds
    return {
        "Ours": cell(seconds, memory),
        "Theirs": cell(peer_seconds, peer_memory),
        "We are": f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x slower",
    }
