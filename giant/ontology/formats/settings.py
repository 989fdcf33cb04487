"""The options of an export."""

BASE_IRI = "https://example.org/ontology/"
