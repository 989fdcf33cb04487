"""KGE-LDA (Yao et al., 2017): a mention is its entity's unit vector, drawn from a von Mises-Fisher density.

    p(x | topic) = C(kappa) exp(kappa mu.x),    C(kappa) = kappa^(d/2-1) / ((2 pi)^(d/2) I_(d/2-1)(kappa))

A topic's direction mu is uniform beforehand, and its concentration kappa is any one of a grid.
"""

import numpy as np
from scipy.special import gammaln, ive

from giant.learning.arrays import unit

CONCENTRATIONS = np.geomspace(1, 100, 48)
_LARGEST = 1e8  # where the Bessel function gives up


def log_normalizer(kappa: np.ndarray, dimensions: int) -> np.ndarray:
    """log C(kappa) - log C(0)."""
    order, kappa = dimensions / 2 - 1, np.maximum(kappa, 1e-9)
    scaled = ive(order, np.minimum(kappa, _LARGEST)) / np.sqrt(np.maximum(kappa / _LARGEST, 1))
    exact = order * np.log(kappa / 2) - gammaln(order + 1) - np.log(np.maximum(scaled, 1e-300)) - kappa
    return np.where(scaled > 1e-300, exact, -(kappa**2) / (2 * dimensions))  # it underflows near zero


def draw_directions(pulls: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """For each row, a unit vector x with density proportional to exp(row.x), by Wood's method (1994)."""
    rest, kappa = pulls.shape[1] - 1, np.linalg.norm(pulls, axis=1)
    centres = np.where(kappa[:, None] > 0, pulls / np.maximum(kappa, 1e-300)[:, None], np.eye(1, rest + 1))
    b = rest / (2 * kappa + np.hypot(2 * kappa, rest))
    mode, cosines = (1 - b) / (1 + b), np.full(len(pulls), np.nan)
    while np.isnan(cosines).any():
        z = random.beta(rest / 2, rest / 2, len(pulls))
        tried = (1 - (1 + b) * z) / (1 - (1 - b) * z)
        odds = kappa * (tried - mode) + rest * np.log((1 - mode * tried) / (1 - mode**2))
        cosines = np.where(np.isnan(cosines) & (odds >= np.log(random.random(len(pulls)))), tried, cosines)
    aside = random.standard_normal(pulls.shape)
    aside -= np.vecdot(aside, centres)[:, None] * centres
    aside *= (np.sqrt(1 - cosines**2) / np.linalg.norm(aside, axis=1))[:, None]
    return cosines[:, None] * centres + aside


class Directions:
    def __init__(self, vectors: np.ndarray, concentrations: np.ndarray = CONCENTRATIONS) -> None:
        self.vectors = unit(vectors)
        self.concentrations = concentrations

    def draw(self, counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """kappa with mu integrated out, then mu."""
        sums, grid, dimensions = counts.T @ self.vectors, self.concentrations, self.vectors.shape[1]
        odds = np.outer(counts.sum(0), log_normalizer(grid, dimensions))
        odds -= log_normalizer(np.outer(np.linalg.norm(sums, axis=1), grid), dimensions)
        kappa = grid[(odds + random.gumbel(size=odds.shape)).argmax(1)]
        directions = draw_directions(kappa[:, None] * sums, random)
        logs = kappa * (self.vectors @ directions.T) + log_normalizer(kappa, dimensions)
        return np.exp(logs - logs.max(1, keepdims=True))
