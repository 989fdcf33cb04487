"""The last stage: isA edges without a repeat, a cycle or a shortcut."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from giant.clicks.graph import matrix
from giant.ontology.draft import Draft
from giant.ontology.hierarchy import Hierarchy, pair_codes
from giant.taxonomy.drafts import isa_edges


def tidy_hierarchy(draft: Draft) -> Draft:
    """Make isA acyclic, and drop edges that a longer path implies. Edges among seed nodes all stay."""
    edges = isa_edges(draft)
    seed = (draft.nodes["source"] == "seed").to_numpy()
    edges["fixed"] = seed[edges["node"]] & seed[edges["target"]]
    edges = edges[edges["node"] != edges["target"]]
    edges = edges.sort_values(["fixed", "score"], ascending=False, kind="stable")
    edges = edges.drop_duplicates(["node", "target"])
    edges = edges.drop(_closing_cycles(edges, len(seed)))
    edges = edges.drop(_shortcuts(edges, len(seed)))
    kept = (draft.edges["type"] != "isA") | draft.edges.index.isin(edges.index)
    return replace(draft, edges=draft.edges[kept].reset_index(drop=True))


def _above(start: int, parents: Mapping[int, list[int]]) -> set[int]:
    """The nodes one or more steps above `start`."""
    seen: set[int] = set()
    waiting = [start]
    while waiting:
        for parent in parents.get(waiting.pop(), ()):
            if parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    return seen


def _closing_cycles(edges: pd.DataFrame, size: int) -> list[int]:
    """The edges that would close a cycle if added in their order, which is surest first."""
    if edges.empty:
        return []
    graph = matrix(edges["node"], edges["target"], 1, (size, size))
    _, component = connected_components(graph, connection="strong")
    tangled = edges[component[edges["node"]] == component[edges["target"]]]
    parents: dict[int, list[int]] = defaultdict(list)
    closing = []
    for row, node, target in tangled[["node", "target"]].itertuples():
        if node in _above(target, parents):
            closing.append(row)
        else:
            parents[node].append(target)
    return closing


def _shortcuts(edges: pd.DataFrame, size: int) -> pd.Index:
    pairs = edges["node"].to_numpy(), edges["target"].to_numpy()
    needed = Hierarchy.of(*pairs, size).without_shortcuts(pairs)
    return edges.index[~np.isin(pair_codes(*pairs), pair_codes(*needed)) & ~edges["fixed"]]
