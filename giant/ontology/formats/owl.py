"""OWL and RDFS class hierarchies."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Triple

from giant.ontology.formats.rdf import Graph, read_terms
from giant.ontology.formats.rdf_writing import OWN_PROPERTIES, Describer, named
from giant.ontology.formats.selection import Selection
from giant.ontology.formats.terms import Term
from giant.ontology.formats.vocabulary import GIANT, LABEL, OWL, RDF, RDFS, SKOS, TEXT_PROPERTIES, TYPE

SUBCLASS = f"{RDFS}subClassOf"
_BUILT_IN = (f"{OWL}Thing", f"{OWL}Nothing", f"{RDFS}Resource")


def classes(graph: Graph) -> set[str]:
    found = graph.instances(f"{OWL}Class", f"{RDFS}Class", f"{OWL}DeprecatedClass") | set(
        graph.links[SUBCLASS]
    )
    return set(filter(_is_named, found))


def read(graph: Graph, nodes: set[str]) -> list[Term]:
    return read_terms(graph, nodes, {iri: _parents(graph, iri) for iri in nodes})


def _is_named(resource: str) -> bool:
    return not resource.startswith("_:") and resource not in _BUILT_IN


def _parents(graph: Graph, iri: str) -> list[str]:
    """The stated superclasses; failing those, the X of a definition "an X that ..."."""
    stated = graph.objects(iri, SUBCLASS)
    # Every class is its own subclass, and reasoners write that down.
    if named := [parent for parent in stated if _is_named(parent) and parent != iri]:
        return named
    members = []
    for expression in stated + graph.objects(iri, f"{OWL}equivalentClass"):
        cells = list(graph.objects(expression, f"{OWL}intersectionOf"))
        for cell in cells:
            members += graph.objects(cell, f"{RDF}first")
            cells += [rest for rest in graph.objects(cell, f"{RDF}rest") if rest not in cells]
    return [member for member in members if _is_named(member) and member != iri]


def write(selection: Selection) -> Iterator[Triple]:
    """Every node is a class. All else is annotation, which commits a reasoner to nothing."""
    definition = f"{SKOS}definition"
    describer = Describer(selection, LABEL, definition)
    yield Triple(NamedNode(selection.options.base_iri), named(TYPE), named(f"{OWL}Ontology"))
    for annotation in [definition, *(written for written, *_ in TEXT_PROPERTIES.values()), *OWN_PROPERTIES]:
        yield Triple(named(annotation), named(TYPE), named(f"{OWL}AnnotationProperty"))
    for node in selection.records():
        iri = describer.iris[node.id]
        yield Triple(iri, named(TYPE), named(f"{OWL}Class"))
        yield from describer.describe(node)
        for type, target, _ in selection.edges.get(node.id, ()):
            yield Triple(iri, named(SUBCLASS if type == "isA" else f"{GIANT}{type}"), describer.iris[target])
