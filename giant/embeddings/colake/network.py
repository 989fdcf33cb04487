"""A pretrained encoder that reads word-knowledge graphs, with heads for masked words, nodes and relations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from giant.embeddings.colake.word_graph import ENTITY, RELATION, WORD, WordGraph
from giant.learning.training import best_device
from giant.text.encoder import ModelFolder
from giant.text.transformer import Transformer

SHARPNESS = 20.0
HABIT = 3.0  # log odds for a relation that an end has many times


@dataclass(frozen=True)
class Batch:
    """Graphs end to end, with no padding. Only attention pads them."""

    kinds: np.ndarray
    items: np.ndarray
    positions: np.ndarray
    spoken: np.ndarray  # whether a slot is a word or an anchor
    edges: np.ndarray  # rows of slots: relation, head, tail
    spans: np.ndarray  # rows of slots: anchor, word
    filled: np.ndarray  # graphs by slots
    adjacency: np.ndarray  # graphs by slots by slots

    @classmethod
    def of(cls, graphs: Sequence[WordGraph]) -> "Batch":
        sizes = np.array([len(graph.kinds) for graph in graphs])
        starts = np.cumsum(sizes) - sizes

        def end_to_end(parts: list[list], width: int) -> np.ndarray:
            shifted = zip(parts, starts, strict=True)
            return np.concatenate([np.array(rows, int).reshape(-1, width) + start for rows, start in shifted])

        return cls(
            np.concatenate([graph.kinds for graph in graphs]),
            np.concatenate([graph.items for graph in graphs]),
            np.concatenate([graph.positions for graph in graphs]),
            np.concatenate([np.arange(len(graph.kinds)) < graph.clique for graph in graphs]),
            end_to_end([graph.edges for graph in graphs], 3),
            end_to_end([graph.spans for graph in graphs], 2),
            np.arange(sizes.max()) < sizes[:, None],
            np.stack([graph.adjacency(sizes.max()) for graph in graphs]),
        )


@dataclass(frozen=True)
class Names:
    """How nodes or relations enter the network: by their names' pieces, and perhaps a trained row."""

    pieces: Sequence[Sequence[int]]
    rows: np.ndarray  # 0 for none


