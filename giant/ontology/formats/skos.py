"""SKOS thesauri."""

from collections import defaultdict

from giant.ontology.formats.rdf import Graph, read_terms
from giant.ontology.formats.terms import Term, fault
from giant.ontology.formats.vocabulary import SKOS


def concepts(graph: Graph) -> set[str]:
    """Whatever takes part in `broader` or `narrower` is a concept too, if the file says anything of it."""
    found = graph.instances(f"{SKOS}Concept")
    found.update(
        graph.links[f"{SKOS}broader"], graph.links[f"{SKOS}narrower"], graph.links[f"{SKOS}topConceptOf"]
    )
    found.update(child for _, child in graph.pairs(f"{SKOS}narrower"))
    labelled = graph.literals[f"{SKOS}prefLabel"]
    found.update(parent for _, parent in graph.pairs(f"{SKOS}broader") if parent in labelled)
    return {iri for iri in found if not iri.startswith("_:")}


def read(graph: Graph, nodes: set[str]) -> list[Term]:
    parents = defaultdict(list)
    for child, parent in graph.pairs(f"{SKOS}broader"):
        parents[child].append(parent)
    for parent, child in graph.pairs(f"{SKOS}narrower"):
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
