"""A file that is one document rather than a table of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from giant.tables.delimited import find_header
from giant.tables.header import Wanted
from giant.tables.opening import open_table

_SUFFIXES = (".txt", ".md", ".html", ".htm")
_LONGEST_TITLE = 200


def read_prose(path: Path, names: Mapping[str, Sequence[str]]) -> dict[str, str] | None:
    """The id, title and text of such a file; None for a table, whose columns would be among `names`."""
    if path.suffix.lower() not in _SUFFIXES:
        return None
    with open_table(path) as file:
        if file.format != "csv":
            return None
        header = find_header(file, Wanted({column: [column, *others] for column, others in names.items()}))
        # Further down, a lone "Abstract" is a heading.
        if len(header.places) > 1 or (header.places and header.row == 1):
            return None
        text = file.path.read_text(encoding="utf-8-sig", errors="replace").strip()
    first, _, rest = text.partition("\n")
    if not rest or len(first) > _LONGEST_TITLE or first.startswith("<"):
        first, rest = "", text
    return {"id": path.name, "title": first.lstrip("# "), "text": rest}
