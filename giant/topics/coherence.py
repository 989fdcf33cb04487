"""How well a topic's chief words go together."""

import numpy as np
from scipy import sparse

TOP_WORDS = 10


def likeliest(weights: np.ndarray, count: int = TOP_WORDS) -> list[np.ndarray]:
    """For each column, the rows of its highest weights above zero, highest first."""
    orders = (np.argsort(-column, kind="stable")[:count] for column in weights.T)
    return [order[weights[order, topic] > 0] for topic, order in enumerate(orders)]


def npmi(counts: sparse.csc_matrix, words: np.ndarray) -> float:
    """The mean over pairs of words: 1 if they share all their documents, 0 by chance, -1 if none."""
    holders = counts[:, words].sign()
    shares = (holders.T @ holders).toarray().astype(float) / counts.shape[0]
    first, second = np.triu_indices(len(words), 1)
    both, by_chance = shares[first, second], shares[first, first] * shares[second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = np.select([both == 0, both == 1], [-1, 0], np.log(both / by_chance) / -np.log(both))
    return float(scores.mean()) if len(scores) else 0.0
