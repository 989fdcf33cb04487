"""The words of a log's titles: the dictionary by which its queries' spelling and wording are judged."""

import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from giant.clicks.graph import matrix
from giant.clicks.log import ClickLog
from giant.text.keys import singular
from giant.text.normalize import normalize
from giant.text.words import tokenize


class Catalogue:
    """Words are normalised and singular. One more word than `words` lists, `unknown`, is in no title."""

    def __init__(self, titles: Sequence[str]) -> None:
        # Titles repeat their words so much that reading each distinct run of characters once is 4x faster.
        runs = pc.utf8_split_whitespace(pa.array(titles, pa.large_string()))
        distinct = runs.flatten().dictionary_encode()
        tokens = tokenize([normalize(run) for run in distinct.dictionary.to_pylist()])
        singulars, words = pd.factorize(np.array([singular(word) for word in tokens.vocabulary], object))
        run_of = distinct.indices.to_numpy()
        lengths = tokens.lengths[run_of]
        places = np.repeat(tokens.offsets[run_of + 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())

        self.words: list[str] = words.tolist()
        self.unknown = len(self.words)
        self._places = {word: place for place, word in enumerate(self.words)}
        self.tokens = singulars[tokens.words[places]]  # every title's words, end to end
        self.documents = np.repeat(pc.list_parent_indices(runs).to_numpy(), lengths)  # each token's title
        self.holds = matrix(self.documents, self.tokens, 1, (len(titles), self.unknown + 1)).sign()
        self.counts = self.holds.sum(axis=0)  # the titles that hold each word

    def find(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self._places.get(singular(word), self.unknown) for word in words], np.int64)

    def uses(self, word: str) -> bool:
        return singular(word) in self._places

    def pair_codes(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return left.astype(np.int64) * (self.unknown + 1) + right

    @cached_property
    def _follows(self) -> np.ndarray:
        return self.documents[1:] == self.documents[:-1]

    @cached_property
    def _pairs(self) -> np.ndarray:
        return np.sort(self.pair_codes(self.tokens[:-1], self.tokens[1:])[self._follows])

    def count_pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How often the titles write each left word just before its right word."""
        codes = self.pair_codes(left, right)
        return np.searchsorted(self._pairs, codes, "right") - np.searchsorted(self._pairs, codes)

    def holds_pairs(self, codes: np.ndarray) -> sparse.csr_array:
        """Titles by these distinct pairs: 1 where the title has the pair."""
        places = pd.Index(codes).get_indexer(self.pair_codes(self.tokens[:-1], self.tokens[1:]))
        found = self._follows & (places >= 0)
        return matrix(self.documents[1:][found], places[found], 1, (self.holds.shape[0], len(codes))).sign()


_catalogues: dict[int, Catalogue] = {}


def catalogue_of(log: ClickLog) -> Catalogue:
    """Made once for the stages that share a log, and freed with it."""
    if id(log) not in _catalogues:
        _catalogues[id(log)] = Catalogue(log.documents["title"].tolist())
        weakref.finalize(log, _catalogues.pop, id(log))
    return _catalogues[id(log)]
