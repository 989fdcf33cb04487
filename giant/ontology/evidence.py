"""One node with everything that speaks for it."""

import json
from dataclasses import asdict

from giant.ontology.build_file import AMONG, Build
from giant.ontology.identity import name_key
from giant.ontology.view import Json, View
from giant.ontology.word_graph import WordGraph

MOST_GROUPS = 5
_MOST_BELOW = 8
_GROUPS_FOR_DOCUMENTS = 200


def describe(view: View, item: int, limit: int) -> Json:
    """Each list holds at most `limit` entries, the weightiest."""
    [card], build = view.cards([item]), view.build
    if item >= build.size:
        return card | {"evidence": substitution_evidence(build, item)}
    members = view.members(item)
    [stored] = build.records("SELECT definition, extra, missed FROM nodes WHERE node = ?", item)
    groups = heaviest_groups(build, members, _GROUPS_FOR_DOCUMENTS)
    parents = view.parents(item)
    return card | {
        "definition": stored["definition"],
        "extra": json.loads(stored["extra"] or "{}"),
        "builds_without_evidence": stored["missed"],
        "aliases": aliases_of(view, item),
        "merged_ids": [id for id in view.ids_of(item) if id != card["id"]],
        "path": view.path(item),
        "parents": _parents(view, item, parents),
        "candidates": _candidates(view, item, parents),
        "top_children": view.cards(view.tree.children(item)[:limit]),
        "relations": _relations(view, item, limit),
        "query_count": build.rows(f"SELECT count(*) FROM queries WHERE node {AMONG}", members)[0][0],
        "queries": top_queries(build, members, limit),
        "documents": documents_of(build, groups, limit),
        "groups": [describe_group(build, group, limit) for group in groups[:MOST_GROUPS]],
        "below": [] if groups else _examples_below(view, item, min(limit, _MOST_BELOW)),
    }


def _examples_below(view: View, node: int, limit: int) -> list[Json]:
    """For a parent that nobody searched: a query and a title from each of its most wanted branches."""
    examples = []
    for child in view.tree.children(node)[:limit].tolist():
        while not view.tree.clicks[child] and len(below := view.tree.children(child)):
            child = int(below[0])
        for group in heaviest_groups(view.build, view.members(child), 1):
            query = "SELECT text FROM queries WHERE grp = ? ORDER BY rowid LIMIT 1"
            examples += [
                {"query": text, "title": document["title"]}
                for (text,) in view.build.rows(query, group)
                for document in documents_of(view.build, [group], 1)
            ]
    return examples


def substitution_evidence(build: Build, item: int) -> list[Json]:
    return json.loads(build.rows("SELECT evidence FROM substitutions WHERE node = ?", item)[0][0] or "[]")


def heaviest_groups(build: Build, nodes: list[int], limit: int) -> list[int]:
    query = f"SELECT grp FROM groups WHERE node {AMONG} ORDER BY clicks DESC, grp LIMIT ?"
    return [group for (group,) in build.rows(query, nodes, limit)]


def top_queries(build: Build, nodes: list[int], limit: int) -> list[Json]:
    query = f"SELECT text, clicks FROM queries WHERE node {AMONG} ORDER BY rowid LIMIT ?"
    return build.records(query, nodes, limit)


def documents_of(build: Build, groups: list[int], limit: int) -> list[Json]:
    query = f"""SELECT key, title, category, sum(clicks) AS clicks FROM documents WHERE grp {AMONG}
        GROUP BY key ORDER BY 4 DESC, min(rowid) LIMIT ?"""
    return build.records(query, groups, limit)


def describe_group(build: Build, group: int, limit: int) -> Json:
    [row] = build.records("SELECT * FROM groups WHERE grp = ?", group)
    queries = build.records(
        "SELECT text, clicks FROM queries WHERE grp = ? ORDER BY rowid LIMIT ?", group, limit
    )
    return {name: row[name] for name in ("phrase", "kind", "score", "clicks", "reason")} | {
        "queries": queries,
        "documents": documents_of(build, [group], limit),
        "graph": asdict(WordGraph.from_row(row)) if row["words"] else None,
    }


def aliases_of(view: View, node: int) -> list[Json]:
    """The build's aliases, and the labels that a rename or a merge replaced; never a rejected phrase."""
    members = view.members(node)
    [label, *others] = (each["label"] for each in view.named(members))
    rows = view.build.rows(f"SELECT alias, origin FROM aliases WHERE node {AMONG} ORDER BY rowid", members)
    mined = view.build.rows(f"SELECT label, 'synonym' FROM nodes WHERE node {AMONG}", members)
    aliases: dict[str, str] = {}
    for alias, origin in [*rows, *((other, "synonym") for other in others), *mined]:
        if alias != label and not is_rejected_alias(view, node, alias, origin):
            aliases.setdefault(alias, origin)
    return [{"alias": alias, "origin": origin} for alias, origin in aliases.items()]


def is_rejected_alias(view: View, node: int, alias: str, origin: str) -> bool:
    keys = view.overlay.rejected_keys
    return bool(keys and origin != "given" and view.tree.shown[node] and name_key(alias) in keys)


def _parents(view: View, node: int, parents: list[int]) -> list[Json]:
    scores = dict(view.build.rows("SELECT target, score FROM edges WHERE node = ? AND type = 'isA'", node))
    if node in view.overlay.moved:
        scores = {}
    other = max(scores.values(), default=1.0)
    return [
        named | {"score": scores.get(p, other)} for p, named in zip(parents, view.named(parents), strict=True)
    ]


def _candidates(view: View, node: int, parents: list[int]) -> list[Json]:
    """After a move, the build's own parents are candidates too."""
    query = """SELECT target, score FROM candidates WHERE node = ?
        UNION SELECT target, score FROM edges WHERE node = ? AND type = 'isA' ORDER BY 2"""
    scores = {view.overlay.survivor(target): score for target, score in view.build.rows(query, node, node)}
    others = [other for other in scores if view.tree.shown[other] and other not in (node, *parents)]
    others.sort(key=lambda other: -scores[other])
    return [named | {"score": scores[o]} for o, named in zip(others, view.named(others), strict=True)]


def _relations(view: View, node: int, limit: int) -> list[Json]:
    query = f"""SELECT target, type, score, 'out' FROM edges WHERE node {AMONG} AND type != 'isA'
        UNION ALL SELECT node, type, score, 'in' FROM edges WHERE target {AMONG} AND type != 'isA'
        ORDER BY 3 DESC, 4 DESC LIMIT ?"""
    found: dict[tuple[int, str], Json] = {}
    for other, type, score, direction in view.build.rows(query, *[view.members(node)] * 2, 4 * limit):
        other = view.overlay.survivor(other)
        if other != node and view.tree.shown[other]:
            found.setdefault((other, type), {"type": type, "direction": direction, "score": score})
    names = view.named(other for other, _ in found)
    return [named | relation for named, relation in zip(names, found.values(), strict=True)][:limit]
