"""The matcher: a GCN over a pair's Concept Interaction Graph, and classifiers on top of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from giant.events.concept_graph import VERTEX_FEATURES, ConceptGraphs, GraphMaker
from giant.events.similarities import TEXT_FEATURES, TIME_FEATURES, Similarities, time_features
from giant.events.terms import Terms
from giant.learning.embedding import restore
from giant.learning.graphs import dgl
from giant.learning.weights import BUNDLED, load_weights, save_weights
from giant.phrases.lexicon import VECTOR_SIZE

VERSION = 1  # of the features and network; weights of another version do not fit
WIDTH, ENCODED, HIDDEN = 16, 8, 32
BATCH = 512


@dataclass(frozen=True)
class Batch:
    text: torch.Tensor
    time: torch.Tensor
    graphs: ConceptGraphs | None


def _classifier(features: int) -> nn.Module:
    return nn.Sequential(nn.Linear(features, HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, 1))


class Matcher(nn.Module):
    """P(same event) = P(same story | text) * P(same event | same story, text, time).

    Time has no say in the story: in a live feed, unrelated articles are as close in time as related ones.
    """

    def __init__(self, gcn: bool = True, siamese: bool = False) -> None:
        super().__init__()
        self.gcn, self.siamese = gcn, siamese
        if siamese:
            self.encoder = nn.Sequential(nn.Linear(VECTOR_SIZE, ENCODED), nn.Tanh())
        if gcn:
            self.vertex = nn.Linear(VERTEX_FEATURES + 2 * ENCODED * siamese, WIDTH)
            self.layers = nn.ModuleList(
                dgl.nn.GraphConv(WIDTH, WIDTH, "none", allow_zero_in_degree=True) for _ in range(2)
            )
        self.story = _classifier(TEXT_FEATURES + WIDTH * gcn)
        self.event = _classifier(TEXT_FEATURES + WIDTH * gcn + TIME_FEATURES)
        self.time = nn.Parameter(torch.zeros(TIME_FEATURES, 1))  # holds for text unlike any in training

    def _read(self, graphs: ConceptGraphs, pairs: int) -> torch.Tensor:
        """h' = h + relu(W * the neighbours' mean h, weighted by similarity); then the vertices' mean."""
        features = graphs.features
        if graphs.meanings is not None:
            a, b = self.encoder(graphs.meanings).unbind(1)
            features = torch.cat([features, (a - b).abs(), a * b], 1)
        states = self.vertex(features).relu()
        for layer in self.layers:
            states = states + layer(graphs.graph, states, edge_weight=graphs.weights).relu()
        sizes = graphs.pair.bincount(minlength=pairs).clamp(min=1)
        return states.new_zeros(pairs, WIDTH).index_add(0, graphs.pair, states) / sizes[:, None]

    def forward(self, batch: Batch) -> torch.Tensor:
        """Pairs x (same event, same story), as log probabilities."""
        read = [self._read(batch.graphs, len(batch.text))] if batch.graphs else []
        text = torch.cat([4 * batch.text - 1, *read], 1)
        story = functional.logsigmoid(self.story(text))
        event = self.event(torch.cat([text, batch.time], 1)) + 4 * batch.time @ self.time
        return torch.cat([story + functional.logsigmoid(event), story], 1)

    def batches(self, terms: Terms, pairs: np.ndarray) -> Iterator[Batch]:
        compare, draw = Similarities(terms), GraphMaker(terms, self.siamese) if self.gcn else None
        for block in np.split(pairs, range(16 * BATCH, len(pairs), 16 * BATCH)):
            text, time = torch.from_numpy(compare(block)), torch.from_numpy(time_features(terms.gaps(block)))
            for start in range(0, len(block), BATCH):
                rows = slice(start, start + BATCH)
                yield Batch(text[rows], time[rows], draw(block[rows]) if draw else None)

    @torch.no_grad()
    def predict(self, terms: Terms, pairs: np.ndarray) -> np.ndarray:
        """Pairs x (same event, same story), as probabilities. An article without words matches nothing."""
        chances, worded = np.zeros((len(pairs), 2)), (terms.vectors.getnnz(axis=1)[pairs] > 0).all(axis=1)
        if worded.any():
            chances[worded] = torch.cat([self(batch) for batch in self.batches(terms, pairs[worded])]).exp()
        return chances

    def save(self, folder: Path) -> None:
        about = {"model": "matcher", "version": VERSION, "gcn": self.gcn, "siamese": self.siamese}
        save_weights(folder, self.state_dict(), about)

    @classmethod
    def load(cls, folder: Path | None = None) -> "Matcher":
        """The model in the folder, or the bundled one."""
        arrays, about = load_weights(folder or BUNDLED / "matcher", "matcher", "giant train matcher", VERSION)
        matcher = cls(about["gcn"], about["siamese"])
        restore(matcher, arrays)
        return matcher.eval()
