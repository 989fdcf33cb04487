"""DeepWalk (Perozzi et al., 2014): nodes that random walks visit together get like vectors.

Skip-gram with negative sampling. One matrix product scores all pairs of a walk, and a batch shares negatives.
"""

import numpy as np

from giant.embeddings.adagrad import Table
from giant.embeddings.walks import Paths
from giant.progress import track

DIMENSIONS = 64
EPOCHS = 5  # walks from each node
LENGTH = 16
WINDOW = 5
BATCH = 128  # walks
NEGATIVES = 32
NEGATIVE_WEIGHT = 5.0  # wrong pairs for each right one
RATE = 1.0
_FEWEST_STEPS = 200


def deepwalk(
    triples: np.ndarray, size: int, *, dimensions: int = DIMENSIONS, epochs: int | None = None, seed: int = 0
) -> np.ndarray:
    """A unit vector for each of `size` nodes, from rows of (head, relation, tail) numbers.

    Walks ignore the relation and the direction of an edge.
    """
    random = np.random.default_rng(seed)
    paths = Paths(triples, size)
    starts = np.flatnonzero(paths.degrees)
    centres, contexts = (Table(size, dimensions, random, 0.1) for _ in range(2))
    if batches := -(-len(starts) // BATCH):
        epochs = epochs or max(EPOCHS, _FEWEST_STEPS // batches)
        for epoch in track(range(epochs), "Training DeepWalk"):
            for walks in np.array_split(paths.walk(random.permutation(starts), LENGTH - 1, random), batches):
                _step(centres, contexts, walks, random.choice(starts, NEGATIVES), RATE * (1 - epoch / epochs))
    vectors = centres.vectors - centres.vectors.mean(0) * (size > 2)  # skip-gram shifts all nodes one way
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _step(centres: Table, contexts: Table, walks: np.ndarray, negatives: np.ndarray, rate: float) -> None:
    apart = np.abs(np.subtract.outer(np.arange(LENGTH), np.arange(LENGTH)))
    window = (np.maximum(WINDOW + 1 - apart, 0) * (apart > 0) / WINDOW).astype(np.float32)
    centre, context = centres.vectors.take(walks, 0), contexts.vectors.take(walks, 0)
    wrong, flat = contexts.vectors[negatives], centre.reshape(walks.size, -1)
    pulls = (_sigmoid(centre @ context.mT) - 1) * window
    pushes = _sigmoid(flat @ wrong.T) * (NEGATIVE_WEIGHT * window.sum() / LENGTH / NEGATIVES)
    centres.descend(walks.ravel(), (pulls @ context).reshape(flat.shape) + pushes @ wrong, rate)
    gradients = np.concatenate([(pulls.mT @ centre).reshape(flat.shape), pushes.T @ flat])
    contexts.descend(np.concatenate([walks.ravel(), negatives]), gradients, rate)
