"""The one place that imports DGL, and graphs for a whole batch from arrays."""

import os
import sys
import warnings
from dataclasses import dataclass
from functools import cache
from types import ModuleType

import numpy as np
import torch

# Without a backend DGL prints a notice and writes to the home folder.
os.environ.setdefault("DGLBACKEND", "pytorch")
# GraphBolt is compiled for a few old releases of torch and refuses the rest; nothing here uses it.
sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))

import dgl  # noqa: E402
from dgl.nn import RelGraphConv  # noqa: E402

__all__ = ["RelGraphConv", "TypedGraph", "graph_device"]

# A one-word query with no title has no edges, and that is fine.
warnings.filterwarnings("ignore", "The input graph for the user-defined edge function")


@cache
def graph_device() -> torch.device:
    """The GPU if both torch and DGL are built for it; PyPI's DGL is not."""
    try:
        return dgl.graph(([0], [0])).to("cuda").device if torch.cuda.is_available() else torch.device("cpu")
    except dgl.DGLError:
        return torch.device("cpu")


@dataclass(frozen=True)
class TypedGraph:
    """What `RelGraphConv` takes: edges sorted by relation, and each edge's share of its target's mean."""

    graph: dgl.DGLGraph
    relations: torch.Tensor
    shares: torch.Tensor

    @classmethod
    def from_arrays(
        cls, sources: np.ndarray, targets: np.ndarray, relations: np.ndarray, nodes: int, device: torch.device
    ) -> "TypedGraph":
        order = np.argsort(relations.astype(np.int8), kind="stable")
        sources, targets, relations = sources[order], targets[order], relations[order]
        slots = relations * nodes + targets
        shares = (1 / np.bincount(slots)[slots]).astype(np.float32)
        graph = dgl.graph((torch.from_numpy(sources), torch.from_numpy(targets)), num_nodes=nodes)
        return cls(
            graph.to(device),
            torch.as_tensor(relations, device=device),
            torch.as_tensor(shares, device=device)[:, None],
        )
