"""Reading an ontology and deciding on it. Needs neither torch nor, until tables are asked for, pandas."""

import json
import sqlite3
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from giant.ontology import conversions, evidence, explain, journal, notebook, review, search
from giant.ontology.build_file import AMONG, Build, DamagedBuild
from giant.ontology.decisions import Conflict, Decision, Refused
from giant.ontology.ledger import Head, lineage, open_ledger, published_head, read_rulings
from giant.ontology.review import Filter
from giant.ontology.view import Json, NotFound, View

if TYPE_CHECKING:
    import dgl
    import networkx as nx
    import pandas as pd

    from giant.ontology.model import Snapshot

__all__ = ["Conflict", "Decision", "Filter", "NotFound", "Ontology", "Refused"]


class Ontology:
    """The published build with the decisions laid over it, as of each call. Threads may share one.

    Results are plain JSON values. A page is {total, items}; docs/store.md describes the items.
    """

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self._lock = threading.Lock()
        self._last: View | None = None
        self.view()

    @classmethod
    def of(cls, ontology: "Ontology | Path | str") -> "Ontology":
        return ontology if isinstance(ontology, Ontology) else cls(ontology)

    def view(self) -> View:
        """The state as of now, which stays as it is whatever is published or decided next."""
        with self._lock, open_ledger(self.folder) as ledger:
            self._last = self._view_of(ledger, self._last)
            return self._last

    def _view_of(self, ledger: sqlite3.Connection, last: View | None) -> View:
        head = published_head(ledger, self.folder)
        if last and last.head == head:
            return last
        same_build = last and (last.head.build, last.head.at) == (head.build, head.at)
        build = last.build if last and same_build else Build(self.folder, head.build)
        return View(head, build, read_rulings(ledger), journal.read_versions(ledger), last)

    def head(self) -> Head:
        """The published build's number and time, and the revision of the decisions."""
        return self.view().head

    def snapshot(self) -> "Snapshot":
        from giant.ontology.snapshot import take_snapshot

        return take_snapshot(self.view())

    def to_frames(self, everything: bool = False) -> "tuple[pd.DataFrame, pd.DataFrame]":
        """The nodes and the edges. With `everything`, rejected and retired nodes are listed too."""
        return conversions.to_frames(self.snapshot(), everything)

    def to_networkx(self) -> "nx.MultiDiGraph":
        """Nodes by id, with their columns as attributes. An edge's key is its type."""
        return conversions.to_networkx(*self.to_frames())

    def to_dgl(self) -> "dgl.DGLGraph":
        """A heterograph with a node type for each kind. A node's `row` is its place in `to_frames`."""
        return conversions.to_dgl(*self.to_frames())

    def __repr__(self) -> str:
        return f"Ontology({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        return notebook.as_html(self.folder.resolve().name, self.view())

    def record(self) -> Json:
        """What the build recorded (inputs, config, models, summary), with what the store counted."""
        view = self.view()
        return view.build.json("record") | {"at": view.head.at, "store": view.build.summary}

    def node(self, id: str, limit: int = 20) -> Json:
        """A node with its evidence, or a substitution. A merged node's id gives its survivor."""
        view = self.view()
        return evidence.describe(view, view.find(id), limit)

    def children(self, id: str | None = None, offset: int = 0, limit: int = 50) -> Json:
        """A page of a node's children, or of the roots, by the demand at and below each."""
        view = self.view()
        return view.page(
            view.tree.roots if id is None else view.tree.children(view.find_node(id)), offset, limit
        )

    def outline(self, depth: int, roots: int, children: int) -> list[Json]:
        """The top of the tree, depth first. `listed` counts the children that follow a node."""
        return review.outline(self.view(), depth, roots, children)

    def lookup(self, text: str) -> list[Json]:
        """The few nodes that an id or a text most likely means, best first."""
        return search.lookup(self.view(), text)

    def search(self, text: str, limit: int = 20) -> list[Json]:
        return search.search(self.view(), text, limit)

    def queue(self, wanted: Filter | None = None, offset: int = 0, limit: int = 50) -> Json:
        """A page of nodes and substitutions to review, by demand and doubt."""
        return review.queue(self.view(), wanted or Filter(), offset, limit)

    def ids(self, wanted: Filter) -> list[str]:
        """Everything that passes a filter, for a bulk decision."""
        view = self.view()
        query = " UNION ALL ".join(
            f"SELECT id FROM {t} WHERE node {AMONG}" for t in ("nodes", "substitutions")
        )
        return [id for (id,) in view.build.rows(query, *[review.select(view, wanted)] * 2)]

    def gaps(self, offset: int = 0, limit: int = 50) -> Json:
        """A page of the types that the seed taxonomy lacks, each with its proposed `place`."""
        return review.gaps(self.view(), offset, limit)

    def overview(self) -> Json:
        return review.overview(self.view())

    def unclicked(self, offset: int = 0, limit: int = 20) -> Json:
        """A page of the queries that got no click, most searched first, each with its `nearest` node."""
        return review.unclicked(self.view(), offset, limit)

    def diff(self, change: str | None = None, offset: int = 0, limit: int | None = None) -> Json:
        """What changed since the build before. `offset` and `limit` count within each kind of change."""
        return review.diff(self.view(), change, offset, limit)

    def explain(self, query: str, screen: explain.Screen | None = None) -> Json:
        """What became of a query. With `giant.clicks.screening.screen`, it also names a privacy rule."""
        return explain.explain(self.view(), query, screen)

    def clicks(self, id: str) -> list[Json]:
        """A node's clicks in each kept build, oldest first, with those of nodes since merged into it."""
        view = self.view()
        ids = view.ids_of(view.find_node(id))
        with open_ledger(self.folder) as ledger:
            numbers, times = lineage(ledger), dict(ledger.execute("SELECT number, at FROM builds"))
        points = []
        for number in reversed(numbers):
            with suppress(DamagedBuild):  # deleted by a build that has just ended
                [(clicks,)] = Build(self.folder, number).rows(
                    f"SELECT total(clicks) FROM nodes WHERE id {AMONG}", ids
                )
                points.append({"build": number, "at": times[number], "clicks": int(clicks)})
        return points

    def decide(self, decisions: Sequence[Decision], who: str | None = None) -> Json:
        """Make all the decisions or none: raises `Refused`, or `Conflict` if a node changed since `seen`."""
        with open_ledger(self.folder, write=True) as ledger:
            before = self._view_of(ledger, self._last)
            written = journal.record(ledger, before, decisions, who or journal.this_user())
            after = self._view_of(ledger, before)
            journal.check_no_cycle(after, written)
        self._last = after
        return {
            "batch": after.head.revision if written else None,
            "revision": after.head.revision,
            "decided": len(written),
            "unchanged": len(decisions) - len(written),
        }

    def undo(self, batch: int | None = None, who: str | None = None) -> Json:
        """Withdraw a batch of decisions, by default the last one that `who` made."""
        with open_ledger(self.folder, write=True) as ledger:
            batch = journal.undo(ledger, batch, who or journal.this_user())
            query = "SELECT id FROM decisions WHERE batch = ? ORDER BY number"
            ids = [id for (id,) in ledger.execute(query, (batch,))]
            revision = published_head(ledger, self.folder).revision
        return {"batch": batch, "revision": revision, "undone": len(ids), "ids": list(dict.fromkeys(ids))}

    def decisions(
        self, id: str | None = None, flagged: bool = False, offset: int = 0, limit: int | None = 50
    ) -> Json:
        """A page of decisions, newest first: all, those about one node, or those with a `problem`."""
        view = self.view()
        conditions, values = ["batch <= ?"], [str(view.head.revision)]
        if id is not None:
            conditions.append(f"id {AMONG}")
            values.append(json.dumps([id, *view.ids_of(view.find(id))]))
        if flagged:
            conditions.append(f"number {AMONG}")
            values.append(json.dumps(list(view.overlay.problems)))
        with open_ledger(self.folder) as ledger:
            return journal.list_decisions(ledger, view, " AND ".join(conditions), values, offset, limit)

    def decided_groups(self) -> list[Json]:
        """Labels for the miner: {id, queries, titles, kind, phrase}. Rejected phrases are of kind "none"."""
        with open_ledger(self.folder) as ledger:
            return journal.decided_groups(ledger, self._view_of(ledger, self._last))

    def moves(self) -> list[tuple[str, str]]:
        """Labels for the placer: the label of each moved node, and the id of the parent it was given."""
        view = self.view()
        survivors = {node: view.overlay.survivor(parent) for node, parent in view.overlay.moved.items()}
        moved = {
            node: parent for node, parent in survivors.items() if view.tree.shown[parent] and parent != node
        }
        pairs = zip(view.named(moved), view.named(moved.values()), strict=True)
        return [(node["label"], parent["id"]) for node, parent in pairs]
