"""Titles as runs of words that can form a noun phrase, without the names of sites."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from giant.taxonomy.usage import has_digit
from giant.text.analysis import TAGS, Analyzer
from giant.text.linker import Linker, breaks_before
from giant.text.normalize import HAN, is_chinese
from giant.text.stopwords import ASKING_WORDS, STOP_WORDS
from giant.text.typos import dictionary_words
from giant.text.words import tokenize

MIN_STAMPS = 3  # a part that so many titles repeat whole is a site's name or a stock phrase
UNIT_SHARE = 0.4  # a word that follows a number this often is its unit
MIN_TAG_SHARE = 0.4  # one wrong tag must not part a phrase, so a word's uses vote
MIN_AFTER_DE = 0.2  # of the uses of a verb and a noun, those after 的 that make the two one noun

_DIMENSIONS = frozenset("w h d l wide high deep long thick tall length width height depth diameter".split())
_PARTS = re.compile(rf"\s*(?:[|_—»]+|--+|\s-\s|(?<=[{HAN}])-|-(?=[{HAN}]))\s*")
_ASKS_FOR = re.compile(
    rf"(?<=[{HAN}a-z])(?:一般|主要|通常)?都?会?有(?:哪些|那些|哪几种|些?什么样?|啥|何)的?(?=[{HAN}])"
)


def plain_titles(titles: Sequence[str]) -> list[str]:
    """Normalised titles less the parts that many repeat, with 糖尿病有哪些并发症 as 糖尿病的并发症."""
    parts = {title: [part for part in _PARTS.split(title) if part] for title in titles}
    stamps = Counter(chain.from_iterable(map(set, parts.values())))

    def plain(some: list[str]) -> str:
        own = [part for part in some if stamps[part] < MIN_STAMPS] or sorted(some, key=stamps.__getitem__)[:1]
        return _ASKS_FOR.sub("的", " | ".join(own))

    return [plain(parts[title]) for title in titles]


def _is_leftover(word: str) -> bool:
    """An adverb that passes for a noun, or a noun that the splitter ran into the next word (药好)."""
    if not is_chinese(word):
        return word == "only"
    last = dictionary_words(word)[-1]
    return (len(last) == 1 and (last in STOP_WORDS or last in "好会")) or word[2:].endswith(tuple("前后时"))


def previous(values: np.ndarray) -> np.ndarray:
    return np.roll(values, 1)


def following(values: np.ndarray) -> np.ndarray:
    return np.roll(values, -1)


class TitleWords:
    """What each token of some titles can be in a noun phrase."""

    def __init__(self, titles: Sequence[str], analyzer: Analyzer, names: Sequence[str]) -> None:
        self.tokens = tokens = tokenize(titles)
        self.words = np.array(tokens.vocabulary, object)[tokens.words]
        self.gaps = np.array(tokens.separators, object)[tokens.gaps]
        self.is_chinese, self.is_de = self.where(is_chinese), self.words == "的"
        self.opens = breaks_before(tokens)
        self.is_asking = self.where(ASKING_WORDS.__contains__)
        self.is_stop = self.where(STOP_WORDS.__contains__)
        self._tags = analyzer.parse(tokens).tags if len(self.words) else tokens.words

        self.mentions = Linker(names).longest(tokens)
        self.inside_name = self._covered(self.mentions["start"] + 1, self.mentions["end"])
        named = self._covered(self.mentions["start"], self.mentions["end"])
        number = self.where(has_digit)
        counted = previous(number) & ~self.opens
        self.is_measure = number | (counted & (self.share(counted) > UNIT_SHARE)) | (self.words == "x")
        sized = previous(self.is_measure) & ~self.opens & ~self.is_chinese
        self.is_measure |= self.where(_DIMENSIONS.__contains__) & sized
        self.is_measure &= ~named
        content = ~self.is_stop & ~self.is_measure & ~self.where(_is_leftover) & ~self._signatures()
        self.is_noun = named | (content & (self._mostly("NOUN", "PROPN") | self._verbal_nouns()))
        self.is_adjective = content & ~self.is_chinese & self._mostly("ADJ")
        participle = self.where(lambda word: word.endswith(("ed", "ing")))
        self.is_member = self.is_noun | (content & (participle | self._mostly("NOUN", "PROPN", "ADJ")))
        # Whether a token continues the run of the token before it.
        spaced = np.isin(self.gaps, ["", "-"]) | ((self.gaps == " ") & ~self.is_chinese)
        member = self.is_member | (self.is_de & previous(self.is_noun) & following(self.is_member))
        self.continues = (member & previous(member) & spaced & ~self.opens) | self.inside_name

    def where(self, test: Callable[[str], bool]) -> np.ndarray:
        return np.array(list(map(test, self.tokens.vocabulary)), bool)[self.tokens.words]

    def share(self, chosen: np.ndarray) -> np.ndarray:
        """For each token, the share of its word's uses that are chosen."""
        words = self.tokens.words
        return np.bincount(words, chosen)[words] / np.bincount(words)[words]

    def so_far(self, chosen: np.ndarray) -> np.ndarray:
        """Whether a token or an earlier one of its title is chosen."""
        return pd.Series(chosen).groupby(self.tokens.texts).cummax().to_numpy(bool)

    @cached_property
    def bonded(self) -> np.ndarray:
        """Whether each token is the second half of a term, as in "stainless steel"."""
        ids = self.tokens.words
        pairs = pd.Series(previous(ids) * len(ids) + ids).where(self.continues)
        together, uses = pairs.map(pairs.value_counts()).fillna(0).to_numpy(), np.bincount(ids)[ids]
        return (together >= MIN_STAMPS) & (2 * together > np.minimum(uses, previous(uses)))

    def _mostly(self, *tags: str) -> np.ndarray:
        return self.share(np.isin(self._tags, [TAGS.index(tag) for tag in tags])) >= MIN_TAG_SHARE

    def _covered(self, starts: pd.Series, ends: pd.Series) -> np.ndarray:
        size = len(self.words) + 1
        return np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))[:-1] > 0

    def _verbal_nouns(self) -> np.ndarray:
        """治疗 is a noun in 癫痫的治疗; and in 癫痫治疗方法, since other titles write 的治疗方法."""
        after_de = previous(self.is_de) & ~self.opens & self.where(lambda word: len(word) > 1)
        pairs = self.tokens.words * len(self.tokens.vocabulary) + following(self.tokens.words)
        is_compound = pd.Series(after_de).groupby(pairs).transform("mean").to_numpy() >= MIN_AFTER_DE
        is_compound &= following(self._mostly("NOUN") & ~self.opens & ~self.is_stop)
        return (after_de | is_compound) & self._mostly("VERB", "NOUN")

    def _signatures(self) -> np.ndarray:
        """Sites' names with no mark before them: they stay near the end, even after a finished question."""
        tokens = self.tokens
        late = tokens.positions >= tokens.lengths[tokens.texts] - 2
        answers = late & previous(self.where(frozenset("吗呢啊呀吧").__contains__)) & ~self.opens
        return (np.bincount(tokens.words, answers)[tokens.words] >= MIN_STAMPS) & (self.share(late) > 0.5)
