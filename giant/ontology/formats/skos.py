"""SKOS thesauri."""

from collections import defaultdict
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Triple

from giant.ontology.formats.rdf import Graph, read_terms
from giant.ontology.formats.rdf_writing import Describer, named
from giant.ontology.formats.selection import Selection
from giant.ontology.formats.terms import Term, fault
from giant.ontology.formats.vocabulary import GIANT, LABEL, LABEL_PROPERTIES, SKOS, TYPE


def concepts(graph: Graph) -> set[str]:
    """Whatever takes part in `broader` or `narrower` is a concept too, if the file says anything of it."""
    found = graph.instances(f"{SKOS}Concept")
    found.update(
        graph.links[f"{SKOS}broader"], graph.links[f"{SKOS}narrower"], graph.links[f"{SKOS}topConceptOf"]
    )
    ends = {end for link in ("broader", "narrower") for _, end in graph.pairs(SKOS + link)}
    found.update(end for end in ends if any(graph.texts(end, label) for label in LABEL_PROPERTIES))
    return {iri for iri in found if not iri.startswith("_:")}


def read(graph: Graph, nodes: set[str]) -> list[Term]:
    parents = defaultdict(list)
    for child, parent in graph.pairs(f"{SKOS}broader"):
        parents[child].append(parent)
    for parent, child in graph.pairs(f"{SKOS}narrower"):
        if child not in nodes:
            problem = f"the narrower concept {child!r} of {parent!r} is missing. Add it, or correct the link."
            raise fault(graph.source, "", problem)
        parents[child].append(parent)
    terms = read_terms(graph, nodes, parents)
    for term in terms:
        _check_one_label(graph, term.iri)
        schemes = graph.objects(term.iri, f"{SKOS}inScheme") + graph.objects(term.iri, f"{SKOS}topConceptOf")
        term.scheme = min(schemes, default="")
    return terms


def _check_one_label(graph: Graph, iri: str) -> None:
    labels: dict[str, str] = {}
    for text, language in graph.texts(iri, f"{SKOS}prefLabel"):
        if labels.setdefault(language, text) != text:
            raise fault(
                graph.source,
                "",
                f"{iri!r} has the conflicting labels {labels[language]!r} and {text!r}. "
                "SKOS allows one prefLabel in a language: make the other an altLabel.",
            )


def write(selection: Selection) -> Iterator[Triple]:
    """Only `broader` is written, not `narrower`, so that additions say nothing about the seed's own nodes."""
    describer = Describer(selection, f"{SKOS}prefLabel", f"{SKOS}definition")
    scheme = describer.seed_scheme() or NamedNode(selection.options.base_iri)
    yield Triple(scheme, named(TYPE), named(f"{SKOS}ConceptScheme"))
    if not describer.seed_scheme():  # the user's own scheme is theirs to name
        yield Triple(scheme, named(LABEL), Literal("GIANT ontology", language="en"))
    for id in selection.nodes["id"].tolist():
        if id not in selection.parents:
            yield Triple(scheme, named(f"{SKOS}hasTopConcept"), describer.iris[id])
    related = [(id, e.target) for id, edges in selection.edges.items() for e in edges if e.type != "isA"]
    in_line = selection.in_line(related)  # SKOS forbids `related` between a concept and its ancestor
    for node in selection.records():
        iri = describer.iris[node.id]
        yield Triple(iri, named(TYPE), named(f"{SKOS}Concept"))
        yield from describer.describe(node)
        yield Triple(iri, named(f"{SKOS}inScheme"), scheme)
        if node.id not in selection.parents:
            yield Triple(iri, named(f"{SKOS}topConceptOf"), scheme)
        for type, target, _ in selection.edges.get(node.id, ()):
            relation = GIANT + type if (node.id, target) in in_line else f"{SKOS}related"
            yield Triple(iri, named(f"{SKOS}broader" if type == "isA" else relation), describer.iris[target])
