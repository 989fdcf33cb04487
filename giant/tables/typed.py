"""The formats whose cells have types: JSON, Parquet and spreadsheets."""

import datetime
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa

from giant.errors import InputError
from giant.progress import log
from giant.tables.delimited import Row
from giant.tables.header import HEADER_ROWS, Header, Wanted
from giant.tables.opening import BLOCK, TableFile, cut_off, wrong_encoding

_BETWEEN_RECORDS = re.compile(r"[\s\ufeff\x1a]*")
_DECODER = json.JSONDecoder(strict=False)


def as_text(value: Any) -> str:
    """A cell as a person would type it: 7 rather than 7.0, and nothing for a missing value."""
    if isinstance(value, str):
        text = value.replace("\0", "").strip()
        return text if text.isascii() else text.encode(errors="replace").decode()  # JSON allows half a pair
    if isinstance(value, list | tuple | dict | np.ndarray):
        nested = value.tolist() if isinstance(value, np.ndarray) else value
        return as_text(json.dumps(nested, ensure_ascii=False, default=as_text))
    if pd.isna(value):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def as_arrow(cells: pd.Series) -> pa.Array:
    """A column of mixed Python objects becomes text."""
    return pa.array(map(as_text, cells), pa.string()) if cells.dtype == object else pa.array(cells)


def read_records(file: TableFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of JSON Lines with their line numbers, or of a JSON array with their places in it."""
    try:
        with file.path.open(encoding="utf-8") as source:
            for line, value in _values(source, file):
                for number, record in enumerate(value, line) if isinstance(value, list) else [(line, value)]:
                    if not isinstance(record, dict):
                        problem = "a record must be a JSON object, in braces."
                        raise InputError(f"{file.name}, line {line}: {problem}")
                    yield number, record
    except UnicodeError:
        raise wrong_encoding(file.name, "UTF-8") from None


def _values(source: TextIO, file: TableFile) -> Iterator[tuple[int, Any]]:
    """Each JSON value and its line. Only a block of the file is held, unless a value is longer."""
    text, line, start, end = "", 1, 0, 0
    while gap := _BETWEEN_RECORDS.match(text, end):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise InputError(
                f"{file.name}, line {line}: the JSON is nested too deeply. Flatten it."
            ) from None
        except ValueError as error:
            at_end = "\n" not in text[getattr(error, "pos", 0) :].rstrip() or "Unterminated" in str(error)
            if at_end and (more := source.read(max(BLOCK, len(text) - start)) + source.readline()):
                text, start, end = text[start:] + more, 0, 0
                continue
            if start == len(text):
                return
            raise cut_off(file.name, f"the record at line {line} is not valid JSON") from None
        yield line, value


@contextmanager
def open_parquet(file: TableFile) -> Iterator[Any]:
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(file.path) as source:
            yield source
    except (pa.ArrowException, OSError):
        raise cut_off(file.name, "it is not a whole Parquet file") from None


def read_parquet(file: TableFile) -> pa.Table:
    with open_parquet(file) as source:
        return source.read()


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    from pyarrow import parquet

    columns = [as_arrow(cells) for _, cells in table.items()]
    parquet.write_table(pa.table(columns, [*map(str, table.columns)]), path)


def read_sheets(file: TableFile) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by its name."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with file.path.open("rb") as source:
            book = CalamineWorkbook.from_filelike(source)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        with warnings.catch_warnings():
            # Either default suits us, and the releases for Python 3.10 lack the argument.
            warnings.filterwarnings("ignore", "The default load_merged_cells")
            grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except CalamineError:
        raise InputError(
            f"{file.name} is cut off, locked by a password, or a zip archive rather than a workbook. "
            "Unpack it, or save it again as xlsx or CSV."
        ) from None
    return {
        name: [(number, [as_text(cell) for cell in row]) for number, row in enumerate(grid, 1)]
        for name, grid in grids.items()
    }


def find_sheet(file: TableFile, wanted: Wanted) -> tuple[Header, list[Row]]:
    """The header of the first sheet that has the wanted columns, and the rows below it."""
    sheets = read_sheets(file)
    headers = {
        name: wanted.best(wanted.match(cells, number) for number, cells in rows[:HEADER_ROWS])
        for name, rows in sheets.items()
    }
    best = wanted.best(headers.values())
    if not best.names:
        raise InputError(f"{file.name} is empty. Export it again.")
    chosen, *others = [name for name, header in headers.items() if header.places.keys() == best.places.keys()]
    if others and best.places:
        log.warning(
            "%s: only the sheet %r is read, though %d more have the same columns.",
            file.name,
            chosen,
            len(others),
        )
    return best, sheets[chosen][best.row :]
