"""The nodes that documents carry: from the build's evidence, or else from the tagger."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from scipy import sparse

from giant.ontology.build_file import AMONG
from giant.ontology.documents import find_documents, top_documents
from giant.ontology.model import ITEM_KINDS
from giant.ontology.neighbours import Neighbours
from giant.ontology.view import Json
from giant.progress import track
from giant.text.normalize import normalize

SAME_TITLE = 60  # percent alike; below it, the build's document of that id is another one
BATCH = 1000
PER_NODE, BRANCHES, STORY_EVENTS = 10, 5, 500
EVENT, TOPIC = map(ITEM_KINDS.index, ("event", "topic"))


@dataclass(frozen=True)
class Documents:
    table: (
        pd.DataFrame
    )  # id, time, title, text, news; its event (a node, or -1) and story (an id) in the build
    nodes: sparse.csr_matrix  # how surely each carries each node


def node_matrix(entries: Iterable[tuple[int, int, float]], rows: int, graph: Neighbours) -> sparse.csr_matrix:
    """Rows by the build's nodes, without adult ones."""
    cells = np.array(list(entries), float).reshape(-1, 3)
    row, node = cells[:, :2].astype(int).T
    kept = np.isin(node, list(graph.offered(np.unique(node))))
    return sparse.csr_matrix((cells[kept, 2], (row[kept], node[kept])), (rows, graph.view.build.size))


def untold(ids: pd.Index) -> pd.DataFrame:
    """A table of documents that are known by their ids alone."""
    times = pd.Series(pd.NaT, range(len(ids)), "datetime64[s, UTC]")
    return pd.DataFrame({"id": ids, "time": times, "title": "", "text": "", "news": False}).astype(
        {"title": str, "text": str}
    )


def describe(table: pd.DataFrame, graph: Neighbours, tag: Callable[[pd.DataFrame], list[Json]]) -> Documents:
    """`table` has distinct ids. The build supplies a title or an article's time where it has none."""
    ids, titles = table["id"].tolist(), table["title"].tolist()
    rows = dict(zip(ids, range(len(ids)), strict=True))
    clicks: dict[int, dict[int, int]] = {}
    events = np.full(len(ids), -1)
    for key, title, node, count in find_documents(graph.view.build, ids):
        row = rows[key]
        if (
            titles[row] not in ("", title)
            and fuzz.partial_ratio(titles[row], title, processor=normalize) < SAME_TITLE
        ):
            continue
        titles[row] = titles[row] or title
        if node >= 0 and graph.kinds[node] == EVENT:
            events[row] = graph.view.overlay.survivor(node)
        if node >= 0 and (standing := graph.standing(node)) is not None:
            own = clicks.setdefault(row, {})
            own[standing] = own.get(standing, 0) + max(count, 1)
    table = _with_events(table.assign(title=pd.Series(titles, table.index, str), event=events), graph)
    entries = [
        (row, node, (n / max(own.values())) ** 0.5) for row, own in clicks.items() for node, n in own.items()
    ]

    worded = np.flatnonzero(table["title"] + table["text"] != "")
    strangers = np.setdiff1d(worded, list(clicks))
    for start in track(range(0, len(strangers), BATCH), "Tagging"):
        batch = strangers[start : start + BATCH]
        tags = [
            (row, each)
            for row, line in zip(batch, tag(table.iloc[batch]), strict=True)
            for each in line["tags"]
        ]
        nodes = graph.with_ids(each["id"] for _, each in tags)
        entries += [(row, nodes[each["id"]], each["score"]) for row, each in tags]
    return Documents(table, node_matrix(entries, len(table), graph))


def _with_events(table: pd.DataFrame, graph: Neighbours) -> pd.DataFrame:
    """An event that only clicks tell of has no story, and its documents are not taken for news."""
    query = f"SELECT node, extra FROM nodes WHERE node {AMONG}"
    extras = {
        node: json.loads(extra or "{}")
        for node, extra in graph.view.build.rows(query, set(table["event"].tolist()))
    }
    stories = [extras.get(node, {}).get("story", "") for node in table["event"].tolist()]
    times = {each["id"]: each["time"] for extra in extras.values() for each in extra.get("articles", ())}
    stored = pd.to_datetime(
        [times.get(id) for id in table["id"].tolist()], utc=True, format="ISO8601"
    ).as_unit("s")
    return table.assign(
        event=np.where([*map(bool, stories)], table["event"], -1).astype(int),
        story=pd.Series(stories, table.index, str),
        time=table["time"].fillna(pd.Series(stored, table.index)),
    )


def own_documents(nodes: Iterable[int], graph: Neighbours) -> list[str]:
    """The ids of the build's documents at and just below the nodes, most clicked first."""
    reached = dict.fromkeys(
        near
        for node in nodes
        for near in (node, *graph.children(node, STORY_EVENTS if graph.kinds[node] == TOPIC else BRANCHES))
    )
    found = [
        document
        for node in graph.offered(reached)
        for document in top_documents(graph.view.build, graph.view.members(node), PER_NODE)
    ]
    return list(dict.fromkeys(document["id"] for document in sorted(found, key=lambda row: -row["clicks"])))
