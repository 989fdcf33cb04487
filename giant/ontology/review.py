"""What an analyst is shown first: the queue, the top of the tree, the gaps, the changes and the overview."""

from dataclasses import dataclass

import numpy as np

from giant.errors import InputError
from giant.ontology.build_file import AMONG
from giant.ontology.evidence import substitution_evidence, top_queries
from giant.ontology.model import CHANGES, ITEM_KINDS, SOURCES, STATUSES
from giant.ontology.overlay import ACCEPTED, PROPOSED, REJECTED, RETIRED, SEED, array_of
from giant.ontology.search import nearest
from giant.ontology.view import Json, View

DOUBTFUL = 0.7
_EXAMPLES = 3


@dataclass(frozen=True)
class Filter:
    kind: str | None = None  # a node's kind, or "substitution"
    under: str | None = None  # the id of a category or any other node: it and all below it
    min_score: float | None = None
    max_score: float | None = None
    status: str = "open"  # a status; "open" is proposed and never decided; "any" is all but retired
    changed: bool = False  # only what is new or changed in this build
    source: str | None = None  # "mined" leaves out the derived parents, which lead the queue by demand


def select(view: View, wanted: Filter) -> np.ndarray:
    """The nodes and substitutions that pass, by demand and doubt."""
    build, overlay = view.build, view.overlay
    if wanted.status == "open":
        passes = overlay.status == PROPOSED
        passes[array_of((*overlay.labels, *overlay.moved))] = False
    elif wanted.status == "any":
        passes = overlay.status != RETIRED
    else:
        passes = overlay.status == _code("status", wanted.status, (*STATUSES, "open", "any"))
    passes[array_of(overlay.merged)] = False
    if wanted.kind:
        passes &= build.array("kind") == _code("kind", wanted.kind, ITEM_KINDS)
    if wanted.source:
        passes &= build.array("source") == _code("source", wanted.source, SOURCES)
    if wanted.under:
        passes[: build.size] &= view.tree.hierarchy.subtree(array_of([view.find_node(wanted.under)]))
        passes[build.size :] = False
    if wanted.min_score is not None:
        passes &= build.array("score") >= wanted.min_score
    if wanted.max_score is not None:
        passes &= build.array("score") <= wanted.max_score
    if wanted.changed:
        passes &= build.array("changed")
    order = build.array("queue")
    return order[passes[order]]


def _code(name: str, value: str, values: tuple[str, ...]) -> int:
    if value not in values:
        raise InputError(f"There is no {name} {value!r}. Choose one of {', '.join(values)}.")
    return values.index(value)


def queue(view: View, wanted: Filter, offset: int, limit: int) -> Json:
    items = select(view, wanted)
    page = view.page(items, offset, limit)
    for item, card in zip(items[offset : offset + limit].tolist(), page["items"], strict=True):
        if item < view.build.size:
            reasons = [
                change for (change,) in view.build.rows("SELECT change FROM changes WHERE node = ?", item)
            ]
            queries = [query["text"] for query in top_queries(view.build, view.members(item), _EXAMPLES)]
            below = view.named(view.tree.children(item)[:_EXAMPLES])  # all that a derived parent has to show
            card.update(path=view.path(item), queries=queries, top_children=below)
        else:
            reasons = ["added"] if view.build.array("changed")[item] else []
            queries = [example["query"] for example in substitution_evidence(view.build, item)]
            card.update(path=[], queries=queries[:_EXAMPLES], top_children=[])
        card["reasons"] = reasons + (["doubtful"] if card["score"] < DOUBTFUL else [])
    return page


def outline(view: View, depth: int, roots: int, children: int) -> list[Json]:
    waiting: list[tuple[int, int, str | None]] = [(root, 0, None) for root in view.tree.roots[:roots][::-1]]
    rows = []
    while waiting:
        node, level, parent = waiting.pop()
        [card] = view.cards([node])
        below = view.tree.children(node)[: children if level + 1 < depth else 0]
        rows.append(card | {"depth": level, "parent": parent, "listed": len(below)})
        waiting += [(child, level + 1, card["id"]) for child in below[::-1]]
    return rows


