"""The built-in parser's network: convolutions over the tokens of many texts laid end to end."""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

from giant.text.analysis import RELATIONS, TAGS

REACH = 16  # a head is at most this many words away
EMBEDDING, WIDTH, ARC = 32, 64, 32
DILATIONS = (1, 2, 4, 8, 1)
PLACES = 8  # distances from a text's ends that are told apart
IMPOSSIBLE = -1e9


@dataclass(frozen=True)
class Batch:
    """One entry for each token."""

    features: torch.Tensor  # rows of the embedding table
    before: torch.Tensor  # how many words of its text stand before it
    after: torch.Tensor


class ParserNetwork(nn.Module):
    """Each layer is x += relu(W [x(i - d), x(i), x(i + d)]), where words of other texts count as zero.

    The score of the arc from i to its head j is q(i) · k(j) + b(i, j - i); j = i stands for "root".
    """

    def __init__(self, features: int) -> None:
        super().__init__()
        self.embed = nn.EmbeddingBag(features + 1, EMBEDDING, mode="sum")
        self.places = nn.Embedding(PLACES * PLACES, WIDTH)
        self.widen = nn.Linear(EMBEDDING, WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.norm = nn.LayerNorm(WIDTH)
        self.tag = nn.Linear(WIDTH, len(TAGS))
        self.query = nn.Linear(WIDTH, ARC)
        self.key = nn.Linear(WIDTH, ARC)
        self.distance = nn.Linear(WIDTH, 2 * REACH + 1)
        self.pair = nn.Linear(2 * WIDTH, ARC)
        self.relation = nn.Linear(ARC, len(RELATIONS))
        self.dropout = nn.Dropout(0.15)
        nn.init.normal_(self.embed.weight, std=0.05)
        nn.init.normal_(self.places.weight, std=0.05)

    def forward(self, batch: Batch) -> torch.Tensor:
        """A vector for each token in its context."""
        places = batch.before.clamp(max=PLACES - 1) * PLACES + batch.after.clamp(max=PLACES - 1)
        x = self.widen(self.dropout(self.embed(batch.features))) + self.places(places)
        for layer, step in zip(self.layers, DILATIONS, strict=True):
            left = x.roll(step, 0) * (batch.before >= step).float()[:, None]
            right = x.roll(-step, 0) * (batch.after >= step).float()[:, None]
            x = x + _apply(layer, torch.cat([left, x, right], 1)).relu_()
        return self.dropout(self.norm(x))

    def arc_scores(self, x: torch.Tensor, batch: Batch) -> torch.Tensor:
        """Column c of row i scores the head i + c - REACH."""
        spare = -len(x) % REACH
        # Each block of REACH words meets the three blocks around it in one small product.
        queries = functional.pad(self.query(x) * ARC**-0.5, (0, 0, 0, spare)).view(-1, REACH, ARC)
        keys = functional.pad(self.key(x), (0, 0, REACH, REACH + spare)).unfold(0, 3 * REACH, REACH)
        products = functional.pad(torch.bmm(queries, keys).flatten(1), (0, REACH))
        band = products.view(-1, REACH, 3 * REACH + 1)[:, :, : 2 * REACH + 1].flatten(0, 1)[: len(x)]
        borders = _BORDERS[batch.before.clamp(max=REACH) * (REACH + 1) + batch.after.clamp(max=REACH)]
        return band + self.distance(x) + borders

    def relation_scores(self, x: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        """`heads` are places in the batch."""
        return self.relation(self.pair(torch.cat([x, x.index_select(0, heads)], 1)).relu_())


def _apply(layer: nn.Module, x: torch.Tensor) -> torch.Tensor:
    """A linear layer as a 1x1 convolution, which torch hands to oneDNN: twice as fast on AMD processors.

    The dilation changes no result. Without it torch skips oneDNN when it has one thread.
    """
    weight, bias = layer.parameters()
    image = x[None, None].permute(0, 3, 1, 2)
    return functional.conv2d(image, weight[:, :, None, None], bias, dilation=2).permute(0, 2, 3, 1)[0, 0]


def _borders() -> torch.Tensor:
    """For each count of words before and after a token, the penalty of each head: none inside the text."""
    steps, room = torch.arange(-REACH, REACH + 1), torch.arange(REACH + 1)
    outside = (steps < -room[:, None, None]) | (steps > room[None, :, None])
    return outside.flatten(0, 1) * IMPOSSIBLE


_BORDERS = _borders()