class Network(nn.Module):
    """The tables of word pieces and positions stay as they were pretrained; all else is trained."""

    def __init__(self, model: ModelFolder, nodes: int, relations: int) -> None:
        super().__init__()
        self.device, width = best_device(), model.config["hidden_size"]
        self.encoder = Transformer(model.folder / "model.safetensors", model.config, exact=True)
        weights = self.encoder.weights
        for name, tensor in weights.items():
            tensor = tensor.to(self.device)
            weights[name] = nn.Parameter(tensor) if name.startswith("encoder.layer.") else tensor
        if self.device.type == "cuda":
            self.encoder.precision = torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
        self.layers = nn.ParameterList(w for _, w in sorted(weights.items()) if isinstance(w, nn.Parameter))
        self.words = weights["embeddings.word_embeddings.weight"].float()
        known = [model.tokenizer.token_to_id(token) for token in ("[MASK]", "<mask>")]
        mask = next((self.words[token] for token in known if token is not None), self.words.mean(0))
        self.mask = nn.Parameter(mask.clone())
        self.types = nn.Parameter(self.words.std().item() / 2 * torch.randn(3, width))
        self.types.data[WORD] = 0
        self.changes = nn.ParameterList(torch.zeros(1 + rows, width) for rows in (nodes, relations))
        self.changes[1].data[1:].normal_(std=self.words.std().item())  # tells a relation from its inverse
        heads = [nn.Linear(inputs * width, width) for inputs in (1, 1, 7)]
        self.heads = nn.ModuleList(heads)
        for head in heads[:2]:
            nn.init.eye_(head.weight)
            nn.init.zeros_(head.bias)
        self.to(self.device)

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.device)

    def inputs(self, kind: int, items: np.ndarray, names: dict[int, Names]) -> torch.Tensor:
        if kind == WORD:
            return self.words[self.tensor(items)]
        pieces = [names[kind].pieces[item] for item in items.tolist()]
        lengths = np.array([len(each) for each in pieces], int)
        flat = self.tensor(np.array([piece for each in pieces for piece in each], int))
        sums = functional.embedding_bag(flat, self.words, self.tensor(lengths.cumsum() - lengths), mode="sum")
        change = functional.embedding(self.tensor(names[kind].rows[items]), self.changes[kind - 1], 0)
        return sums / self.tensor(lengths.clip(1)).sqrt()[:, None] + change

    def forward(self, batch: Batch, masked: np.ndarray, names: dict[int, Names]) -> torch.Tensor:
        inputs = self.mask.repeat(len(masked), 1)
        for kind in (WORD, ENTITY, RELATION):
            if len(shown := np.flatnonzero((batch.kinds == kind) & ~masked)):
                inputs[self.tensor(shown)] = self.inputs(kind, batch.items[shown], names)
        padded = self.tensor(batch.filled.cumsum().reshape(batch.filled.shape) - 1)
        positions, sees = self.tensor(batch.positions), self.tensor(batch.adjacency)[:, None]
        if (bias := self.encoder.bias(positions[padded])) is not None:
            sees = bias.masked_fill(~sees, -torch.inf)
        attend = partial(self._attend, padded, self.tensor(np.flatnonzero(batch.filled)), sees)
        return self.encoder.run(
            inputs + functional.embedding(self.tensor(batch.kinds), self.types), positions, attend
        )

    def _attend(
        self, padded: torch.Tensor, filled: torch.Tensor, sees: torch.Tensor, *roles: torch.Tensor
    ) -> torch.Tensor:
        shape = (*padded.shape, self.encoder.config["num_attention_heads"], -1)
        parts = (role.index_select(0, padded.ravel()).float().view(shape).transpose(1, 2) for role in roles)
        query, key, value = parts
        mixed = functional.scaled_dot_product_attention(query, key, value, sees)
        return mixed.transpose(1, 2).reshape(padded.numel(), -1).index_select(0, filled)

    def pool(self, batch: Batch, states: torch.Tensor) -> torch.Tensor:
        """A unit vector for each graph: the mean state of its words and anchors."""
        owners, slots = batch.filled.nonzero()[0], np.flatnonzero(batch.spoken)
        return functional.normalize(self._means(states, owners[slots], slots, len(batch.filled)))

    def scores(
        self,
        kind: int,
        batch: Batch,
        states: torch.Tensor,
        slots: np.ndarray,
        choices: np.ndarray,
        names: dict[int, Names],
    ) -> torch.Tensor:
        """How well each choice fits each row of `slots`: a masked slot and, for a relation, its two ends."""
        clues = states[self.tensor(slots)]
        if kind == RELATION:
            # Attention alone is slow to learn to fetch an anchor's own words, and its edges.
            outward, ends = batch.edges[~batch.spoken[batch.edges[:, 2]]], self.tensor(slots[:, 1:])
            words = self._means(states, batch.spans[:, 0], batch.spans[:, 1], len(states))
            edges = self._means(states, outward[:, 1].repeat(2), outward[:, ::2].ravel(), len(states))
            clues = torch.cat([clues, words[ends], edges[ends]], 1)
        guesses = functional.normalize(self.heads[kind](clues.flatten(1)))
        return SHARPNESS * guesses @ functional.normalize(self.inputs(kind, choices, names)).T

    def habits(self, batch: Batch, masked: np.ndarray, slots: np.ndarray, relations: int) -> torch.Tensor:
        """Log odds for each masked relation, from the visible edges of its ends: a river is often crossed."""
        relation, anchor, _ = batch.edges[~masked[batch.edges[:, 0]]].T
        counts = np.zeros((len(masked), relations), np.float32)
        np.add.at(counts, (anchor, batch.items[relation]), 1)
        shares = counts / (1 + counts.sum(1, keepdims=True))
        inverse = np.roll(shares[slots[:, 2]], relations // 2, 1)
        return self.tensor(HABIT * np.sqrt(shares[slots[:, 1]] + inverse))

    def _means(self, states: torch.Tensor, owners: np.ndarray, slots: np.ndarray, size: int) -> torch.Tensor:
        sums = states.new_zeros(size, states.shape[1]).index_add(
            0, self.tensor(owners), states[self.tensor(slots)]
        )
        return sums / self.tensor(np.bincount(owners, minlength=size).clip(1))[:, None]
