"""Small changes to a draft, and views of it, that several stages share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from giant.cluster.local import each
from giant.ontology.draft import Draft, stack
from giant.text.keys import phrase_key

_BLANK_NODE = {"given_id": "", "score": 1.0, "clicks": 0, "definition": "", "role": "", "extra": ""}


def add_nodes(
    draft: Draft, *, kind: Any, label: Any, source: Any, **columns: Any
) -> tuple[Draft, np.ndarray]:
    """Append a node for each label, and give their row numbers. Other columns take one value or many."""
    more = pd.DataFrame({"kind": kind, "label": list(label), "source": source, **_BLANK_NODE, **columns})
    return replace(draft, nodes=stack(draft.nodes, more)), len(draft.nodes) + np.arange(len(more))


def add_edges(draft: Draft, node: Any, type: str, target: Any, score: Any = 1.0) -> Draft:
    """Append edges of one type. `tidy_hierarchy` removes repeats, loops and cycles later."""
    more = pd.DataFrame(
        {
            "node": np.asarray(node, np.int64),
            "type": type,
            "target": np.asarray(target, np.int64),
            "score": np.asarray(score, float),
        }
    )
    return replace(draft, edges=stack(draft.edges, more))


def add_aliases(draft: Draft, node: Any, alias: Any, origin: str) -> Draft:
    """Append aliases, but none that a node already has as its label or alias."""
    more = pd.DataFrame({"node": np.asarray(node, np.int64), "alias": list(alias), "origin": origin})
    if more.empty:
        return draft
    aliases = stack(draft.aliases, more).drop_duplicates(["node", "alias"])
    differs = aliases["alias"].to_numpy() != draft.nodes["label"].to_numpy()[aliases["node"].to_numpy(int)]
    return replace(draft, aliases=aliases[differs].reset_index(drop=True))


def fold_nodes(draft: Draft, into: Mapping[int, int]) -> tuple[Draft, np.ndarray]:
    """Dissolve each key's node into its value's, which takes its clicks, groups, edges and names.

    Row numbers change: the array gives each old row's new number. No value may also be a key.
    """
    home = np.arange(len(draft.nodes))
    if not into:
        return draft, home
    gone = np.fromiter(into, int)
    home[gone] = list(into.values())
    kept = home == np.arange(len(home))
    rows = (np.cumsum(kept) - 1)[home]

    def moved(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return table.assign(**{name: np.append(rows, -1)[table[name].to_numpy(int)] for name in columns})

    def joined(table: pd.DataFrame, *key: str) -> pd.DataFrame:
        table = moved(table, "node", "target")
        table = table[table["node"] != table["target"]].sort_values("score", ascending=False, kind="stable")
        return table.drop_duplicates(list(key)).sort_index().reset_index(drop=True)

    clicks = draft.nodes["clicks"].groupby(rows).sum().to_numpy()
    folded = replace(
        draft,
        nodes=draft.nodes[kept].assign(clicks=clicks).reset_index(drop=True),
        aliases=moved(draft.aliases, "node"),
        edges=joined(draft.edges, "node", "type", "target"),
        candidates=joined(draft.candidates, "node", "target"),
        groups=moved(draft.groups, "node"),
    )
    return add_aliases(folded, rows[gone], draft.nodes["label"].to_numpy()[gone], "synonym"), rows


def isa_edges(draft: Draft) -> pd.DataFrame:
    """node, target, score of the isA edges, indexed by their rows in `draft.edges`."""
    edges = draft.edges[draft.edges["type"] == "isA"]
    return edges[["node", "target", "score"]].astype({"node": int, "target": int, "score": float})


def of_nodes(draft: Draft, table: pd.DataFrame) -> pd.DataFrame:
    """`draft.queries` or `draft.documents` with a `node` column, less the rows that have no node."""
    nodes = np.append(draft.groups["node"].to_numpy(int), -1)[table["group"].to_numpy(int)]
    return table.assign(node=nodes)[nodes >= 0]


def names_of(draft: Draft, rows: np.ndarray) -> pd.DataFrame:
    """node, name: the labels of these nodes, then their aliases."""
    labels = pd.DataFrame({"node": rows, "name": draft.nodes["label"].to_numpy()[rows]})
    aliases = draft.aliases[draft.aliases["node"].isin(rows)].rename(columns={"alias": "name"})
    return stack(labels, aliases[["node", "name"]].astype({"node": int}))


def nodes_by_key(draft: Draft, rows: np.ndarray) -> dict[str, int]:
    """These nodes by the phrase key of each of their names. A label wins over an alias."""
    names = names_of(draft, rows)[::-1]
    return dict(zip(each(phrase_key, names["name"].tolist()), names["node"].tolist(), strict=True))
