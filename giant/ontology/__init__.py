"""The ontology itself: its model, its store and its formats."""