def gaps(view: View, offset: int, limit: int) -> Json:
    nodes = view.build.array("gaps")
    nodes = view.tree.by_demand(nodes[view.tree.shown[nodes]])
    page, listed = view.page(nodes, offset, limit), nodes[offset : offset + limit]
    counts = view.build.rows(f"SELECT node, queries, documents FROM gaps WHERE node {AMONG}", listed)
    by_node = {
        node: {"query_count": queries, "document_count": documents} for node, queries, documents in counts
    }
    for node, card in zip(listed.tolist(), page["items"], strict=True):
        card.update(by_node[node], place=_nearest_seed(view, node))
    return page


def _nearest_seed(view: View, node: int) -> Json | None:
    level = [node]
    while level := list(dict.fromkeys(parent for each in level for parent in view.parents(each))):
        for parent in level:
            if view.build.array("source")[parent] == SEED:
                return view.named([parent])[0] | {"path": view.path(parent)}
    return None


def diff(view: View, change: str | None, offset: int, limit: int | None) -> Json:
    """Changes that a decision overrules are left out: readers of the ontology do not see them."""
    if change:
        _code("change", change, CHANGES)
    overlay, totals, rows = view.overlay, {}, []
    hidden = overlay.status == REJECTED
    hidden[array_of(overlay.merged)] = True
    for name in [change] if change else CHANGES:
        rowids, nodes = view.build.array(f"changes_{name}")
        shown = ~hidden[nodes] & ((overlay.status[nodes] == RETIRED) == (name == "retired"))
        overruled = overlay.labels if name == "renamed" else overlay.moved if name == "moved" else ()
        places = np.flatnonzero(shown & ~np.isin(nodes, array_of(overruled)))
        totals[name] = len(places)
        rows += rowids[places[offset:][:limit]].tolist()
    changes = view.build.records(f"SELECT * FROM changes WHERE rowid {AMONG} ORDER BY rowid", rows)
    cards = view.cards(change.pop("node") for change in changes)
    items = [
        {"change": change["change"], **card, **change}
        | ({"into": card["id"]} if change["id"] != card["id"] else {})
        for card, change in zip(cards, changes, strict=True)
    ]
    return {
        "build": view.head.build,
        "previous": view.build.summary["previous"],
        "totals": totals,
        "items": items,
    }


def unclicked(view: View, offset: int, limit: int) -> Json:
    query = "SELECT text, searches FROM queries WHERE grp = -1 ORDER BY rowid LIMIT ? OFFSET ?"
    items = view.build.records(query, limit, offset)
    for item in items:
        node = nearest(view, item["text"])
        item["nearest"] = None if node is None else view.named([node])[0]
    return {"total": view.build.summary["unclicked"], "items": items}


def overview(view: View) -> Json:
    build, tree, summary = view.build, view.tree, view.build.summary
    log = build.json("record").get("log", {})
    status, kinds = view.overlay.status[: build.size], build.array("kind")[: build.size]
    listed = np.ones(build.size, bool)
    listed[array_of(view.overlay.merged)] = False
    total = max(summary["clicks"], 1)
    return {
        "build": view.head.build,
        "at": view.head.at,
        "revision": view.head.revision,
        "funnel": {
            "rows_read": log.get("rows_read"),
            "rows_kept": log.get("rows_kept"),
            "queries": summary["queries"],
            "groups": summary["groups"],
            "phrases": summary["groups"] - sum(summary["groups_without_node"].values()),
            "nodes": int(tree.shown.sum()),
        },
        "rows_dropped": log.get("rows_dropped", {}),
        "groups_without_node": summary["groups_without_node"],
        "kinds": _tally(kinds[tree.shown], ITEM_KINDS),
        "statuses": _tally(status[listed], STATUSES),
        "roots": len(tree.roots),
        "clicks": summary["clicks"],
        "covered": round(int(tree.clicks.sum()) / total, 4),
        "covered_by_accepted": round(int(tree.clicks[status == ACCEPTED].sum()) / total, 4),
        "changes": diff(view, None, 0, 0)["totals"],
        "open": len(select(view, Filter())),
        "gaps": int(tree.shown[build.array("gaps")].sum()),
        "unclicked": summary["unclicked"],
        "flagged_decisions": len(view.overlay.problems),
    }


def _tally(codes: np.ndarray, names: tuple[str, ...]) -> dict[str, int]:
    return {name: count for code, name in enumerate(names) if (count := int(np.count_nonzero(codes == code)))}
