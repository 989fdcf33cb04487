"""From a draft and the build before it to the tables of a new build."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from giant.errors import GiantError, InputError
from giant.ontology.build_file import AMONG, Build
from giant.ontology.draft import Draft, stack
from giant.ontology.hierarchy import Cycle, Hierarchy, Pairs
from giant.ontology.identity import Marks, Matcher, Past, mint
from giant.ontology.ledger import Ruling
from giant.ontology.marks import marks_in, marks_of
from giant.text.normalize import normalize
from giant.text.sensitive import is_adult

Tables = dict[str, pd.DataFrame]
Blocked = Callable[[str], bool] | None
LISTED_RETIRED = 30  # builds for which a retired node is still exported; its id is kept for good
_NUMBERS = dict.fromkeys(("node", "target", "group", "clicks", "searches"), "int64") | {"score": "float64"}


@dataclass(frozen=True)
class History:
    """What a new build must stay true to."""

    previous: Build | None
    marks: dict[str, Marks]  # of every id ever given
    first: dict[str, int]  # the build in which each was given
    rulings: list[Ruling]

    @cached_property
    def nodes(self) -> pd.DataFrame:
        if self.previous is None:
            return pd.DataFrame(columns=["node", "id", "status", *Marks._fields])
        return self.previous.table("SELECT * FROM nodes")

    @cached_property
    def redirects(self) -> dict[str, str]:
        query = "SELECT redirects.id, nodes.id FROM redirects JOIN nodes USING (node)"
        return dict(self.previous.rows(query)) if self.previous else {}

    @cached_property
    def wanted(self) -> set[str]:
        """The ids that an analyst accepted, or merged or moved something to."""
        verdicts = {r.id: r.decision for r in self.rulings if r.decision in ("accept", "reject")}
        targets = {r.value for r in self.rulings if r.decision in ("merge", "move")}
        return targets | {id for id, verdict in verdicts.items() if verdict == "accept"}

    @cached_property
    def past(self) -> Past:
        published = marks_in(self.nodes)  # after a rollback these are truer than the register's
        retired = set(self.nodes["id"][self.nodes["status"] == "retired"].tolist())
        marks = published | {id: marks for id, marks in self.marks.items() if id not in published}
        decided = self.wanted | {ruling.id for ruling in self.rulings}
        absorbed = {ruling.id for ruling in self.rulings if ruling.decision == "merge"}
        return Past(marks, published.keys() - retired, retired, self.redirects, decided, absorbed)


@dataclass(frozen=True)
class Edition:
    tables: Tables
    hierarchy: Hierarchy
    marks: dict[str, Marks]  # of the draft's nodes


def make_edition(draft: Draft, history: History, number: int, retire_after: int, blocked: Blocked) -> Edition:
    draft = Draft(**{table.name: _typed(getattr(draft, table.name)) for table in fields(draft)})
    _check_given_ids(draft.nodes)
    tables = _evidence(draft)
    owned = tables["queries"][tables["queries"]["node"] >= 0]
    marks = marks_of(draft, owned)
    owners = dict(zip(owned["text"].tolist(), owned["node"].tolist(), strict=True))
    matcher = Matcher(marks, draft.nodes["given_id"].tolist(), owners, history.past)
    ids, redirects = matcher.assign(), matcher.redirects()
    tables["nodes"] = draft.nodes.join(pd.DataFrame(marks, columns=Marks._fields)).assign(
        id=ids,
        status=np.where(draft.nodes["source"] == "seed", "accepted", "proposed"),
        adult=[is_adult(label) for label in draft.nodes["label"].tolist()],
        missed=0,
        first=[history.first.get(id, number) for id in ids],
    )
    tables["substitutions"] = _substitutions(draft.substitutions, history, retire_after)
    if history.previous:
        absent = _absent(history, {*ids, *redirects}, redirects, retire_after, blocked)
        tables |= _carry(tables, absent, history, redirects, blocked)
    merged = pd.DataFrame(
        {"id": list(redirects), "node": _rows_of(list(redirects.values()), tables["nodes"])}
    )
    tables["redirects"] = merged[merged["node"] >= 0].sort_values("id")
    tables = _ranked(tables)
    hierarchy = Hierarchy.of(*isa_pairs(tables["edges"]), len(tables["nodes"]))
    return Edition(tables, hierarchy, dict(zip(ids, marks, strict=True)))


def isa_pairs(edges: pd.DataFrame) -> Pairs:
    isa = edges[edges["type"] == "isA"]
    return isa["node"].to_numpy(np.int64), isa["target"].to_numpy(np.int64)


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    numbers = {column: dtype for column, dtype in _NUMBERS.items() if column in table}
    return table.astype(numbers).fillna({"score": 0.0}).reset_index(drop=True)


def _rows_of(ids: Sequence[str], nodes: pd.DataFrame) -> np.ndarray:
    return pd.Index(nodes["id"].tolist(), object).get_indexer(pd.Index(ids, object))


def _check_given_ids(nodes: pd.DataFrame) -> None:
    twice = nodes[(nodes["given_id"] != "") & nodes["given_id"].duplicated(keep=False)]
    if len(twice):
        id = twice["given_id"].iat[0]
        first, second, *_ = twice["label"][twice["given_id"] == id]
        raise InputError(
            f"The id {id!r} is given to both {first!r} and {second!r}. "
            "Give each node of the taxonomy and the entity list an id of its own."
        )


def _evidence(draft: Draft) -> Tables:
    queries = draft.queries.rename(columns={"group": "grp"})
    queries["node"] = np.append(draft.groups["node"].to_numpy(), -1)[queries["grp"].to_numpy()]
    clicks = queries.groupby("grp")["clicks"].sum().reindex(draft.groups.index, fill_value=0)
    return {
        "aliases": draft.aliases,
        "edges": draft.edges,
        "candidates": draft.candidates,
        "groups": draft.groups.assign(grp=draft.groups.index, clicks=clicks),
        "queries": queries.sort_values(["clicks", "searches", "text"], ascending=[False, False, True]),
        "documents": draft.documents.rename(columns={"group": "grp"}),
    }


def _substitutions(found: pd.DataFrame, history: History, retire_after: int) -> pd.DataFrame:
    """One that has lost its evidence is retired at once, but stays in the file for an accept to find."""
    ids = [
        mint("s", *pair) for pair in zip(found["term"].tolist(), found["replacement"].tolist(), strict=True)
    ]
    found = found.assign(id=pd.Series(ids, dtype=object), status="proposed", missed=0, new=True)
    if history.previous:
        old = history.previous.table("SELECT * FROM substitutions").assign(new=False)
        found["new"] = ~found["id"].isin(old["id"][old["missed"] == 0].tolist())
        kept = (old["missed"] < retire_after) | old["id"].isin(history.past.decided)
        old = old[kept & ~old["id"].isin(ids)]
        found = stack(found, old.assign(status="retired", clicks=0, missed=old["missed"] + 1))
    found = found.sort_values(["clicks", "id"], ascending=[False, True])
    return found.drop_duplicates("id", ignore_index=True)


def _unblocked(table: pd.DataFrame, column: str, blocked: Blocked) -> pd.DataFrame:
    return table.loc[[not blocked(normalize(text)) for text in table[column].tolist()]] if blocked else table


def _absent(
    history: History,
    present: set[str],
    redirects: Mapping[str, str],
    retire_after: int,
    blocked: Blocked,
) -> pd.DataFrame:
    """The nodes of the last build that this one has no evidence for, with their status from now on."""
    nodes = history.nodes.loc[[id not in present for id in history.nodes["id"].tolist()]]
    nodes = _unblocked(nodes, "label", blocked)
    missed = nodes["missed"] + 1
    wanted = nodes["id"].isin([redirects.get(id, id) for id in history.wanted])
    # A seed node needs no clicks to be in a draft: if it is absent, the user has deleted it.
    retired = ((missed >= retire_after) | (nodes["source"] == "seed")) & ~wanted
    nodes = nodes.assign(missed=missed, clicks=0, status=np.where(retired, "retired", "proposed"))
    listed = ~retired | (missed < retire_after + LISTED_RETIRED) | nodes["id"].isin(history.past.decided)
    return nodes[listed]


def _carry(
    tables: Tables, absent: pd.DataFrame, history: History, redirects: Mapping[str, str], blocked: Blocked
) -> Tables:
    """Add the absent nodes with their aliases, each under its nearest ancestors that still stand."""
    assert history.previous
    if absent.empty:
        return {}
    nodes = stack(tables["nodes"], absent)
    rows = _rows_of([redirects.get(id, id) for id in history.nodes["id"].tolist()], nodes)
    gone = np.append((nodes["status"] == "retired").to_numpy(), True)[rows]
    old, before = absent["node"].to_numpy(), history.previous.hierarchy
    places, parents = before.parents(old)
    children, parents = before.without_shortcuts(before.lift((old[places], parents), gone))
    edges = history.previous.scored((children, parents)).assign(node=rows[children], target=rows[parents])
    aliases = history.previous.table(f"SELECT * FROM aliases WHERE node {AMONG}", old)
    aliases = _unblocked(aliases, "alias", blocked)
    return {
        "nodes": nodes,
        "edges": stack(tables["edges"], edges.drop_duplicates(["node", "target"])),
        "aliases": stack(tables["aliases"], aliases.assign(node=rows[aliases["node"].to_numpy()])),
    }


def _ranked(tables: Tables) -> Tables:
    """Number the nodes by demand, so that every index of the file lists the most wanted first."""
    nodes = tables["nodes"]
    try:
        hierarchy = Hierarchy.of(*isa_pairs(tables["edges"]), len(nodes))
        demand = hierarchy.totals(np.arange(len(nodes)), nodes["clicks"].to_numpy())
    except Cycle as cycle:
        label = nodes["label"].iat[cycle.nodes[0]]
        raise GiantError(f"Nothing was published: the isA edges make a cycle through {label!r}.") from None
    # Nodes from titles alone have no demand: their documents rank them, and then their score.
    holders = tables["groups"]["node"].to_numpy()[tables["documents"]["grp"].to_numpy()]
    own = np.bincount(holders[holders >= 0], minlength=len(nodes))
    documents = hierarchy.totals(np.flatnonzero(own), own)
    nodes = nodes.assign(demand=demand, retired=nodes["status"] == "retired")
    ties = pd.DataFrame({"documents": documents, "sure": nodes["score"]}).mul(demand == 0, axis=0)
    by = {"retired": True, "demand": False, "documents": False, "sure": False, "key": True, "id": True}
    nodes = nodes.join(ties).sort_values(list(by), ascending=list(by.values()))
    rank = np.append(np.argsort(nodes.index.to_numpy()), -1)
    ranked = {"nodes": nodes.reset_index(drop=True).assign(node=np.arange(len(nodes)))}
    ranked["substitutions"] = tables["substitutions"].assign(node=lambda table: table.index + len(nodes))
    for name in sorted(tables.keys() - ranked.keys()):
        table = tables[name]
        ranked[name] = table.assign(
            **{c: rank[table[c].to_numpy()] for c in ("node", "target") if c in table}
        )
    for name in ("edges", "candidates"):
        ranked[name] = ranked[name].sort_values(["node", "score", "target"], ascending=[True, False, True])
    return ranked
