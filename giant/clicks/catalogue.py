"""The words of a log's titles: the dictionary by which its queries' spelling and wording are judged."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, values_at
from giant.clicks.log import ClickLog, once_per_log
from giant.text.keys import singular
from giant.text.words import tokenize_titles

_BATCH = 2_000


class Catalogue:
    """Words are normalised and singular. One more word than `words` lists, `unknown`, is in no title."""

    def __init__(self, titles: Sequence[str]) -> None:
        self.written = tokens = tokenize_titles(titles)  # with plurals and punctuation
        singulars, words = pd.factorize(np.array([singular(word) for word in tokens.vocabulary], object))
        self.words: list[str] = words.tolist()
        self.unknown = len(self.words)
        self._places = {word: place for place, word in enumerate(self.words)}
        self.tokens = singulars[tokens.words]  # every title's words, end to end
        self.documents = tokens.texts  # each token's title
        self.holds = matrix(self.documents, self.tokens, 1, (len(titles), self.unknown + 1)).sign()
        self.counts = self.holds.sum(axis=0)  # the titles that hold each word

    def find(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self._places.get(singular(word), self.unknown) for word in words], np.int64)

    def uses(self, word: str) -> bool:
        return singular(word) in self._places

    def count_pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return values_at(self.pairs, left, right)

    def cosines(
        self, bags: sparse.csr_array, rows: np.ndarray, other_bags: sparse.csr_array, other_rows: np.ndarray
    ) -> np.ndarray:
        """TF-IDF cosines between rows of two tables whose columns are the catalogue's words."""
        weights = np.log1p(self.holds.shape[0] / np.maximum(self.counts, 1)) ** 2
        cosines = np.zeros(len(rows))
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            a, b = bags[rows[batch]], other_bags[other_rows[batch]]
            lengths = np.sqrt((a.power(2) @ weights) * (b.power(2) @ weights))
            cosines[batch] = (a * b) @ weights / np.maximum(lengths, 1e-12)
        return cosines

    @cached_property
    def pairs(self) -> sparse.csr_array:
        """Words by words: how often the titles write the one just before the other."""
        follows = np.flatnonzero(self.documents[1:] == self.documents[:-1])
        return matrix(self.tokens[follows], self.tokens[follows + 1], 1, (self.unknown + 1, self.unknown + 1))


@once_per_log
def catalogue_of(log: ClickLog) -> Catalogue:
    return Catalogue(log.documents["title"].tolist())
