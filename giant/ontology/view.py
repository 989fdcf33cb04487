"""One build under one state of the decisions. A view never changes, so threads can share it."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from giant.errors import InputError
from giant.ontology.build_file import AMONG, Build
from giant.ontology.ledger import Head, Ruling
from giant.ontology.model import ITEM_KINDS, STATUSES
from giant.ontology.overlay import Overlay, array_of
from giant.ontology.tree import Tree
from giant.text.normalize import normalize

Json = dict[str, Any]
_CATEGORY = ITEM_KINDS.index("category")


class NotFound(InputError):
    """No node has the id."""


class View:
    def __init__(
        self,
        head: Head,
        build: Build,
        rulings: Sequence[Ruling],
        versions: Mapping[str, int],
        last: "View | None",
    ) -> None:
        self.head, self.build, self.versions = head, build, versions
        self.overlay = Overlay(build, rulings)
        self._lock = threading.Lock()
        self._counted = False
        self._tree: Tree = last._tree if last and last.build is build else Tree.of_build(build)

    @property
    def tree(self) -> Tree:
        with self._lock:
            if not self._counted:
                self._tree, self._counted = self._tree.under(self.overlay), True
        return self._tree

    @cached_property
    def _members(self) -> dict[int, list[int]]:
        members = defaultdict(list)
        for node in self.overlay.merged:
            members[self.overlay.survivor(node)].append(node)
        return members

    @cached_property
    def renamed_to(self) -> dict[int, str]:
        """The analysts' labels, normalised."""
        return {node: normalize(label) for node, label in sorted(self.overlay.labels.items())}

    def members(self, node: int) -> list[int]:
        """The node, and those that analysts merged into it."""
        return [node, *self._members.get(node, ())]

    def ids_of(self, node: int) -> list[str]:
        """Its own id, and those of the nodes that analysts or builds merged into it."""
        query = f"SELECT id FROM nodes WHERE node {AMONG} UNION SELECT id FROM redirects WHERE node {AMONG}"
        return [id for (id,) in self.build.rows(query, *[self.members(node)] * 2)]

    def find(self, id: str) -> int:
        """The node that has this id, or that the id's node was merged into."""
        found = self.build.locate([id])[id]
        if found is None:
            raise NotFound(f"No node has the id {id!r} in build {self.head.build}.")
        return self.overlay.survivor(found[0])

    def find_node(self, id: str) -> int:
        node = self.find(id)
        if node >= self.build.size:
            raise NotFound(f"{id} is a substitution, which has no place in the tree.")
        return node

    def named(self, nodes: Iterable[int]) -> list[Json]:
        """The id and label of each."""
        nodes = list(map(int, nodes))
        rows = self.build.rows(f"SELECT node, id, label FROM nodes WHERE node {AMONG}", nodes)
        named = {node: {"id": id, "label": self.overlay.labels.get(node, label)} for node, id, label in rows}
        return [named[node].copy() for node in nodes]

    def cards(self, items: Iterable[int]) -> list[Json]:
        """What every list shows of a node or a substitution."""
        items = list(map(int, items))
        cards = self._node_cards([item for item in items if item < self.build.size])
        cards |= self._substitution_cards([item for item in items if item >= self.build.size])
        for item, card in cards.items():
            card["status"] = STATUSES[self.overlay.status[item]]
            card["version"] = self.versions.get(card["id"], 0)
        return [cards[item].copy() for item in items]

    def _node_cards(self, nodes: list[int]) -> dict[int, Json]:
        query = (
            f"SELECT node, id, kind, label, source, role, score, clicks, adult FROM nodes WHERE node {AMONG}"
        )
        cards = {card.pop("node"): card for card in self.build.records(query, nodes)}
        tree, own = self.tree, self.build.array("clicks")
        for (node, card), children in zip(cards.items(), tree.count_children(array_of(cards)), strict=True):
            clicks = int(own[self.members(node)].sum())
            card.update(
                label=self.overlay.labels.get(node, card["label"]),
                adult=bool(card["adult"]),
                clicks=clicks,
                demand=max(clicks, int(tree.demand[node])),
                children=int(children),
            )
        return cards

    def _substitution_cards(self, items: list[int]) -> dict[int, Json]:
        query = (
            f"SELECT node, id, term, replacement, score, safe, clicks FROM substitutions WHERE node {AMONG}"
        )
        cards = {card.pop("node"): card for card in self.build.records(query, items)}
        for card in cards.values():
            label = f"{card['term']} → {card['replacement']}"
            card.update(kind="substitution", label=label, safe=bool(card["safe"]), demand=card["clicks"])
        return cards

    def page(self, items: np.ndarray, offset: int, limit: int) -> Json:
        return {
            "total": len(items),
            "items": self.cards(items[offset : offset + limit]),
            "revision": self.head.revision,
        }

    def parents(self, node: int) -> list[int]:
        """The most specific first, and a concept before a category."""
        return sorted(
            self.tree.parents(node).tolist(), key=lambda p: self.build.array("kind")[p] == _CATEGORY
        )

    def path(self, node: int) -> list[Json]:
        """From a root down to the node's first parent."""
        above = [node]
        while parents := self.parents(above[-1]):
            above.append(parents[0])
        return self.named(above[:0:-1])
