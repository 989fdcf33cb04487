"""A guess at how a query was meant to be spelt. It joins the group's graph, and the network decides."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from giant.learning.arrays import hashes
from giant.phrases.arrays import mix
from giant.phrases.counts import Counts
from giant.phrases.lexicon import Lexicon
from giant.text.keys import singular

# All on the Zipf scale, where 1 is a factor of ten.
COMMON = 3.2  # a word this common is only doubted when a title has one like it
KNOWN = 2.4  # a suggestion must be this common
EDIT = 2.2  # the price of one edit
SPLIT = 2.6
IN_TITLES = 1.8  # the gain for being in the group's own titles
IN_CONTEXT = 1.0  # the gain for each pair of neighbours that some title has

Option = tuple[float, tuple[str, ...]]  # a score, and the word or words
_NO_VOWELS = str.maketrans("", "", "aeiou")
_NUMBER_AND_WORD = re.compile(r"([\d./-]+)([a-z]{3,})|([a-z]{4,})([\d./-]+)")


def _edits(typed: str, meant: str) -> int:
    """Wrong vowels are one slip however many ("sandles"), and people seldom miss a word's first letter."""
    if meant.startswith(typed):
        return 1
    edits = 1 if typed.translate(_NO_VOWELS) == meant.translate(_NO_VOWELS) else OSA.distance(typed, meant)
    return edits + (typed[0] != meant[0])


class Speller:
    def __init__(self, lexicon: Lexicon, counts: Counts) -> None:
        self._lexicon, self._counts = lexicon, counts
        self.commonness = cache(self._commonness)
        self.doubts = cache(self._doubts)
        self._suggestions = cache(self._suggest)

    def _commonness(self, word: str) -> float:
        """In the language or in the site's own titles, whichever is more. A plural counts on its singular."""
        count = self._counts.title_words.get(word)
        own = max(self._lexicon.frequency(word), KNOWN + 1.1 * math.log10(count) if count else 0)
        return own if (one := singular(word)) == word else max(own, self.commonness(one) - 0.6)

    def _doubts(self, word: str) -> bool:
        if not (2 < len(word) < 30 and word.isascii()):
            return False
        return bool(word.isalpha() or _NUMBER_AND_WORD.fullmatch(word)) and self.commonness(word) < COMMON

    @cached_property
    def _dictionary(self) -> dict[str, list[str]]:
        """Words by their first two and by their last three letters: a typo rarely changes both."""
        shelves = defaultdict(list)
        for word in self._lexicon.rows.keys() | self._counts.title_words.keys():
            if word.isascii() and len(word) > 2 and word.isalpha():
                shelves[word[:2]].append(word)
                shelves[word[-3:]].append(word)
        return shelves

    def _edited(self, word: str, other: str) -> list[Option]:
        """The other word as a correction, in the number that the searcher typed."""
        if singular(other) == singular(word) or self.commonness(other) < KNOWN:
            return []
        forms = [other, other + "s"] if word.endswith("s") and not other.endswith("s") else [other]
        return [(self.commonness(form) - EDIT * _edits(word, form), (form,)) for form in forms]

    def _suggest(self, word: str) -> list[Option]:
        if match := _NUMBER_AND_WORD.fullmatch(word):  # "4inch", "nails18"
            parts = tuple(filter(None, match.groups()))
            return [(self.commonness(match[2] or match[3]) - 1, parts)]
        shelf = self._dictionary.get(word[:2], []) + self._dictionary.get(word[-3:], [])
        near = process.extract(word, shelf, scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=None)
        options = {option for other, _, _ in near for option in self._edited(word, other)}
        for cut in range(2, len(word) - 1):
            parts = word[:cut], word[cut:]
            if (commonness := min(map(self.commonness, parts))) >= KNOWN:
                options.add((commonness - SPLIT - (min(map(len, parts)) < 3) * EDIT, parts))
        return sorted(options, reverse=True)[:6]

    def _best(self, query: Sequence[str], place: int, near: Sequence[str], titles: set[str]) -> Option:
        """The likeliest reading of query[place], scored by how much likelier it is than the word as typed."""
        word = query[place]
        options = [(self.commonness(word), (word,)), *(self._suggestions(word) if self.doubts(word) else ())]
        if word.isalpha():
            options += [option for other in near for option in self._edited(word, other)]
        if len(options) == 1:
            return 0, (word,)
        before, after = query[max(place - 1, 0) : place], query[place + 1 : place + 2]
        runs = [[*before, *words, *map(singular, after)] for _, words in options]
        firsts = hashes(word for run in runs for word in run)
        seconds = hashes(singular(word) for run in runs for word in run)
        seen = (self._counts[mix(firsts[:-1], seconds[1:])] > 0).tolist()
        scored, start = [], 0
        for (score, words), run in zip(options, runs, strict=True):
            context = sum(seen[start : start + len(run) - 1])
            in_titles = sum(word in titles or singular(word) in titles for word in words) / len(words)
            scored.append((score + IN_CONTEXT * context + IN_TITLES * in_titles, words))
            start += len(run)
        score, words = max(scored)
        return score - scored[0][0], words

    def respell(
        self, query: Sequence[str], doubted: Mapping[int, list[str]], titles: set[str]
    ) -> list[Option]:
        """A reading of each word. `doubted` has the places to look at, each with the title words near it."""
        meant: list[Option] = [(0, (word,)) for word in query]
        for place, near in sorted(doubted.items()):
            if meant[place][1] != (query[place],) or query[place] in titles:
                continue
            meant[place] = self._best(query, place, near, titles)
            for first in range(max(place - 1, 0), min(place + 1, len(query) - 1)):
                left, right = meant[first][1], meant[first + 1][1]
                whole = "".join(left + right)  # "screw drivers" is one word in the titles
                if left and right and whole.isalpha() and (whole in titles or singular(whole) in titles):
                    meant[first : first + 2] = (IN_TITLES, (whole,)), (0, ())
        return meant
