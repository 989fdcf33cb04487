"""Topic models that know an ontology: one corpus type, one sampler and one result."""
