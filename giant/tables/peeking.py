"""Telling what a table holds from its first bytes, however large it is."""

from collections.abc import Sequence
from pathlib import Path

from giant.tables import delimited, typed
from giant.tables.header import Wanted
from giant.tables.opening import BLOCK, open_table


def has_columns(path: Path, columns: Sequence[str]) -> bool:
    wanted = Wanted({column: [column] for column in columns}, columns)
    with open_table(path) as file:
        if file.format == "json":
            with file.path.open("rb") as text:
                start = text.read(BLOCK).lower()
            return all(f'"{column}":'.encode() in start.replace(b" ", b"") for column in columns)
        if file.format == "parquet":
            from pyarrow import parquet

            header = wanted.match(parquet.read_schema(file.path).names)
        else:
            header = (
                typed.find_sheet(file, wanted)[0]
                if file.format == "sheet"
                else delimited.find_header(file, wanted)
            )
        return header.places.keys() >= set(columns)
