"""Each kind of log file as a relation whose columns are text, under our own names."""

import glob
import json
import shutil
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from giant.clicks import search_console
from giant.clicks.columns import has_documents, settle
from giant.clicks.database import Database, literal
from giant.clicks.mending import mend
from giant.errors import InputError
from giant.tables import delimited, typed
from giant.tables.header import Header, Wanted
from giant.tables.opening import TableFile, cut_off

MAX_JSON_LINE = 1 << 24  # DuckDB's own limit


@dataclass(frozen=True)
class Source:
    format: str
    relation: str  # SQL
    columns: dict[str, str]  # our name for each column found, and the file's
    faults: dict[str, list[int]] = field(default_factory=dict)  # rows left out: their count and first line


def _names(header: Header) -> dict[str, str]:
    return {column: header.names[place] for column, place in header.places.items()}


def _path(path: Path) -> str:
    return literal(glob.escape(str(path.absolute())))  # DuckDB reads every path as a pattern


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="giant-") as folder:
        yield Path(folder, "copy")


def readings(db: Database, file: TableFile, wanted: Wanted) -> Generator[Source, None, None]:
    """Ways to read a file, the fastest first. The next is for when DuckDB refuses the one before."""
    if file.format == "csv":
        yield from _csv(file, wanted)
    elif file.format == "json":
        yield from _json(db, file, wanted)
    elif file.format == "parquet":
        yield _parquet(db, file, wanted)
    else:
        header, rows = typed.find_sheet(file, wanted)
        frame = pd.DataFrame([cells for _, cells in rows], columns=list(header.names), dtype=str)
        yield from_frame(db, frame, wanted, file.name, "spreadsheet")


def from_frame(db: Database, frame: pd.DataFrame, wanted: Wanted, name: object, format: str) -> Source:
    header = settle(wanted.match([str(column) for column in frame.columns]), wanted, name)
    arrays = {column: typed.as_arrow(frame.iloc[:, place]) for column, place in header.places.items()}
    db.register("frame", pa.table(arrays))
    return Source(format, _as_text(db, "frame"), _names(header))


def _parquet(db: Database, file: TableFile, wanted: Wanted) -> Source:
    scan = f"read_parquet({_path(file.path)}, hive_partitioning = false)"
    try:
        names = db.sql(f"FROM {scan}").columns
    except (duckdb.Error, UnicodeError):
        raise cut_off(file.name, "it is not a whole Parquet file") from None
    header = settle(wanted.match(names), wanted, file.name)
    chosen = ", ".join(f"#{place + 1} AS {column}" for column, place in header.places.items())
    return Source("parquet", _as_text(db, f"(SELECT {chosen} FROM {scan})"), _names(header))


def _as_text(db: Database, relation: str) -> str:
    described = db.sql(f"FROM {relation}")
    casts = []
    for column, kind in zip(described.columns, map(str, described.types), strict=True):
        cast = f'"{column}"::VARCHAR'
        if kind.endswith("[]"):
            cast = f'to_json("{column}")::VARCHAR'
        elif kind == "BLOB":  # older writers do not mark their strings as such
            cast = f'decode("{column}")'
        elif kind.startswith(("DOUBLE", "FLOAT", "DECIMAL")):  # whole numbers in a column with gaps
            cast = rf"regexp_replace({cast}, '\.0+$', '')"
        casts.append(f"{cast} AS {column}")
    return f"(SELECT {', '.join(casts)} FROM {relation})"


def _csv(file: TableFile, wanted: Wanted) -> Generator[Source, None, None]:
    header = settle(delimited.find_header(file, wanted), wanted, file.name)
    types = {f"c{place}": "VARCHAR" for place in range(len(header.names))}
    chosen = ", ".join(f"c{place} AS {column}" for column, place in header.places.items())
    # Files joined with cat repeat the header.
    is_header = " AND ".join(
        f"coalesce(ends_with(c{place}, {literal(header.names[place])}), false)"
        for place in header.places.values()
    )

    def relation(path: Path) -> str:
        return f"""(SELECT {chosen} FROM read_csv({_path(path)}, columns = {types}, header = true,
            delim = {literal(header.delimiter)}, quote = '"', escape = '"', auto_detect = false,
            compression = 'none', hive_partitioning = false) WHERE NOT ({is_header}))"""

    if header.row == 1:
        yield Source("csv", relation(file.path), _names(header))
    with scratch_file() as copy:
        yield Source("csv", relation(copy), _names(header), mend(file, header, copy))


def _json(db: Database, file: TableFile, wanted: Wanted) -> Generator[Source, None, None]:
    with file.path.open("rb") as source:
        first = source.readline(MAX_JSON_LINE)
        record = _parsed(first)
        if record is None or search_console.is_api_record(record):  # an array, or objects over several lines
            records = [record for _, record in typed.read_records(file)]
            if search_console.is_api_record(records[0]):
                table = search_console.api_table(records, file.name)
                yield from_frame(db, table, wanted, file.name, "search console")
            else:
                with scratch_file() as copy:
                    copy.write_text("".join(json.dumps(record) + "\n" for record in records))
                    yield _json_lines(db, copy, file.name, wanted)
            return
        if not file.ends_with_line_break():
            source.seek(max(0, file.path.stat().st_size - MAX_JSON_LINE))
            if (last := source.read().rsplit(b"\n", 1)[-1].strip(b" \t\x1a")) and _parsed(last) is None:
                raise cut_off(file.name, "it ends in the middle of its last line")
        if first.startswith(b"\xef\xbb\xbf"):  # a byte-order mark, which DuckDB takes for a bad line
            with scratch_file() as copy:
                with copy.open("wb") as target:
                    source.seek(3)
                    shutil.copyfileobj(source, target)
                yield _json_lines(db, copy, file.name, wanted)
            return
    yield _json_lines(db, file.path, file.name, wanted)


def _parsed(line: bytes) -> dict | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _json_lines(db: Database, path: Path, name: Path, wanted: Wanted) -> Source:
    # A dump of an OpenSearch index wraps each record in _source.
    lines = f"""(SELECT coalesce(CASE WHEN contains(json, '"_source"') THEN json -> '_source' END, json)
        AS json FROM read_ndjson_objects({_path(path)}, ignore_errors = true, compression = 'uncompressed',
        hive_partitioning = false))"""
    try:
        shapes = db.sql(f"SELECT json_keys(json), count(*) FROM {lines} GROUP BY ALL").fetchall()
    except duckdb.InvalidInputException:
        raise InputError(
            f"{name} has a line of over {MAX_JSON_LINE >> 20} MB. Put one record on a line."
        ) from None
    broken = sum(count for keys, count in shapes if keys is None)
    faults = {"broken_row": [broken, 0]} if broken else {}
    lines = f"(FROM {lines} WHERE json NOT NULL)"
    header = wanted.match(sorted({key for keys, _ in shapes for key in keys or ()}))
    if {"event_attributes", "user_query"} & set(header.names) and not has_documents(header):
        return Source("ubi", lines, {}, faults)
    columns = _names(settle(header, wanted, name))
    pointers = ", ".join(literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in columns.values())
    chosen = ", ".join(f"cells[{place}] AS {column}" for place, column in enumerate(columns, 1))
    relation = (
        f"(SELECT {chosen} FROM (SELECT json_extract_string(json, [{pointers}]) AS cells FROM {lines}))"
    )
    return Source("json", relation, columns, faults)
