"""An ontology for other libraries. Each is imported only when it is asked for."""

from typing import TYPE_CHECKING

import numpy as np

from giant.ontology.model import LIVE, Snapshot

if TYPE_CHECKING:
    import dgl
    import networkx as nx
    import pandas as pd


def to_frames(snapshot: Snapshot, everything: bool) -> "tuple[pd.DataFrame, pd.DataFrame]":
    nodes = snapshot.nodes
    nodes = nodes if everything else nodes[nodes["status"].isin(LIVE)]
    aliases: dict[str, list[str]] = {id: [] for id in snapshot.nodes["id"].tolist()}
    for id, alias in zip(snapshot.aliases["id"].tolist(), snapshot.aliases["alias"].tolist(), strict=True):
        aliases[id].append(alias)
    nodes = nodes.assign(aliases=nodes["id"].astype(object).map(aliases.get)).reset_index(drop=True)
    return nodes, snapshot.edges.rename(columns={"id": "source"})[["source", "target", "type", "score"]]


def to_networkx(nodes: "pd.DataFrame", edges: "pd.DataFrame") -> "nx.MultiDiGraph":
    import networkx as nx

    graph = nx.MultiDiGraph()
    graph.add_nodes_from(nodes.set_index("id").to_dict("index").items())
    graph.add_edges_from(
        (source, target, type, {"type": type, "score": score})
        for source, target, type, score in edges.itertuples(index=False)
    )
    return graph


def to_dgl(nodes: "pd.DataFrame", edges: "pd.DataFrame") -> "dgl.DGLGraph":
    import pandas as pd
    import torch

    from giant.learning.graphs import dgl

    kinds, numbers = nodes["kind"].to_numpy(object), nodes.groupby("kind").cumcount().to_numpy()
    tails, heads = (pd.Index(nodes["id"]).get_indexer(edges[end]) for end in ("source", "target"))
    types = pd.DataFrame({"tail": kinds[tails], "type": edges["type"].to_numpy(object), "head": kinds[heads]})
    rows = nodes.groupby("kind").indices or {"concept": np.empty(0, int)}
    # DGL wants at least one relation, though it may be empty.
    relations = types.groupby([*types]).indices or {(kind, "isA", kind): np.empty(0, int) for kind in rows}
    graph = dgl.heterograph(
        {
            key: (torch.tensor(numbers[tails[some]]), torch.tensor(numbers[heads[some]]))
            for key, some in relations.items()
        },
        {kind: len(some) for kind, some in rows.items()},
    )
    for kind, some in rows.items():
        graph.nodes[kind].data.update(
            row=torch.tensor(some),
            clicks=torch.tensor(nodes["clicks"].to_numpy(np.int64)[some]),
            score=torch.tensor(nodes["score"].to_numpy(np.float32)[some]),
        )
    for key, some in relations.items():
        graph.edges[key].data["score"] = torch.tensor(edges["score"].to_numpy(np.float32)[some])
    return graph
