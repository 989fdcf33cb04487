"""Time `read_log` beside DuckDB's bare GROUP BY, on a seeded log with a heavy tail.

python -m pipelines.bench_reading [--rows N] [--users]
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


def write_log(path: Path, rows: int, users: bool) -> None:
    """About one distinct query in nine rows, each leading to up to six documents."""
    people = f""", 'u' || hash(i // 4) % {rows // 8} AS user, 's' || i // 4 AS session,
        TIMESTAMP '2025-01-01' + to_seconds(i // 2) AS time"""
    duckdb.connect().execute(
        f"""CREATE MACRO uniform(i) AS hash(i) % 1000003 / 1000003;
        CREATE MACRO word(i) AS translate(md5((hash(i) % 20000)::VARCHAR)[:6], '0123456789', 'ghiklmnors');
        COPY (
            SELECT concat_ws(' ', word(3 * q), word(3 * q + 1), word(3 * q + 2)) AS query, d AS doc_id,
                concat_ws(' ', 'Acme', word(d), d % 97, 'in.', word(d + 1), word(d + 2), word(d + 3),
                          'with', word(d + 4), word(d + 5)) AS title {people if users else ""}
            FROM (SELECT *, hash(6 * q + floor(6 * uniform(-i) ** 3)::BIGINT) % {rows // 20} AS d FROM (
                SELECT i, floor({rows // 8} * (uniform(i) + uniform(i + {rows}) / 1e6) ** 5)::BIGINT AS q
                FROM range({rows}) numbers(i)))
        ) TO {literal(path)}"""
    )


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--users", action="store_true", help="give each row a user, a session and a time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        write_log(path, options.rows, options.users)
        group_by = f"SELECT query, doc_id, title, count(*) FROM read_csv({literal(path)}) GROUP BY ALL"
        bare, ours = [], []
        for _ in range(3):
            bare.append(seconds(lambda: fetch(duckdb.connect(), group_by)))
            ours.append(seconds(lambda: read_log([path], LogSettings(), PrivacySettings())))
    theirs, mine = statistics.median(bare), statistics.median(ours)
    print(f"{options.rows:,} rows: GROUP BY {theirs:.1f} s, read_log {mine:.1f} s, {mine / theirs:.1f} times")


if __name__ == "__main__":
    main()
