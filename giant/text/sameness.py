"""Whether two texts name the same thing, judged by their words alone."""

import re
from dataclasses import dataclass
from functools import lru_cache

from giant.text.keys import phrase_key, singular, spell_lengths
from giant.text.normalize import is_chinese, normalize
from giant.text.stopwords import ASKING_WORDS, STOP_WORDS
from giant.text.synonyms import ASPECTS, CHINESE, ENGLISH, QUESTIONS, UNITS
from giant.text.words import split_words

# These bind the next word: a "fan with light" is no "light with fan", nor 北京到上海 the way back.
_BINDING = frozenset(
    "after at before between by during from in into no non not on over per than through to under via with "
    "within without 不 没 没有 无 非 到 至 转 译 比 从 向 对 被 把 给 带".split()
)
# Stop words that can tell two things apart: "vitamin a", "it jobs", "best buy", "gifts for her".
_TELLING = _BINDING | frozenset(
    "a all am best he her him his how i it me more most my other our she vs we when where who why you your "
    "我 你 他 她 我们 地 过 太 最 谁 几 多少 哪个 哪家 什么样 还是 吧".split()
)
_FILLERS = (STOP_WORDS - _TELLING) | {"会", "可", "时", "才能"}
_DANGLING = _FILLERS - ASKING_WORDS - set("么 呢 啊 呀 啦 嘛 哦 了".split())
_LISTED = CHINESE | QUESTIONS
_LISTED_WORD = re.compile("(" + "|".join(sorted(filter(str.isalpha, _LISTED), key=len, reverse=True)) + ")")
_MODAL = re.compile("可以|能够|能|会")
_NUMBER_OR_LETTERS = re.compile(r"[$#.]?\d+(?:[./:-]\d+)*%?|[^\W\d]+(?:[+#]+$)?")
_MOST_TERMS_TO_REORDER = 12


@dataclass(frozen=True, slots=True)
class Meaning:
    """A text's content words, each in one standard form."""

    terms: tuple[str, ...]
    asks: str  # what a Chinese question asks for, else ""

    @property
    def spelling(self) -> str:
        return self.asks + "".join(self.terms)

    @property
    def head(self) -> str:
        """The last term that is no measure: what kind of thing it is."""
        return next((term for term in reversed(self.terms) if "_" not in term), self.terms[-1])

    @property
    def letters(self) -> str:
        """Equal for all spacings and orders of the same words: only texts that share it need comparing."""
        return "".join(sorted(self.spelling))


def same_meaning(a: str, b: str) -> bool:
    """True for "gray floor tile" and "grey floor tiles"; not for "table lamp" and "lamp table"."""
    first, second = meaning_of(normalize(a)), meaning_of(normalize(b))
    return phrase_key(a) == phrase_key(b) or (same_words(first, second) and same_head(first, second))


def same_words(a: Meaning, b: Meaning) -> bool:
    """The same content words in any order and spacing, if each number and preposition keeps its word."""
    if a.spelling == b.spelling:
        return True
    if a.asks != b.asks or a.letters != b.letters or _bonds(a.terms) != _bonds(b.terms):
        return False
    if max(len(a.terms), len(b.terms)) > _MOST_TERMS_TO_REORDER:
        return False
    return _spells("".join(a.terms), b.terms) or _spells("".join(b.terms), a.terms)


def same_head(a: Meaning, b: Meaning) -> bool:
    return a.spelling == b.spelling or a.head.endswith(b.head) or b.head.endswith(a.head)


@lru_cache(maxsize=1 << 15)
def meaning_of(text: str) -> Meaning:
    """Read a normalised text."""
    words = _standard_words(spell_lengths(text))
    asks = {word for word in words if word[0] == "?"}
    if len(asks) > 1 or not ASPECTS.isdisjoint(words):
        asks.discard("?什么")
    # A text that ends in a function word was broken off, or ends in a name: "金银花可以", "take that".
    broken_off = words[-1:] if words and words[-1] in _DANGLING else []
    if "for" in words[1:-1]:  # a "cover for grill" is a "grill cover"
        cut = words.index("for", 1)
        words = words[cut:] + words[:cut]
    terms = _join_measures([word for word in words if word not in _FILLERS and word[0] != "?"] + broken_off)
    return Meaning(terms, "".join(sorted(asks))) if terms else Meaning((text,), "")


def _standard_words(text: str) -> list[str]:
    if not is_chinese(text):
        return [part for word in split_words(text) for part in _standard_parts(word)]
    words: list[str] = []
    # Listed words are found before segmenting, which cuts them differently from one text to the next.
    pieces = _LISTED_WORD.split(text)
    yes_or_no = any(_LISTED.get(piece) == "?吗" for piece in pieces)
    for piece in pieces:
        if piece in _LISTED:
            words.append(_LISTED[piece])
        else:
            piece = (_MODAL.sub(" ", piece) if yes_or_no else piece).replace("的", " ")
            words += [part for word in split_words(piece) for part in _standard_parts(word)]
    return words


@lru_cache(maxsize=1 << 17)
def _standard_parts(word: str) -> tuple[str, ...]:
    """The parts of "40watts" are "40_" and "watt". The mark keeps "1 2" from spelling "12"."""
    if word in STOP_WORDS:
        return (word,)
    parts = map(singular, _NUMBER_OR_LETTERS.findall(word.replace("'", "").replace(",", "")))
    standard = [ENGLISH.get(part, part) for part in parts]
    return tuple(part + "_" if part[-1].isdigit() else part for part in standard)


def _join_measures(words: list[str]) -> tuple[str, ...]:
    """Make one term of "40 watt" and of "4 ft x 8 ft", so that no reordering takes them apart."""
    terms: list[str] = []
    for word in words:
        last = terms[-1] if terms else ""
        if last.endswith("_") and word in UNITS:
            terms[-1] += UNITS[word]
        elif "_" in last and (word == "x" or (last[-1] == "x" and "_" in word)):
            terms[-1] += word
        else:
            terms.append(word)
    return tuple(terms)


def _bonds(terms: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each binding word with the start of the next. Of two bare numbers, each binds: "2 door 3 drawer"."""
    several = sum(term.endswith("_") for term in terms) > 1
    pairs = zip(terms, (*terms[1:], ""), strict=True)
    return sorted((a, b[:3]) for a, b in pairs if a in _BINDING or (several and a.endswith("_")))


def _spells(text: str, terms: tuple[str, ...]) -> bool:
    """Whether the terms, each used once, spell the text in some order."""
    if not terms:
        return not text
    starts = {term: place for place, term in enumerate(terms) if text.startswith(term)}
    return any(_spells(text[len(term) :], terms[:at] + terms[at + 1 :]) for term, at in starts.items())
