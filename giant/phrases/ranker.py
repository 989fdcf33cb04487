"""The ranker: the chance that each candidate is the group's phrase, or that none is, and the final kind."""

import torch
from torch import nn
from torch.nn import functional

from giant.learning.embedding import FrequentEmbedding
from giant.phrases.evidence import MEASURES, Evidence
from giant.phrases.groups import KINDS

WIDTH = 96
CLUE_WIDTH = 8
CLUE_DROPOUT = 0.4
CLUE_SCALE = 0.1


class Ranker(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.clues = FrequentEmbedding(CLUE_WIDTH, CLUE_DROPOUT, CLUE_SCALE)
        self.query_clues = FrequentEmbedding(len(KINDS), CLUE_DROPOUT, 1.0)
        self.candidate = nn.Sequential(nn.Linear(MEASURES + CLUE_WIDTH, WIDTH), nn.ReLU())
        self.compare = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.whole = nn.Linear(WIDTH, 1 + len(KINDS))
        self.trust = nn.Parameter(torch.tensor([2.0, 0.7]))  # in the R-GCN's phrase and in its kind
        self.temperatures: torch.Tensor
        self.register_buffer("temperatures", torch.ones(2))

    def forward(self, evidence: Evidence) -> tuple[torch.Tensor, torch.Tensor]:
        """Log-probabilities of each group's candidates, with "none of them" first, and of its kinds."""
        clues = self.clues(evidence.clues, evidence.clue_starts)
        states = self.candidate(torch.cat([evidence.measures, clues], 1))
        starts = (evidence.place == 0).nonzero()[:, 0]
        rivals = functional.embedding_bag(torch.arange(len(states)), states, starts, mode="max")
        scores = self.compare(torch.cat([states, rivals[evidence.group]], 1))[:, 0]
        whole = self.whole(rivals)
        table = torch.full((len(starts), 2 + int(evidence.place.max())), -1e4)
        table[:, 0] = whole[:, 0] - 2
        table[evidence.group, 1 + evidence.place] = scores + self.trust[0] * evidence.measures[:, 0]
        kinds = whole[:, 1:] + self.trust[1] * evidence.kinds
        kinds = kinds + self.query_clues(evidence.query_clues, evidence.query_clue_starts)
        return (table / self.temperatures[0]).log_softmax(1), (kinds / self.temperatures[1]).log_softmax(1)
