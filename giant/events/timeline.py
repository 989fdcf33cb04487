"""A story's tree as a branching timeline, for the terminal and the review app."""

from collections import Counter

from giant.ontology.view import Json


def branches(events: list[Json]) -> list[str]:
    """A row of line drawing for each event, in order. The last child keeps its parent's lane."""
    order = {event["id"]: row for row, event in enumerate(events)}
    # A late article can date an event before its parent. It is then drawn from the root, which is "".
    parents = [e["parent"] if order.get(e["parent"], row) < row else "" for row, e in enumerate(events)]
    waiting, rows = Counter(parents), []
    lanes: list[str | None] = [""]
    for event, parent in zip(events, parents, strict=True):
        waiting[parent] -= 1
        lane = fork = lanes.index(parent)
        if waiting[parent]:
            lanes += [None] * (None not in lanes[fork:])
            lane = lanes.index(None, fork)
        row = ["│" if owner is not None else " " for owner in lanes]
        row[fork:lane] = ["├", *("┼" if mark == "│" else "─" for mark in row[fork + 1 : lane])][: lane - fork]
        row[lane], lanes[lane] = "●", event["id"] if waiting[event["id"]] else None
        rows.append("".join(row))
    return [row.ljust(len(lanes)) for row in rows]
