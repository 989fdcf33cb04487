"""What CoLAKE is trained to do: fill in what is masked, and put a sentence near its nodes' neighbours."""

import numpy as np
import torch
from torch.nn import functional

from giant.embeddings.colake.network import SHARPNESS, Batch, Names, Network
from giant.embeddings.colake.word_graph import ENTITY, RELATION, WORD

NEGATIVES = 200
STATED = 10.0  # the weight of a relation between two anchors, beside the other masked slots


def pair_loss(vectors: torch.Tensor) -> torch.Tensor:
    """Each vector of the first half must pick its partner from the second, and the other way round."""
    first, second = vectors.chunk(2)
    scores, right = SHARPNESS * first @ second.T, torch.arange(len(first), device=vectors.device)
    return functional.cross_entropy(scores, right) + functional.cross_entropy(scores.T, right)


def masked_loss(
    network: Network,
    batch: Batch,
    states: torch.Tensor,
    asked: np.ndarray,
    names: dict[int, Names],
    random: np.random.Generator,
) -> torch.Tensor:
    """The sum of four mean losses: words, nodes, relations to neighbours and relations between anchors."""
    words, nodes = (np.flatnonzero(batch.kinds == kind) for kind in (WORD, ENTITY))
    between = batch.spoken[batch.edges[:, 2]]
    relations = np.arange(len(names[RELATION].rows))
    wrong = random.integers(len(names[ENTITY].rows), size=NEGATIVES)
    tasks = [
        (WORD, 1, words[asked[words], None], np.unique(batch.items[words])),
        (ENTITY, 1, nodes[asked[nodes], None], np.union1d(batch.items[nodes], wrong)),
        (RELATION, STATED, batch.edges[between], relations),
        (RELATION, 1, batch.edges[~between & asked[batch.edges[:, 0]]], relations),
    ]
    total = 0 * states[0, 0]
    for kind, weight, slots, choices in tasks:
        if len(slots):
            scores = network.scores(kind, batch, states, slots, choices, names)
            if kind == RELATION:
                scores = scores + network.habits(batch, asked, slots, len(choices))
            right = network.tensor(choices.searchsorted(batch.items[slots[:, 0]]))
            total = total + weight * functional.cross_entropy(scores, right)
    return total
