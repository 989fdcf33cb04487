"""Reading triples, with a header or without, and the names of their nodes."""

from pathlib import Path

import pandas as pd

from giant.errors import InputError
from giant.ontology.formats import rdf
from giant.ontology.formats.table_columns import COLUMNS as TAXONOMY
from giant.progress import log
from giant.tables import delimited, name_of, read_cells, read_table
from giant.tables.header import HEADER_ROWS, Wanted
from giant.tables.opening import open_table

_NAMES = {
    "head": [
        "head",
        "subject",
        "source",
        "from",
        "head_id",
        "source_id",
        "h",
        "s",
        "头实体",
        "主语",
        "实体1",
    ],
    "relation": ["relation", "predicate", "type", "relationship", "rel", "edge", "r", "p", "关系", "谓语"],
    "tail": ["tail", "object", "target", "to", "tail_id", "target_id", "t", "o", "尾实体", "宾语", "实体2"],
}
_COLUMNS = list(_NAMES)
_WANTED = Wanted(_NAMES, _COLUMNS)
_NEEDS = "A triple needs a head, a relation and a tail."


def read_triples(source: Path | pd.DataFrame) -> pd.DataFrame | None:
    """head, relation and tail as text; or None if the file is something else, such as a taxonomy."""
    if (table := _triples_in(source)) is None:
        return None
    if len(short := table.index[(table == "").any(axis=1)]):
        raise InputError(f"{name_of(source)}, row {short[0]}: a cell is empty. {_NEEDS}")
    if len(table) > 10 and table["relation"].nunique() > len(table) / 2:
        raise InputError(
            f"{name_of(source)}: nearly every row has a relation of its own, so these are hardly triples. "
            "Name the columns in a header: head, relation and tail, or for a taxonomy id, label and parent."
        )
    return table


def _triples_in(source: Path | pd.DataFrame) -> pd.DataFrame | None:
    rows = [list(map(str, source.columns))] if isinstance(source, pd.DataFrame) else _rows_of_table(source)
    if not (top := [[cell for cell in row if cell] for row in rows[:HEADER_ROWS]]):
        return None
    if not _WANTED.missing(_WANTED.best(map(_WANTED.match, top))):
        return read_table(source, _COLUMNS, names=_NAMES)
    if isinstance(source, Path) and _look_like_triples(top):
        return _without_header(source, rows, [len(row) > 1 for row in top].index(True))
    return None


def _look_like_triples(top: list[list[str]]) -> bool:
    """Most rows have three cells, and neither a taxonomy's header nor its paths."""
    rows = [row for row in top if len(row) > 1]
    fitting = sum(len(row) == 3 and ">" not in "".join(row) for row in rows)
    return 2 * fitting > len(rows) and all(len(TAXONOMY.match(row).places) < 2 for row in rows[:3])


def _rows_of_table(path: Path) -> list[list[str]]:
    """None of an RDF or OBO file, whose lines may happen to split in three."""
    with open_table(path, rdf.declared_encoding(path)) as file:
        if file.format in ("csv", "json"):
            with file.path.open(encoding="utf-8-sig", errors="replace") as text:
                start = text.read(1 << 16)
            if rdf.syntax_of(start, path) or start.startswith("format-version:") or path.suffix == ".obo":
                return []
        if file.format == "csv" and not any(mark in start for mark in "\t,;|"):
            return [cells for _, cells in delimited.read_rows(file, " ")]
    return read_cells(path)


def _without_header(path: Path, rows: list[list[str]], first: int) -> pd.DataFrame:
    cells = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object).fillna("").iloc[first:]
    cells = cells.loc[(cells != "").any(axis=1), (cells != "").any()]
    if len(cells.columns) > 3:
        row = cells.index[(cells.iloc[:, 3:] != "").any(axis=1)][0]
        raise InputError(f"{path}, row {row}: more than three cells. Put quotes around a name with a comma.")
    table = cells.set_axis(_COLUMNS, axis=1)
    numbers = table.iloc[1:1000].apply(pd.to_numeric, errors="coerce").notna().mean()
    if numbers["tail"] == 1 and numbers["head"] < 0.5:
        raise InputError(f"{path}: its third column holds counts or weights, not nodes. {_NEEDS}")
    if table["relation"].duplicated().any() and not table.iloc[1:].isin(table.iloc[0].tolist()).any(
        axis=None
    ):
        log.warning("%s: row %d shares nothing with the others, and is taken for a header", path, first + 1)
        return table.iloc[1:]
    return table


def read_names(path: Path) -> pd.DataFrame:
    """id, label and definition: the first columns of a table. A header names no node, so it does no harm."""
    table = pd.DataFrame(read_cells(path), dtype=object)
    if len(table.columns) < 2:
        raise InputError(f"{path} has one column. It needs two: a node's id, and its name.")
    table = table.reindex(columns=range(3), fill_value="").set_axis(["id", "label", "definition"], axis=1)
    return table[table["label"] != ""].drop_duplicates("id")
