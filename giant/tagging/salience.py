"""Which of the entities that a text mentions it is about: KESM (Xiong et al., SIGIR 2018).

An entity's vector is compared with each mention and each word of the text, and Gaussian kernels count
the cosines in soft bins. A linear layer ranks on those counts and on where the mentions stand.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from giant.learning.arrays import ranges
from giant.learning.logistic import fit_logistic
from giant.ontology.hierarchy import pair_codes, split_codes
from giant.tagging.matrices import highest, matrix_of
from giant.tagging.meanings import word_vectors
from giant.text.words import Tokens

BINS = 40  # cosines are rounded, so that a kernel is computed once a bin and not once a pair
_COSINES = np.linspace(-1, 1, BINS + 1)
_MEANS, _WIDTHS = np.array([1, *np.linspace(0.9, -0.9, 10)]), np.array([1e-3] + [0.1] * 10)
_KERNELS = np.exp(-(((_COSINES[:, None] - _MEANS) / _WIDTHS) ** 2) / 2)
FEATURES = 2 * len(_MEANS) + 4
PAIRS = 20  # of a salient entity with others, in training
_SENTENCE_END = re.compile(r"[。!?;]|\.\s")


def sentence_numbers(tokens: Tokens) -> np.ndarray:
    """Each token's sentence, counted through all the texts."""
    ends = np.array([_SENTENCE_END.search(gap) is not None for gap in tokens.separators], bool)
    return np.cumsum(ends[tokens.gaps] | (tokens.positions == 0)) - 1


@dataclass(frozen=True)
class Entities:
    """A row for each distinct entity of each text, in order of text."""

    text: np.ndarray
    node: np.ndarray
    features: np.ndarray


def describe_entities(tokens: Tokens, mentions: pd.DataFrame, vectors: np.ndarray) -> Entities:
    """`mentions` has text, node and start; `vectors` has a unit row for each node."""
    entity, codes = pd.factorize(
        pair_codes(mentions["text"].to_numpy(), mentions["node"].to_numpy()), sort=True
    )
    text, node = split_codes(codes)
    size, start = len(codes), mentions["start"].to_numpy()
    counts, meanings = np.bincount(entity, minlength=size), word_vectors(tokens.vocabulary)
    content = np.count_nonzero(meanings, axis=1)[tokens.words] > 0
    words = matrix_of(content, tokens.texts, tokens.words, (len(tokens.lengths), len(meanings)))
    pooled = np.zeros((size, 2, len(_MEANS)))
    bounds = np.searchsorted(text, np.arange(len(tokens.lengths) + 1))
    for row in np.flatnonzero(np.diff(bounds)).tolist():
        own, said = slice(*bounds[row : row + 2]), slice(*words.indptr[row : row + 2])
        entities = vectors[node[own]]
        pooled[own, 0] = _pool(entities @ entities.T, counts[own])
        pooled[own, 1] = _pool(entities @ meanings[words.indices[said]].T, words.data[said])
    position, length = tokens.positions[start], tokens.lengths[tokens.texts[start]]
    early = highest(entity, 1 / (1 + position), size)
    tenths = matrix_of(np.ones(len(entity)), entity, 10 * position // length, (size, 10)).getnnz(axis=1)
    places = [np.log(counts), np.log(early) / 2, np.log(tenths), highest(entity, position / length, size)]
    return Entities(text, node, np.column_stack([np.log1p(pooled).reshape(size, FEATURES - 4), *places]))


def _pool(cosines: np.ndarray, counts: np.ndarray) -> np.ndarray:
    bins = ((cosines + 1) * (BINS / 2) + 0.5).astype(np.int64) + (BINS + 1) * np.arange(len(cosines))[:, None]
    histogram = np.bincount(bins.ravel(), np.tile(counts, len(cosines)), (BINS + 1) * len(cosines))
    return histogram.reshape(-1, BINS + 1) @ _KERNELS


def contrasts(entities: Entities, salient: np.ndarray) -> np.ndarray:
    """The features of each salient entity, less those of others in its text."""
    others, chosen = np.flatnonzero(~salient), np.flatnonzero(salient)
    low, high = (
        np.searchsorted(entities.text[others], entities.text[chosen], side) for side in ("left", "right")
    )
    counts = np.minimum(high - low, PAIRS)
    steps = ranges(np.zeros_like(counts), counts) * np.repeat((high - low) / np.maximum(counts, 1), counts)
    rivals = others[np.repeat(low, counts) + steps.astype(np.int64)]
    return (entities.features[np.repeat(chosen, counts)] - entities.features[rivals]).astype(np.float32)


def fit_salience(differences: np.ndarray, prior: np.ndarray, strength: float = 100) -> np.ndarray:
    """The linear layer under a pairwise logistic loss, drawn towards `prior`."""
    ordered = np.arange(len(differences)) % 2 == 0
    return fit_logistic(np.where(ordered[:, None], differences, -differences), ordered, prior, strength)
