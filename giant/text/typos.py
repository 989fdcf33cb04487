"""Whether one word could be a slip for another. Only clicks can say that it was."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA

# These make another word in a letter or two: "unfinished", "ebike", "iphone".
_PREFIXES = ("un", "in", "im", "ir", "il", "de", "ab", "a", "e", "i")
_SIZE_OR_NUMERAL = re.compile("x+[sl]|[ivx]+")
_SYLLABLE = 30  # characters; all but a few syllables have fewer


def is_typo(typed: str, meant: str) -> bool:
    """One slip in a word of four letters or more, or two in a word of seven. A number is never a slip."""
    longest = max(len(typed), len(meant))
    if longest < 4 or typed == meant or not (typed + meant).isascii():
        return False
    allowed = 1 if longest < 7 else 2
    if OSA.distance(typed, meant, score_cutoff=allowed) > allowed:
        return False
    if [*filter(str.isdigit, typed)] != [*filter(str.isdigit, meant)]:
        return False
    if _SIZE_OR_NUMERAL.fullmatch(typed):
        return False
    if typed[1:] == meant:  # a "tshirt" is a kind of shirt
        return False
    short, long = sorted((typed, meant), key=len)
    return not any(long == prefix + short for prefix in _PREFIXES)


def letter_bits(words: np.ndarray) -> np.ndarray:
    """For each of an array of byte strings, a bit for each letter in it. A slip changes at most two."""
    letters = words.view(np.uint8).reshape(len(words), words.itemsize)
    return np.bitwise_or.reduce((letters > 0).astype(np.uint32) << (letters & 31), axis=1)


def sounds_alike(typed: str, meant: str) -> bool:
    """Whether a pinyin keyboard might give one Chinese character for the other.

    GB2312 lists the 3,755 commonest characters in the order of their pinyin, about ten to a syllable.
    """
    codes = [character.encode("gb2312", "ignore") for character in (typed, meant)]
    if typed == meant or not all(len(code) == 2 and 0xB0 <= code[0] <= 0xD7 for code in codes):
        return False
    first, second = (94 * row + cell for row, cell in codes)
    return abs(first - second) <= _SYLLABLE


def is_abbreviation(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether words shorten others: to their initials ("pt"), or by dropping letters ("blk", "qtr round")."""
    if len(short) == 1 and len(full) > 1:
        return short[0] == "".join(word[0] for word in full)
    return len(short) == len(full) and all(
        a == b or _drops_letters(a, b) for a, b in zip(short, full, strict=True)
    )


def _drops_letters(short: str, full: str) -> bool:
    letters = iter(full)
    in_order = short[0] == full[0] and all(letter in letters for letter in short)
    return in_order and short.isascii() and 2 <= len(short) <= 4 and not set(short[1:]) & set("aeiou")


def dictionary_words(text: str) -> list[str]:
    """Chinese text cut without guessing at new words: what is in no word comes as single characters."""
    import rjieba

    return rjieba.cut(text, False)
