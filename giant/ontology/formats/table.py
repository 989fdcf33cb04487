"""Reading taxonomy tables: a parent column, a column for each level, or a column of paths."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from giant.errors import InputError
from giant.ontology.formats import paths
from giant.ontology.formats.spreadsheet import unguard
from giant.ontology.formats.table_columns import COLUMNS
from giant.ontology.formats.terms import Term, fault
from giant.ontology.formats.texts import Text
from giant.tables import delimited, read_cells, read_table, typed
from giant.tables.header import Header, describe
from giant.tables.opening import TableFile

Row = tuple[Term, dict[str, Any]]  # what a row says of its node, and its cells

_ROLES = {"label": "label", "definition": "definition", "aliases": "alias"}
_GONE = ("rejected", "retired", "deprecated", "obsolete")
_NOTHING = ("", "0", "-1", "-", "null", "none", "nan", "na", "n/a", "\\n", "无")
_NO = (*_NOTHING, "false", "no", "n", "f", "否")


def find_header(file: TableFile) -> Header:
    if file.format == "csv":
        return delimited.find_header(file, COLUMNS)
    if file.format == "sheet":
        return typed.find_sheet(file, COLUMNS)[0]
    return COLUMNS.match(read_cells(file.path)[0])


def read(source: Path | pd.DataFrame, header: Header, name: object, encoding: str | None) -> Iterable[Term]:
    found = header.places
    labelled = any(column.startswith("label") for column in found)
    rows = _read_rows(source, header, encoding) if found else []
    if "edges" in found and labelled:
        return _by_edges(rows, name)
    if "parent" in found and labelled:
        return _by_parent(rows)
    if levels := sorted((c for c in found if re.fullmatch(r"level \d+", c)), key=lambda c: int(c[6:])):
        return paths.link(_by_level(rows, levels, name))
    if "path" in found or any(">" in cells.get("label", "") for _, cells in rows):
        return paths.link(_by_path(rows, "path" if "path" in found else "label", name))
    raise InputError(
        f"{name} has no column {'parent' if labelled else 'label'}. {describe(header)} A taxonomy needs "
        "a header with id, label and parent; or with level 1, level 2 and so on; or with path."
    )


def _read_rows(source: Path | pd.DataFrame, header: Header, encoding: str | None) -> list[Row]:
    names = {column: header.names[place] for column, place in header.places.items()}
    lists = [name for column, name in names.items() if column.startswith("aliases")]
    table = read_table(source, list(names.values()), lists=lists, encoding=encoding)
    columns = [table[name].tolist() for name in table]
    if "edges" not in names:  # JSON Lines has no formulas to guard against
        columns = [[_unguard(cell) for cell in column] for column in columns]
    parts = {column: column.partition("@") for column in names}
    texts = [
        (column, _ROLES[name], language) for column, (name, _, language) in parts.items() if name in _ROLES
    ]
    records = (dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True))
    return [
        (_term(cells, f"row {number}", texts), cells)
        for number, cells in zip(table.index, records, strict=True)
        if any(cells.values()) and _is_node(cells)
    ]


def _unguard(cell: str | list[str]) -> str | list[str]:
    return unguard(cell) if isinstance(cell, str) else [*map(unguard, cell[:1]), *cell[1:]]


def _is_node(cells: dict[str, Any]) -> bool:
    """GIANT's own csv and jsonl hold more than the taxonomy."""
    return "kind" not in cells or (cells["kind"] != "substitution" and cells.get("status") not in _GONE)


def _term(cells: dict[str, Any], place: str, texts: list[tuple[str, str, str]]) -> Term:
    term = Term(cells.get("id") or cells.get("iri", ""), place, iri=cells.get("iri", ""))
    term.deprecated = (
        cells.get("deprecated", "").lower() not in _NO or cells.get("status", "").lower() in _GONE
    )
    for column, role, language in texts:
        items = cells[column] if role == "alias" else [cells[column]]
        term.texts += [Text(role, item, language) for item in items if item]
    return term


def _by_parent(rows: list[Row]) -> Iterator[Term]:
    """A parent cell holds ids or labels. Without an id, a node's label is its id."""
    by_label: dict[str, str | None] = {}  # None for a label that two nodes share
    for term, _ in rows:
        labels = [text.text for text in term.texts if text.role == "label"]
        term.id = term.id or next(iter(labels), "")
        for label in labels:
            by_label[label] = term.id if by_label.get(label, term.id) == term.id else None
    ids = {label: id for label, id in by_label.items() if id}
    ids |= {term.iri: term.id for term, _ in rows if term.iri} | {
        term.id: term.id for term, _ in rows if term.id
    }
    for term, cells in rows:
        term.parents = [ids.get(parent, parent) for parent in _parents(cells["parent"], ids)]
        yield term


def _parents(cell: str, known: dict[str, str]) -> list[str]:
    if cell in known:
        return [cell]
    if cell.lower() in _NOTHING:
        return []
    for separator in "|;,":
        items = [item.strip(' "[]') for item in cell.split(separator)]
        items = [item for item in items if item]
        if all(item in known for item in items) or (separator == "|" and items[1:]):
            return items
    return [cell]


def _by_edges(rows: list[Row], name: object) -> Iterator[Term]:
    for term, cells in rows:
        try:
            term.parents = [str(e["to"]) for e in json.loads(cells["edges"] or "[]") if e["type"] == "isA"]
        except (ValueError, TypeError, KeyError):
            raise fault(name, term.place, "edges must be a JSON list of {type, to}.") from None
        yield term


def _by_level(rows: list[Row], levels: list[str], name: object) -> Iterator[paths.Line]:
    """Blank cells before a row's first name repeat the row above, as in an outline or merged cells."""
    if int(levels[-1][6:]) - int(levels[0][6:]) >= len(levels):
        raise InputError(f"{name} lacks a column between {levels[0]} and {levels[-1]}. Add or rename it.")
    steps: tuple[str, ...] = ()
    for term, cells in rows:
        filled = [depth for depth, level in enumerate(levels) if cells[level]]
        if not filled:
            raise fault(name, term.place, "every level is empty. Fill one in, or remove the row.")
        first, last = filled[0], filled[-1]
        if first > len(steps) or len(filled) <= last - first:
            raise fault(
                name,
                term.place,
                f"the parent of {cells[levels[last]]!r} is missing. Fill in each level above it.",
            )
        steps = steps[:first] + tuple(cells[levels[depth]] for depth in filled)
        for depth in filled[:-1]:
            if id := cells.get(f"{levels[depth]} id"):
                yield steps[: depth + 1], Term(id, term.place)
        term.id = cells.get(f"{levels[last]} id") or term.id
        yield steps, term


def _by_path(rows: list[Row], column: str, name: object) -> Iterator[paths.Line]:
    split = paths.splitter(cells[column] for _, cells in rows)
    for term, cells in rows:
        if column == "label":
            term.texts = [text for text in term.texts if text[::2] != ("label", "")]
        yield split(cells[column], name, term.place), term
