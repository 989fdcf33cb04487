"""Hot events and stories, of the published build or of a live forest, under the analysts' decisions."""

import json
from functools import lru_cache

from giant.events.forest import Forest, as_story
from giant.events.timeline import branches
from giant.ontology.build_file import AMONG, Build
from giant.ontology.view import Json, NotFound, View


@lru_cache(maxsize=1)
def _index(build: Build) -> list[tuple[int, str, str]]:
    """The node, id and story of each of the build's news events, hottest first."""
    return build.rows(
        """SELECT node, id, json_extract(extra, '$.story') FROM nodes
        WHERE source = 'news' AND kind = 'event' AND missed = 0 ORDER BY json_extract(extra, '$.rank')"""
    )


def _stored(build: Build, nodes: list[int]) -> list[Json]:
    extras = dict(build.rows(f"SELECT node, extra FROM nodes WHERE node {AMONG}", nodes))
    return [json.loads(extras[node]) for node in nodes]


def _decided(view: View, events: list[Json]) -> list[Json]:
    """Renamed as analysts said, less the rejected and the merged. `node` tells whether the build has it."""
    located = view.build.locate(event[name] for event in events for name in ("id", "story"))
    nodes = {id: found[0] for id, found in located.items() if found}
    labels = {id: view.overlay.labels[node] for id, node in nodes.items() if node in view.overlay.labels}
    return [
        event
        | {
            "phrase": labels.get(event["id"], event["phrase"]),
            "story_label": labels.get(event["story"], event["story_label"]),
            "node": event["id"] in nodes,
        }
        for event in events
        if event["id"] not in nodes or view.tree.shown[nodes[event["id"]]]
    ]


def hot(view: View, forest: Forest | None, limit: int) -> list[Json]:
    spare = 2 * limit + 20  # for those that analysts took out
    events = (
        forest.hot(spare) if forest else _stored(view.build, [row[0] for row in _index(view.build)[:spare]])
    )
    return _decided(view, events)[:limit]


def story(view: View, forest: Forest | None, id: str) -> Json:
    if forest:
        events = forest.story(id)["events"]
    else:
        wanted = next((story for _, event, story in _index(view.build) if event == id), id)
        events = _stored(view.build, [node for node, _, story in _index(view.build) if story == wanted])
    if not (events := _decided(view, events)):
        raise NotFound(f"No story with the id {id!r} has an event in build {view.head.build}.")
    tree = as_story(events)
    return tree | {"branches": branches(tree["events"])}
