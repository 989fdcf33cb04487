"""From sources to the table `raw`: one row for all the log's rows that differ only in their counts."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import duckdb
import pandas as pd

from giant.clicks import ubi
from giant.clicks.columns import DESCRIPTION, log_columns
from giant.clicks.database import Database, literal
from giant.clicks.settings import LogSettings
from giant.clicks.sources import Source, from_frame, readings
from giant.errors import InputError
from giant.locations import Location, fetched
from giant.tables.header import Wanted, name_key
from giant.tables.opening import cut_off, open_table

Log: TypeAlias = Location | pd.DataFrame

# Rows that cannot be read, as against rows that are read and then left out.
FAULTS = {
    "broken_row": "does not split into the log's columns. Quote cells that hold a delimiter or a quote",
    "bad_encoding": "is not valid UTF-8. Name the encoding with --encoding",
    "bad_clicks": "has clicks that are not a whole number from 0 up. Check the column, or choose another",
    "bad_time": "has no time that can be read. Write it as 2025-01-31 or 2025-01-31T09:30:00Z",
}
REASONS = (
    *FAULTS, "ambiguous_clicks", "not_a_click", "outside_window", "no_query", "too_long", "private",
    "blocked", "too_few_users", "bot", "no_click", "no_title",
)  # fmt: skip
# `tracked`: whether the row's file names users or sessions. Their ids are hashed as they are read.
_TABLES = f"""
CREATE TYPE reason AS ENUM {REASONS};
CREATE TABLE raw (
    source INTEGER, query VARCHAR, doc_id VARCHAR, url VARCHAR, title VARCHAR, category VARCHAR,
    tracked BOOLEAN, user UBIGINT, session UBIGINT, time TIMESTAMP, reason reason,
    clicks BIGINT, searches BIGINT, rows BIGINT
)"""
_PEOPLE = ("user", "session")
_UBI_COLUMNS = {
    "query": "user_query", "doc_id": "object_id", "title": "description", "clicks": "action_name",
    "user": "user_id, client_id", "session": "session_id", "time": "timestamp",
}  # fmt: skip


@dataclass
class Loaded:
    """What one file gave."""

    file: str
    format: str
    encoding: str
    columns: dict[str, str]
    rows: int = 0
    unloaded: dict[str, int] = field(default_factory=dict)  # rows that never reached `raw`, by reason
    faults: dict[str, tuple[int, str]] = field(default_factory=dict)  # each one's count and first place


def create_tables(db: Database, settings: LogSettings) -> None:
    actions = ", ".join(literal(name_key(action)) for action in settings.click_actions)
    db.execute(f"{_TABLES}; {ubi.TABLE}")
    db.execute(
        rf"""CREATE MACRO counts_as_click(name) AS
        coalesce(list_contains([{actions}], regexp_replace(lower(name), '[^\pL\pN]', '', 'g')), false)"""
    )


def _wanted(settings: LogSettings) -> Wanted:
    return log_columns({str(column): name for column, name in settings.columns.items()})


def finish_loading(db: Database, files: list[Loaded], settings: LogSettings) -> None:
    """What needs all the files: joining UBI's events to their queries, and finding each named column."""
    wanted = _wanted(settings)
    if events := [file for file in files if file.format == "ubi"]:
        columns = {column: name for column, name in _UBI_COLUMNS.items() if column in wanted.spellings}
        joined = Source("ubi", ubi.joined_rows(db), columns)
        events[0].faults |= _insert(db, files.index(events[0]), joined, events[0].file, settings)[1]
        db.execute("DROP VIEW ubi_records; DROP TABLE ubi")
    found = {name_key(name) for file in files for name in file.columns.values()}
    for column, name in settings.columns.items():
        if name and files and name_key(name) not in found:
            raise InputError(
                f"{files[0].file} has no column {name!r} to read as {column}. Check its spelling."
            )


def load_one(db: Database, number: int, given: Log, settings: LogSettings) -> Loaded:
    wanted = _wanted(settings)
    if isinstance(given, pd.DataFrame):
        name = f"Table {number + 1}"
        return _add(db, number, from_frame(db, given, wanted, name, "table"), name, "", settings)
    with (
        fetched([given]) as (path,),
        open_table(Path(path), settings.encoding) as file,
        closing(readings(db, file, wanted)) as ways,
    ):
        for source in ways:
            try:
                return _add(db, number, source, str(given), file.encoding, settings)
            except duckdb.OutOfMemoryException:
                raise
            except (duckdb.Error, UnicodeError) as error:  # its message quotes the row, so it is never shown
                if isinstance(error, duckdb.IOException) and file.format != "parquet":
                    raise
        raise cut_off(file.name, f"it cannot be read as {file.format}")


