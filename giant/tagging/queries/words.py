"""A query's words, and how much of it another text accounts for."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from giant.ontology.word_index import WordIndex, terms_of
from giant.text.keys import spell_lengths
from giant.text.normalize import is_chinese
from giant.text.stopwords import STOP_WORDS
from giant.text.words import split_words

MOST_WORDS = 24
OFF_HEAD = 0.7  # "drill" says less of "drill holder" than "holder" does
_AFTER_HEAD = frozenset("for with without in on by from to near under".split())


class Match(NamedTuple):
    score: float
    node: int
    reason: str  # name, query, part or similar
    places: frozenset[int]  # of the query's words that it accounts for


def _halves(word: str) -> list[str]:
    """The word splitter leaves compounds such as 喜剧电影 whole."""
    return [word[:-2], word[-2:]] if len(word) > 3 and is_chinese(word) and word not in STOP_WORDS else [word]


@lru_cache(maxsize=1 << 16)
def content_words(text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A wording's words that are no stop words, each with its terms."""
    words = (word for word in split_words(spell_lengths(text)) if word not in STOP_WORDS)
    return tuple((word, tuple(terms)) for word in words if (terms := terms_of(word)))


class Query:
    """A query's words, and how much of it each one is."""

    def __init__(self, text: str, index: WordIndex) -> None:
        self.text = text
        self.words = [half for word in split_words(spell_lengths(text)) for half in _halves(word)][
            :MOST_WORDS
        ]
        self.terms = {n: terms_of(word) for n, word in enumerate(self.words) if word not in STOP_WORDS}
        self.terms = {n: terms for n, terms in self.terms.items() if terms}
        self.all_terms = {term for terms in self.terms.values() for term in terms}
        self.weigh = lru_cache(None)(index.weight)
        self.weights = {n: sum(map(self.weigh, terms)) for n, terms in self.terms.items()}
        self.total = sum(self.weights.values()) or 1.0
        self._ends = [0, *accumulate(map(len, self.words))]
        self._joined = "".join(self.words)
        tail = next((n for n, word in enumerate(self.words) if n and word in _AFTER_HEAD), len(self.words))
        self.head = max((n for n in self.terms if n < tail and not self.words[n][0].isdigit()), default=-1)

    def part(
        self, node: int, places: frozenset[int], trust: float, reason: str, lacks: bool = False
    ) -> Match:
        """`lacks` says that some of a word is missing, though its place is taken."""
        places = places.intersection(self.terms)
        if len(places) == len(self.terms) and not lacks:
            return Match(trust * 0.95, node, reason, places)
        share = sum(self.weights[n] for n in places) / self.total
        return Match(
            trust * (0.3 + 0.6 * share) * (1 if self.head in places else OFF_HEAD), node, "part", places
        )

    def echoes(self, word: str) -> bool:
        """Whether it is a longer or shorter form of a Chinese word of the query: 汽车 and 车."""
        own = (self.words[n] for n in self.terms)
        return is_chinese(word) and any(word.endswith(other) or other.endswith(word) for other in own)

    def places_of(self, word: str, terms: tuple[str, ...]) -> set[int] | None:
        """Where another text's word stands in the query. A short Chinese one must end where a word does."""
        if not is_chinese(word):
            if not self.all_terms.issuperset(terms):
                return None
            return {n for n, own in self.terms.items() if set(own) <= set(terms)} or None
        start = self._joined.find(word)
        end = start + len(word)
        if (
            start < 0
            or (len(word) < 3 and end not in self._ends)
            or (len(word) < 2 and start not in self._ends)
        ):
            return None
        return {n for n in range(len(self.words)) if self._ends[n] < end and start < self._ends[n + 1]}
