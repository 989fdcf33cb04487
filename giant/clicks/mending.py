"""Copying the sound rows of a CSV log that DuckDB refuses.

DuckDB's lenient modes lose every row between a stray quote and the next, and count them as one.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from giant.tables.delimited import FENCE
from giant.tables.header import Header
from giant.tables.opening import TableFile, cut_off

MAX_ROW = 400_000  # characters; at four bytes each, still under DuckDB's limit for a line
MAX_ROW_LINES = 200
_UNDECODED = re.compile("[\udc80-\udcff]")


def mend(file: TableFile, header: Header, copy: Path) -> dict[str, list[int]]:
    """Write the header and the sound rows. Returns, for each fault, its count and its first line."""
    faults: dict[str, list[int]] = {}
    width = len(header.names)
    vital = [header.places.get(column, 0) for column in ("query", "title", "doc_id", "url", "clicks")]
    shortest = max(vital) + 1  # a row may leave out empty cells after these
    with (
        file.path.open(encoding="utf-8-sig", errors="surrogateescape") as source,
        copy.open("w", encoding="utf-8", newline="") as target,
    ):
        writer = csv.writer(target, delimiter=header.delimiter, lineterminator="\n")
        writer.writerow(range(width))
        for line, text, cells in _rows(islice(source, header.row, None), header):
            fault = None
            if len(text) > MAX_ROW:
                fault = "too_long"
            elif not text.isascii() and _UNDECODED.search(text):
                fault = "bad_encoding"
            elif cells is not None and len(cells) == width:
                writer.writerow(cells)
            elif (cells is not None and not "".join(cells).strip(" \t\n\x1a")) or FENCE.fullmatch(text):
                continue
            elif cells is None or len(cells) < shortest or "".join(cells[width:]).strip():
                fault = "broken_row"
            else:
                writer.writerow((cells + [""] * width)[:width])
            if not text.endswith("\n") and (fault == "bad_encoding" or len(cells or ()) < width):
                raise cut_off(file.name, f"it ends in the middle of line {line}")
            if fault:
                faults.setdefault(fault, [0, line])[0] += 1
    return faults


def _rows(source: Iterator[str], header: Header) -> Iterator[tuple[int, str, list[str] | None]]:
    """Each row's line number, text and cells; None where a quote is left open."""
    ahead: deque[str] = deque()
    number, width = header.row + 1, len(header.names)

    def lines_from(first: str) -> Iterator[str]:
        yield first
        for place in range(MAX_ROW_LINES):
            if place == len(ahead):
                ahead.append(next(source, ""))
            yield ahead[place]

    while text := ahead.popleft() if ahead else next(source, ""):
        cells: list[str] | None = text.rstrip("\n").split(header.delimiter)
        used = 1
        if '"' in text:
            reader = csv.reader(
                lines_from(text), delimiter=header.delimiter, skipinitialspace=True, strict=True
            )
            try:
                quoted = next(reader)
            except csv.Error:
                quoted = []
            if len(quoted) == width or (quoted and reader.line_num == 1):
                cells, used = quoted, reader.line_num
                text += "".join(ahead.popleft() for _ in range(used - 1))
            elif len(cells or ()) != width or not text.endswith("\n"):
                cells = None  # else the file does not quote, and this quote is part of the text
        yield number, text, cells
        number += used
