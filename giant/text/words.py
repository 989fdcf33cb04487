"""Splitting normalised text into words, one text at a time or a whole batch as arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from giant.learning.arrays import ranges
from giant.text.normalize import HAN, is_chinese, normalize

_LETTER = f"[^\\W_{HAN}]"
# Names and sizes stay whole: black+decker, c++, at&t, men's, 40w, 1-1/2, 3,250, node.js, $15, 50%.
_LATIN = rf"(?:[$#]|(?<![\w.])\.(?=\d))?{_LETTER}+(?:(?:['.+&]|(?<=\d)[/,:-](?=\d)){_LETTER}+)*[+#%]*"
_WORD = re.compile(f"({_LATIN}|[{HAN}]+|[&\n])")
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_CHUNK = 20_000  # texts whose words are Python objects at one time
_CUT = "\x1f"  # normalised text holds no control characters


def _mark_cuts(text: str) -> str:
    if not is_chinese(text):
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

    def only(self, texts: np.ndarray) -> "Tokens":
        """Some of the texts, with no other text's words or separators."""
        kept = ranges(self.offsets[texts], self.lengths[texts])
        vocabulary, words = _used(self.vocabulary, self.words[kept])
        separators, gaps = _used(self.separators, self.gaps[kept])
        return Tokens(vocabulary, words, separators, gaps, np.append(0, np.cumsum(self.lengths[texts])))

    def followed_by(self, other: "Tokens") -> "Tokens":
        """These texts, and then the other's."""
        vocabulary, words = _united(self.vocabulary, other.vocabulary)
        separators, gaps = _united(self.separators, other.separators)
        return Tokens(
            vocabulary,
            np.append(self.words, words[other.words]),
            separators,
            np.append(self.gaps, gaps[other.gaps]),
            np.append(self.offsets, len(self.words) + other.offsets[1:]),
        )


def _used(items: list[str], places: np.ndarray) -> tuple[list[str], np.ndarray]:
    used, places = np.unique(places, return_inverse=True)
    return [items[place] for place in used.tolist()], places


def _united(first: list[str], second: list[str]) -> tuple[list[str], np.ndarray]:
    """The first list with what the second adds, and the place in it of each of the second's items."""
    places = {item: place for place, item in enumerate(first)}
    found = [places.setdefault(item, len(places)) for item in second]
    return list(places), np.array(found, np.int64)


def tokenize(texts: Sequence[str]) -> Tokens:
    """Split normalised texts as `split_words` does, in one pass."""
    word_chunks, gap_chunks = [pa.array(["\n"])], [pa.array([], pa.string())]
    for start in range(0, len(texts), _CHUNK):
        parts = _WORD.split("".join([_mark_cuts(text) + "\n" for text in texts[start : start + _CHUNK]]))
        word_chunks.append(pa.array(parts[1::2], pa.string()))
        gap_chunks.append(pa.array(parts[:-1:2], pa.string()))
    words, gaps = (pa.concat_arrays(chunks).dictionary_encode() for chunks in (word_chunks, gap_chunks))
    ids = words.indices.to_numpy()[1:].astype(np.int64) - 1  # the end of a text is -1
    ends = np.flatnonzero(ids < 0)
    return Tokens(
        vocabulary=words.dictionary.to_pylist()[1:],
        words=ids[ids >= 0],
        separators=[gap.replace(_CUT, "") for gap in gaps.dictionary.to_pylist()],
        gaps=gaps.indices.to_numpy()[ids >= 0],
        offsets=np.concatenate([[0], ends - np.arange(len(ends))]),
    )


def tokenize_titles(titles: Sequence[str]) -> Tokens:
    """Normalise and split. Titles repeat their words so much that each distinct run is read only once."""
    runs = pc.utf8_split_whitespace(pa.array(titles, pa.large_string()))
    distinct = runs.flatten().dictionary_encode()
    # A dummy word closes each run, so that its gap holds the punctuation after the run's last real word.
    read = tokenize([normalize(run) + " &" for run in distinct.dictionary.to_pylist()])
    run_of = distinct.indices.to_numpy()
    lengths = read.lengths[run_of]
    places = ranges(read.offsets[run_of], lengths)
    real = np.flatnonzero((read.positions < read.lengths[read.texts] - 1)[places])
    title = np.repeat(pc.list_parent_indices(runs).to_numpy(), lengths)

    # A word's gap is all the gaps since the word before it, or since its title began.
    starts = np.maximum(np.append(0, real + 1)[:-1], np.searchsorted(title, title[real]))
    pieces = pa.array(read.separators, pa.large_string()).take(
        read.gaps[places[ranges(starts, real + 1 - starts)]]
    )
    lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(real + 1 - starts)), pieces)
    gaps = pc.binary_join(lists, pa.scalar("", pa.large_string())).dictionary_encode()
    words = pa.array(read.words[places[real]]).dictionary_encode()
    return Tokens(
        vocabulary=[read.vocabulary[word] for word in words.dictionary.to_pylist()],
        words=words.indices.to_numpy().astype(np.int64),
        separators=gaps.dictionary.to_pylist(),
        gaps=gaps.indices.to_numpy(),
        offsets=np.searchsorted(title[real], np.arange(len(titles) + 1)),
    )
