"""What the SKOS and OWL exports share: IRIs, labels by language, and the syntax of the file."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import IO, Any
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from giant.errors import InputError
from giant.ontology.formats.selection import Node, Selection, grouped, rows
from giant.ontology.formats.texts import Text
from giant.ontology.formats.vocabulary import (
    BASE_IRI,
    DEPRECATED,
    GIANT,
    ID,
    OIO,
    OWL,
    RDFS,
    SKOS,
    TEXT_PROPERTIES,
)
from giant.text.normalize import is_chinese

OWN_PROPERTIES = [GIANT + name for name in ("id", "kind", "status", "clicks", "involve", "correlate")]

_SYNTAXES = {".jsonld": RdfFormat.JSON_LD, ".json": RdfFormat.JSON_LD, ".nt": RdfFormat.N_TRIPLES}
_SYNTAXES |= dict.fromkeys((".rdf", ".owl", ".xml"), RdfFormat.RDF_XML)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

named = cache(NamedNode)  # for the few terms of the vocabularies


def write(triples: Iterable[Triple], file: IO[bytes], suffix: str, base_iri: str) -> None:
    """The syntax follows the file's name, as other tools expect. The default is Turtle."""
    prefixes = {"": base_iri, "giant": GIANT, "oboInOwl": OIO, "owl": OWL, "rdfs": RDFS, "skos": SKOS}
    serialize(triples, file, _SYNTAXES.get(suffix.lower(), RdfFormat.TURTLE), prefixes=prefixes)


def whole_base(base_iri: str) -> str:
    """The base IRI with an end that an id can follow."""
    try:
        NamedNode(whole := base_iri if base_iri.endswith(("/", "#", ":", "_", "=")) else base_iri + "/")
        NamedNode(whole + "id")
    except ValueError:
        raise InputError(
            f"The base IRI {base_iri!r} is no IRI. Give one like https://example.org/terms/"
        ) from None
    return whole


class Describer:
    """Says of each node what both formats say: its id, its texts and its standing."""

    def __init__(self, selection: Selection, label: str, definition: str) -> None:
        self._properties = {role: named(written) for role, (written, *_) in TEXT_PROPERTIES.items()}
        self._properties |= {"label": named(label), "definition": named(definition)}
        aliases = rows(selection.snapshot.aliases, "id", "alias", "origin")
        self._aliases = grouped((id, (alias, origin)) for id, alias, origin in aliases)
        self._extras: dict[str, dict[str, Any]] = {
            id: json.loads(extra) for id, extra in rows(selection.reachable, "id", "extra") if extra
        }
        base = selection.options.base_iri
        self.iris = {id: _iri(id, self._extras.get(id, {}).get("iri", ""), base) for id in selection.labels}
        self._warn(selection)

    def _warn(self, selection: Selection) -> None:
        """Two things that the owner of a vocabulary should hear before publishing the file."""
        own = {id for id, extra in self._extras.items() if "iri" in extra}
        written, warn = set(selection.nodes["id"].tolist()), logging.getLogger("giant").warning
        if own and written - own and selection.options.base_iri == BASE_IRI:
            warn("The new nodes' IRIs begin with %s. Give your own namespace with --base-iri.", BASE_IRI)
        if own & written:
            warn(
                "Of your own nodes this file keeps the names, definitions and hierarchy, but no notations, "
                "mappings or the like. To lose nothing, load an --additions-only export over yours."
            )

    def seed_scheme(self) -> NamedNode | None:
        """The seed's concept scheme, if it has just one."""
        schemes = {extra["scheme"] for extra in self._extras.values() if "scheme" in extra}
        return _valid(schemes.pop()) if len(schemes) == 1 else None

    def describe(self, node: Node) -> Iterator[Triple]:
        iri, extra = self.iris[node.id], self._extras.get(node.id, {})
        for role, text, language in self._texts(node, extra):
            yield Triple(iri, self._properties[role], _literal(text, language))
        if iri.value != node.id:
            yield Triple(iri, named(ID), _literal(node.id, ""))
        if extra.get("deprecated"):
            yield Triple(iri, named(DEPRECATED), Literal(True))
        yield Triple(iri, named(f"{GIANT}kind"), Literal(node.kind))
        yield Triple(iri, named(f"{GIANT}status"), Literal(node.status))
        yield Triple(iri, named(f"{GIANT}clicks"), Literal(int(node.clicks)))

    def _texts(self, node: Node, extra: dict[str, Any]) -> Iterable[Text]:
        """The seed file's own texts with their languages, and what the build and the analysts added."""
        given = [Text(*text) for text in extra.get("texts", ())]
        # A seed's RDF may have labels with no language, and they stay so.
        tagged = bool(given) or "iri" in extra
        language = extra.get("language", "") if tagged else _language(node.label)
        texts = [Text("label", node.label, language)]
        texts += [text for text in given if (text.role, text.language) != ("label", language)]
        said = {text.text for text in given}
        for alias, origin in self._aliases.get(node.id, ()):
            if alias not in said and alias != node.label:
                texts.append(Text("hidden" if origin == "misspelling" else "alias", alias, _language(alias)))
        if node.definition and node.definition not in said:
            texts.append(Text("definition", node.definition, _language(node.definition)))
        # SKOS allows a text as only one of prefLabel, altLabel and hiddenLabel.
        distinct: dict[tuple[bool, str, str], Text] = {}
        for text in texts:
            distinct.setdefault((text.role == "definition", text.text, text.language), text)
        return distinct.values()


def _language(text: str) -> str:
    return "zh" if is_chinese(text) else "en"


def _literal(text: str, language: str) -> Literal:
    text = text if text.isprintable() else _NOT_IN_XML.sub(" ", text)
    try:
        return Literal(text, language=language or None)
    except ValueError:  # a seed's malformed language tag
        return Literal(text)


def _iri(id: str, given: str, base: str) -> NamedNode:
    own = given or (id if id.startswith(("http://", "https://", "urn:")) else "")
    return (own and _valid(own)) or NamedNode(base + quote(id, safe=""))


def _valid(iri: str) -> NamedNode | None:
    try:
        return NamedNode(iri.replace(" ", "%20"))
    except ValueError:
        return None
