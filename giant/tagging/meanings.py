"""Small vectors of what words and texts mean, from the bundled lexicon."""

import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from giant.learning.arrays import unit
from giant.learning.sparse import indicator
from giant.phrases.lexicon import VECTOR_SIZE, load_lexicon
from giant.text.stopwords import FUNCTION_WORDS
from giant.text.words import Tokens

_STRANGERS = 4096


def commonness(words: Sequence[str]) -> np.ndarray:
    """Each word's Zipf frequency in the language: about 7 for "the", and 0 if it is rare."""
    lexicon = load_lexicon()
    return lexicon.zipf[[lexicon.rows.get(word, 0) for word in words]].astype(np.float32)


def known_vectors(words: Sequence[str]) -> np.ndarray:
    """Unit vectors; zeros for a function word or one that the lexicon lacks."""
    return unit(load_lexicon().vectors_of(["" if word in FUNCTION_WORDS else word for word in words]))


@cache
def _arbitrary() -> np.ndarray:
    return unit(np.random.RandomState(0).standard_normal((_STRANGERS, VECTOR_SIZE)).astype(np.float32))


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """As `known_vectors`, but an unknown word has an arbitrary one, which is close to itself alone."""
    vectors = known_vectors(words)
    unknown = [
        row for row in np.flatnonzero(~vectors.any(axis=1)).tolist() if words[row] not in FUNCTION_WORDS
    ]
    vectors[unknown] = _arbitrary()[[zlib.crc32(words[row].encode()) % _STRANGERS for row in unknown]]
    return vectors


def text_vectors(tokens: Tokens, vectors: np.ndarray) -> np.ndarray:
    """Each text as the unit sum of its words' vectors, rare words weighing most."""
    weights = (7 - commonness(tokens.vocabulary)).clip(0.3, 4)[:, None]
    counts = indicator(tokens.texts, tokens.words, (len(tokens.lengths), len(tokens.vocabulary)))
    return unit(counts @ (weights * vectors))
