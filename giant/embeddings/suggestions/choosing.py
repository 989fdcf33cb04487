"""Choosing isA edges that can all be accepted: they make no cycle, and none follows from the rest."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from giant.clicks.graph import matrix
from giant.embeddings.graph import Graph
from giant.errors import InputError
from giant.ontology.hierarchy import Links, Pairs


def check_acyclic(graph: Graph, edges: Pairs) -> None:
    _, parts = connected_components(matrix(*edges, 1, (len(graph), len(graph))), connection="strong")
    if (sizes := np.bincount(parts)).max() > 1:
        labels = ", ".join(repr(label[:40]) for label in graph.nodes["label"][parts == sizes.argmax()][:5])
        raise InputError(f"The isA edges make a cycle, through {labels}. Remove one of its edges.")


def fitting_parents(edges: Pairs, offers: Pairs, size: int, count: int) -> list[int]:
    """The places of the first `count` offers that fit, with at most one for each child."""
    links = Links.of(*edges, size)
    chosen: dict[int, tuple[int, int]] = {}  # a child's new parent, and the offer's place
    below: dict[int, list[int]] = {}  # the chosen children that each node stands above, or is

    def above(node: int, skipping: int = -1) -> set[int]:
        reached, waiting = {node}, [node]
        while waiting:
            node = waiting.pop()
            parents = set(links.targets[links.offsets[node] : links.offsets[node + 1]].tolist())
            if node in chosen and node != skipping:
                parents.add(chosen[node][0])
            waiting += parents - reached
            reached |= parents
        return reached

    for place, (child, parent) in enumerate(zip(*(side.tolist() for side in offers), strict=True)):
        if len(chosen) == count:
            break
        if child in chosen or parent in above(child) or child in (gained := above(parent)):
            continue
        chosen[child] = parent, place
        affected = below.get(child, [])
        if any(chosen[other][0] in above(other, skipping=other) for other in affected):
            del chosen[child]  # it would make a likelier suggestion redundant
            continue
        for node in gained:
            below.setdefault(node, []).extend(affected)
        for node in above(child):
            below.setdefault(node, []).append(child)
    return [place for _, place in chosen.values()]
