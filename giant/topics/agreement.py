"""Whether a node fits a document's topics, so that a gynaecology post gets no orthopaedic tag."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.sparse import indicator
from giant.tagging.names import read
from giant.tagging.vocabulary import Vocabulary
from giant.topics.corpus import find_words
from giant.topics.model import TopicModel

LEVELS = 4  # below a node, from which mentions count for it, each at half the weight of the last
OWN_TOKENS = 2.0  # that a mention takes up
DOUBT = 3.0  # tokens' worth of "as the corpus at large" in every profile
BORROWED = 5.0  # the most tokens' worth that a node takes from its label's words, and from its neighbours


def _capped(counts: np.ndarray) -> np.ndarray:
    return counts * (BORROWED / np.maximum(counts.sum(1, keepdims=True), BORROWED))


def profiles(model: TopicModel, vocabulary: Vocabulary, shares: np.ndarray) -> np.ndarray:
    """p(topic | node), from mentions of it and of what stands below it, its label's words and neighbours."""
    words, size = len(model.words), len(vocabulary)
    nodes = vocabulary.find(model.entities)
    known = np.flatnonzero(nodes >= 0)
    own = indicator(nodes[known], known, (size, len(nodes))) @ model.counts[words:]
    below, children = own, vocabulary.isa.sign().T.tocsr()
    for _ in range(1 if vocabulary.counted else LEVELS):
        below = 0.5 * children @ below
        own = own + below
    labelled = indicator(*find_words(read(vocabulary.labels.tolist()), model.words), (size, words))
    own += _capped(labelled @ _capped(model.counts[:words]))
    neighbours = vocabulary.related.sign()
    # A hub speaks for all its members at once, and so says little of each.
    around = neighbours @ sparse.diags(1 / np.sqrt(np.maximum(neighbours.getnnz(axis=1), 1))) @ _capped(own)
    counts = own + _capped(around) + DOUBT * shares
    return counts / counts.sum(1, keepdims=True)


class TopicAgreement:
    """The `agreement` of a Tagger. Any topic model serves, also one fitted without the ontology."""

    def __init__(self, model: TopicModel | Path | str, vocabulary: Vocabulary) -> None:
        self.model = model if isinstance(model, TopicModel) else TopicModel.load(model)
        sizes = self.model.counts[: len(self.model.words)].sum(0) + 1
        shares = sizes / sizes.sum()
        self._lifts = (profiles(self.model, vocabulary, shares) / shares).astype(np.float32)

    def __call__(self, documents: pd.DataFrame, rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """lift / (1 + lift), where lift is p(node | the document's topics) / p(node).

        One mention's worth of the node is first taken out of the document, or it would vouch for itself.
        """
        corpus, alpha, lifts = self.model.read(documents), self.model.alpha, self._lifts[nodes]
        held = (self.model.mixtures(corpus) * (corpus.lengths + alpha.sum())[:, None])[rows]
        own = held * lifts
        held = np.maximum(held - OWN_TOKENS * own / own.sum(1, keepdims=True), alpha)
        lift = np.nan_to_num(np.vecdot(held, lifts) / held.sum(1), nan=1)
        return lift / (1 + lift)
