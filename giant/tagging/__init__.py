"""The ontology at work: tags for documents, names for words, queries and interests."""
