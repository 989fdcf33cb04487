"""One spelling for every way of typing the same text."""

import html
import re
import unicodedata
from functools import cache

import opencc

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002fa1f"

_HAN = re.compile(f"[{HAN}]")
# NFKC would turn ™ into "TM" and glue it to the name before it.
_INVISIBLE = re.compile("[™®©\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffd\ud800-\udfff]")
_MIXED_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]|\\n(?![a-z])")
# Only with the semicolon: "black&decker" and "cut&copy" hold no entity.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
# Lower-casing İ would leave a combining dot, which splits the word.
_PLAIN_FORMS = str.maketrans("‘’“”⁄‐‑–İ", "''\"\"/---i")


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def simplify_all(texts: list[str]) -> list[str]:
    """Lines in simplified characters. One call for all is three times as fast as one for each."""
    return _simplifier().convert("\n".join(texts)).split("\n") if texts else []


def is_chinese(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def unescape(text: str) -> str:
    """Turn HTML entities, doubly escaped ones too, into their characters."""
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text) if "&" in text else text


def normalize(text: str) -> str:
    """Lower case, half width, simplified characters, no HTML entities, single spaces."""
    text = unescape(text)
    if not text.isascii():
        text = _MIXED_FRACTION.sub("-", _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS)
        if _HAN.search(text):
            text = _simplifier().convert(_CONTROL.sub(" ", text))
    if not text.isprintable() or "\\" in text:
        text = _CONTROL.sub(" ", text)
    return " ".join(text.lower().split())
