"""Parsing Turtle, RDF/XML and JSON-LD, and reading the nodes that SKOS and OWL describe alike.

No parser here can open another file or address: imports, remote contexts and external entities stay unread.
"""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers import expat

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple
from pyoxigraph import parse as parse_quads

from giant.errors import InputError
from giant.ontology.formats.terms import Term, drop_outside_parents
from giant.ontology.formats.texts import READABLE, Text, primary
from giant.ontology.formats.vocabulary import (
    BASE_IRI,
    DEFINITION_PROPERTIES,
    DEPRECATED,
    ID,
    LABEL_PROPERTIES,
    OWL,
    SKOSXL,
    TEXT_PROPERTIES,
    TYPE,
)

_XML = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|[\w:]+\s+xml)")
_TURTLE = re.compile(
    r"(?:\s|#[^\n]*\n)*(?:@prefix\s|@base\s|(?i:prefix\s+\S*:\s*<|base\s+<)|(?:<\S*>|_:\S+)\s+(?:<|a\s))"
)
_JSON_LD = re.compile(r'\s*[\[{].*?"@(?:context|graph|id)"\s*:', re.DOTALL)
_FLAG = re.compile(r"[#/]deprecated$")  # owl:deprecated, and vocabularies' own


@dataclass(frozen=True)
class Graph:
    """Objects by predicate and subject. A resource is its IRI, or "_:name" if it is blank."""

    source: Path
    links: dict[str, dict[str, list[str]]]
    literals: dict[str, dict[str, list[tuple[str, str]]]]  # text and language

    def objects(self, subject: str, predicate: str) -> list[str]:
        return self.links[predicate].get(subject, [])

    def pairs(self, predicate: str) -> list[tuple[str, str]]:
        return [(subject, value) for subject, values in self.links[predicate].items() for value in values]

    def instances(self, *types: str) -> set[str]:
        return {subject for subject, type in self.pairs(TYPE) if type in types}

    def texts(self, subject: str, predicate: str) -> list[tuple[str, str]]:
        """Sorted, as a graph has no order. A SKOS-XL label keeps its text one step further on."""
        if predicate.startswith(SKOSXL):
            forms = self.literals[f"{SKOSXL}literalForm"]
            found = [form for label in self.objects(subject, predicate) for form in forms.get(label, ())]
        else:
            found = self.literals[predicate].get(subject, [])
        return sorted(set(found)) if found[1:] else found


