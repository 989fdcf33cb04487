"""Lines such as "A > B > C", or with an id "7 - A > B > C" as in Google's product taxonomy."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from giant.ontology.formats.selection import Selection
from giant.ontology.formats.terms import MAX_DEPTH, Term, fault
from giant.ontology.formats.texts import Text

Steps = tuple[str, ...]
Line = tuple[Steps, Term]  # the labels from the root to a node, and what else is known of the node

_WITH_ID = re.compile(r"((?:\\.|[^\s\\])+)\s+[-–:]\s+(.+)")
_SPECIAL = re.compile(r"[\\>\x00-\x1f\x7f-\x9f\u2028\u2029]")
_ESCAPES = {"\\": r"\\", ">": r"\>", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_ESCAPED = re.compile(r"\\([\\>#nrt\s])")


def looks_like(text: str) -> bool:
    return ">" in text or any(map(_WITH_ID.fullmatch, text.split("\n", 2)[:2]))


def read(lines: Iterable[str], source: object) -> Iterator[Term]:
    kept = [(n, line.strip()) for n, line in enumerate(lines, 1) if line.strip() and line[0] != "#"]
    split = splitter(line for _, line in kept)
    with_ids = [_WITH_ID.fullmatch(line) for _, line in kept]
    # "Home - Garden > Tools" has no id: a real one is not shared by different labels.
    has_ids = 2 * len({found[1] for found in with_ids if found}) > len(
        {line.rpartition(" > ")[2] for _, line in kept}
    )
    found_lines = []
    for (number, line), found in zip(kept, with_ids, strict=True):
        id, path = found.groups() if found and has_ids else ("", line)
        found_lines.append((split(path, source, f"line {number}"), Term(_unescape(id), f"line {number}")))
    return link(found_lines)


def splitter(paths: Iterable[str]) -> Callable[[str, object, str], Steps]:
    """In a file that puts spaces around ">", one without them belongs to a label, as in "TVs >50 in"."""
    separator = re.compile(r"\s>(?:\s|$)" if any(" > " in path for path in paths) else r"(?<!\\)>")

    def split(path: str, source: object, place: str) -> Steps:
        steps = tuple(_unescape(step.strip()) for step in separator.split(path))
        if not all(steps):
            raise fault(source, place, "the path has an empty step. Fill it in, or remove it.")
        if len(steps) > MAX_DEPTH:
            raise fault(
                source, place, f"the path has more than {MAX_DEPTH} steps. Put each path on its own line."
            )
        return steps

    return split


def link(found: Iterable[Line]) -> Iterator[Term]:
    """Join each node to the line of its path's front part, and make the ancestors that have no line.

    Without an id, a node's path is its id. Of two nodes with one path, the nearest above is the parent.
    """
    lines = list(found)
    ids = {steps: term.id for steps, term in reversed(lines) if term.id}
    listed = {steps for steps, _ in lines}

    def attach(steps: Steps, term: Term) -> Term:
        term.id = ids[steps] = term.id or ids.get(steps) or " > ".join(steps)
        if steps[1:]:
            term.parents = [ids.get(steps[:-1]) or " > ".join(steps[:-1])]
        if not any(text.role == "label" for text in term.texts):
            term.texts.append(Text("label", steps[-1]))
        return term

    for steps, term in lines:
        for depth in range(1, len(steps)):
            if steps[:depth] not in listed:
                listed.add(steps[:depth])
                yield attach(steps[:depth], Term("", term.place))
        yield attach(steps, term)


def write(selection: Selection) -> Iterator[str]:
    """A line for each parent of a node, depth first. A line for every route could be exponential."""
    labels = {id: _escape(label) for id, label in selection.labels.items()}
    children = defaultdict(list)  # the roots stand under ""
    for id in sorted(labels, key=lambda id: (labels[id].casefold(), id), reverse=True):
        for parent in selection.parents.get(id) or [""]:
            children[parent].append(id)
    written = set(selection.nodes["id"].tolist())
    waiting = [(root, labels[root]) for root in children[""]]
    while waiting:
        id, path = waiting.pop()
        if id in written:
            yield re.sub(r"^#|\s", r"\\\g<0>", _escape(id)) + f" - {path}\n"
        waiting += [(child, f"{path} > {labels[child]}") for child in children.pop(id, ())]


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0], " "), text)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: {"n": "\n", "r": "\r", "t": "\t"}.get(found[1], found[1]), text)
