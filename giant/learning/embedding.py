"""Embeddings of hashed features, kept only for the features that recur."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn
from torch.nn import functional


class FrequentEmbedding(nn.Module):
    """Sums the vectors of a bag of keys. A rare key has none: it would learn its examples by heart."""

    def __init__(self, width: int, dropout: float, scale: float) -> None:
        """A small `scale` makes the vectors learn more slowly than the rest of the network."""
        super().__init__()
        self.dropout, self.scale = dropout, scale
        self.keys: torch.Tensor
        self.register_buffer("keys", torch.zeros(1, dtype=torch.int64))  # sorted
        self.weight = nn.Parameter(torch.zeros(1, width))

    def admit(self, keys: torch.Tensor) -> None:
        """Add vectors of zeros for the keys that have none. Call it before making the optimizer."""
        both, row = torch.cat([self.keys, keys.to(self.keys)]).unique(return_inverse=True)
        weight = self.weight.new_zeros(len(both), self.weight.shape[1])
        weight[row[: len(self.keys)]] = self.weight.detach()
        self.keys, self.weight = both, nn.Parameter(weight)

    def admit_frequent(self, batches: list[torch.Tensor], least: int) -> None:
        """Admit the keys that are in at least so many of the batches."""
        keys, counts = torch.cat([batch.unique() for batch in batches]).unique(return_counts=True)
        self.admit(keys[counts >= least])

    def forward(self, keys: torch.Tensor, starts: torch.Tensor | None = None) -> torch.Tensor:
        rows = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        shares = functional.dropout(self.scale * (self.keys[rows] == keys), self.dropout, self.training)
        return functional.embedding_bag(rows, self.weight, starts, mode="sum", per_sample_weights=shares)


def restore(network: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    """Load saved weights, after making room in each table for the keys that it had."""
    for name, module in network.named_modules():
        if isinstance(module, FrequentEmbedding):
            module.admit(torch.from_numpy(arrays[f"{name}.keys"]))
    network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
