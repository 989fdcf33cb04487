"""Time `read_log` beside DuckDB's bare GROUP BY, in one process, on a seeded log.

python -m pipelines.bench_reading DATA [--rows N] [--users]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb

from giant.clicks.database import fetch, literal
from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings
from pipelines.synthetic_log import real_logs, write_log


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--users", action="store_true", help="give each row a user, a session and a time")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = write_log(Path(folder, "log.csv"), options.rows, options.users, real_logs(options.data))
        group_by = f"SELECT query, doc_id, title, count(*) FROM read_csv({literal(path)}) GROUP BY ALL"
        bare, ours = [], []
        for _ in range(options.runs):
            bare.append(seconds(lambda: fetch(duckdb.connect(), group_by)))
            ours.append(seconds(lambda: read_log([path], LogSettings(), PrivacySettings())))
    theirs, mine = statistics.median(bare), statistics.median(ours)
    log = f"{options.rows:,} rows{' with users' * options.users}"
    print(f"{log}: GROUP BY {theirs:.1f} s, read_log {mine:.1f} s, {mine / theirs:.1f} times")


if __name__ == "__main__":
    main()
