"""What is known of a word before any log is read: how common it is, and a small vector of its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from giant.learning.weights import BUNDLED, load_weights

VECTOR_SIZE = 48
VECTOR_SCALE = 32  # vectors are stored as bytes


@dataclass(frozen=True)
class Lexicon:
    rows: dict[str, int]  # row 0 is for unknown words
    zipf: np.ndarray  # log10 of a word's uses in a billion words
    vectors: np.ndarray

    def frequency(self, word: str) -> float:
        return float(self.zipf[self.rows.get(word, 0)])

    def vectors_of(self, words: Sequence[str]) -> np.ndarray:
        """An unknown Chinese word takes the mean of its first and last two characters."""
        get = self.rows.get
        rows = [
            (row, row)
            if (row := get(word, 0)) or word.isascii()
            else (get(word[:2]) or get(word[0], 0), get(word[-2:]) or get(word[-1], 0))
            for word in words
        ]
        pairs = self.vectors[np.array(rows, np.int64).reshape(-1, 2)]
        return pairs.sum(1, dtype=np.float32) / (2 * VECTOR_SCALE)


@cache
def load_lexicon() -> Lexicon:
    arrays, about = load_weights(BUNDLED / "lexicon", "lexicon")
    words = about["words"].split(" ")
    return Lexicon(dict(zip(words, range(len(words)), strict=True)), arrays["zipf"], arrays["vectors"])
