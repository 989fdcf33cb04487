"""GIANT turns a search click log into an ontology of what people care about."""

__version__ = "0.1.0"
