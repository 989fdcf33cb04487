"""Log-wide counts: all that a group's phrase depends on outside the group. Counts of partitions add up."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from giant.learning.arrays import hashes
from giant.phrases.arrays import mix
from giant.phrases.corpus import Corpus
from giant.phrases.groups import QUERIES
from giant.phrases.patterns import Patterns

# What a hashed count counts; a pair of neighbours in a title is counted under the hash of the two.
IN_QUERY, ENDS_QUERY, OPENS_TITLE, ENDS_TITLE, QUERY_PAIR, SEARCHED = range(6)


def squeeze(text: str) -> str:
    """For finding a phrase in a text however it is spaced or split into words."""
    return text.replace(" ", "").replace("-", "")


@dataclass(frozen=True)
class Counts:
    title_words: Counter[str] = field(default_factory=Counter)
    keys: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint32))  # sorted
    values: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros(keys.shape, np.int32)
        order = np.argsort(keys, None)  # searching in order spares the processor's cache
        found = np.empty(keys.shape, np.int64)
        found.flat[order] = np.searchsorted(self.keys, keys.flat[order]).clip(max=len(self.keys) - 1)
        return np.where(self.keys[found] == keys, self.values[found], 0)

    def __add__(self, other: "Counts") -> "Counts":
        keys, where = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        values = np.bincount(where, np.concatenate([self.values, other.values]), len(keys))
        return Counts(self.title_words + other.title_words, keys, values.astype(np.int32))

    def __neg__(self) -> "Counts":
        return Counts(Counter({word: -n for word, n in self.title_words.items()}), self.keys, -self.values)

    def at_least(self, count: int) -> "Counts":
        words = Counter({word: n for word, n in self.title_words.items() if n >= count})
        return Counts(words, self.keys[self.values >= count], self.values[self.values >= count])


def _words_of(corpus: Corpus, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token of the distinct texts: its word, its hash and whether it ends its text."""
    tokens = corpus.tokens
    chosen = np.zeros(len(corpus.texts), bool)
    chosen[texts] = True
    kept = chosen[tokens.texts]
    last = tokens.positions == tokens.lengths[tokens.texts] - 1
    return tokens.words[kept], hashes(tokens.vocabulary)[tokens.words[kept]], last[kept]


def _pairs(word_hashes: np.ndarray, last: np.ndarray) -> np.ndarray:
    return mix(word_hashes[:-1], word_hashes[1:])[~last[:-1]]


def _counted(title_words: Counter[str], keys: list[np.ndarray]) -> Counts:
    distinct, values = np.unique(np.concatenate(keys), return_counts=True)
    return Counts(title_words, distinct, values.astype(np.int32))


def count_titles(corpus: Corpus) -> Counts:
    """The words and pairs of the titles: the part of the counts that a model remembers."""
    words, word_hashes, last = _words_of(corpus, corpus.members[:, QUERIES:])
    vocabulary = corpus.tokens.vocabulary
    counts = np.bincount(words, minlength=len(vocabulary)).tolist()
    return _counted(
        Counter({word: count for word, count in zip(vocabulary, counts, strict=True) if count}),
        [
            _pairs(word_hashes, last),
            mix(word_hashes[np.roll(last, 1)], OPENS_TITLE),
            mix(word_hashes[last], ENDS_TITLE),
        ],
    )


def count_queries(corpus: Corpus, patterns: Patterns) -> Counts:
    _, word_hashes, last = _words_of(corpus, corpus.members[:, :QUERIES])
    searched = hashes(squeeze(patterns.strip(corpus.texts[lead])) for lead in corpus.leads.tolist())
    return _counted(
        Counter(),
        [
            mix(word_hashes, IN_QUERY),
            mix(word_hashes[last], ENDS_QUERY),
            mix(_pairs(word_hashes, last), QUERY_PAIR),
            mix(searched, SEARCHED),
        ],
    )
