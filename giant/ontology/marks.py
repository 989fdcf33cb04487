"""What a draft's nodes are recognised by, and what the store remembers of earlier ones."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping

import pandas as pd

from giant.ontology.draft import Draft
from giant.ontology.identity import Marks, name_key

MARKED_QUERIES = 20
_COLUMNS = ", ".join(Marks._fields)
_QUALIFIER = re.compile(r" \(.*\)$")


def marks_of(draft: Draft, queries: pd.DataFrame) -> list[Marks]:
    """`queries` has each query's node, most clicked first."""
    names, texts = _category_paths(draft), defaultdict(list)
    for node, alias in zip(draft.aliases["node"].tolist(), draft.aliases["alias"].tolist(), strict=True):
        names[node].add(name_key(alias))
    for node, text in zip(queries["node"].tolist(), queries["text"].tolist(), strict=True):
        texts[node].append(text)
    columns = (draft.nodes[column].tolist() for column in ("given_id", "kind", "label"))
    return [
        Marks(
            bool(given),
            "concept" if kind == "entity" else kind,
            key := name_key(label),
            "\t".join(sorted(names[node] - {key})) if node in names else "",
            "\t".join(sorted(texts.get(node, ())[:MARKED_QUERIES])),
        )
        for node, (given, kind, label) in enumerate(zip(*columns, strict=True))
    ]


def _category_paths(draft: Draft) -> defaultdict[int, set[str]]:
    """A log's "Accessories" becomes "Accessories (Tools)" once there is a second, but keeps its parent."""
    labels = draft.nodes["label"][draft.nodes["source"] == "log"]
    edges = draft.edges[draft.edges["node"].isin(labels.index) & (draft.edges["type"] == "isA")]
    paths = defaultdict(set)
    for node, parent in zip(edges["node"].tolist(), edges["target"].tolist(), strict=True):
        steps = (draft.nodes["label"].iat[row] for row in (parent, node))
        paths[node].add(">".join(name_key(_QUALIFIER.sub("", step)) for step in steps))
    return paths


def marks_in(nodes: pd.DataFrame) -> dict[str, Marks]:
    rows = zip(*(nodes[column].tolist() for column in Marks._fields), strict=True)
    return dict(zip(nodes["id"].tolist(), map(Marks._make, rows), strict=True))


def read_register(ledger: sqlite3.Connection) -> tuple[dict[str, Marks], dict[str, int]]:
    """Every id ever given: its marks when it was last seen, and the build that first had it."""
    rows = ledger.execute(f"SELECT id, first, {_COLUMNS} FROM ids ORDER BY first DESC, id").fetchall()
    return {row[0]: Marks._make(row[2:]) for row in rows}, {row[0]: row[1] for row in rows}


def register(ledger: sqlite3.Connection, marks: Mapping[str, Marks], ids: Iterable[str], build: int) -> None:
    latest = ", ".join(f"excluded.{column}" for column in Marks._fields)
    ledger.executemany(
        f"""INSERT INTO ids (id, first, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET ({_COLUMNS}) = ({latest})""",
        ((id, build, *marks[id]) for id in sorted(ids)),
    )
