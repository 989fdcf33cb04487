"""CSV and its kin."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from giant.errors import InputError
from giant.tables.header import HEADER_ROWS, Header, Wanted
from giant.tables.opening import TableFile, wrong_encoding

MAX_CELL = 10_000_000
FENCE = re.compile(r"```\w*\s*")  # the lines around a table that was copied from a chat or a README
Row = tuple[int, list[str]]  # a line number and its cells

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))


def find_header(file: TableFile, wanted: Wanted) -> Header:
    """The delimiter is the one that splits some early line into the most wanted names."""
    return wanted.best(
        wanted.match(cells, line, delimiter)
        for delimiter in _delimiters(file)
        for line, cells in _first_lines(file, delimiter)
    )


def find_delimiter(file: TableFile) -> str:
    """For a table with no known header: the delimiter that splits the most lines alike."""

    def evenness(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(cells) for _, cells in _first_lines(file, delimiter) if len(cells) > 1)
        return max(((lines, width) for width, lines in widths.items()), default=(0, 0))

    return max(_delimiters(file), key=evenness)


def read_rows(file: TableFile, delimiter: str, skip: int = 0) -> list[Row]:
    """The rows below the first `skip` lines."""
    try:
        return list(_rows(file, delimiter, skip, quoted=True))
    except InputError:
        if delimiter != "\t":
            raise
        # Excel quotes the cells of a TSV; databases do not, and there a quote is only a character.
        return list(_rows(file, delimiter, skip, quoted=False))


def stream_rows(file: TableFile, delimiter: str, skip: int = 0) -> Iterator[Row]:
    """As `read_rows`, in bounded memory. A first pass settles the quoting, and finds faults early."""
    try:
        deque(_rows(file, delimiter, skip, quoted=True), 0)
    except InputError:
        if delimiter != "\t":
            raise
        return _rows(file, delimiter, skip, quoted=False)
    return _rows(file, delimiter, skip, quoted=True)


def _delimiters(file: TableFile) -> str:
    return "\t,;|" if {".tsv", ".tab"} & set(file.name.suffixes) else ",\t;|"


def _first_lines(file: TableFile, delimiter: str) -> Iterator[Row]:
    with file.path.open(encoding="utf-8-sig", errors="replace") as text:
        lines = text.read(1 << 18).replace("\0", "").split("\n")[:HEADER_ROWS]
    for number, line in enumerate(lines, 1):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        yield number, [cell.strip() for cell in cells]


def _rows(file: TableFile, delimiter: str, skip: int, quoted: bool) -> Iterator[Row]:
    with file.path.open(encoding="utf-8-sig", newline="") as text:
        reader = csv.reader(
            (line.replace("\0", "") for line in islice(text, skip, None)),
            delimiter=delimiter,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = skip + 1
        try:
            for cells in reader:
                yield line, [] if len(cells) == 1 and FENCE.fullmatch(cells[0]) else cells
                line = skip + reader.line_num + 1
        except UnicodeError:
            raise wrong_encoding(file.name, "UTF-8") from None
        except csv.Error as error:
            if "field limit" in str(error):
                problem = f"a cell is longer than {MAX_CELL:,} characters. Shorten it"
            else:
                problem = 'a quote is not closed where its cell ends. The file is cut off, or needs "" for "'
            raise InputError(f"{file.name}, line {line}: {problem}.") from None
