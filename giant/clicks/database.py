"""The scratch database in which a log is aggregated."""

import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import duckdb
import pyarrow as pa

from giant.errors import GiantError

Database = duckdb.DuckDBPyConnection

# Each tries the common case first, since it runs on every row.
_MACROS = r"""
-- A cell, trimmed and at most 4,000 characters long, or NULL for an export's way of writing nothing.
CREATE MACRO present(cell) AS CASE
    WHEN strlen(cell) > 4000 THEN trim(left(cell, 4000))
    WHEN strlen(cell) > 9 AND cell >= '!' AND cell < '~' AND NOT suffix(cell, ' ') THEN cell
    WHEN trim(cell) NOT IN ('', 'NULL', 'null', '\N', '#N/A', 'NaN', 'nan', 'None', '(not set)')
    THEN trim(cell) END;

CREATE MACRO someone(cell) AS
    CASE WHEN lower(cell) NOT IN ('', '-', '-1', 'null', '\n', 'na', 'n/a', 'nan', 'none', '(not set)',
                                  'undefined', 'unknown', 'anonymous', 'guest')
    THEN hash(cell) END;

-- A count is NULL if the cell holds none, and -1 if it can be read in two ways.
CREATE MACRO spelt_count(cell) AS CASE
    WHEN cell IN ('', '-', 'null', '\n', 'na', 'n/a', '#n/a', 'nan', 'none', 'false', 'no', '否') THEN 0
    WHEN cell IN ('true', 'yes', '是') THEN 1
    WHEN regexp_full_match(cell, '[1-9]\d{0,2}\.\d{3}') THEN -1
    WHEN regexp_full_match(cell, '\+?(\d{1,12}|\d{1,3}(([,.''’\pZ]\d{3}){1,3}|(,\d\d){1,4},\d{3}))([.,]00?)?')
        THEN regexp_replace(regexp_replace(cell, '[.,]00?$', ''), '\D', '', 'g')::BIGINT
    WHEN try_cast(cell AS DOUBLE) BETWEEN 0 AND 1e12 AND try_cast(cell AS DOUBLE) % 1 = 0
        THEN try_cast(cell AS DOUBLE)::BIGINT
    END;

CREATE MACRO as_count(cell) AS CASE
    WHEN try_cast(cell AS UINTEGER)::VARCHAR = cell THEN cell::BIGINT
    ELSE spelt_count(lower(translate(trim(coalesce(cell, '')), '０１２３４５６７８９，', '0123456789,'))) END;

CREATE MACRO from_epoch(number) AS CASE  -- seconds, milliseconds, microseconds or nanoseconds
    WHEN number BETWEEN 1e8 AND 1e10 THEN make_timestamp((number * 1e6)::BIGINT)
    WHEN number BETWEEN 1e11 AND 1e13 THEN make_timestamp((number * 1e3)::BIGINT)
    WHEN number BETWEEN 1e14 AND 1e16 THEN make_timestamp(number::BIGINT)
    WHEN number BETWEEN 1e17 AND 9e18 THEN make_timestamp((number / 1e3)::BIGINT)
    END;

CREATE MACRO as_time(cell) AS coalesce(
    CASE WHEN regexp_matches(cell, '^\d{4}[-/]') THEN try_cast(cell AS TIMESTAMPTZ)::TIMESTAMP END,
    from_epoch(try_cast(cell AS DOUBLE)),
    CASE WHEN regexp_matches(cell, '\d{4}') THEN try_strptime(trim(cell), [
        '%Y%m%d', '%Y%m%d%H%M%S', '%Y年%m月%d日', '%Y年%m月%d日 %H:%M', '%Y年%m月%d日 %H:%M:%S', '%Y.%m.%d',
        '%Y-%m-%d', '%Y-%m-%d %H:%M:%S', '%Y-%m-%d %H:%M:%S %z', '%Y-%m-%d %I:%M:%S %p',
        '%d.%m.%Y', '%d.%m.%Y %H:%M', '%d.%m.%Y %H:%M:%S',
        '%d %b %Y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y', '%d %B %Y', '%d/%b/%Y:%H:%M:%S %z'
    ])::TIMESTAMP END);
"""


@contextmanager
def scratch_database(memory_gb: float) -> Iterator[Database]:
    """What does not fit in memory spills to a folder that only this user can read, until the block ends."""
    with tempfile.TemporaryDirectory(prefix="giant-") as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "temp_directory": spill,
            "memory_limit": f"{memory_gb}GB",
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
        }
        if "OMP_NUM_THREADS" in os.environ:  # as Dask sets it for each of a machine's workers
            config["threads"] = pa.cpu_count()
        try:
            with duckdb.connect(config=config) as db, _interruptible(db):
                db.execute(f"SET enable_progress_bar = false; SET TimeZone = 'UTC'; {_MACROS}")
                yield db
        except duckdb.OutOfMemoryException:
            raise GiantError(
                f"Reading the log needs more than {memory_gb} GB. Raise memory_gb in the config's [log], "
                "or point TMPDIR at a disk with more room."
            ) from None
        except duckdb.IOException as error:
            raise GiantError(f"{error}. If the disk is full, point TMPDIR at another.") from None


@contextmanager
def _interruptible(db: Database) -> Iterator[None]:
    """Let Ctrl-C and SIGTERM stop a query. DuckDB by itself waits for its threads to finish their work."""
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: handler for number in numbers if callable(handler := signal.getsignal(number))}

    raised: list[BaseException] = []

    def stop(number: Any, frame: Any) -> None:
        db.interrupt()
        try:
            handlers[number](number, frame)
        except BaseException as error:
            raised.append(error)
            raise

    try:
        for number in handlers:
            signal.signal(number, stop)
        yield
    finally:
        for number in handlers:
            if signal.getsignal(number) is stop:
                signal.signal(number, handlers[number])
        if raised:  # DuckDB has put an error of its own in its place
            raise raised[0] from None


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def fetch(db: Database, query: str) -> pa.Table:
    return pa.table(db.sql(query))


def rewrite(db: Database, table: str, column: str, where: str, change: Callable[[str], str | None]) -> int:
    """Pass the distinct values that may need it through Python. Returns how many changed."""
    return rewrite_all(db, table, column, where, partial(map, change))


def rewrite_all(
    db: Database, table: str, column: str, where: str, change: Callable[[list[str]], Iterable[str | None]]
) -> int:
    """As `rewrite`, with all the values in one call."""
    values = fetch(db, f"SELECT DISTINCT {column} FROM {table} WHERE {column} NOT NULL AND ({where})")
    olds = values[0].to_pylist()
    changed = {old: new for old, new in zip(olds, change(olds), strict=True) if new != old}
    if changed:
        db.register(
            "changed", pa.table({"old": list(changed), "new": pa.array(changed.values(), pa.string())})
        )
        db.execute(f"UPDATE {table} SET {column} = changed.new FROM changed WHERE {column} = changed.old")
    return len(changed)
