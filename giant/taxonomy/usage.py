"""How a log uses its words: the evidence for parents, roles and entities."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.catalogue import catalogue_of
from giant.clicks.graph import matrix, values_at
from giant.clicks.log import ClickLog, once_per_log
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import of_nodes
from giant.text.keys import singular
from giant.text.linker import breaks_before
from giant.text.stopwords import STOP_WORDS
from giant.text.words import tokenize

CHANCE_USES = 10  # two rare words may always stand together by chance


@once_per_log
def usage_of(log: ClickLog) -> "Usage":
    return Usage(log)


def has_digit(word: str) -> bool:
    return not word.isalpha() and any(map(str.isdigit, word))


class Usage:
    """The log's titles, then its queries, as one run of tokens. A stem is a word without its plural."""

    def __init__(self, log: ClickLog) -> None:
        self.titles = len(log.documents)
        self._queries, self._clicks = pd.Index(log.queries["text"]), log.clicks
        self.tokens = catalogue_of(log).written.followed_by(tokenize(log.queries["text"].tolist()))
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

    @cached_property
    def follows_hyphen(self) -> np.ndarray:
        return np.array([gap == "-" for gap in self.tokens.separators], bool)[self.tokens.gaps]

    @cached_property
    def hyphenated(self) -> set[tuple[str, str]]:
        """The pairs of stems that the log writes with a hyphen more than once, such as "drop-in"."""
        left, right = (self.neighbours(self.follows_hyphen) > 1).nonzero()
        return set(zip(self.vocabulary[left], self.vocabulary[right], strict=True))

    @cached_property
    def pairs(self) -> sparse.csr_array:
        """`neighbours` among all tokens."""
        return self.neighbours(True)

    def tally(self, chosen: np.ndarray) -> np.ndarray:
        """How many of the chosen tokens each stem has; and a final 0, which stem -1 reads."""
        return np.bincount(self.stems[chosen], minlength=len(self.counts) + 1)

    def neighbours(self, chosen: np.ndarray | bool) -> sparse.csr_array:
        """Stems by stems: how often the first stands just before the second, among the chosen tokens."""
        second = np.flatnonzero(chosen & ~self.opens_clause)
        size = len(self.counts) + 1
        return matrix(self.stems[second - 1], self.stems[second], 1, (size, size))

    def bonds(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """How surely each pair of stems stands together: near 1 for "stainless steel", 0 for strangers."""
        counts = np.append(self.counts, 0) + CHANCE_USES
        return values_at(self.pairs, left, right) / np.maximum(counts[left], counts[right])

    @cached_property
    def title_words(self) -> sparse.csr_array:
        """Documents by stems: 1 where the title has the word, unless it is a number or a stop word."""
        chosen = self.in_title & ~self.is_stop & ~self.is_number
        shape = (self.titles, len(self.counts) + 1)
        return matrix(self.tokens.texts[chosen], self.stems[chosen], 1, shape).sign()

    def query_nodes(self, draft: Draft) -> np.ndarray:
        """The node of each of the log's queries, or -1."""
        queries = of_nodes(draft, draft.queries)
        nodes = np.full(len(self._queries), -1)
        nodes[self._queries.get_indexer(queries["text"])] = queries["node"]
        return nodes

    def clicked(self, draft: Draft) -> sparse.csr_array:
        """Nodes by documents: 1 where there is a click. The draft itself keeps only a group's heaviest."""
        nodes = self.query_nodes(draft)[self._clicks["query"].to_numpy(int)]
        documents = self._clicks["document"][nodes >= 0]
        return matrix(nodes[nodes >= 0], documents, 1, (len(draft.nodes), self.titles)).sign()
