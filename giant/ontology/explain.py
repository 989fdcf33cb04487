"""What became of a query."""

from collections.abc import Callable

from giant.ontology.evidence import describe_group
from giant.ontology.search import nearest
from giant.ontology.view import Json, View
from giant.text.normalize import normalize

# From a normalised query and the build's config: "private" or "blocked" if the reader drops it, else None.
Screen = Callable[[str, Json], str | None]

_SCREENED = {
    "private": "It holds an e-mail address or a phone, card or id number, so it is never stored.",
    "blocked": "It holds a word on the block list, so it is never stored.",
}
# The reasons that can take all of a query's rows.
_DROPS = {
    "too_few_users": "had too few distinct users or sessions",
    "private": "held private text",
    "blocked": "held a blocked word",
    "outside_window": "lay outside the time window",
    "no_title": "led to a document without a title",
    "bot": "came from a bot",
    "too_long": "were too long",
}
_LISTED = 10


def explain(view: View, query: str, screen: Screen | None) -> Json:
    text = normalize(query)
    found = view.build.rows("SELECT grp, node, clicks, searches FROM queries WHERE text = ?", text)
    if not found:
        return _absent(view, text, screen)
    group, node, clicks, searches = found[0]
    if group < 0:
        message = f"It was searched {searches:,} times but got no click, so it is in no group."
        return _outcome(view, text, "grouping", "no_click", message) | {"searches": searches}
    mined = describe_group(view.build, group, _LISTED)
    facts = {"clicks": clicks, "searches": searches, "group": mined, "phrase": mined["phrase"] or None}
    if node < 0:
        return _outcome(view, text, "mining", "no_node", f"Its group gave no node. {mined['reason']}") | facts
    survivor = view.overlay.survivor(node)
    [card] = view.cards([survivor])
    facts |= {"node": card | {"path": view.path(survivor)}}
    if card["status"] == "rejected":
        return _outcome(view, text, "review", "rejected", f"Its node {card['label']!r} was rejected.") | facts
    how = "An analyst merged its node into" if survivor != node else "It is evidence for"
    message = f"{how} the {card['kind']} {card['label']!r}."
    return {"query": text, "stage": "ontology", "reason": None, "message": message, "nearest": None} | facts


def _absent(view: View, text: str, screen: Screen | None) -> Json:
    record = view.build.json("record")
    if screen and (reason := screen(text, record.get("config") or {})):
        return _outcome(view, "", "privacy", reason, _SCREENED[reason]) | {"query": None}
    dropped = record.get("log", {}).get("rows_dropped", {})
    possible = [reason for reason in _DROPS if dropped.get(reason) and not (screen and reason in _SCREENED)]
    message = f"It is not among the queries that build {view.head.build} kept."
    if possible:
        counts = "; ".join(f"{dropped[reason]:,} {_DROPS[reason]}" for reason in possible)
        message += (
            f" It is not in the log, or its rows were among those dropped, which are not stored: {counts}."
        )
    return _outcome(view, text, "reading", "not_in_log", message) | {"possible_reasons": possible}


def _outcome(view: View, text: str, stage: str, reason: str, message: str) -> Json:
    near = nearest(view, text) if text else None
    return {
        "query": text,
        "stage": stage,
        "reason": reason,
        "message": message,
        "nearest": None if near is None else view.named([near])[0],
        "clicks": 0,
        "searches": 0,
        "group": None,
        "phrase": None,
        "node": None,
    }
