"""Documents as numbered words and numbered mentions of entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.sparse import indicator
from giant.tagging.names import read
from giant.tagging.stems import plain
from giant.text.stopwords import STOP_WORDS
from giant.text.words import Tokens

# Words that a query may need, but that say nothing of what a document is about.
_FILLERS = """
    above across again against almost along already although always among another around away back below both
    can cannot can't come didn't doesn't don't done down due either else even ever every few further get got
    here however i'm isn't it's itself just least less let like made make many may might much must near need
    neither never no non none nor not now off often once one only out over own quite rather really said same
    say says see several shall since still take therefore three thus too toward towards two under until up
    upon us use used uses using versus way well whereas whether while will without yet
    不是 不能 不会 不要 不过 不同 没有 没什么 而且 但是 可是 因为 所以 因此 如果 虽然 然后 并且 以后 之后 以前
    之前 现在 目前 最近 已经 一直 一般 一样 一点 一种 一次 一定 有些 有点 有时 有时候 时候 就是 只是 也是 还有
    只有 只要 可能 或是 其他 其中 此外 另外 同时 通过 进行 由于 为了 对此 自己 大家 什么的 这种 那么 这么 这是
    很多 许多 知道 觉得 您好 你好 谢谢 感谢 表示 总是 老是 后来 开始 出现 情况
""".split()
_IGNORED = STOP_WORDS | frozenset(_FILLERS)
_LONGEST_WORD = 40

Occurrences = tuple[np.ndarray, np.ndarray]  # each token's document, and its word or entity
NO_MENTIONS: Occurrences = (np.empty(0, int), np.empty(0, int))


@dataclass(frozen=True)
class Corpus:
    """An item is a word, or an entity numbered on from the words. Each document has words, then mentions."""

    words: list[str]
    entities: int
    items: np.ndarray
    bounds: np.ndarray  # document d has words from bounds[2d], and mentions from bounds[2d + 1]

    @classmethod
    def of(
        cls,
        size: int,
        words: list[str],
        used: Occurrences,
        entities: int = 0,
        mentioned: Occurrences = NO_MENTIONS,
    ) -> "Corpus":
        """A document with no word keeps no mention, which would have no word to follow."""
        worded = np.isin(mentioned[0], used[0], kind="table")
        parts = np.append(2 * used[0], 2 * mentioned[0][worded] + 1).astype(np.int64)
        codes = np.sort(parts << 32 | np.append(used[1], len(words) + mentioned[1][worded]))
        bounds = np.searchsorted(codes >> 32, np.arange(2 * size + 1))
        return cls(words, entities, codes.astype(np.uint32), bounds)

    def __len__(self) -> int:
        return len(self.bounds) // 2

    @property
    def item_count(self) -> int:
        return len(self.words) + self.entities

    @cached_property
    def lengths(self) -> np.ndarray:
        """How many words each document has."""
        return np.diff(self.bounds)[::2]

    @cached_property
    def documents(self) -> np.ndarray:
        """Each token's document."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds[::2]))

    @cached_property
    def mentions(self) -> np.ndarray:
        """Whether each token is a mention."""
        return self.items >= len(self.words)

    @cached_property
    def counts(self) -> sparse.csc_matrix:
        """Documents x items."""
        return indicator(self.documents, self.items, (len(self), self.item_count)).tocsc()


def read_tokens(documents: pd.DataFrame) -> Tokens:
    return read((documents["title"] + " | " + documents["text"]).tolist())  # no name runs across the bar


def telling(found: Occurrences, size: int) -> np.ndarray:
    """The items that can tell topics apart, commonest first: neither very rare nor in most documents."""
    holders = indicator(*found, (size, found[1].max(initial=0) + 1)).getnnz(axis=0)
    kept = np.flatnonzero((holders >= (5 if size >= 2000 else 2)) & (holders <= max(size / 2, 100)))
    return kept[np.argsort(-holders[kept], kind="stable")]


def renumbered(found: Occurrences, numbers: np.ndarray) -> Occurrences:
    """With numbers[item] for each item, and without those whose number is -1."""
    items = numbers[found[1]]
    return found[0][items >= 0], items[items >= 0]


def choose_words(tokens: Tokens, ignored: Sequence[str] = ()) -> list[str]:
    """The vocabulary. A word stands for its plural and its British form too, in its commonest spelling."""
    unwanted = {*map(plain, read(ignored).vocabulary)}
    keys = [plain(w) if _is_content(w) and plain(w) not in unwanted else None for w in tokens.vocabulary]
    forms = pd.factorize(np.array(keys, object))[0]
    kept = telling(renumbered((tokens.texts, tokens.words), forms), len(tokens.lengths))
    rarest_first = np.argsort(np.bincount(tokens.words, minlength=len(forms)), kind="stable")
    spellings = {forms[word]: tokens.vocabulary[word] for word in rarest_first.tolist()}
    return [spellings[form] for form in kept]


def word_numbers(written: Sequence[str], words: Sequence[str]) -> np.ndarray:
    """The place in a vocabulary of each word as written, or -1."""
    places = {plain(word): place for place, word in enumerate(words)}
    return np.array([places.get(plain(word), -1) if _is_content(word) else -1 for word in written], np.int64)


def find_words(tokens: Tokens, words: Sequence[str]) -> Occurrences:
    return renumbered((tokens.texts, tokens.words), word_numbers(tokens.vocabulary, words))


def are_fillers(tokens: Tokens, mentions: pd.DataFrame) -> np.ndarray:
    """Whether each mention is a lone filler, such as "will" taken for the node Wills."""
    start, end = mentions["start"].to_numpy(np.int64), mentions["end"].to_numpy(np.int64)
    ignored = np.array([word in _IGNORED for word in tokens.vocabulary], bool)
    return (end == start + 1) & ignored[tokens.words[start]]


def _is_content(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_WORD and word not in _IGNORED and sum(map(str.isalpha, word)) > 1
