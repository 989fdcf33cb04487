"""How interest in one node passes along the edges to others."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from giant.ontology.neighbours import Neighbours
from giant.tagging.interests.documents import node_matrix

SHARES = {"isA": 0.5, "involve": 0.4, "correlate": 0.3}  # of a node's interest, that one edge passes on
STEPS_UP, MOST_NEIGHBOURS = 3, 5


def _reached(node: int, graph: Neighbours) -> Iterator[tuple[int, int, float]]:
    shares, level = {node: 1.0}, [node]
    for step in range(1, STEPS_UP + 1):
        level = [parent for child in level for parent in graph.parents(child)][:MOST_NEIGHBOURS]
        shares |= {parent: SHARES["isA"] ** step for parent in level if parent not in shares}
    for other, type, score in graph.relations(node, MOST_NEIGHBOURS):
        shares.setdefault(other, SHARES[type] * score)
    return ((node, other, share) for other, share in shares.items())


def spreading(carried: sparse.csr_matrix, graph: Neighbours) -> sparse.csr_matrix:
    """Nodes by nodes: what each node that some row carries gives to itself and to those around it."""
    entries = (entry for node in np.unique(carried.indices).tolist() for entry in _reached(node, graph))
    return node_matrix(entries, carried.shape[1], graph)
