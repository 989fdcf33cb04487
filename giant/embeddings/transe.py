"""TransE (Bordes et al., 2013): head + relation lies near tail.

The loss is a softmax over negatives that a batch shares, so that one matrix product scores them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from giant.embeddings.adagrad import Table
from giant.progress import track

DIMENSIONS = 64
EPOCHS = 20
BATCH = 512
NEGATIVES = 128
RATE = 0.5
SHARPNESS = 10.0
_FEWEST_STEPS = 300


@dataclass(frozen=True)
class Translations:
    nodes: np.ndarray  # unit vectors
    relations: np.ndarray


def transe(
    triples: np.ndarray, size: int, *, dimensions: int = DIMENSIONS, epochs: int | None = None, seed: int = 0
) -> np.ndarray:
    """A unit vector for each of `size` nodes, from rows of (head, relation, tail) numbers."""
    return train_transe(triples, size, dimensions=dimensions, epochs=epochs, seed=seed).nodes


def train_transe(
    triples: np.ndarray,
    size: int,
    *,
    dimensions: int = DIMENSIONS,
    epochs: int | None = None,
    seed: int = 0,
    watch: Callable[[Translations], object] | None = None,
) -> Translations:
    """As `transe`, with the relations' vectors. `watch` sees the model after each epoch."""
    random = np.random.default_rng(seed)
    nodes = Table(size, dimensions, random, 1.0)
    nodes.vectors /= np.linalg.norm(nodes.vectors, axis=1, keepdims=True)
    relations = Table(triples[:, 1].max(initial=0) + 1, dimensions, random, 0.1)
    model = Translations(nodes.vectors, relations.vectors)
    if not len(triples):
        return model
    batches = -(-len(triples) // BATCH)
    epochs = epochs or max(EPOCHS, _FEWEST_STEPS // batches)
    for epoch in track(range(epochs), "Training TransE"):
        for batch in np.array_split(random.permutation(triples), batches):
            negatives = random.choice(size, min(NEGATIVES, size), replace=False)
            _step(nodes, relations, batch, negatives, RATE * (1 - epoch / epochs))
        if watch:
            watch(model)
    return model


def _step(nodes: Table, relations: Table, batch: np.ndarray, negatives: np.ndarray, rate: float) -> None:
    """Each triple asks two questions: the tail from head + relation, and the head from tail - relation."""
    heads, kinds, tails = batch.T
    count, rows = len(batch), np.concatenate([heads, tails, negatives])
    head, tail, wrong = np.split(nodes.vectors.take(rows, 0), [count, 2 * count])
    relation = relations.vectors.take(kinds, 0)
    asked = np.concatenate([head + relation, tail - relation])
    miss = asked[:count] - tail
    near = np.sqrt(np.vecdot(miss, miss) + 1e-4)
    far = asked @ (-2 * wrong.T)
    far += np.vecdot(asked, asked)[:, None] + (1 + 1e-4)
    np.sqrt(far, out=far)

    pushes = np.exp(-SHARPNESS * far)
    against = pushes.sum(1)
    total = against + np.tile(np.exp(-SHARPNESS * near), 2)
    pushes /= far
    pushes /= total[:, None]
    pull = miss * ((against / total).reshape(2, count).sum(0) / near)[:, None]
    from_head, from_tail = np.split(pushes @ wrong - asked * pushes.sum(1)[:, None], 2)
    from_wrong = pushes.T @ asked - wrong * pushes.sum(0)[:, None]
    nodes.descend(rows, np.concatenate([from_head + pull, from_tail - pull, from_wrong]), rate, unit=True)
    relations.descend(kinds, from_head - from_tail + pull, rate)
