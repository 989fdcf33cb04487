"""The last stage: isA edges without a repeat, a cycle or a shortcut."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from giant.ontology.draft import Draft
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
    edges = edges.drop(_shortcuts(edges))
    kept = (draft.edges["type"] != "isA") | draft.edges.index.isin(edges.index)
    return replace(draft, edges=draft.edges[kept].reset_index(drop=True))


def _above(starts: Iterable[int], parents: Mapping[int, list[int]]) -> set[int]:
    """The nodes one or more steps above any of `starts`."""
    seen: set[int] = set()
    waiting = list(starts)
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
    graph = sparse.csr_matrix((np.ones(len(edges)), (edges["node"], edges["target"])), (size, size))
    _, component = connected_components(graph, connection="strong")
    tangled = edges[component[edges["node"]] == component[edges["target"]]]
    parents: dict[int, list[int]] = defaultdict(list)
    closing = []
    for row, node, target in tangled[["node", "target"]].itertuples():
        if node in _above([target], parents):
            closing.append(row)
        else:
            parents[node].append(target)
    return closing


def _shortcuts(edges: pd.DataFrame) -> list[int]:
    parents: dict[int, list[int]] = defaultdict(list)
    for node, target in zip(edges["node"].tolist(), edges["target"].tolist(), strict=True):
        parents[node].append(target)
    suspects = edges[edges["node"].duplicated(keep=False) & ~edges["fixed"]].sort_values("node")
    shortcuts, last, implied = [], -1, set()
    for row, node, target in suspects[["node", "target"]].itertuples():
        if node != last:
            last, implied = node, _above(parents[node], parents)
        if target in implied:
            shortcuts.append(row)
    return shortcuts
