"""The terms of a log, each a content word or two in a row, with the queries and the titles that hold them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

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


def _slots(word: np.ndarray, usable: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each token's two terms (its word, and the pair that ends with it), which of them hold, and the pairs.

    The arrays are narrow, since in a large log fresh memory is most of the cost.
    """
    filled = np.stack([usable[word], usable[word] & np.roll(usable[word], 1)], axis=1)
    filled[starts, 1] = False
    seconds = np.flatnonzero(filled[:, 1])
    pairs, codes = pd.factorize(word[seconds - 1].astype(np.int64) * len(usable) + word[seconds])
    slots = np.stack([word, word], axis=1)
    slots[seconds, 1] = len(usable) + pairs
    return slots, filled, codes


def find_terms(searches: Searches) -> Terms:
    catalogue, tokens = searches.catalogue, searches.tokens
    places, words = pd.factorize(np.array([*catalogue.words, *map(singular, tokens.vocabulary)], object))
    usable = np.array([_is_usable(word) for word in words], bool)
    count = len(words)

    # Queries and titles are read as one run of texts, the queries first.
    word = np.concatenate([places[len(catalogue.words) :][tokens.words], catalogue.tokens], dtype=np.int32)
    offsets = np.append(tokens.offsets, len(tokens.words) + catalogue.written.offsets[1:])
    starts, ends = offsets[:-1][np.diff(offsets) > 0], tokens.offsets[1:][tokens.lengths > 0] - 1
    slots, filled, codes = _slots(word, usable, starts)
    size = count + len(codes)

    term = slots[filled]
    bounds = np.append(0, filled.sum(axis=1, dtype=np.int8).cumsum())[offsets]
    uses = sparse.csr_array((np.ones(len(term), np.float32), term, bounds), (len(offsets) - 1, size))
    uses.sum_duplicates()
    queries, titles = uses[: len(searches.texts)], uses[len(searches.texts) :]
    starts = starts[starts >= len(tokens.words)]
    follows = starts[starts + 1 < len(word)] + 1
    opening = np.append(slots[starts, 0][filled[starts, 0]], slots[follows, 1][filled[follows, 1]])
    opens = 2 * np.bincount(opening, minlength=size) > titles.sum(axis=0)
    for table in (queries, titles):
        table.data[:] = 1
    first = np.append(np.arange(count), codes // max(count, 1))
    return Terms(
        words=words.tolist(),
        first=first,
        opens=opens | opens[first],
        last=np.append(np.arange(count), codes % max(count, 1)),
        queries=queries,
        titles=titles,
        ends=np.bincount(slots[ends][filled[ends]], minlength=size),
    )
