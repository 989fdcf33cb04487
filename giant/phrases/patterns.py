"""Patterns: the words of asking and listing around a phrase, as in "best X" or "X大全"."""

import re
from collections.abc import Iterable

from giant.text.normalize import normalize

SEED_PATTERNS = (
    "best X", "the best X", "top X", "top 10 X", "list of X", "list X", "list all X", "types of X",
    "kinds of X", "examples of X", "give me all X", "give me a list of X", "give me X", "show me all X",
    "show me X", "all X", "the X", "which X", "what are X", "who are X", "buy X", "cheap X", "X list",
    "X near me", "X for sale", "X reviews", "X大全", "X有哪些", "X都有哪些", "X有那些", "X有什么",
    "X排行榜", "X排行", "X排名", "X推荐", "X汇总", "X盘点", "X一览", "X查询", "X列表", "X合集", "X是什么",
    "X前十名", "好看的X", "十大X", "盘点X", "有哪些X", "求X",
)  # fmt: skip

_LATIN = "[a-z0-9]"
_EDGE = r"[\s?!.,:;。、]*"


def _affix(text: str) -> str:
    """A regular expression for the text that does not match inside a Latin word."""
    before = f"(?<!{_LATIN})" if re.match(_LATIN, text[:1]) else ""
    after = f"(?!{_LATIN})" if re.match(_LATIN, text[-1:]) else ""
    return before + re.escape(text) + after


def _any_of(texts: Iterable[str]) -> str:
    return "|".join(map(_affix, sorted(texts, key=lambda text: (-len(text), text)))) or "(?!)"


class Patterns:
    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(dict.fromkeys(patterns))
        sides = [[normalize(side) for side in pattern.split("X")] for pattern in self.patterns]
        self.suffixes = tuple(suffix for prefix, suffix in sides if not prefix)
        prefixes = _any_of(prefix for prefix, suffix in sides if not suffix)
        self._before = re.compile(f"(?:(?:{prefixes}){_EDGE})*")
        self._after = re.compile(f"(?:(?:{_any_of(self.suffixes)}){_EDGE})+$")
        self._around = [re.compile(f"{_affix(a)}(.+?){_affix(b)}{_EDGE}") for a, b in sides if a and b]

    def strip(self, query: str) -> str:
        """What X stands for in a normalised query; the query itself if no pattern fits or nothing is left."""
        core = query
        for pattern in self._around:
            if match := pattern.fullmatch(core):
                core = match[1].strip()
        core = self._after.sub("", self._before.sub("", core, 1), 1)
        return core.strip() or query


class Wording:
    """The user's own patterns and stop words, which are cut from the text before the model reads it."""

    def __init__(self, patterns: Iterable[str], stop_words: Iterable[str]) -> None:
        self._patterns = Patterns(patterns)
        words = set(filter(None, map(normalize, stop_words)))
        self._stop_words = re.compile(_any_of(words)) if words else None

    def title(self, text: str) -> str:
        text = normalize(text)
        return " ".join(self._stop_words.sub(" ", text).split()) if self._stop_words else text

    def query(self, text: str) -> str:
        return self.title(self._patterns.strip(normalize(text)) if self._patterns.patterns else text)
