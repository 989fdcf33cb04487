"""Articles as sentences of weighted terms, and the document frequencies behind the weights."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.sparse import indicator, tf_idf, unit_rows
from giant.phrases.lexicon import load_lexicon
from giant.text.keys import singular
from giant.text.normalize import normalize
from giant.text.stopwords import FUNCTION_WORDS
from giant.text.words import split_words

BUCKETS = 1 << 20
SENTENCES = 12  # the title, then the text's; the last one takes all that remain
TEXT_BYTES = 3000  # 1,000 Chinese characters or 500 English words: news says what happened first
TITLE_WORDS = 30
TITLE_WEIGHT = 3
MAX_RARITY = 9.0
SETTLED = 300  # articles, at which the stream's own frequencies have half of their say

_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_SENTENCE_END = re.compile(r"[。!?]|(?<!\b[a-z])(?<!\b[md]r)\.\s")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=([bdgmnpt]))\1)?(?:ing|ed|e)$")


@lru_cache(maxsize=1 << 16)  # an article is counted, matched and then placed in its tree
def _sentences(title: str, text: str) -> tuple[str, ...]:
    """Each sentence as words with spaces between. Without a title, the first sentence stands for it."""
    title, text = (
        normalize(_MARKUP.sub(" ", part[: 10 * TEXT_BYTES]).encode()[:TEXT_BYTES].decode(errors="ignore"))
        for part in (title, text.replace("\n", "。"))
    )
    parts = [title, *_SENTENCE_END.split(text.removeprefix(title))]
    first, *rest = [words for part in parts if (words := split_words(part))] or [[]]
    rest = [words for words in (first[TITLE_WORDS:], *rest) if words]
    return tuple(" ".join(words) for words in (first[:TITLE_WORDS], *rest))


def _stem(word: str) -> str:
    return _ENDING.sub("", singular(word.removesuffix("'s"))) if word.isascii() else word


@dataclass(frozen=True)
class Terms:
    """The content words of some articles, in order: each one's article, sentence and term."""

    article: np.ndarray
    sentence: np.ndarray
    term: np.ndarray
    words: list[str]  # a spelling of each term
    buckets: np.ndarray  # each term's place in the statistics
    rarity: np.ndarray  # each term's inverse document frequency
    hours: np.ndarray  # each article's time, or NaN
    streamed: bool  # whether the articles come from a stream, or as lone pairs

    def __len__(self) -> int:
        return len(self.hours)

    def gaps(self, pairs: np.ndarray) -> np.ndarray:
        """The hours between the articles of each pair, or NaN."""
        return np.abs(self.hours[pairs[:, 0]] - self.hours[pairs[:, 1]])

    def counts(self, first: int = 0, stop: int = SENTENCES) -> sparse.csr_matrix:
        """Articles x terms, over a range of sentences."""
        inside = (self.sentence >= first) & (self.sentence < stop)
        return indicator(self.article[inside], self.term[inside], (len(self), len(self.words)))

    def weigh(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        return tf_idf(counts, self.rarity)

    @cached_property
    def vectors(self) -> sparse.csr_matrix:
        """A unit TF-IDF row for each article. Its heaviest terms are the article's keywords."""
        return self.weigh(TITLE_WEIGHT * self.counts(0, 1) + self.counts(1))

    def word_pairs(self, stop: int = SENTENCES) -> sparse.csr_matrix:
        """Unit rows of the hashed pairs of neighbouring terms, which show copied wording."""
        left = np.flatnonzero((np.diff(self.article) == 0) & (self.sentence[1:] < stop))
        pairs = (self.buckets[self.term[left]] * 1_000_003 + self.buckets[self.term[left + 1]]) % (
            BUCKETS - 3
        )
        return unit_rows(indicator(self.article[left], pairs, (len(self), BUCKETS)).sign())


def _rarity(words: list[str], buckets: np.ndarray, statistics: np.ndarray | None) -> np.ndarray:
    """The language's rarity blended with the stream's, which alone would discount its own subject."""
    zipf = np.array([*map(load_lexicon().frequency, words)])
    rarity = np.clip((7 - zipf) * np.log(10), 0.5, MAX_RARITY)
    if statistics is not None:
        total = int(statistics[-1])
        seen = np.log((total + 1) / (statistics[buckets] + 0.5)).clip(0, MAX_RARITY)
        rarity += 0.6 * total / (total + SETTLED) * (seen - rarity)
    return rarity.astype(np.float32)


def _tokens(articles: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str], np.ndarray]:
    texts = [*map(_sentences, articles.title.tolist(), articles.text.tolist())]
    places = np.array([(a, s) for a, text in enumerate(texts) for s in range(len(text))], np.int32)
    sentences = [sentence.split() for sentence in chain.from_iterable(texts)]
    article, sentence = places.reshape(-1, 2).repeat([*map(len, sentences)], axis=0).T
    word, words = pd.factorize(np.array([*chain.from_iterable(sentences)], object))
    hashes = np.array([zlib.crc32(_stem(word).encode()) % BUCKETS for word in words], np.int64)
    buckets, term = np.unique(hashes, return_inverse=True)
    # A term's commonest spelling in the language, so that it does not depend on the articles' order.
    order = np.argsort([*map(load_lexicon().frequency, words)], kind="stable")
    spellings = np.empty(len(buckets), object)
    spellings[term[order]] = words[order]
    kept = np.array([word not in FUNCTION_WORDS for word in words], bool)[word]
    return article[kept], sentence[kept].clip(max=SENTENCES - 1), term[word[kept]], [*spellings], buckets


def read_terms(articles: pd.DataFrame, statistics: np.ndarray | None) -> Terms:
    """Without statistics, terms are weighed by the language alone."""
    article, sentence, term, words, buckets = _tokens(articles)
    hours = ((articles.time - pd.Timestamp(0, tz="UTC")).dt.total_seconds() / 3600).to_numpy(float)
    rarity = _rarity(words, buckets, statistics)
    return Terms(article, sentence, term, words, buckets, rarity, hours, statistics is not None)


def count_terms(articles: pd.DataFrame) -> np.ndarray:
    """The statistics of some articles: int32 counts of one fixed length, which add up over batches.

    They are how many articles hold each hashed term, then the number of articles.
    """
    article, _, term, _, buckets = _tokens(articles)
    holders = indicator(article, buckets[term], (len(articles), BUCKETS)).getnnz(axis=0)
    return np.append(holders, len(articles)).astype(np.int32)
