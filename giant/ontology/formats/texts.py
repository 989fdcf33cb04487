"""A node's labels, synonyms and definitions by language, and the choice among them."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

READABLE = ("", "en", "zh")  # text with no language tag is taken to be in one that GIANT reads
ALIAS_ROLES = ("alias", "hidden")


class Text(NamedTuple):
    role: str  # label, alias, hidden, definition, or an inexact synonym: broad, narrow, related
    text: str
    language: str = ""


def primary(language: str) -> str:
    """Of "zh-hans", "zh"."""
    return language.partition("-")[0]


def main_language(texts: Iterable[Sequence[Text]]) -> str:
    """English or Chinese, whichever labels more nodes; failing both, the commonest language."""
    counts = {"en": 0}
    for of_node in texts:
        for language in {primary(text.language) or "en" for text in of_node if text.role == "label"}:
            counts[language] = counts.get(language, 0) + 1
    return max(sorted(counts), key=lambda code: (code in READABLE and counts[code] > 0, counts[code]))


@lru_cache(maxsize=1024)
def _distance(language: str, wanted: str) -> tuple[bool, bool, bool, bool, str]:
    code = primary(language)
    return language != wanted, code != primary(wanted), language != "", code not in READABLE, language


def choose(texts: Iterable[Text], role: str, language: str) -> Text | None:
    """The first text of a role in the language, or else in the nearest one."""
    found = (text for text in texts if text.role == role)
    return min(found, key=lambda text: _distance(text.language, language), default=None)
