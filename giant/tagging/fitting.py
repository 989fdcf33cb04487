"""Fitting the two rankers: one over all candidates, and one over its shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from giant.learning.training import fit
from giant.tagging.candidates import Candidates
from giant.tagging.matrices import at
from giant.tagging.peers import Peers
from giant.tagging.ranker import Ranker, as_table
from giant.tagging.settings import SOURCES

FIRST_WIDTHS, SECOND_WIDTHS = (64, 32), (96, 32)
BATCH = 512
ANCHOR = 150  # the pull towards the starting weights, which a few examples must not undo
PLENTY = 5000  # rows, at which the pull is halved
MAX_ROWS = 500_000  # of wrong candidates, for the first ranker
# How often each source is hidden in training, so that it can be switched off without training again.
DROPOUT = torch.tensor([0.3 if name in ("inference", "mdl", "centrality") else 0.03 for name in SOURCES])


@dataclass(frozen=True)
class Lesson:
    """The candidates of one batch of documents, and the right answers."""

    candidates: Candidates
    peers: Peers
    tags: sparse.csr_matrix  # documents by nodes
    weights: np.ndarray | None = None  # of each node; 0 where the answers say nothing about it


def fit_rankers(
    lessons: Sequence[Lesson], start: Sequence[Ranker] | None = None, epochs: int = 12
) -> list[Ranker]:
    """From nothing, or on from `start`, which may know fewer measures."""
    torch.manual_seed(0)
    everything = [lesson.candidates for lesson in lessons]
    first = _fit(lessons, everything, start[0] if start else None, FIRST_WIDTHS, epochs // 4, MAX_ROWS)
    shortlists = [each.peers.shortlist(each.candidates, first(each.candidates.measures)) for each in lessons]
    return [
        first,
        _fit(lessons, shortlists, start[1] if start else None, SECOND_WIDTHS, epochs, 2 * MAX_ROWS),
    ]


def _rows(
    lessons: Sequence[Lesson], tables: Sequence[Candidates], columns: list[str], most: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Measures, answers and weights. Beyond `most`, wrong candidates are sampled, and weigh more."""
    random, share = np.random.default_rng(0), min(1, most / sum(len(table.node) for table in tables))
    parts = []
    for lesson, table in zip(lessons, tables, strict=True):
        right = at(lesson.tags, table.document, table.node) > 0
        weights = np.where(right, 1, (random.random(len(right)) < share) / share)
        weights *= 1 if lesson.weights is None else lesson.weights[table.node]
        rows = np.flatnonzero(weights)
        parts.append((as_table(table.take(rows).measures, columns).T, right[rows], weights[rows]))
    inputs, answers, weights = (np.concatenate(part, dtype=np.float32) for part in zip(*parts, strict=True))
    return np.ascontiguousarray(inputs), answers, weights / weights.mean()


def _fit(
    lessons: Sequence[Lesson],
    tables: Sequence[Candidates],
    start: Ranker | None,
    widths: Sequence[int],
    epochs: int,
    most: int,
) -> Ranker:
    known = start.columns if start else []
    widths = [len(biases) for _, biases in start.layers[:-1]] if start else widths
    seen = sorted({name for table in tables for name in table.measures if "._" not in name})
    columns = list(dict.fromkeys([*known, *seen]))
    inputs, answers, weights = _rows(lessons, tables, columns, most)
    sample = inputs[:: 1 + len(inputs) // 50_000]
    means, scales = (
        v.astype(np.float16).astype(np.float32) for v in (sample.mean(0), sample.std(0).clip(0.05))
    )
    layers = [nn.Linear(*sizes) for sizes in pairwise([len(columns), *widths, 1])]
    with torch.no_grad():
        layers[-1].bias.fill_(float(np.log(np.average(answers, weights=weights) + 1e-4)))
        if start:
            means[: len(known)], scales[: len(known)] = start.means, start.scales
            layers[0].weight.zero_()
            for layer, (matrix, biases) in zip(layers, start.layers, strict=True):
                layer.weight[:, : matrix.shape[1]] = torch.from_numpy(matrix)
                layer.bias.copy_(torch.from_numpy(biases))
    network = nn.Sequential(*(part for layer in layers[:-1] for part in (layer, nn.ReLU())), layers[-1])
    sources = [column.split(".")[0] for column in columns]
    belongs = torch.tensor([[source == name for source in sources] for name in SOURCES], dtype=torch.float32)
    x, y, w, mean, scale = map(torch.from_numpy, (inputs, answers, weights, means, scales))

    began = [parameter.detach().clone() for parameter in network.parameters()] if start else []

    pull = ANCHOR / len(x) / (1 + len(x) / PLENTY)

    def loss(rows: torch.Tensor) -> torch.Tensor:
        dropped = (torch.rand(len(rows), len(SOURCES)) < DROPOUT).float() @ belongs
        logits = network((x[rows] * (1 - dropped) - mean) / scale)[:, 0]
        moved = sum(
            (now - then).square().sum() for now, then in zip(network.parameters(), began, strict=False)
        )
        return functional.binary_cross_entropy_with_logits(logits, y[rows], w[rows]) + pull * moved

    fit(
        network,
        torch.randperm(len(x)).split(min(BATCH, 64 + len(x) // 30)),
        loss,
        epochs=epochs,
        rate=3e-3,
        decay=0.1,
        name="Fitting the ranker",
    )
    return Ranker(
        columns,
        means,
        scales,
        [(each.weight.detach().numpy(), each.bias.detach().numpy()) for each in layers],
    )
