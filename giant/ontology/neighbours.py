"""The graph around one node, as it may be offered to the public."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from giant.ontology.build_file import AMONG
from giant.ontology.view import Json, View
from giant.text.sensitive import is_adult

_REMEMBERED = 50_000


class Offered(NamedTuple):
    id: str
    label: str
    kind: str

    def scored(self, score: float, reason: str) -> Json:
        return self._asdict() | {"score": round(score, 3), "reason": reason}


class Neighbours:
    """Nodes are the build's numbers. Rejected, retired and merged ones are passed over."""

    def __init__(self, view: View) -> None:
        self.view, self._tree = view, view.tree
        self.kinds = view.build.array("kind")
        self.relations = lru_cache(_REMEMBERED)(self._relations)

    def standing(self, node: int) -> int | None:
        """The node, or the one that it was merged into; None if that is rejected or retired."""
        node = self.view.overlay.survivor(node)
        return node if node < self.view.build.size and self._tree.shown[node] else None

    def with_ids(self, ids: Iterable[str]) -> dict[str, int]:
        """The standing node of each id that has one."""
        located = self.view.build.locate(ids).items()
        return {id: node for id, found in located if found and (node := self.standing(found[0])) is not None}

    def offered(self, nodes: Iterable[int]) -> dict[int, Offered]:
        """Those of the standing nodes that are not adult, by the build's label or an analyst's."""
        renamed = self.view.overlay.labels
        query = f"SELECT node, id, label, kind FROM nodes WHERE node {AMONG} AND NOT adult"
        return {
            node: Offered(id, renamed.get(node, label), kind)
            for node, id, label, kind in self.view.build.rows(query, list(nodes))
            if self._tree.shown[node] and not (node in renamed and is_adult(renamed[node]))
        }

    def demand(self, node: int) -> int:
        return int(self._tree.demand[node])

    def parents(self, node: int) -> list[int]:
        """The most specific first."""
        return sorted(
            self._tree.hierarchy.parents_of(node), key=lambda parent: (self.demand(parent), -parent)
        )

    def children(self, node: int, limit: int, kind: int | None = None) -> list[int]:
        """The most wanted, of any kind or of one."""
        below = self._tree.hierarchy.children_of(node)
        below = below[self.kinds[below] == kind] if kind is not None else below
        return self._tree.by_demand(below[self._tree.shown[below]][: 2 * limit])[:limit].tolist()

    def _relations(self, node: int, limit: int) -> list[tuple[int, str, float]]:
        """The other end, type and score of `correlate` and `involve` edges, in either direction."""
        query = " UNION ".join(
            f"SELECT * FROM (SELECT {a}, type, score FROM edges WHERE {b} = ?1 AND type != 'isA' LIMIT ?2)"
            for a, b in (("node", "target"), ("target", "node"))
        )
        rows = [
            row for each in self.view.members(node) for row in self.view.build.rows(query, each, 4 * limit)
        ]
        found: dict[int, tuple[int, str, float]] = {}
        for other, type, score in sorted(rows, key=lambda row: -row[2]):
            if (other := self.standing(other)) not in (None, node):
                found.setdefault(other, (other, type, score))
        return list(found.values())[:limit]
