"""Vectors for the nodes of a graph, and the edges that they suggest."""
