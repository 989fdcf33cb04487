"""What every reader finds in a file, and the checks that turn it into a `Taxonomy`."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

import pandas as pd

from giant.errors import InputError
from giant.ontology.formats.texts import ALIAS_ROLES, READABLE, Text, choose, main_language, primary
from giant.ontology.model import Taxonomy
from giant.progress import log

MAX_DEPTH = 200


@dataclass(slots=True)
class Term:
    """One mention of a node. A file may mention it again, as with a row for each parent."""

    id: str
    place: str  # such as "line 7"; nothing where the id is the best place that the format has
    texts: list[Text] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    deprecated: bool = False
    iri: str = ""
    scheme: str = ""  # the IRI of its SKOS concept scheme


def assemble(mentions: Iterable[Term], source: object, language: str | None) -> Taxonomy:
    terms: dict[str, Term] = {}
    edges: dict[tuple[str, str], str] = {}  # the place of each, by child and parent
    for term in mentions:
        for parent in term.parents:
            edges.setdefault((term.id, parent), term.place)
        if (first := terms.setdefault(term.id, term)) is not term:
            _merge(first, term, source)
    if not terms:
        raise InputError(f"{source} holds no taxonomy nodes. docs/formats.md shows what is read.")
    _check_parents(terms, edges, source)
    _check_hierarchy(edges, source)
    wanted = (language or main_language(term.texts for term in terms.values())).lower().replace("_", "-")
    return Taxonomy(
        nodes=pd.DataFrame(
            [_node(term, wanted, source) for term in terms.values()],
            columns=["id", "label", "definition", "aliases", "deprecated", "extra"],
        ),
        parents=pd.DataFrame(list(edges), columns=["id", "parent"], dtype=str),
    )


def fault(source: object, place: str, problem: str) -> InputError:
    return InputError(f"{source}, {place}: {problem}" if place else f"{source}: {problem}")


def drop_outside_parents(terms: list[Term], source: object, is_outside: Callable[[str], bool]) -> None:
    """Forget links to parents that live in another file, since imports are never followed."""
    known = {term.id for term in terms}
    links = [(term, parent) for term in terms for parent in term.parents if parent not in known]
    if links := [(term, parent) for term, parent in links if is_outside(parent)]:
        log.warning(
            "%s: %d links to parents outside the file are left out, such as %r under %r. "
            "To keep them, merge the imported files into this one.",
            *(source, len(links), links[0][0].id, links[0][1]),
        )
    for term, parent in links:
        term.parents.remove(parent)


def _merge(first: Term, again: Term, source: object) -> None:
    labels = {text.language: text.text for text in first.texts if text.role == "label"}
    for role, text, language in again.texts:
        if role == "label" and labels.get(language, text) != text:
            raise fault(
                source,
                again.place,
                f"the id {first.id!r} is {text!r} here, but {labels[language]!r} at {first.place}. "
                "Give each node an id of its own.",
            )
    first.texts = list(dict.fromkeys(first.texts + again.texts))
    first.deprecated |= again.deprecated
    first.iri = first.iri or again.iri


def _check_parents(terms: dict[str, Term], edges: dict[tuple[str, str], str], source: object) -> None:
    if missing := [edge for edge in edges if edge[1] not in terms]:
        child, parent = missing[0]
        more = f" {len(missing) - 1:,} more parents are missing." if missing[1:] else ""
        raise fault(
            source,
            edges[child, parent],
            f"the parent {parent!r} of {child!r} is missing. Add that node, or correct the parent.{more}",
        )


def _check_hierarchy(edges: dict[tuple[str, str], str], source: object) -> None:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for child, parent in edges:
        sorter.add(child, parent)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        shown = " under ".join(map(repr, cycle[:10])) + (" ..." if cycle[10:] else "")
        problem = f"the parents form a cycle: {shown}. Remove one of these links."
        raise fault(source, edges[cycle[0], cycle[1]], problem) from None
    for _ in range(MAX_DEPTH):
        sorter.done(*sorter.get_ready())
    if deep := sorter.get_ready():
        problem = f"{deep[0]!r} lies more than {MAX_DEPTH} levels deep. Check its ancestors' parents."
        raise fault(source, "", problem)


def _node(term: Term, language: str, source: object) -> tuple[str, str, str, list[str], bool, str]:
    label = choose(term.texts, "label", language)
    if label is None:
        raise fault(source, term.place, f"the node {term.id!r} has no label. Give it one.")
    definition = choose(term.texts, "definition", label.language or language)
    languages = (*READABLE, primary(label.language))
    aliases = dict.fromkeys(
        text for role, text, tag in term.texts if role in ALIAS_ROLES and primary(tag) in languages
    )
    aliases.pop(label.text, None)
    in_columns = not any(tag or role not in ("label", "alias", "definition") for role, _, tag in term.texts)
    extra = {
        "iri": term.iri,
        "scheme": term.scheme,
        "deprecated": term.deprecated,
        "language": label.language,
        "texts": [] if in_columns else term.texts,
    }
    said = {key: value for key, value in extra.items() if value}
    return (
        term.id,
        label.text,
        definition.text if definition else "",
        list(aliases),
        term.deprecated,
        json.dumps(said, ensure_ascii=False) if said else "",
    )
