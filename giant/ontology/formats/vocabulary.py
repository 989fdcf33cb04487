"""The RDF terms that SKOS and OWL are read and written with."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOSXL = "http://www.w3.org/2008/05/skos-xl#"
OBO = "http://purl.obolibrary.org/obo/"
OIO = "http://www.geneontology.org/formats/oboInOwl#"
GIANT = "urn:giant-ontology:terms#"  # the same whatever the base IRI, so that any export can be read back

BASE_IRI = "https://example.org/ontology/"

TYPE = f"{RDF}type"
LABEL = f"{RDFS}label"
DEPRECATED = f"{OWL}deprecated"
ID = f"{GIANT}id"

# The properties for each role of text, other than the label. The first is the one that is written.
TEXT_PROPERTIES = {
    "alias": [f"{SKOS}altLabel", f"{SKOSXL}altLabel", f"{OIO}hasExactSynonym", f"{OBO}IAO_0000118"],
    "hidden": [f"{SKOS}hiddenLabel", f"{SKOSXL}hiddenLabel"],
    "broad": [f"{OIO}hasBroadSynonym"],
    "narrow": [f"{OIO}hasNarrowSynonym"],
    "related": [f"{OIO}hasRelatedSynonym"],
}
# The first of these that a node has is its label, or its definition.
LABEL_PROPERTIES = [f"{SKOS}prefLabel", f"{SKOSXL}prefLabel", LABEL]
DEFINITION_PROPERTIES = [f"{SKOS}definition", f"{OBO}IAO_0000115", f"{SKOS}scopeNote", f"{RDFS}comment"]