def declared_encoding(path: Path) -> str | None:
    """What an XML file says of itself, which is surer than a guess."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return None
    with path.open("rb") as file:
        found = re.match(rb"<\?xml[^>]*encoding=.(?!(?i:utf))([\w-]+)", file.read(200))
    return found[1].decode() if found else None


def syntax_of(text: str, path: Path) -> RdfFormat | None:
    if _XML.match(text):
        return RdfFormat.RDF_XML
    if _JSON_LD.match(text):
        return RdfFormat.JSON_LD
    return RdfFormat.TURTLE if _TURTLE.match(text) or path.suffix in (".ttl", ".nt", ".owl", ".rdf") else None


def parse(text: str, syntax: RdfFormat, source: Path) -> Graph:
    graph = Graph(source, defaultdict(dict), defaultdict(dict))
    try:
        if syntax == RdfFormat.RDF_XML:
            text = _plain_xml(text, source)
        elif syntax == RdfFormat.JSON_LD:
            json.loads(text)  # for the line of a fault, and a limit on nesting
        # Lenient, because a space in some IRI that we never use is no reason to refuse a file.
        for subject, predicate, value, _ in parse_quads(text, syntax, base_iri=BASE_IRI, lenient=True):
            if isinstance(value, Literal):
                if literal := value.value.strip():
                    said = graph.literals[predicate.value].setdefault(_name(subject), [])
                    said.append((literal, (value.language or "").lower()))
            elif not isinstance(value, Triple):
                graph.links[predicate.value].setdefault(_name(subject), []).append(_name(value))
    except RecursionError:
        raise InputError(f"{source} is nested too deeply. Save it as Turtle.") from None
    except (SyntaxError, ValueError, expat.ExpatError) as error:
        raise _invalid(source, syntax, str(error)) from None
    return graph


def _invalid(source: Path, syntax: RdfFormat, reason: str) -> InputError:
    if "LoadDocumentCallback" in reason:
        return InputError(
            f"{source} names a remote @context, which is never fetched. Paste it into the file."
        )
    shown = "".join(filter(str.isprintable, reason))[:300]
    return InputError(
        f"{source} is not valid {syntax.name}: {shown}. Correct it, or save it again as Turtle or RDF/XML."
    )


def _name(resource: object) -> str:
    return resource.value if isinstance(resource, NamedNode) else str(resource)


def _plain_xml(text: str, source: Path) -> str:
    """Expat finds a cut-off file, names the line, and expands internal entities within a limit."""
    text = re.sub(r"\A\s*<\?xml\s[^>]*\?>", "", text)  # the encoding that it names is already undone
    if "<Declaration>" in text and "<Ontology" in text:
        raise InputError(f"{source} is OWL/XML, which is not RDF. Save it as RDF/XML or Turtle.")
    if "<!DOCTYPE" in text:
        return ElementTree.tostring(ElementTree.fromstring(text), encoding="unicode")
    expat.ParserCreate().Parse(text, True)
    return text


def read_terms(graph: Graph, nodes: Iterable[str], parents: Mapping[str, list[str]]) -> list[Term]:
    """A node's id is its IRI, unless GIANT wrote the file and gave the id beside it."""
    ids = {iri: given[0][0] if (given := graph.texts(iri, ID)) else iri for iri in sorted(nodes)}
    deprecated = graph.instances(f"{OWL}DeprecatedClass")
    for flag in [DEPRECATED, *filter(_FLAG.search, graph.literals)]:
        deprecated |= {
            iri for iri, said in graph.literals[flag].items() if said[0][0].lower() in ("true", "1")
        }
    terms = [
        Term(
            id,
            "" if id == iri else iri,
            _texts(graph, iri),
            [ids.get(parent, parent) for parent in sorted(set(parents.get(iri, ())))],
            iri in deprecated,
            iri,
        )
        for iri, id in ids.items()
    ]
    # A missing parent in one of the file's own namespaces is a fault, unless the file imports others.
    own = set() if graph.links[f"{OWL}imports"] else {_split(iri)[0] for iri in ids}
    drop_outside_parents(terms, graph.source, lambda parent: _split(parent)[0] not in own)
    return terms


def _texts(graph: Graph, iri: str) -> list[Text]:
    texts: list[Text] = []
    labelled = set()
    for predicate in LABEL_PROPERTIES:
        for text, language in graph.texts(iri, predicate):
            texts.append(Text("alias" if language in labelled else "label", text, language))
            labelled.add(language)
    local = unquote(_split(iri)[1])
    # Many ontologies name their classes by IRI alone, and keep labels for translations.
    in_words = re.fullmatch(r"[^\W\d_]{2}(?:[^\W\d]|-)*", local)
    if not labelled or (in_words and not any(primary(language) in READABLE for language in labelled)):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", local).strip() if in_words else local
        texts.append(Text("label", spaced or iri))
    for role, predicates in TEXT_PROPERTIES.items():
        texts += [Text(role, *said) for predicate in predicates for said in graph.texts(iri, predicate)]
    definitions = next(filter(None, (graph.texts(iri, predicate) for predicate in DEFINITION_PROPERTIES)), [])
    return texts + [Text("definition", *said) for said in definitions]


def _split(iri: str) -> tuple[str, str]:
    """The namespace and the local name."""
    cut = max(map(iri.rstrip("/").rfind, "#/:")) + 1
    return iri[:cut], iri[cut:].rstrip("/")
