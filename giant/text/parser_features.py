"""What the built-in parser sees of a word, a gap and a place, as 32-bit hashes."""

import re
from collections.abc import Sequence

import numpy as np

from giant.learning.arrays import hashes
from giant.text.normalize import is_chinese

WORD_FEATURES = 9
_ZEROS = str.maketrans("123456789", "0" * 9)
_REPEATS = re.compile(r"(.)\1+")
_MULTIPLIER = np.uint32(0x9E3779B1)


def _mix(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    mixed = (left ^ right) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint32(15))


def _named(columns: Sequence[np.ndarray], first_name: int) -> np.ndarray:
    """The same value in another column is another feature."""
    names = np.arange(first_name, first_name + len(columns), dtype=np.uint32) * _MULTIPLIER
    return _mix(np.stack(columns, axis=1).astype(np.uint32), names)


def _dictionary_tags(words: list[str]) -> np.ndarray:
    """jieba's tag of each Chinese word, or of its last two parts if the dictionary lacks it."""
    tags = np.zeros(len(words), np.uint32)
    if chinese := [place for place, word in enumerate(words) if is_chinese(word)]:
        import rjieba

        found = (rjieba.tag(words[place][-8:], False) for place in chinese)
        tags[chinese] = hashes([f"{own[-2][1]}+{own[-1][1]}" if own[1:] else own[0][1] for own in found])
    return tags


def word_features(vocabulary: Sequence[str]) -> np.ndarray:
    """A row for each word: itself, its first 1 and 3 letters, its last 1 to 4, its shape and jieba's tag."""
    joined = "\n".join(vocabulary).translate(_ZEROS)
    words = joined.split("\n")
    letters = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    last = np.cumsum(lengths + 1) - 2
    first = last - lengths + 1

    def affixes(edge: np.ndarray, step: int) -> list[np.ndarray]:
        found = [np.zeros(len(words), np.uint32)]
        for size in range(4):
            letter = letters[np.clip(edge + step * size, first, last)]
            found.append(_mix(found[-1], np.where(size < lengths, letter, 0).astype(np.uint32)))
        return found[1:]

    def script(letter: np.ndarray) -> np.ndarray:  # signs, digits, Latin, other alphabets, Han
        return np.searchsorted([48, 58, 97, 128, 0x3000], letter, side="right")

    prefixes = affixes(first, 1)
    shapes = np.minimum(lengths, 8) * 64 + script(letters[first]) * 8 + script(letters[last])
    tags = _dictionary_tags(words)
    return _named([hashes(words), prefixes[0], prefixes[2], *affixes(last, -1), shapes, tags], 1)


def gap_features(separators: Sequence[str]) -> np.ndarray:
    """A row for each separator: itself, and its first mark."""
    gaps = [_REPEATS.sub(r"\1", gap[:16]) for gap in separators]
    return _named([hashes(gaps), hashes([gap.strip()[:1] for gap in gaps])], 1 + WORD_FEATURES)


def rows_of(features: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each feature's row in the embedding table: 1 + its place among the sorted `known`, or 0 if absent."""
    places = np.minimum(np.searchsorted(known, features), len(known) - 1)
    return np.where(known[places] == features, places + 1, 0).astype(np.int32)
