"""Reading isA pairs that were counted in text: a term, a parent and a count on each row."""

import re
from itertools import islice
from pathlib import Path

import pandas as pd

from giant.errors import InputError
from giant.tables import delimited, read_cells, read_table
from giant.tables.header import Wanted
from giant.tables.opening import open_table

_NAMES = {
    "term": ["term", "entity", "instance", "child", "hyponym"],
    "parent": ["parent", "concept", "hypernym"],
    "count": ["count", "frequency", "weight"],
}
_BARE_ROW = re.compile(r"(?![\d.]+[\t,;])[^\t]+[\t,;][^\t]+[\t,;]\"?\d+(\.\d+)?\"?")


def read_counts(path: Path) -> pd.DataFrame | None:
    """term, parent and count; or None if the file is something else. It needs no header."""
    with open_table(path) as file, file.path.open(encoding="utf-8-sig", errors="replace") as text:
        if file.format != "csv":
            return None
        found = delimited.find_header(file, Wanted(_NAMES | {"id": ["id"]})).places.keys()
        bare = all(_BARE_ROW.fullmatch(line.strip()) for line in islice(text, 20) if line.strip())
    if found == _NAMES.keys():
        rows = read_table(path, list(_NAMES), names=_NAMES)
    elif bare:
        rows = pd.DataFrame([cells[:3] for cells in read_cells(path)], columns=list(_NAMES), dtype=object)
        rows = rows.set_axis(rows.index + 1)[(rows != "").any(axis=1).to_numpy()]
    else:
        return None
    counts = pd.to_numeric(rows["count"], errors="coerce")
    if len(bad := rows.index[~counts.between(0, 1e15) | (rows["term"] == "") | (rows["parent"] == "")]):
        raise InputError(f"{path}, row {bad[0]}: a row needs a term, a parent and a count in plain digits.")
    if rows.empty:
        raise InputError(f"{path} has a header and no rows. Export it again.")
    return rows.assign(count=counts)[counts > 0]
