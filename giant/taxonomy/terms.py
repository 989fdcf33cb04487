"""The terms of a log, each a content word or two in a row, with the queries and the titles that hold them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix
from giant.clicks.searches import Searches
from giant.text.keys import singular
from giant.text.stopwords import STOP_WORDS


@dataclass(frozen=True)
class Terms:
    """Term t is words[first[t]], then words[last[t]] if it is a pair. The words come first."""

    words: list[str]  # singular: the catalogue's, then those that only queries have
    first: np.ndarray
    last: np.ndarray
    queries: sparse.csr_array  # queries by terms
    titles: sparse.csr_array  # documents by terms
    ends: np.ndarray  # how many queries end with each term
    opens: np.ndarray  # whether each term, or its first word, mostly opens its titles, as a brand does

    @cached_property
    def searched(self) -> np.ndarray:
        """How many queries hold each term."""
        return self.queries.sum(axis=0)

    @cached_property
    def written(self) -> np.ndarray:
        """How many titles hold each term."""
        return self.titles.sum(axis=0)

    def is_pair(self, terms: np.ndarray) -> np.ndarray:
        return terms >= len(self.words)

    def words_of(self, term: int) -> list[str]:
        places = [self.first[term], self.last[term]] if term >= len(self.words) else [term]
        return [self.words[place] for place in places]


def _is_usable(word: str) -> bool:
    """No number, stop word or lone Chinese character."""
    return word.replace("'", "").isalpha() and word not in STOP_WORDS and (len(word) > 1 or word.isascii())


def find_terms(searches: Searches) -> Terms:
    catalogue, tokens = searches.catalogue, searches.tokens
    places, words = pd.factorize(np.array([*catalogue.words, *map(singular, tokens.vocabulary)], object))
    usable = np.array([_is_usable(word) for word in words], bool)
    count = len(words)

    # Queries and titles are read as one run of texts, the queries first.
    word = np.concatenate([places[len(catalogue.words) :][tokens.words], catalogue.tokens])
    text = np.concatenate([tokens.texts, len(searches.texts) + catalogue.documents])
    singles = np.flatnonzero(usable[word])
    starts = np.flatnonzero(usable[word[:-1]] & usable[word[1:]] & (text[:-1] == text[1:]))
    pairs, codes = pd.factorize(word[starts] * count + word[starts + 1])
    term, end = np.concatenate([word[singles], count + pairs]), np.concatenate([singles, starts + 1])
    shape = (len(searches.texts) + searches.clicks.shape[1], count + len(codes))
    holds = matrix(text[end], term, 1, shape).sign()
    first = np.concatenate([np.arange(count), codes // max(count, 1)])
    in_title = text[end] >= len(searches.texts)
    opening = (np.diff(text, prepend=-1) > 0)[np.concatenate([singles, starts])]
    opens = np.bincount(term[in_title], opening[in_title] - 0.5, shape[1]) > 0
    return Terms(
        words=words.tolist(),
        first=first,
        opens=opens | opens[first],
        last=np.concatenate([np.arange(count), codes % max(count, 1)]),
        queries=holds[: len(searches.texts)],
        titles=holds[len(searches.texts) :],
        ends=np.bincount(term[np.isin(end, tokens.offsets[1:] - 1)], minlength=shape[1]),
    )
