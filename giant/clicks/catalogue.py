"""The words of a log's titles: the dictionary by which its queries' spelling and wording are judged."""

import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from giant.clicks.graph import matrix, values_at
from giant.clicks.log import ClickLog
from giant.text.keys import singular
from giant.text.normalize import normalize
from giant.text.words import tokenize

_BATCH = 2_000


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

    def count_pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return values_at(self.pairs, left, right)

    def cosines(
        self, bags: sparse.csr_array, rows: np.ndarray, other_bags: sparse.csr_array, other_rows: np.ndarray
    ) -> np.ndarray:
        """TF-IDF cosines between rows of two tables whose columns are the catalogue's words."""
        rarity = sparse.diags_array(np.log1p(self.holds.shape[0] / np.maximum(self.counts, 1)))
        cosines = np.zeros(len(rows))
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            a, b = bags[rows[batch]] @ rarity, other_bags[other_rows[batch]] @ rarity
            lengths = np.sqrt(a.power(2).sum(axis=1) * b.power(2).sum(axis=1))
            cosines[batch] = (a * b).sum(axis=1) / np.maximum(lengths, 1e-12)
        return cosines

    @cached_property
    def pairs(self) -> sparse.csr_array:
        """Words by words: how often the titles write the one just before the other."""
        follows = np.flatnonzero(self.documents[1:] == self.documents[:-1])
        return matrix(self.tokens[follows], self.tokens[follows + 1], 1, (self.unknown + 1, self.unknown + 1))


_catalogues: dict[int, Catalogue] = {}


def catalogue_of(log: ClickLog) -> Catalogue:
    """Made once for the stages that share a log, and freed with it."""
    if id(log) not in _catalogues:
        _catalogues[id(log)] = Catalogue(log.documents["title"].tolist())
        weakref.finalize(log, _catalogues.pop, id(log))
    return _catalogues[id(log)]
