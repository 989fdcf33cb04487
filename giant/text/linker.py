"""Finding known names in texts: whole words, whatever the plural or punctuation, longest first."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase, digits
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from ahocorasick_rs import BytesAhoCorasick

from giant.text.keys import singular
from giant.text.normalize import is_chinese, normalize
from giant.text.stopwords import FUNCTION_WORDS
from giant.text.words import Tokens, tokenize

BATCH = 100_000  # texts searched at once
# A Chinese name this long is no accident, even where the word splitter cuts elsewhere.
SURE_CHARACTERS = 3
_COLUMNS = ["text", "name", "start", "end"]
# Punctuation that ends a clause. A hyphen or a point inside a name does not.
_BREAK = re.compile(r"[,;:!?()\[\]|。、【】《》]|\.\.| - ")


def breaks_before(tokens: Tokens) -> np.ndarray:
    """Whether each token opens its text or follows the end of a clause."""
    breaking = np.array([_BREAK.search(gap) is not None for gap in tokens.separators], bool)
    return breaking[tokens.gaps] | (tokens.positions == 0)


def _piece(word: str) -> str:
    """A word as it is searched. Latin words carry their own boundaries; Chinese ones run together."""
    if is_chinese(word):
        return "" if word == "的" else word
    stem = word.removesuffix("'s")
    return f"<{singular(stem)}>"


# A film called "It" or a drug called "A" would be found in every other text.
_TOO_COMMON = frozenset({"", *map(_piece, [*FUNCTION_WORDS, *ascii_lowercase, *digits])})


class Linker:
    """An Aho-Corasick automaton over names. Of names that are written alike, the first is reported."""

    def __init__(self, names: Sequence[str] | Tokens) -> None:
        tokens = names if isinstance(names, Tokens) else tokenize([normalize(name) for name in names])
        pieces = np.array([_piece(word) for word in tokens.vocabulary], object)[tokens.words].tolist()
        patterns = ["".join(pieces[start:end]) for start, end in pairwise(tokens.offsets.tolist())]
        first = {patterns[row]: row for row in reversed(range(len(patterns)))}
        self.first = np.array([first[pattern] for pattern in patterns], int)  # the name reported for each
        for pattern in _TOO_COMMON:
            first.pop(pattern, None)
        self._patterns = [pattern.encode() for pattern in first]
        self._automaton = BytesAhoCorasick(self._patterns)
        self._names = np.array(list(first.values()), int)
        self._sure = np.array([len(pattern) >= SURE_CHARACTERS for pattern in first], bool)
        self._breaks = np.bincount(tokens.texts[breaks_before(tokens)], minlength=len(patterns)) - 1

    def __getstate__(self) -> dict[str, Any]:
        """The automaton cannot be pickled, so a worker makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_automaton"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _automaton=BytesAhoCorasick(state["_patterns"]))

    def link(self, texts: Sequence[str]) -> pd.DataFrame:
        """`longest` for texts as they were written."""
        return self.longest(tokenize([normalize(text) for text in texts]))

    def longest(self, tokens: Tokens) -> pd.DataFrame:
        """text, name, start, end (token numbers): mentions that do not overlap, leftmost and longest."""
        found = self.nested(tokens)
        return found.loc[found["longest"], _COLUMNS].reset_index(drop=True)

    def nested(self, tokens: Tokens) -> pd.DataFrame:
        """As `longest`, but with the mentions that overlap those; the column `longest` tells them apart."""
        found = self._find(tokens)
        found = found[found["whole"] | found["sure"]].sort_values(["left", "right"], ascending=[True, False])
        kept, reached = np.zeros(len(found), bool), 0
        for row, (left, right) in enumerate(found[["left", "right"]].to_numpy().tolist()):
            if left >= reached:
                kept[row], reached = True, right
        return found[_COLUMNS].assign(longest=kept).reset_index(drop=True)

    def every(self, tokens: Tokens) -> pd.DataFrame:
        """text, name, start, end of every mention in whole words, also those inside another."""
        found = self._find(tokens)
        return found.loc[found["whole"], _COLUMNS].reset_index(drop=True)

    def _find(self, tokens: Tokens) -> pd.DataFrame:
        pieces = pa.array([_piece(word) for word in tokens.vocabulary], pa.large_string()).take(tokens.words)
        _, offsets, data = pieces.buffers()
        edges = np.frombuffer(offsets, np.int64, len(pieces) + 1)
        stream = memoryview(data or b"").cast("B")
        matches = [np.empty((0, 3), int)]
        cuts = [*edges[tokens.offsets[:-1:BATCH]].tolist(), edges[-1]]
        for low, high in pairwise(cuts):
            batch = self._automaton.find_matches_as_indexes(bytes(stream[low:high]), overlapping=True)
            matches.append(np.array(batch, int).reshape(-1, 3) + np.array([0, low, low]))
        pattern, left, right = np.concatenate(matches).T
        start, end = np.searchsorted(edges, left, "right") - 1, np.searchsorted(edges, right)
        name, clause = self._names[pattern], np.cumsum(breaks_before(tokens))
        found = pd.DataFrame({"text": tokens.texts[start], "name": name, "start": start, "end": end})
        whole = (edges[start] == left) & (edges[end] == right)
        found = found.assign(left=left, right=right, whole=whole, sure=self._sure[pattern])
        unbroken = clause[end - 1] - clause[start] <= self._breaks[name]
        return found[unbroken & (tokens.texts[start] == tokens.texts[end - 1])]
