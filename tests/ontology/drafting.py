"""Drafts written out by hand, and a short way to publish them."""

import json

import pandas as pd

from giant.ontology.draft import Draft
from giant.ontology.publishing import building
from giant.ontology.reading import Decision, Ontology
from giant.ontology.settings import StoreSettings

RECORD = {"log": {"rows_read": 100, "rows_kept": 90, "rows_dropped": {"too_few_users": 10}}}


def node(label, *parents, **details):
    """Details: clicks, queries, titles, aliases, candidates, related, and any column of `Draft.nodes`."""
    return {"label": label, "parents": parents, **details}


def seed(id, label, *parents, **details):
    return node(
        label, *parents, **{"kind": "category", "source": "seed", "given_id": id, "queries": []} | details
    )


def draft_of(nodes, unclicked=(), dropped=(), substitutions=()):
    """A mined node has one group, whose query is its label unless it lists others."""
    rows = {each["label"]: row for row, each in enumerate(nodes)}
    tables = {
        name: [] for name in ("nodes", "aliases", "edges", "candidates", "groups", "queries", "documents")
    }
    for row, each in enumerate(nodes):
        label = each["label"]
        queries = each.get("queries", [] if each.get("source") in ("derived", "log") else [label.lower()])
        clicks = each.get("clicks", 10) if queries else 0
        blank = {"kind": "concept", "label": label, "source": "mined", "given_id": "", "score": 0.9}
        blank |= {"definition": "", "role": "type", "extra": ""}
        tables["nodes"].append(
            {key: each.get(key, value) for key, value in blank.items()} | {"clicks": clicks}
        )
        tables["aliases"] += [(row, alias, "synonym") for alias in each.get("aliases", ())]
        tables["edges"] += [(row, "isA", rows[parent], 0.8) for parent in each["parents"]]
        tables["edges"] += [(row, "correlate", rows[other], 0.6) for other in each.get("related", ())]
        tables["candidates"] += [(row, rows[other], score) for other, score in each.get("candidates", ())]
        if queries:
            _add_group(tables, row, "", label, queries, each.get("titles", [f"A fine {label}"]), clicks)
    for query in dropped:
        _add_group(tables, -1, "not a concept", "", [query], ["Help"], 5)
    tables["queries"] += [(-1, text, 0, searches) for text, searches in unclicked]
    tables["substitutions"] = [
        (term, other, 0.6, False, 7, json.dumps([{"query": term, "title": other}]))
        for term, other in substitutions
    ]
    empty = Draft()
    return Draft(
        **{name: pd.DataFrame(rows, columns=getattr(empty, name).columns) for name, rows in tables.items()}
    )


def _add_group(tables, row, reason, phrase, queries, titles, clicks):
    group, words = len(tables["groups"]), phrase.lower().split()[:8]
    arcs = bytes(number for word in range(len(words) - 1) for number in (word, word + 1, 0))
    graph = ("", " ".join(words), bytes([255] * len(words)), bytes(range(len(words))), arcs)
    tables["groups"].append((row, reason, "concept" if phrase else "none", phrase, 0.9, *graph))
    shares = [clicks - (len(queries) - 1) * (clicks // len(queries))] + [clicks // len(queries)] * len(
        queries
    )
    tables["queries"] += [(group, text, share, share) for text, share in zip(queries, shares, strict=False)]
    tables["documents"] += [(group, title, title, "", max(1, clicks // len(titles))) for title in titles]


def shop():
    return [
        seed("007", "Tools"),
        seed("12", "Drills", "Tools", aliases=["Power drills"]),
        node(
            "hammer drill",
            "Drills",
            clicks=30,
            queries=["hammer drill", "hamer drill"],
            aliases=["hamer drill"],
        ),
        node("cordless hammer drill", "hammer drill", clicks=20, score=0.4, candidates=[("saw", 0.1)]),
        node("saw", "Tools", source="derived"),
        node("circular saw", "saw", clicks=15, titles=["7 in. saw", "Worm drive saw"], related=["acme"]),
        node("table saw", "saw", clicks=12, queries=["table saw", "saw with table"]),
        node("acme", kind="entity", role="", clicks=8),
        node("sofa", clicks=9),
        node("couch", clicks=4),
        node("无线耳机", clicks=6, queries=["无线耳机", "蓝牙耳机推荐"]),
    ]


def publish(folder, nodes, force=True, blocked=None, settings=None, **more):
    with building(folder) as store:
        return store.publish(draft_of(nodes, **more), RECORD, StoreSettings(**settings or {}), force, blocked)


def ids_of(folder):
    nodes = Ontology(folder).snapshot().nodes
    return dict(zip(nodes["label"], nodes["id"], strict=True))


def statuses_of(folder):
    nodes = Ontology(folder).snapshot().nodes
    return dict(zip(nodes["label"], nodes["status"], strict=True))


def isa_of(folder):
    """The exported isA edges, as pairs of labels."""
    snapshot = Ontology(folder).snapshot()
    labels = dict(zip(snapshot.nodes["id"], snapshot.nodes["label"], strict=True))
    return {(labels[id], labels[target]) for id, type, target, _ in snapshot.edges.values if type == "isA"}


def decide(folder, *rows, who="ann"):
    """Rows are (label, decision, value), where the value of a merge or a move is a label too."""
    ids = ids_of(folder)
    decisions = [
        Decision(ids[label], word, *(ids[v] if word in ("merge", "move") else v for v in value))
        for label, word, *value in rows
    ]
    return Ontology(folder).decide(decisions, who)
