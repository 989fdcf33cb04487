"""The head of a phrase, and the shorter phrases around it that might name a wider kind."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from giant.taxonomy.usage import Usage, has_digit
from giant.text.analysis import TAGS, Analyzer
from giant.text.keys import singular
from giant.text.normalize import is_chinese, normalize
from giant.text.stopwords import STOP_WORDS
from giant.text.synonyms import UNITS
from giant.text.words import tokenize

MAX_PARENT_WORDS = 4

# Nouns that say only that something is a collection, a piece, a position or a piece of information.
EMPTY_HEADS = frozenset(
    """
    accessory addition area assembly assortment back base body bottom brand bundle category center centre
    class collection color colour combination combo component cost design detail device edge edition element
    end equipment example extension fact feature form front group head idea info information item kind kit
    level line list lot material member model name number one option pack package pair part piece point price
    product replacement section series set side size solution source stuff style supply system thing top type
    unit variety version way holder maker
    东西 意思 含义 事 事情 事儿 事项 情况 问题 内容 方面 部分 地方 时候 时间 样子 种类 类型 类别 分类 品种
    系列 人 版 版本 中心 型号 品牌 设计 设备
    名字 名称 名单 信息 资料 相关 其他 方式 形式 结果 区别 关系 条件 范围 对象 项目 产品 物品 用品
    """.split()
)
# These leave a thing what it is: a "drill bit set" is drill bits. A "faucet kit" may be no faucet.
_PACKAGES = frozenset("assembly assortment bundle collection combo pack pair replacement set".split())
# What follows one of these describes the head: "locks for sliding doors".
OPENS_DESCRIPTION = frozenset(
    """
    about after against among around at before between by during for from in including inside into like near
    of on over since than that through under w where which who whose with within without
    """.split()
)
# Without one of these the rest is another thing: "non slip mat", "washer and dryer", 非处方药.
_INSEPARABLE = frozenset("& and anti no non not or x 不 不能 不含 非 无 未 反 防 抗 免 类似".split())
PARTICLES = frozenset("in on to over through around".split())
_PARTICIPLES = frozenset("born built found held known made sold spoken used won written".split())
_NOT_NOUNS = frozenset(TAGS) - {"X", "NOUN", "PROPN"}


class Tail(NamedTuple):
    """A phrase without its first words, or without the description after its head."""

    text: str
    first: str  # its first word
    dropped: str  # the word before it, or "" if only a description was dropped
    length: int  # in words; 0 for the end of a Chinese word


@dataclass(frozen=True, slots=True)
class Reading:
    words: Sequence[str]
    gaps: Sequence[str]  # what stands before each word
    tags: Sequence[str]
    head: int  # -1 if the phrase has no words

    @property
    def head_word(self) -> str:
        return self.words[self.head] if self.words else ""

    def trimmed(self, finishes: Set[str]) -> "Reading":
        """With the head moved back over a package, a size or a finish: "drill bit set", "toilet white"."""
        head = self.head
        while head > 0 and _trails(self.words[head - 1], singular(self.words[head]), finishes):
            head -= 1
        return replace(self, head=head) if head != self.head else self

    def tails(self) -> Iterator[Tail]:
        """Longest first. A hyphenated word is never cut, and no tail opens with a function word."""
        words, text = self.words[: self.head + 1], ""
        found = []
        for start in reversed(range(max(len(words) - MAX_PARENT_WORDS, 0), len(words))):
            word, length = words[start], len(words) - start
            if start == self.head:
                found += [Tail(word[cut:], word[cut:], word[:cut], 0) for cut in _inner_cuts(word)]
            text = word + (self.gaps[start + 1] + text if text else "")
            whole = start == 0 and len(words) == len(self.words)
            before = start - 2 if start > 1 and words[start - 1] == "的" else start - 1
            # A lone character is a word in 治脚气的药, but only an ending in 黄金期.
            is_ending = self.gaps[start] == "-" or (len(text) == 1 and before == start - 1)
            # 吃的药 is what is left of 感冒吃的药: the verb says nothing without the words before it.
            is_bare_verb = len(word) == 1 and self.tags[start] == "VERB" and text[1:2] == "的"
            if not whole and word not in STOP_WORDS and not is_ending and not is_bare_verb:
                found.append(Tail(text, word, words[before] if start else "", length))
        return (tail for tail in reversed(found) if tail.dropped not in _INSEPARABLE)


def _trails(before: str, word: str, finishes: Set[str]) -> bool:
    is_unit = has_digit(before) and (word in UNITS or word == "piece")
    return word in _PACKAGES or word in finishes or has_digit(word) or is_unit or word == "x"


def _inner_cuts(word: str) -> range:
    """The word splitter keeps 旅游景点 whole, although it ends in the word 景点."""
    return range(len(word) - 2, 0, -1) if is_chinese(word) else range(0)


def is_empty(word: str) -> bool:
    """Whether a word, alone, names no kind of thing."""
    return singular(word) in EMPTY_HEADS or word in STOP_WORDS or has_digit(word)


def is_noun(tag: str) -> bool:
    return tag not in _NOT_NOUNS


def read_phrases(labels: Sequence[str], usage: Usage, analyzer: Analyzer | None = None) -> list[Reading]:
    """Find each phrase's head. Without an analyzer, prepositions and word endings alone decide."""
    tokens = tokenize([normalize(label) for label in labels])
    codes = analyzer.parse(tokens).tags if analyzer and len(tokens.words) else np.zeros_like(tokens.words)
    words = tuple(np.array(tokens.vocabulary, object)[tokens.words])
    gaps = tuple(np.array(tokens.separators, object)[tokens.gaps])
    tags = tuple(np.array(TAGS, object)[codes])
    shared = cache(lambda pattern: pattern)  # few patterns of gaps and of tags serve many phrases
    parts = ((words[a:b], shared(gaps[a:b]), shared(tags[a:b])) for a, b in pairwise(tokens.offsets.tolist()))
    return [Reading(*part, head=_head(*part, usage.hyphenated)) for part in parts]


