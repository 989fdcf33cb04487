"""A guess at how a query was meant to be spelt. It joins the group's graph, and the network decides."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from giant.phrases.arrays import hashes, mix
from giant.phrases.counts import Counts
from giant.phrases.lexicon import Lexicon
from giant.text.keys import singular

# All on the Zipf scale, where 1 is a factor of ten.
COMMON = 3.2  # a word this common is only doubted when a title has one like it
KNOWN = 2.4  # a suggestion must be this common
EDIT = 2.2  # the price of one edit
SPLIT = 1.6
IN_TITLES = 1.8  # the gain for being in the group's own titles
IN_CONTEXT = 1.0  # the gain for each pair of neighbours that some title has


class Speller:
    def __init__(self, lexicon: Lexicon, counts: Counts) -> None:
        self._lexicon, self._counts = lexicon, counts
        self.commonness = cache(self._commonness)
        self._suggestions = cache(self._suggest)

    def _commonness(self, word: str) -> float:
        """In the language or in the site's own titles, whichever is more."""
        count = self._counts.title_words[word]
        return max(self._lexicon.frequency(word), KNOWN + 1.1 * math.log10(count) if count else 0)

    @cached_property
    def _dictionary(self) -> dict[str, list[str]]:
        """Words by their first two and by their last three letters: a typo rarely changes both."""
        shelves = defaultdict(list)
        for word in self._lexicon.rows.keys() | self._counts.title_words.keys():
            if len(word) > 2 and word.isascii() and word.isalpha():
                shelves[word[:2]].append(word)
                shelves[word[-3:]].append(word)
        return shelves

    def _suggest(self, word: str) -> list[tuple[float, tuple[str, ...]]]:
        shelf = self._dictionary.get(word[:2], []) + self._dictionary.get(word[-3:], [])
        near = process.extract(word, shelf, scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=None)
        options: set[tuple[float, tuple[str, ...]]] = {
            (self.commonness(other) - EDIT * edits, (other,))
            for other, edits, _ in near
            if edits and self.commonness(other) >= KNOWN
        }
        for cut in range(2, len(word) - 1):
            parts = word[:cut], word[cut:]
            if (commonness := min(map(self.commonness, parts))) >= KNOWN:
                options.add((commonness - SPLIT - (min(map(len, parts)) < 3) * EDIT, parts))
        return sorted(options, reverse=True)[:4]

    def doubts(self, word: str) -> bool:
        return 3 < len(word) < 30 and word.isascii() and word.isalpha() and self.commonness(word) < COMMON

    def respell(
        self, query: Sequence[str], place: int, near: Sequence[str], titles: set[str]
    ) -> tuple[str, ...]:
        """The likeliest word or words for query[place], given the title words that are `near` it."""
        word = query[place]
        options = [(self.commonness(word), (word,)), *(self._suggestions(word) if self.doubts(word) else ())]
        for other in near:
            if singular(other) != singular(word):
                edits = 1 if other.startswith(word) else OSA.distance(word, other)
                options.append((self.commonness(other) - EDIT * edits, (other,)))
        if len(options) == 1:
            return (word,)
        before, after = query[max(place - 1, 0) : place], query[place + 1 : place + 2]
        runs = [[*before, *words, *after] for _, words in options]
        keys = hashes(word for run in runs for word in run)
        seen = (self._counts[mix(keys[:-1], keys[1:])] > 0).tolist()
        scored, start = [], 0
        for (score, words), run in zip(options, runs, strict=True):
            context = min(sum(seen[start : start + len(run) - 1]), 2)
            in_titles = sum(word in titles for word in words) / len(words)
            scored.append((score + IN_CONTEXT * context + IN_TITLES * in_titles, words))
            start += len(run)
        return max(scored)[1]
