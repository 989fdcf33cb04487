"""Finding nodes by what someone types."""

import re
from collections.abc import Iterator
from itertools import chain

from giant.ontology.build_file import AMONG
from giant.ontology.identity import name_key
from giant.ontology.view import Json, NotFound, View
from giant.text.keys import phrase_key
from giant.text.normalize import HAN, normalize

_MOST_LINES = 10_000  # looked at for a text of several words, from the most wanted node on
_SAMPLE = 100_000  # bytes in which to count how rare each word is
_MOST_UNITS, _NEIGHBOURS, _NEAR = 24, 40, 80
_LOOKED_UP = 6
_UNIT = re.compile(rf"[{HAN}]|[^\s{HAN}]+")


def search(view: View, text: str, limit: int) -> list[Json]:
    """Whole matches first; then names that start with the text, names with its words, queries with them."""
    typed = normalize(text)
    if not typed:
        return []
    words = typed.split()
    renamed = view.renamed_to
    matches = chain(
        ((node, "id") for node in _with_id(view, text.strip())),
        ((node, "name") for node, label in renamed.items() if label == typed),
        ((node, "name") for node in _with_name(view, typed)),
        ((node, "query") for node in _with_query(view, typed)),
        ((node, "prefix") for node, label in renamed.items() if label.startswith(typed)),
        ((node, "prefix") for node in _scan(view, "names", ["\t" + typed])),
        ((node, "part") for node, label in renamed.items() if all(word in label for word in words)),
        ((node, "part") for node in _scan(view, "names", words)),
        ((node, "query") for node in _scan(view, "queries", words)),
    )
    found: dict[int, str] = {}
    for node, how in matches:
        if len(found) == limit:
            break
        found.setdefault(view.overlay.survivor(node), how)
    cards = zip(found.items(), view.cards(found), strict=True)
    return [card | {"match": how, "path": view.path(node)} for (node, how), card in cards]


def lookup(view: View, text: str) -> list[Json]:
    id = text.strip()
    if view.build.locate([id])[id]:
        return view.cards([view.find(id)])
    if found := search(view, text, _LOOKED_UP):
        return found
    near = nearest(view, text)
    hint = "" if near is None else f" Did you mean {view.named([near])[0]['label']!r}?"
    raise NotFound(f"No node's id, label, alias or query matches {text!r}.{hint}")


def _with_id(view: View, id: str) -> list[int]:
    found = view.build.locate([id])[id]
    return [found[0]] if found and found[0] < view.build.size else []


def _with_name(view: View, typed: str) -> list[int]:
    """The label as it was typed comes before its other spellings: "tent" before the category "Tents"."""
    query = """SELECT node, label FROM names JOIN nodes USING (node)
        WHERE names.key = ? ORDER BY own DESC, node"""
    found = view.build.rows(query, name_key(typed))
    return [node for node, _ in sorted(found, key=lambda row: normalize(row[1]) != typed)]


def _with_query(view: View, text: str) -> list[int]:
    return [node for (node,) in view.build.rows("SELECT node FROM queries WHERE text = ?", text) if node >= 0]


def _scan(view: View, part: str, words: list[str]) -> Iterator[int]:
    """The nodes whose line holds all the words."""
    text, ends = view.build.blob(f"search_{part}"), view.build.array(f"search_{part}_ends")
    needles = {word.encode() for word in words}
    rarest, *others = sorted(needles, key=lambda word: (text.count(word, 0, _SAMPLE), -len(word), word))
    at = 0
    for _ in range(_MOST_LINES):
        if (at := text.find(rarest, at)) < 0:
            return
        node = int(ends.searchsorted(at, "right"))
        start, at = int(ends[node - 1]) if node else 0, int(ends[node])
        if all(text.find(word, start, at) >= 0 for word in others):
            yield node


def nearest(view: View, text: str) -> int | None:
    """The node named by the whole text or a near spelling of it, else by its longest run of words."""
    from rapidfuzz import fuzz

    keys = [phrase_key(unit) for unit in _UNIT.findall(normalize(text))[:_MOST_UNITS]]
    whole = name_key(text)
    # Of two runs of one length the later wins, as the head of a phrase comes last.
    runs = {"".join(keys[a:b]): (b - a, b) for a in range(len(keys)) for b in range(a + 1, len(keys) + 1)}
    runs[whole] = _MOST_UNITS + 1, 0
    named = view.build.rows(f"SELECT key, node FROM names WHERE key {AMONG}", {k for k in runs if len(k) > 1})
    ranked: list[tuple[int, float, int]] = [(*runs[key], -node) for key, node in named]
    for side, order in ((">", "ASC"), ("<", "DESC")):
        query = f"SELECT key, node FROM names WHERE key {side} ? ORDER BY key {order} LIMIT ?"
        likeness = (
            (fuzz.ratio(key, whole), node) for key, node in view.build.rows(query, whole, _NEIGHBOURS)
        )
        ranked += [(_MOST_UNITS, ratio, -node) for ratio, node in likeness if ratio >= _NEAR]
    nodes = (view.overlay.survivor(-node) for *_, node in sorted(ranked, reverse=True))
    return next((node for node in nodes if view.tree.shown[node]), None)