def _head(
    words: Sequence[str], gaps: Sequence[str], tags: Sequence[str], compounds: set[tuple[str, str]]
) -> int:
    """The last word before a description. In Chinese the description comes first."""
    if words and not is_chinese(words[-1]):
        for place in range(1, len(words) - 1):
            if _opens_description(place, words, gaps) and not (
                words[place] in PARTICLES and (words[place - 1], words[place]) in compounds
            ):
                return _before_verbs(place - 1, words, tags)
    return _before_verbs(len(words) - 1, words, tags)


def _opens_description(place: int, words: Sequence[str], gaps: Sequence[str]) -> bool:
    before, word = words[place - 1], words[place]
    if "-" in (gaps[place], gaps[place + 1]):
        return False
    if word in PARTICLES and has_digit(before):  # "36 in. vanity"
        return False
    # "flights to paris" and "cities the river passes", but "push to connect fitting"
    return singular(before) != before if word in ("to", "the", "a") else word in OPENS_DESCRIPTION


def _before_verbs(last: int, words: Sequence[str], tags: Sequence[str]) -> int:
    """In "films directed by" and "films starring X", the plural before the verb is the head."""
    for place in range(last):
        is_measure = place > 0 and has_digit(words[place - 1]) and singular(words[place]) in UNITS
        plural = singular(words[place]) != words[place] and not is_measure
        if plural and (_is_participle(words[last]) or "VERB" in (tags[place + 1], tags[last])):
            return place if singular(words[last]) == words[last] else last
    return last - 1 if last > 0 and _is_participle(words[last]) else last


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (
        len(word) > 5 and word.endswith("ed") and not word.endswith(("eed", "bed"))
    )
