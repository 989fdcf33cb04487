"""Logistic regression for a handful of features, without torch."""

import numpy as np
from scipy.special import expit


def fit_logistic(
    features: np.ndarray, positive: np.ndarray, prior: np.ndarray, strength: float = 1
) -> np.ndarray:
    """Weights by Newton's method, drawn towards `prior`. Both classes weigh the same."""
    sizes = np.bincount(positive, minlength=2)
    importance = sizes.min() / np.maximum(sizes, 1)[positive.astype(int)]
    # The curvature's upper bound makes every step safe, however well the classes separate.
    curvature = (features.T * importance / 4) @ features + strength * np.eye(len(prior))
    weights = prior.astype(float)
    for _ in range(10):
        slope = features.T @ (importance * (expit(features @ weights) - positive)) + strength * (
            weights - prior
        )
        weights -= np.linalg.solve(curvature, slope)
    return weights
