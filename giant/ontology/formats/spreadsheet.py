"""The CSV that an analyst opens in Excel and sends back through `giant decide`."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from types import SimpleNamespace

from giant.ontology.formats.selection import Selection, rows

COLUMNS = (
    "id", "kind", "label", "decision", "value", "status", "score", "clicks",
    "parent_label", "parent_id", "aliases", "queries", "definition",
)  # fmt: skip
MOST_QUERIES = 10
MAX_CELL = 32_000  # Excel spills a longer cell into rows of its own

# A cell that already has apostrophes before such a sign gets one more, so that undoing it is exact.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def csv_lines(table: Iterable[Iterable[object]]) -> Iterator[str]:
    return map(csv.writer(SimpleNamespace(write=str)).writerow, table)


def write(selection: Selection) -> Iterator[str]:
    yield "\ufeff"  # without it Excel does not read UTF-8
    table = chain([COLUMNS], _nodes(selection), _substitutions(selection))
    yield from csv_lines([guard(c[:MAX_CELL]) if isinstance(c, str) else c for c in row] for row in table)


def _nodes(selection: Selection) -> Iterator[tuple[object, ...]]:
    for node in sorted(selection.records(), key=lambda node: -node.clicks):
        parents = selection.parents.get(node.id, [])
        yield (
            *(node.id, node.kind, node.label, "", "", node.status, round(node.score, 3), node.clicks),
            _joined([selection.labels[parent] for parent in parents]),
            _joined(parents),
            _joined(selection.aliases.get(node.id, [])),
            _joined(selection.queries.get(node.id, [])[:MOST_QUERIES]),
            node.definition,
        )


def _substitutions(selection: Selection) -> Iterator[tuple[object, ...]]:
    table = selection.snapshot.substitutions
    table = table[selection.passes(table)].sort_values("clicks", ascending=False, kind="stable")
    columns = ("id", "term", "replacement", "status", "score", "clicks", "evidence")
    for id, term, replacement, status, score, clicks, evidence in rows(table, *columns):
        queries = list(dict.fromkeys(example["query"] for example in json.loads(evidence or "[]")))
        label = f"{term} → {replacement}"
        yield (
            id,
            "substitution",
            label,
            "",
            "",
            status,
            round(score, 3),
            clicks,
            "",
            "",
            "",
            _joined(queries),
            "",
        )


def _joined(items: list[str]) -> str:
    """As `read_table` reads a list: items between bars, or JSON if an item holds a bar."""
    return json.dumps(items, ensure_ascii=False) if any("|" in item for item in items) else " | ".join(items)
