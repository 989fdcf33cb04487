"""Telling what a table holds from its first bytes, however large it is."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from giant.tables import Table, delimited, typed
from giant.tables.header import Wanted
from giant.tables.opening import BLOCK, open_table


def has_columns(source: Table, columns: Sequence[str]) -> bool:
    wanted = Wanted({column: [column] for column in columns}, columns)
    if isinstance(source, pd.DataFrame):
        return not wanted.missing(wanted.match([*map(str, source.columns)]))
    with open_table(Path(source)) as file:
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
