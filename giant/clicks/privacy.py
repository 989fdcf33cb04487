"""Finding private numbers, e-mail addresses and blocked words in normalised text."""

import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from giant.text.normalize import normalize

MASK = "…"
# For DuckDB, on text in any form: what `mask_private` can change matches this, and little else does.
# Unicode classes such as \pN would make it ten times slower.
_DIGIT = "[0-9０-９①-⑨𝟎-𝟿]"
SUSPECT = (
    r"[@＠﹫]|%[0-9a-fA-F]{2}|&#|&commat|[(\[](?i:at)[)\]]| (?i:dot) "
    rf"|({_DIGIT}[\s()./（）．－／\x{{a0}}\x{{ad}}\x{{2000}}-\x{{206f}}\x{{3000}}-]*){{6}}"
)

_EMAIL = re.compile(
    r"(?<![a-z0-9._%+'-])(?:"
    r"[a-z0-9._%+'-]+ ?@ ?[\w-]+(?:\.[a-z0-9-]+)*[.。][a-z]{2,}"
    r"|[a-z0-9._%+'-]{3,}@(?:[a-z][a-z0-9.-]*|163|126|$)"  # half typed
    r"|[a-z0-9._%+'-]+ ?(?:[(\[]at[)\]]| at(?= [a-z0-9-]+ dot )) ?"
    r"[a-z0-9-]+(?:\.| dot | ?[(\[]dot[)\]] ?)[a-z]{2,}"
    r")|(?<!\w)\w{1,64}@[\w-]+(?:(?:\.[a-z]{2,})+|[.。][^\W\da-z_]{2,})"
)
_NAMED = (
    r"(?:(?<![a-z])(?:(?:tele)?phone|tel|call|text|contact|mobile|cell|fax|whatsapp|ssn|social security"
    r"|passport|national id|(?:credit|debit|id) card|card(?= n))"
    r"|电话|手机号|联系|身份证|护照|卡号|银行卡|信用卡)"
    r"(?:[\W_]|number|no|me|at|is|号码?|方式|是){0,6}"
)


def _passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(doubled) + sum(map(int, digits[::-2]))) % 10 == 0


def _is_no_barcode(digits: str) -> bool:
    total = sum(map(int, digits[::-2])) + 3 * sum(map(int, digits[-2::-2]))
    return len(digits) not in (12, 13, 14) or total % 10 != 0


def _number(pattern: str, before: str = r"(?<![a-z\d])(?<!\d[.-])") -> re.Pattern[str]:
    """A number that stands alone: inside a longer code, it is part of a part number."""
    return re.compile(rf"{before}(?:{pattern})(?![.-]?\d)")


_AFTER_ANY_WORD = r"(?<!\d)(?<!\d[.-])"
_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
# Each shape, and a test of its digits.
_NUMBERS: tuple[tuple[re.Pattern[str], Callable[[str], bool]], ...] = (
    # National ids: China's of 18 and 15 digits, the US, Hong Kong.
    (_number(rf"[1-8]\d{{5}}[ -]?(?:19|20){_BIRTHDAY}[ -]?\d{{3}}[\dx]", _AFTER_ANY_WORD), bool),
    (_number(rf"[1-8]\d{{5}}{_BIRTHDAY}\d{{3}}"), bool),
    (_number(r"\d{3}([ -])\d\d\1\d{4}|[a-z]{1,2}\d{6} ?\([\da]\)"), bool),
    # Cards. Sixteen digits come first, since an expiry date may follow them.
    (_number(r"[2-6]\d{3}(?:[ .-]?\d{4}){3}", _AFTER_ANY_WORD), _passes_luhn),
    (_number(r"[2-6]\d{3}(?:[ -]?\d{4}){3}[ -]?\d{1,3}", _AFTER_ANY_WORD), _passes_luhn),
    (_number(r"3[04678]\d\d[ -]?\d{6}[ -]?\d{4,5}"), lambda d: _passes_luhn(d) and _is_no_barcode(d)),
    # Phones: with a country code; Chinese mobiles; North American; with the 0 of an area code.
    (_number(r"\+ ?[1-9](?:[ ().-]{0,2}\d){7,14}"), bool),
    (_number(r"(?:(?:00)?86[ -]?)?1[3-9]\d[ .-]?\d{4}[ .-]?\d{4}", _AFTER_ANY_WORD), _is_no_barcode),
    (_number(r"(?:1[ .-]?)?(?:\(\d{3}\)[ -]?\d{3}[ .-]?|[2-9]\d\d(?:[ .-]\d{3}[.-]|-\d{3} ?))\d{4}"), bool),
    (_number(r"[2-9]\d\d/[2-9]\d\d-\d{4}"), lambda d: d[2] + d[5] != "00"),  # 220/240-1500 is a rating
    (_number(r"(?:1 )?[2-9]\d\d \d{3} \d{4}"), lambda d: d[-8] + d[-5] != "00"),  # 800 600 1200 is a size
    (_number(r"^1?[2-9]\d\d[2-9]\d{6}$|0[1-9]\d{9}"), bool),
    (_number(r"(?:\(0\d{1,4}\) ?|0[1-9]\d{0,3}[ -])\d{3,4}[ -]?\d{3,4}"), lambda d: 10 <= len(d) <= 12),
    (_number(r"0[1-9](?:[ .]\d\d){4}"), bool),
    # Any long number that the text itself calls a phone, a card or an id.
    (_number(rf"{_NAMED}[a-z]{{0,2}}\d(?:[ .-]?\d){{6,18}}x?", ""), _is_no_barcode),
)  # fmt: skip


def mask_private(text: str) -> str:
    """Normalised text with its e-mail addresses and its phone, card and id numbers taken out."""
    masked = plain = normalize(unquote(text)) if "%" in text else text
    masked = _EMAIL.sub(MASK, masked)
    for shape, passes in _NUMBERS:
        for found in reversed(list(shape.finditer(masked))):
            if passes(re.sub(r"\D", "", found[0])):
                masked = masked[: found.start()] + MASK + masked[found.end() :]
    return text if masked == plain else masked


class BlockList:
    """English words match whole, or with a plural ending; Chinese ones anywhere."""

    def __init__(self, words: Sequence[str]) -> None:
        # Written to mean the same to Python and to DuckDB.
        patterns = [self._pattern(word) for word in sorted(set(map(normalize, words)), reverse=True) if word]
        self.pattern = "|".join(patterns)
        self._compiled = re.compile(self.pattern, re.ASCII)

    @staticmethod
    def _pattern(word: str) -> str:
        body = "[ -]?".join(map(re.escape, word.replace("-", " ").split() or [word]))
        start, end = (edge.isascii() and edge.isalnum() for edge in (word[0], word[-1]))
        return (r"\b" if start else "") + body + (r"(?:e?s)?\b" if end else "")

    def mask(self, text: str) -> str:
        return self._compiled.sub(MASK, text) if self.pattern else text

    def blocks(self, text: str) -> bool:
        return self.mask(text) != text
