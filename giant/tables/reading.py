"""Reading a table as text: whole, or in batches of rows."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from giant.errors import InputError
from giant.tables import delimited, typed
from giant.tables.delimited import Row
from giant.tables.header import Header, Wanted, name_key
from giant.tables.opening import TableFile, cut_off, open_table
from giant.tables.typed import as_text

T = TypeVar("T")
Table: TypeAlias = Path | str | pd.DataFrame
Columns = tuple[Sequence[int], dict[str, Sequence[Any]]]  # row numbers, and the cells of each column found


def name_of(source: object) -> str:
    """What a message calls a file, or a table in memory."""
    return str(source) if isinstance(source, Path | str) else "The table"


def listed(sources: Table | Iterable[T]) -> list[Table | T]:
    """One table, or several."""
    return [sources] if isinstance(sources, Path | str | pd.DataFrame) else list(sources)


def read_table(
    source: Table,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    names: Mapping[str, Sequence[str]] | None = None,
    lists: Sequence[str] = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """The named columns as stripped text, "" where a value or an optional column is missing.

    Headers match in any case, with any spaces and punctuation; `names` gives other spellings of a column.
    The columns in `lists` hold lists of text: arrays, or in a text cell a JSON array or items between |.
    The index is each row's line or row number in the file. Blank rows are left out, so there may be none.
    """
    wanted = Wanted(_spellings([*required, *optional], names), required)
    [table] = _read(source, wanted, lists, encoding, None)
    return table


def read_batches(
    source: Table,
    columns: Sequence[str],
    any_of: Sequence[str],
    rows: int,
    *,
    names: Mapping[str, Sequence[str]] | None = None,
    lists: Sequence[str] = (),
) -> Iterator[pd.DataFrame]:
    """As `read_table`, so many rows at a time; one of the columns `any_of` is required.

    Memory is bounded, except for a workbook or a single JSON array.
    """
    return _read(source, Wanted(_spellings(columns, names), any_of=any_of), lists, None, rows)


def _spellings(columns: Sequence[str], names: Mapping[str, Sequence[str]] | None) -> dict[str, list[str]]:
    return {column: [column, *(names or {}).get(column, ())] for column in columns}


def _read(
    source: Table, wanted: Wanted, lists: Sequence[str], encoding: str | None, size: int | None
) -> Iterator[pd.DataFrame]:
    if isinstance(source, pd.DataFrame):
        yield _as_table(*_from_frame(source, wanted), wanted.spellings, lists)
        return
    with open_table(Path(source), encoding) as file:
        for numbers, found in _READERS[file.format](file, wanted, size):
            yield _as_table(numbers, found, wanted.spellings, lists)


def _in_parts(items: Iterable[T], size: int | None) -> Iterator[list[T]]:
    """At least one part, though it be empty."""
    items = iter(items)
    yield list(islice(items, size))
    while part := list(islice(items, size)):
        yield part


def _as_table(
    numbers: Sequence[int], found: Mapping[str, Sequence[Any]], columns: Iterable[str], lists: Sequence[str]
) -> pd.DataFrame:
    table = pd.DataFrame(index=pd.Index(numbers, dtype="int64"))
    for column in columns:
        convert, dtype = (_as_list, object) if column in lists else (as_text, str)
        cells = found.get(column, [""] * len(numbers))
        table[column] = pd.Series([convert(cell) for cell in cells], index=table.index, dtype=dtype)
    return table


def read_cells(path: Path, encoding: str | None = None) -> list[list[str]]:
    """Every row of a table with no fixed header, blank ones too, as text and padded to one width.

    Of a workbook, the first sheet that holds anything. Of JSON and Parquet, the first row is the names.
    """
    with open_table(Path(path), encoding) as file:
        rows: list[list[Any]]
        if file.format == "csv":
            rows = [cells for _, cells in delimited.read_rows(file, delimited.find_delimiter(file))]
        elif file.format == "sheet":
            rows = [cells for _, cells in next(filter(None, typed.read_sheets(file).values()), [])]
        else:
            is_json = file.format == "json"
            records = (
                [r for _, r in typed.read_records(file)] if is_json else typed.read_parquet(file).to_pylist()
            )
            keys = list(dict.fromkeys(key for record in records for key in record))
            rows = [keys, *([record.get(key) for key in keys] for record in records)]
    if not rows:
        raise InputError(f"{path} is empty. Export it again.")
    width = max(map(len, rows))
    return [[*map(as_text, row), *[""] * (width - len(row))] for row in rows]


def _as_list(cell: Any) -> list[str]:
    if not isinstance(cell, list | tuple | np.ndarray):
        text = as_text(cell)
        try:
            cell = json.loads(text) if text.startswith("[") else text.split("|")
        except (ValueError, RecursionError):  # such as "[Video] how to tile"
            cell = text.split("|")
    return [item for item in map(as_text, cell) if item]


def _from_frame(frame: pd.DataFrame, wanted: Wanted) -> Columns:
    header = wanted.match([str(name) for name in frame.columns])
    wanted.check(header, name_of(frame))
    found = {column: frame.iloc[:, place].tolist() for column, place in header.places.items()}
    return range(1, len(frame) + 1), found


def _from_csv(file: TableFile, wanted: Wanted, size: int | None) -> Iterator[Columns]:
    header = delimited.find_header(file, wanted)
    wanted.check(header, file.name)
    rows = (delimited.stream_rows if size else delimited.read_rows)(file, header.delimiter, header.row)
    return (_below(header, part) for part in _in_parts(_checked(rows, header, file), size))


def _checked(rows: Iterable[Row], header: Header, file: TableFile) -> Iterator[Row]:
    width, short, line = len(header.names), None, 0
    for line, cells in rows:
        if len(cells) > width and "".join(cells[width:]).strip():
            raise InputError(
                f"{file.name}, line {line}: {len(cells)} cells, but the header has {width}. "
                f"Put quotes around a cell that holds {header.delimiter!r}."
            )
        if not short and len(cells) < width and "".join(cells).strip():
            short = line
        yield line, cells
    # People leave out empty cells at the end of a row; but then their other rows are short too.
    if short == line and not file.ends_with_line_break():
        raise cut_off(file.name, f"line {short} lacks cells and a line break")


def _from_sheet(file: TableFile, wanted: Wanted, size: int | None) -> Iterator[Columns]:
    header, rows = typed.find_sheet(file, wanted)
    wanted.check(header, file.name)
    return (_below(header, part) for part in _in_parts(rows, size))


def _below(header: Header, rows: list[Row]) -> Columns:
    names = list(header.names)  # files joined with cat repeat them
    rows = [(n, cells) for n, cells in rows if "".join(cells).strip() and (len(names) == 1 or cells != names)]
    return [number for number, _ in rows], {
        column: [cells[place] if place < len(cells) else "" for _, cells in rows]
        for column, place in header.places.items()
    }


def _from_json(file: TableFile, wanted: Wanted, size: int | None) -> Iterator[Columns]:
    return (_from_records(part, file, wanted) for part in _in_parts(typed.read_records(file), size))


def _from_records(records: list[tuple[int, dict[str, Any]]], file: TableFile, wanted: Wanted) -> Columns:
    spellings: dict[str, list[str]] = {}  # records may spell one key in several ways
    for key in dict.fromkeys(key for _, record in records for key in record):
        spellings.setdefault(name_key(key), []).append(key)
    keys = list(spellings.values())
    header = wanted.match([first for first, *_ in keys])
    wanted.check(header, file.name)
    return [number for number, _ in records], {
        column: [next((record[key] for key in keys[place] if key in record), None) for _, record in records]
        for column, place in header.places.items()
    }


def _from_parquet(file: TableFile, wanted: Wanted, size: int | None) -> Iterator[Columns]:
    with typed.open_parquet(file) as source:
        header, first = wanted.match(source.schema_arrow.names), 1
        wanted.check(header, file.name)
        for table in source.iter_batches(size) if size else [source.read()]:
            found = {column: table.column(place).to_pylist() for column, place in header.places.items()}
            yield range(first, first := first + len(table)), found


_READERS = {"csv": _from_csv, "sheet": _from_sheet, "json": _from_json, "parquet": _from_parquet}
