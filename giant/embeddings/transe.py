"""TransE (Bordes et al., 2013): head + relation lies near tail, by L1 distance.

Random negatives soon teach nothing, so each right answer meets two hard ones in a softmax: the nearest of a
random pool, and a node two edges away.
"""

from dataclasses import dataclass

import numpy as np

from giant.embeddings.adagrad import Table
from giant.embeddings.walks import Paths
from giant.progress import track

DIMENSIONS = 64
EPOCHS = 40
BATCH = 512
POOL = 128
RATE, RELATION_RATE = 4.0, 0.4
SHARPNESS, MARGIN = 8.0, 0.6  # for distances scaled so that two random nodes are 1.4 apart at any width
NEARBY_WEIGHT = 0.3  # a node two edges away is a likelier answer than a random one, so it is pushed less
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
    triples: np.ndarray, size: int, *, dimensions: int = DIMENSIONS, epochs: int | None = None, seed: int = 0
) -> Translations:
    """As `transe`, with the relations' vectors."""
    random = np.random.default_rng(seed)
    nodes = Table(size, dimensions, random, 1.0)
    relations = Table(triples[:, 1].max(initial=0) + 1, dimensions, random, 0.1)
    paths = Paths(triples, size)
    if batches := -(-len(triples) // BATCH):
        epochs = epochs or max(EPOCHS, _FEWEST_STEPS // batches)
        for epoch in track(range(epochs), "Training TransE"):
            for batch in np.array_split(random.permutation(triples), batches):
                _step(nodes, relations, batch, paths, random, 1 - epoch / epochs)
    return Translations(nodes.vectors, relations.vectors)


def _step(
    nodes: Table, relations: Table, batch: np.ndarray, paths: Paths, random: np.random.Generator, heat: float
) -> None:
    """Each triple asks two questions: the tail from head + relation, and the head from tail - relation."""
    heads, kinds, tails = batch.T
    count, askers = len(batch), np.concatenate([heads, tails])
    asked = nodes.vectors.take(askers, 0)
    relation = relations.vectors.take(kinds, 0)
    miss = asked[:count] + relation - asked[count:]
    asked[:count] += relation
    asked[count:] -= relation

    size, dimensions = nodes.vectors.shape
    pool = random.integers(size, size=min(POOL, 1 + size // 16))
    nearest = pool[(asked @ nodes.vectors[pool].T).argmax(1)]
    wrong = np.stack([paths.walk(askers, 2, random)[:, 2], nearest])
    gaps = asked - nodes.vectors.take(wrong, 0)

    scale = -SHARPNESS * 1.25 / dimensions**0.5
    pull, pushes = np.sign(miss), np.sign(gaps)
    odds = scale * (np.vecdot(gaps, pushes) - np.tile(np.vecdot(miss, pull), 2)) + SHARPNESS * MARGIN
    odds = np.exp(np.minimum(odds, 30)) * ~paths.joins(askers, wrong)
    odds[0] *= NEARBY_WEIGHT
    shares = odds / (1 + odds.sum(0))
    pull *= shares.reshape(4, count).sum(0)[:, None]
    pushes *= shares[..., None]
    from_head, from_tail = np.split(-pushes[0] - pushes[1], 2)
    gradients = np.concatenate([from_head + pull, from_tail - pull, *pushes])
    nodes.descend(np.concatenate([askers, *wrong]), gradients, RATE * heat, unit=True)
    relations.descend(kinds, from_head - from_tail + pull, RELATION_RATE * heat)
