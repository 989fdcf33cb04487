"""The part of an ontology that an export holds, with no edge left dangling."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from giant.ontology.formats.settings import ExportOptions
from giant.ontology.hierarchy import Hierarchy, pair_codes
from giant.ontology.model import LIVE, Snapshot


class Edge(NamedTuple):
    type: str
    target: str
    score: float


class Node(NamedTuple):
    id: str
    kind: str
    label: str
    status: str
    source: str
    score: float
    clicks: int
    definition: str
    extra: str


@dataclass(frozen=True)
class Selection:
    snapshot: Snapshot
    options: ExportOptions
    statuses: Collection[str]

    def passes(self, table: pd.DataFrame, exempt: Any = False) -> pd.Series:
        """Which rows pass the filter. An analyst's word outranks a score."""
        sure = (table["score"] >= self.options.min_score) | (table["status"] == "accepted") | exempt
        return table["status"].isin(self.statuses) & sure

    @cached_property
    def reachable(self) -> pd.DataFrame:
        """The nodes that an edge may point to. Additions are loaded on top of the whole seed."""
        nodes = self.snapshot.nodes
        seed = nodes["source"] == "seed"
        beneath = seed & nodes["status"].isin(LIVE) & self.options.additions_only
        return nodes[self.passes(nodes, exempt=seed) | beneath]

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """The nodes to write."""
        nodes = self.reachable
        return nodes[nodes["source"] != "seed"] if self.options.additions_only else nodes

    def records(self) -> Iterator[Node]:
        return map(Node._make, rows(self.nodes, *Node._fields))

    @cached_property
    def labels(self) -> dict[str, str]:
        return dict(rows(self.reachable, "id", "label"))

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        return grouped(rows(self.snapshot.aliases, "id", "alias"))

    @cached_property
    def queries(self) -> dict[str, list[str]]:
        return grouped(rows(self.snapshot.queries, "id", "text"))

    @cached_property
    def edges(self) -> dict[str, list[Edge]]:
        edges, kept = self._numbered_edges, self._ids.isin(self.reachable["id"])
        edges = edges[kept[edges["start"]]]
        is_a = edges["type"] == "isA"
        relations = edges[~is_a & kept[edges["end"]] & (edges["score"] >= self.options.min_score)]
        edges = pd.concat([self._bridged(edges[is_a], kept), relations]).round({"score": 4})
        edges = edges.assign(id=self._ids[edges["start"]], target=self._ids[edges["end"]])
        return grouped(zip(edges["id"].tolist(), map(Edge._make, rows(edges, *Edge._fields)), strict=True))

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        return grouped((id, e.target) for id, own in self.edges.items() for e in own if e.type == "isA")

    def in_line(self, pairs: list[tuple[str, str]]) -> set[tuple[str, str]]:
        """Those pairs of ids of which one is an ancestor of the other."""
        first, second = (self._ids.get_indexer([pair[side] for pair in pairs]) for side in (0, 1))
        found: set[tuple[str, str]] = set()
        for lower, upper in (first, second), (second, first):
            places, above = self._hierarchy.ancestors(lower)
            found.update(pairs[place] for place in places[above == upper[places]].tolist())
        return found

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.snapshot.nodes["id"])

    @cached_property
    def _numbered_edges(self) -> pd.DataFrame:
        edges, number = self.snapshot.edges, self._ids.get_indexer
        ends = {"start": number(edges["id"]), "end": number(edges["target"])}
        return edges[["type", "score"]].astype({"score": float}).assign(**ends)

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        edges = self._numbered_edges[self._numbered_edges["type"] == "isA"]
        return Hierarchy.of(edges["start"].to_numpy(), edges["end"].to_numpy(), len(self._ids))

    def _bridged(self, is_a: pd.DataFrame, kept: np.ndarray) -> pd.DataFrame:
        """An edge to a parent that is left out goes on to the nearest kept ancestors, and keeps its score."""
        cut = is_a["start"].isin(is_a["start"][~kept[is_a["end"]]])
        old = is_a[cut].sort_values("score", ascending=False, kind="stable")
        pairs = old["start"].to_numpy(), old["end"].to_numpy()
        start, end = self._hierarchy.without_shortcuts(self._hierarchy.lift(pairs, ~kept))
        own = old["score"].set_axis(pair_codes(*pairs)).reindex(pair_codes(start, end)).to_numpy()
        lost = old[~kept[old["end"]]].groupby("start")["score"].max().reindex(start).to_numpy()
        new = pd.DataFrame(
            {"type": "isA", "score": np.where(np.isnan(own), lost, own), "start": start, "end": end}
        )
        return pd.concat([is_a[~cut], new]) if len(new) else is_a[~cut]


def rows(table: pd.DataFrame, *columns: str) -> Iterator[Any]:
    """Tuples of plain Python values, several times faster than `itertuples` gives them."""
    return zip(*(table[column].tolist() for column in columns), strict=True)


def grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
