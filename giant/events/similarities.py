"""What the matcher knows of two articles as wholes: their similarities, lengths and distance in time."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.events.terms import Terms
from giant.learning.arrays import unit
from giant.learning.sparse import indicator, row_products, unit_rows
from giant.phrases.lexicon import load_lexicon

LEAD = 3  # the title and two sentences
GAP_HOURS = np.array([0, 2, 6, 12, 24, 48, 96, 24 * 10])
TEXT_FEATURES, TIME_FEATURES = 47, len(GAP_HOURS)


def _pieces(words: list[str]) -> sparse.csr_matrix:
    """Terms x characters and their pairs, or runs of four letters: 批捕 is like 逮捕."""
    cut = [
        [f" {word} "[at : at + 4] for at in range(max(len(word) - 1, 1))]
        if word.isascii()
        else [*word, *(word[at : at + 2] for at in range(len(word) - 1))]
        for word in words
    ]
    pieces, names = pd.factorize(np.array([piece for word in cut for piece in word], object))
    rows = np.arange(len(words)).repeat([*map(len, cut)])
    return unit_rows(indicator(rows, pieces, (len(words), len(names))))


class Similarities:
    def __init__(self, terms: Terms) -> None:
        counts = [terms.counts(0, 1), terms.counts(0, LEAD), terms.counts(1)]
        title, lead, text = map(terms.weigh, counts)
        self._streamed = terms.streamed  # an index offers nearer misses than a user does
        whole, pieces = terms.vectors, _pieces(terms.words)
        numbers = sparse.diags([np.array([word[0].isdigit() for word in terms.words], np.float32)], [0])
        title_pieces, lead_pieces = unit_rows(title @ pieces), unit_rows(lead @ pieces)
        title_numbers, all_numbers = unit_rows(title @ numbers), unit_rows(whole @ numbers)
        self._alike = [title, lead, text, whole, title_pieces, lead_pieces, title_numbers, all_numbers]
        self._alike += [terms.word_pairs(1), terms.word_pairs(LEAD), terms.word_pairs()]
        # How much of one article's title or keywords the other one holds.
        self._covered = [
            (title.power(2), counts[0].sign()),
            (title.power(2), counts[1].sign()),
            (title.power(2), whole.sign()),
            (title_pieces.power(2), lead_pieces.sign()),
            (whole.power(2), whole.sign()),
            (title_numbers.power(2), whole.sign()),
        ]
        self._keywords = unit_rows(whole.power(3))
        meanings = unit(load_lexicon().vectors_of(terms.words))
        self._meanings = [unit(title @ meanings), unit(whole @ meanings)]
        chinese = np.array([not word.isascii() for word in terms.words], np.float32)
        self._traits = np.column_stack(
            [
                np.log1p(counts[0].getnnz(axis=1)) / 2,
                np.log1p(counts[2].getnnz(axis=1)) / 4,
                title_numbers.getnnz(axis=1) > 0,
                whole.power(2) @ chinese > 0.2,
            ]
        )

    def __call__(self, pairs: np.ndarray) -> np.ndarray:
        """Pairs x TEXT_FEATURES, the same for (a, b) as for (b, a)."""
        a, b = pairs.T
        cosines = np.column_stack(
            [row_products(view, view, pairs) for view in (*self._alike, self._keywords)]
        )
        meanings = [(vectors[a] * vectors[b]).sum(axis=1) for vectors in self._meanings]
        one, other = (
            np.column_stack([*(row_products(*view, way) for view in self._covered), self._traits[way[:, 0]]])
            for way in (pairs, pairs[:, ::-1])
        )
        columns = [cosines, np.sqrt(cosines), *meanings, np.minimum(one, other), np.maximum(one, other)]
        return np.column_stack([*columns, np.full(len(pairs), self._streamed)]).astype(np.float32)


def time_features(gaps: np.ndarray) -> np.ndarray:
    """The gap in time, shared between the two nearest of GAP_HOURS; all zero if a time is missing."""
    shares = [np.interp(np.log1p(gaps), np.log1p(GAP_HOURS), knot) for knot in np.eye(len(GAP_HOURS))]
    return np.nan_to_num(np.column_stack(shares)).astype(np.float32)
