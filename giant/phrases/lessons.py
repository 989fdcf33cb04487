"""Batches of labelled groups, and the losses of the two networks on them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch.nn import functional

from giant.learning.graphs import graph_device
from giant.phrases.context import Context
from giant.phrases.corpus import Corpus
from giant.phrases.evidence import Evidence, gather_evidence
from giant.phrases.groups import KINDS
from giant.phrases.miner import Batch
from giant.phrases.proposals import propose
from giant.phrases.ranker import Ranker
from giant.phrases.rgcn import RGCN
from giant.phrases.shortlist import Shortlist
from giant.phrases.targets import phrase_nodes, right_candidates


class Lesson:
    """What the R-GCN should say about a batch."""

    def __init__(self, corpus: Corpus, groups: np.ndarray, labels: pd.DataFrame, context: Context) -> None:
        self.batch, self.context = Batch.of(corpus, groups, context), context
        graph = self.batch.graph
        self.phrases = labels.phrase.iloc[groups].tolist()
        tours = [phrase_nodes(graph, group, phrase) for group, phrase in enumerate(self.phrases)]
        shortlist = Shortlist(graph, np.array([node for tour in tours for node in tour], np.int64))
        lengths = np.array([*map(len, tours)])
        arrays = (
            np.array([KINDS.index(kind) for kind in labels.kind.iloc[groups]]),
            (shortlist.place > 0).astype(np.float32),
            (lengths > 0)[graph.group].astype(np.float32),
            shortlist.nodes,
            shortlist.pair_levels(context.counts),
            lengths,
        )
        self.kinds, self.chosen, self.taught, self.nodes, self.pair_levels, self.lengths = (
            torch.as_tensor(array, device=graph_device()) for array in arrays
        )

    def loss(self, network: RGCN) -> torch.Tensor:
        reading = network(self.batch.inputs)
        words = functional.binary_cross_entropy_with_logits(
            reading.words, self.chosen, self.taught, reduction="sum"
        )
        kinds = functional.cross_entropy(reading.kinds, self.kinds, reduction="sum")
        # The shortlist holds the phrase in order, so each place is followed by the next and the last by 0.
        place, lengths = torch.arange(self.nodes.shape[1]).to(self.nodes), self.lengths[:, None]
        used = (place <= lengths) & (lengths > 0)
        allowed = used[:, None, :] & (place[:, None] != place)
        logits = network.successors(reading, self.nodes, self.pair_levels).masked_fill(~allowed, -1e4)
        order = functional.cross_entropy(logits[used], ((place + 1) % (lengths + 1))[used], reduction="sum")
        return (words + kinds + order) / len(self.kinds)


@dataclass(frozen=True)
class Exam:
    """What the ranker should say about an R-GCN's proposals for groups that it did not learn from."""

    evidence: Evidence
    right: torch.Tensor  # laid out as the ranker's answer
    kinds: torch.Tensor

    @classmethod
    def of(cls, lesson: Lesson, network: RGCN) -> "Exam":
        batch = lesson.batch
        proposals = propose(network, batch.graph, batch.spans, batch.inputs, lesson.context)
        evidence = gather_evidence(proposals, lesson.context)
        right = torch.zeros(len(lesson.kinds), 2 + int(evidence.place.max()), dtype=torch.bool)
        right[evidence.group, 1 + evidence.place] = torch.as_tensor(
            right_candidates(proposals, [KINDS[kind] for kind in lesson.kinds], lesson.phrases)
        )
        right[:, 0] = ~right.any(1)
        return cls(evidence, right, lesson.kinds.cpu())

    def losses(self, candidates: torch.Tensor, kinds: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Of the phrases and of the kinds, given log-probabilities."""
        phrases = -candidates.masked_fill(~self.right, -1e4).logsumexp(1) * (self.kinds > 0)
        return phrases.mean(), functional.nll_loss(kinds, self.kinds)

    def loss(self, ranker: Ranker) -> torch.Tensor:
        return torch.add(*self.losses(*ranker(self.evidence)))
