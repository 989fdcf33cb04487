"""How a log uses its words: the evidence for parents, roles and entities."""

import weakref
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.log import ClickLog
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import of_nodes
from giant.text.keys import singular
from giant.text.linker import breaks_before
from giant.text.normalize import normalize
from giant.text.stopwords import STOP_WORDS
from giant.text.words import tokenize

_kept: dict[int, "Usage"] = {}


def usage_of(log: ClickLog) -> "Usage":
    """A log's words are split once, for as many stages as ask."""
    if id(log) not in _kept:
        _kept[id(log)] = Usage(log)
        weakref.finalize(log, _kept.pop, id(log))
    return _kept[id(log)]


def has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))


class Usage:
    """The log's titles, then its queries, as one run of tokens. A stem is a word without its plural."""

    def __init__(self, log: ClickLog) -> None:
        self.titles = len(log.documents)
        self._keys = pd.Index(log.documents["key"])
        texts = [*map(normalize, log.documents["title"].tolist()), *log.queries["text"].tolist()]
        self.tokens = tokenize(texts)
        codes, names = pd.factorize(np.array(list(map(singular, self.tokens.vocabulary)), object))
        self.stems = codes[self.tokens.words]
        self.vocabulary = pd.Index(names, dtype=object)
        self.counts = np.bincount(self.stems, minlength=len(names))
        self.opens_clause = breaks_before(self.tokens)
        self.in_title = self.tokens.texts < self.titles

    def stems_of(self, words: Sequence[str]) -> np.ndarray:
        """Each word's stem, or -1 if the log never uses it."""
        return self.vocabulary.get_indexer(pd.Index(list(map(singular, words)), dtype=object))

    def tokens_where(self, test: Callable[[str], bool]) -> np.ndarray:
        return np.array(list(map(test, self.tokens.vocabulary)), bool)[self.tokens.words]

    @cached_property
    def is_stop(self) -> np.ndarray:
        return self.tokens_where(STOP_WORDS.__contains__)

    @cached_property
    def is_number(self) -> np.ndarray:
        return self.tokens_where(has_digit)

    def tally(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen tokens each stem has; and a final 0, which stem -1 reads."""
        return np.bincount(self.stems[chosen], minlength=len(self.counts) + 1)

    def neighbours(self, chosen: np.ndarray | bool = True) -> sparse.csr_matrix:
        """Stems by stems: how often the first stands just before the second, among the chosen tokens."""
        second = np.flatnonzero(chosen & ~self.opens_clause)
        size = len(self.counts) + 1
        return count_matrix(self.stems[second - 1], self.stems[second], (size, size))

    def bonds(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How surely each pair of stems stands together: near 1 for "stainless steel", 0 for strangers."""
        counts = np.append(self.counts, 0) + 1
        return cells(self.neighbours(), left, right) / np.sqrt(counts[left] * counts[right])

    @cached_property
    def title_words(self) -> sparse.csr_matrix:
        """Documents by stems: 1 where the title has the word, unless it is a number or a stop word."""
        chosen = self.in_title & ~self.is_stop & ~self.is_number
        shape = (self.titles, len(self.counts) + 1)
        return count_matrix(self.tokens.texts[chosen], self.stems[chosen], shape).sign()

    def clicked(self, draft: Draft) -> sparse.csr_matrix:
        """Nodes by documents: the clicks."""
        documents = of_nodes(draft, draft.documents)
        columns = self._keys.get_indexer(documents["key"])
        clicks = documents["clicks"].to_numpy(float)
        return sparse.csr_matrix((clicks, (documents["node"], columns)), (len(draft.nodes), self.titles))


def count_matrix(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)


def cells(matrix: sparse.csr_matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """matrix[rows, columns] as a flat array, also for no cells."""
    if len(rows) == 0:
        return np.zeros(0)
    matrix.sum_duplicates()  # sorted rows are searched by bisection
    return np.asarray(matrix[np.asarray(rows), np.asarray(columns)]).ravel()
