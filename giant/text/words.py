"""Splitting normalised text into words, one text at a time or a whole batch as arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from giant.text.normalize import HAN, is_chinese

_LETTER = f"[^\\W_{HAN}]"
# Names and sizes stay whole: black+decker, c++, at&t, men's, 40w, 1-1/2, 3,250, node.js, $15, 50%.
_LATIN = rf"(?:[$#]|(?<![\w.])\.(?=\d))?{_LETTER}+(?:(?:['.+&]|(?<=\d)[/,:-](?=\d)){_LETTER}+)*[+#%]*"
_WORD = re.compile(f"({_LATIN}|[{HAN}]+|[&\n])")
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_CUT = "\x1f"  # normalised text holds no control characters


def _mark_cuts(text: str) -> str:
    if text.isascii():
        return text
    import rjieba

    return _HAN_RUN.sub(lambda run: _CUT.join(rjieba.cut(run[0])), text)


def split_words(text: str) -> list[str]:
    """The words of one normalised text, without punctuation."""
    return _WORD.findall(_mark_cuts(text))


def gap_between(left: str, right: str) -> str:
    """What a person puts between two words: a space, unless either is Chinese."""
    return "" if is_chinese(left[-1]) or is_chinese(right[0]) else " "


def join_words(words: Sequence[str]) -> str:
    return "".join(gap_between(words[i - 1], word) + word if i else word for i, word in enumerate(words))


@dataclass(frozen=True)
class Tokens:
    """The words of many texts. Text t owns the tokens offsets[t]:offsets[t + 1], and may own none."""

    vocabulary: list[str]
    words: np.ndarray  # each token's place in the vocabulary
    separators: list[str]
    gaps: np.ndarray  # the spaces and punctuation before each token, as a place in the separators
    offsets: np.ndarray

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def texts(self) -> np.ndarray:
        """Each token's text."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def positions(self) -> np.ndarray:
        """Each token's place in its text."""
        return np.arange(len(self.words)) - self.offsets[self.texts]

    def words_of(self, text: int) -> list[str]:
        return [self.vocabulary[word] for word in self.words[self.offsets[text] : self.offsets[text + 1]]]


def tokenize(texts: Sequence[str]) -> Tokens:
    """Split normalised texts as `split_words` does, in one pass."""
    parts = _WORD.split("".join([_mark_cuts(text) + "\n" for text in texts]))
    words = pa.array(["\n", *parts[1::2]], pa.string()).dictionary_encode()
    gaps = pa.array(parts[:-1:2], pa.string()).dictionary_encode()
    ids = words.indices.to_numpy()[1:].astype(np.int64) - 1  # the end of a text is -1
    ends = np.flatnonzero(ids < 0)
    return Tokens(
        vocabulary=words.dictionary.to_pylist()[1:],
        words=ids[ids >= 0],
        separators=[gap.replace(_CUT, "") for gap in gaps.dictionary.to_pylist()],
        gaps=gaps.indices.to_numpy()[ids >= 0],
        offsets=np.concatenate([[0], ends - np.arange(len(ends))]),
    )
