"""What changed since the last build, and whether too much was lost to publish."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from giant.errors import GiantError
from giant.ontology.edition import Edition, History, isa_pairs
from giant.ontology.hierarchy import pair_codes, split_codes
from giant.ontology.model import CHANGES

MOST_RISEN = 20
_HARMLESS_NODES, _HARMLESS_DOCUMENTS = 2, 100  # in a tiny ontology, a few are already a large share

Change = tuple[str, int, str, Any, Any]  # change, node, id, before, after


def find_changes(edition: Edition, history: History) -> pd.DataFrame:
    nodes = edition.tables["nodes"]
    if history.previous is None:
        return nodes[["node", "id"]].assign(change="added", before=None, after=None)
    found = [*_of_nodes(nodes, history), *_moved(edition, history), *_merged(edition, history)]
    found.sort(key=lambda change: CHANGES.index(change[0]))
    return pd.DataFrame(found, columns=["change", "node", "id", "before", "after"], dtype=object)


def _of_nodes(nodes: pd.DataFrame, history: History) -> Iterator[Change]:
    def rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
        return zip(*(table[column].tolist() for column in ("id", "label", "status", "clicks")), strict=True)

    before = {id: (label, clicks) for id, label, status, clicks in rows(history.nodes) if status != "retired"}
    risen = []
    for node, (id, label, status, clicks) in enumerate(rows(nodes)):
        if id not in before:
            if status != "retired":
                yield "added", node, id, None, None
        elif status == "retired":
            yield "retired", node, id, None, None
        else:
            old_label, old_clicks = before[id]
            if label != old_label:
                yield "renamed", node, id, old_label, label
            if clicks > old_clicks:
                risen.append(("rose", node, id, old_clicks, clicks))
    yield from sorted(risen, key=lambda change: change[3] - change[4])[:MOST_RISEN]


def _successors(edition: Edition, history: History) -> np.ndarray:
    """The new number of each node of the last build, or of its survivor, or -1."""
    tables = (edition.tables["nodes"], edition.tables["redirects"])
    rows = {id: node for t in tables for id, node in zip(t["id"].tolist(), t["node"].tolist(), strict=True)}
    return np.array([rows.get(id, -1) for id in history.nodes["id"].tolist()], np.int64)


def _moved(edition: Edition, history: History) -> Iterator[Change]:
    """Nodes whose parents differ. A parent that was only renamed or merged is no move."""
    assert history.previous
    nodes, successors = edition.tables["nodes"], _successors(edition, history)
    ids, labels, old_labels = nodes["id"].tolist(), nodes["label"].tolist(), history.nodes["label"].tolist()
    stays = (history.nodes["status"] != "retired") & ~history.nodes["id"].isin(
        edition.tables["redirects"]["id"]
    )
    old = np.flatnonzero(stays.to_numpy() & ~np.append(nodes["retired"].to_numpy(bool), True)[successors])
    places, old_parents = history.previous.hierarchy.parents(old)
    children, parents = successors[old[places]], successors[old_parents]
    codes = pair_codes(children, parents % (len(nodes) + 1))[children != parents]
    differing, _ = split_codes(np.setxor1d(codes, pair_codes(*isa_pairs(edition.tables["edges"]))))
    moved = np.intersect1d(differing, successors[old])
    before, after = defaultdict(list), defaultdict(list)
    picked = np.isin(children, moved)
    for child, parent in zip(children[picked].tolist(), old_parents[picked].tolist(), strict=True):
        before[child].append(old_labels[parent])
    for place, parent in zip(*edition.hierarchy.parents(moved), strict=True):
        after[moved[place]].append(labels[parent])
    for node in moved.tolist():
        yield "moved", node, ids[node], "; ".join(before[node]), "; ".join(after[node])


def _merged(edition: Edition, history: History) -> Iterator[Change]:
    old = history.nodes[history.nodes["status"] != "retired"]
    merged = edition.tables["redirects"].astype({"id": object}).merge(old[["id", "label"]].astype(object))
    for id, node, label in merged.sort_values(["node", "id"])[["id", "node", "label"]].itertuples(False):
        yield "merged", node, id, label, edition.tables["nodes"]["label"].iat[node]


def check_losses(edition: Edition, history: History, limit: float) -> int:
    """Count the nodes that lose their evidence, and hold the build back if more than `limit` is lost."""
    if history.previous is None:
        return 0
    successors, nodes = _successors(edition, history), edition.tables["nodes"]

    def losses(had: np.ndarray, has: np.ndarray) -> tuple[int, int]:
        return int((had & ~np.append(has, False)[successors]).sum()), int(had.sum())

    # A node mined from titles alone has a group but no query. Queries are also counted on their own,
    # since a whole catalogue would hide a log that is cut short.
    old_groups = history.previous.table("SELECT DISTINCT node FROM groups")
    counts = (
        losses(_has_queries(history.nodes), _has_queries(nodes)),
        losses(_has_group(history.nodes, old_groups), _has_group(nodes, edition.tables["groups"])),
    )
    too_many = [(lost, total) for lost, total in counts if lost > max(limit * total, _HARMLESS_NODES)]
    # Half a log still holds most of its queries, each with fewer documents.
    [(before,)] = history.previous.rows("SELECT count(*) FROM documents")
    after = len(edition.tables["documents"])
    if too_many:
        lost, total = too_many[0]
        loss = f"{lost:,} of {total:,} nodes ({lost / total:.0%}) would lose their evidence"
    elif before - after > max(limit * before, _HARMLESS_DOCUMENTS):
        loss = (
            f"its groups have {1 - after / before:.0%} less evidence ({after:,} documents, from {before:,})"
        )
    else:
        return max(lost for lost, _ in counts)
    raise GiantError(
        f"The build was held back: {loss}, and store.max_lost_share allows {limit:.0%}. "
        f"Build {history.previous.number} stays published. Check whether an input is cut short or missing; "
        "if the change is meant, build again with --force."
    )


def _has_queries(nodes: pd.DataFrame) -> np.ndarray:
    return ((nodes["missed"] == 0) & (nodes["queries"] != "")).to_numpy(bool)


def _has_group(nodes: pd.DataFrame, groups: pd.DataFrame) -> np.ndarray:
    return nodes["node"].isin(groups["node"]).to_numpy(bool)