def _add(
    db: Database, number: int, source: Source, name: str, encoding: str, settings: LogSettings
) -> Loaded:
    loaded = Loaded(name, source.format, encoding, source.columns or _UBI_COLUMNS)
    if source.format == "ubi":
        loaded.rows = ubi.add_records(db, source.relation)
    else:
        loaded.rows, loaded.faults = _insert(db, number, source, name, settings)
    for reason, (count, line) in source.faults.items():
        loaded.rows += count
        loaded.unloaded[reason] = count
        if reason in FAULTS:
            loaded.faults[reason] = (count, f"line {line}" if line else "a line")
    if not loaded.rows and source.format != "search console":
        raise InputError(f"{name} is empty: it has a header and no rows. Export it again, or leave it out.")
    return loaded


def _insert(
    db: Database, number: int, source: Source, name: str, settings: LogSettings
) -> tuple[int, dict[str, tuple[int, str]]]:
    """Returns the count of rows, and of each fault with its first place."""
    if settings.has_window and "time" not in source.columns:
        raise InputError(
            f"{name} has no column time, which the time window needs. "
            "Name yours with --column time=NAME, or read the log without a window."
        )
    rows = _typed_rows(source, settings)
    db.execute(
        f"INSERT INTO raw BY NAME SELECT *, {number} AS source FROM ({_aggregated(rows, source, settings)})"
    )
    counts = dict(
        db.sql(f"SELECT reason, sum(rows) FROM raw WHERE source = {number} GROUP BY ALL").fetchall()
    )
    if "ambiguous_clicks" in counts:  # dropping them would lose just the most clicked rows
        raise InputError(
            f"{name}, {_first(db, rows, 'ambiguous_clicks')}: clicks written like 1.234 may mean one or a "
            "thousand. Save the column without a thousands separator or decimals."
        )
    faults = {
        reason: (count, _first(db, rows, reason)) for reason, count in counts.items() if reason in FAULTS
    }
    return sum(counts.values()), faults


def _aggregated(rows: str, source: Source, settings: LogSettings) -> str:
    has = source.columns.keys()
    is_tracked = bool(has & set(_PEOPLE))
    # Without a count, a row is a click if it names a document, which is settled later.
    is_counted = bool(has & {"clicks", "action"})
    if is_tracked and "time" in has:  # hardly two such rows are alike
        return f"SELECT * {'' if is_counted else 'EXCLUDE (clicks)'}, true AS tracked, 1 AS rows FROM {rows}"
    keys = [column for column in ("query", *DESCRIPTION, *_PEOPLE) if column in has]
    keys += ["time"] if settings.has_window else []
    keys += ["reason"] if is_counted or settings.has_window else []
    sums = ["count(*) AS rows", f"{'sum(searches)' if 'impressions' in has else 'count(*)'} AS searches"]
    sums += ["sum(clicks) AS clicks"] if is_counted else []
    return f"""SELECT {", ".join(keys + sums)}, {is_tracked} AS tracked FROM {rows} r
        GROUP BY {", ".join(keys)} {", r.clicks > 0" if is_counted else ""}"""


def _typed_rows(source: Source, settings: LogSettings) -> str:
    """The source's rows, but for blank ones, with numbers, times and any fault."""
    has = source.columns.keys()
    people = [column for column in _PEOPLE if column in has]
    cells = {column: column for column in ("query", *DESCRIPTION) if column in has}
    cells |= {column: f'someone("{column}")' for column in people}
    cells["clicks"] = "as_count(clicks)" if "clicks" in has else "1"
    if "action" in has:
        cells["clicks"] = f"CASE WHEN counts_as_click(action) THEN {cells['clicks']} ELSE 0 END"
    cells["searches"] = "greatest(as_count(impressions), 1)" if "impressions" in has else "1"
    if "time" in has and (people or settings.has_window):
        cells["time"] = "as_time(time)" if people else "date_trunc('day', as_time(time))"
    cells["given"] = "reason::reason" if source.format == "ubi" else "NULL::reason"
    lacks_time = "WHEN time IS NULL THEN 'bad_time'::reason" if settings.has_window else ""
    is_blank = " AND ".join(f"coalesce(trim(\"{column}\"), '') = ''" for column in has)
    return f"""(SELECT * EXCLUDE (given), CASE
            WHEN clicks IS NULL THEN 'bad_clicks'::reason WHEN clicks < 0 THEN 'ambiguous_clicks'::reason
            {lacks_time} ELSE given END AS reason
        FROM (SELECT {", ".join(f"{cell} AS {column}" for column, cell in cells.items())}
              FROM {source.relation} WHERE CASE WHEN query >= '!' THEN true ELSE NOT ({is_blank}) END))"""


def _first(db: Database, rows: str, reason: str) -> str:
    db.execute("SET preserve_insertion_order = true")
    numbered = f"SELECT row_number() OVER () AS number, reason FROM {rows}"
    [(number,)] = db.sql(f"SELECT number FROM ({numbered}) WHERE reason = '{reason}' LIMIT 1").fetchall()
    db.execute("SET preserve_insertion_order = false")
    return f"data row {number}"
