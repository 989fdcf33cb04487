"""The Relational GCN: which words belong in the phrase, which follows which, and what kind the group is."""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

from giant.learning.embedding import FrequentEmbedding
from giant.learning.graphs import RelGraphConv
from giant.phrases.groups import KINDS
from giant.phrases.interaction import ARCS
from giant.phrases.lexicon import VECTOR_SIZE
from giant.phrases.node_features import FEATURES, LEVELS, NodeInputs
from giant.phrases.shortlist import PAIR_FEATURES, PAIR_LEVELS

WIDTH = 64
LAYERS = 2
WORD_WIDTH = 16
WORD_DROPOUT = 0.3
WORD_SCALE = 0.2
DROPOUT = 0.25


@dataclass(frozen=True)
class Reading:
    states: torch.Tensor  # nodes x WIDTH
    summaries: torch.Tensor  # groups x WIDTH
    words: torch.Tensor  # each node's log-odds of being in the phrase
    kinds: torch.Tensor  # groups x KINDS, logits


class _Pool:
    """Means and maxima over the nodes of each group's main query."""

    def __init__(self, inputs: NodeInputs) -> None:
        self._nodes = inputs.in_lead.nonzero()[:, 0]
        self._starts = torch.searchsorted(
            inputs.group[self._nodes], torch.arange(inputs.groups).to(self._nodes)
        )
        self.last = self._nodes[self._starts.roll(-1) - 1]

    def __call__(self, states: torch.Tensor, mode: str) -> torch.Tensor:
        return functional.embedding_bag(self._nodes, states, self._starts, mode=mode)


class _Layer(nn.Module):
    """h' = h + relu(W_0 h + sum over relations r of the mean of W_r h_j over r-neighbours j + W_q query).

    The last term, the mean of the main query's nodes, lets every word see the whole query at once.
    """

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.convolve = RelGraphConv(WIDTH, WIDTH, 2 * ARCS)
        self.query = nn.Linear(WIDTH, WIDTH, bias=False)
        self.out = nn.Linear(WIDTH, WIDTH)

    def forward(self, states: torch.Tensor, inputs: NodeInputs, pool: _Pool) -> torch.Tensor:
        typed, normed = inputs.typed, self.norm(states)
        messages = self.convolve(typed.graph, normed, typed.relations, typed.shares, presorted=True)
        messages += self.query(pool(normed, "mean")).index_select(0, inputs.group)
        return states + self.out(functional.dropout(messages.relu(), DROPOUT, self.training))


class RGCN(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.levels = nn.EmbeddingBag(FEATURES * LEVELS, WIDTH, mode="sum")
        self.words = FrequentEmbedding(WORD_WIDTH, WORD_DROPOUT, WORD_SCALE)
        self.meaning = nn.Linear(WORD_WIDTH + VECTOR_SIZE, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.summary = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU())
        self.word = nn.Linear(WIDTH, 1)
        self.kind = nn.Linear(WIDTH, len(KINDS))
        self.leave, self.enter = nn.Linear(WIDTH, WIDTH // 2), nn.Linear(WIDTH, WIDTH // 2)
        self.pair = nn.EmbeddingBag(PAIR_FEATURES * PAIR_LEVELS, 1, mode="sum")
        for table, spread in ((self.levels, 0.12), (self.pair, 0.01)):
            nn.init.normal_(table.weight, std=spread)

    def forward(self, inputs: NodeInputs) -> Reading:
        # Whole words are hidden in training, so that the network also reads words that it has never seen.

        vectors = functional.dropout1d(inputs.vectors, DROPOUT, self.training)
        words = torch.cat([self.words(inputs.keys), vectors], 1)
        states, pool = self.levels(inputs.levels) + self.meaning(words), _Pool(inputs)
        for layer in self.layers:
            states = layer(states, inputs, pool)
        states = self.norm(states)
        summaries = self.summary(torch.cat([pool(states, "mean"), pool(states, "max"), states[pool.last]], 1))
        return Reading(states, summaries, self.word(states)[:, 0], self.kind(summaries))

    def successors(self, reading: Reading, nodes: torch.Tensor, pair_levels: torch.Tensor) -> torch.Tensor:
        """For a shortlist, the logit that one place is followed by another: groups x from x to."""
        states = torch.cat([reading.summaries[:, None], reading.states[nodes[:, 1:]]], 1)
        learned = self.leave(states) @ self.enter(states).mT / 4
        return learned + 4 * self.pair(pair_levels.view(-1, PAIR_FEATURES)).view_as(learned)
