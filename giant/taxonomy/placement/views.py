"""The ways in which a term resembles a node. Each is a product of two vectors, so a node is read once."""

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from giant.learning.arrays import unit
from giant.taxonomy.placement import wording as words
from giant.taxonomy.placement.wording import Bag, Wording
from giant.text.encoder import Encoder, letter_grams

Vectors = dict[str, Any]  # a dense or sparse matrix for each aspect, with a row for each text

# A view is the term's aspect, then the node's. "label" is the name by the quick encoder.
ALIKE = ("name", "text", "head", "grams", "endings", "words")
# By these views, siblings vote for their parent.
VOTING = (
    *((aspect, aspect) for aspect in (*ALIKE, "label", "modifier", "genus")),
    ("text", "path"),
    ("name", "ancestry"),
    ("genus", "label"),
    ("near_words", "word_shares"),
)
# By these, the term or its definition names the node.
NAMING = (("closing", "whole"), ("inner", "whole"), ("mentions", "whole"), ("genus_spans", "whole"))
VIEWS = (
    *VOTING,
    *NAMING,
    ("text", "label"),
    ("modifier", "label"),
    ("label", "text"),
    ("whole", "mentions"),
    ("whole", "closing"),
    ("has_words", "word_shares"),
    ("word_shares", "has_words"),
    ("defining_words", "word_shares"),
)
_COLUMNS = 1 << 20
_NEAR_WORDS, _WORDS_AT_ONCE = 12, 512
_BAGS: dict[str, Callable[[Wording], Bag]] = {
    "grams": lambda wording: dict.fromkeys(letter_grams(wording.name), 1.0),
    "endings": words.endings,
    "words": lambda wording: words.content_words(wording.text),
    "has_words": lambda wording: words.content_words(wording.name),
    "defining_words": lambda wording: words.content_words(wording.definition),
    "whole": words.whole_names,
    "closing": partial(words.name_spans, closing=True),
    "inner": partial(words.name_spans, closing=False),
    "mentions": words.mentions,
    "genus_spans": words.genus_spans,
}
_BY_RARITY = ("grams", "endings", "words", "has_words")


class Reader:
    """Turns wordings into vectors, in spaces fitted to the taxonomy's own nodes."""

    def __init__(self, encoders: Sequence[Encoder], nodes: Sequence[Wording], parent: np.ndarray) -> None:
        self._quick, *self._larger = encoders
        names = [node.name for node in nodes]
        self._spreads = {encoder: _spread(encoder.encode(names)) for encoder in encoders}
        bags = _bags(nodes)
        self._vocabulary = sorted({w for name in names for w in words.content_words(name)})
        self._word_vectors = self.encode(self._vocabulary)
        self._rarity = {aspect: _rarity(bags[aspect]) for aspect in _BY_RARITY}
        self.nodes = self._encode(nodes) | self._weigh(bags)
        paths = [f"{names[up]}: {name}" if up >= 0 else name for name, up in zip(names, parent, strict=True)]
        self.nodes["path"] = self.encode(paths)
        above = self.nodes["name"][parent] * (parent >= 0)[:, None]
        self.nodes["ancestry"] = unit(
            self.nodes["name"] + 0.7 * above + 0.4 * above[parent] * (parent >= 0)[:, None]
        )

    def __call__(self, terms: Sequence[Wording]) -> Vectors:
        return self._encode(terms) | self._weigh(_bags(terms))

    def encode(self, texts: Sequence[str], encoder: Encoder | None = None) -> np.ndarray:
        mean, scaling = self._spreads[encoder or self._quick]
        return unit(((encoder or self._quick).encode(texts) - mean) @ scaling)

    def _near_words(self, names: list[str]) -> sparse.csr_matrix:
        """For each name, the taxonomy's words that mean nearly what one of its own does."""
        own = [words.content_words(name) for name in names]
        distinct = sorted(set().union(*own))
        near: dict[str, list[tuple[float, str]]] = {}
        vectors = self.encode(distinct)
        for start in range(0, len(distinct), _WORDS_AT_ONCE):
            cosines = self._word_vectors @ vectors[start : start + _WORDS_AT_ONCE].T
            for column, rows in enumerate(top(cosines, _NEAR_WORDS)):
                near[distinct[start + column]] = [
                    (cosines[row, column], self._vocabulary[row]) for row in rows
                ]
        pairs = (sorted(pair for word in bag for pair in near[word]) for bag in own)
        return _hashed([{word: cosine for cosine, word in ascending} for ascending in pairs])

    def _encode(self, wordings: Sequence[Wording]) -> Vectors:
        names = [wording.name for wording in wordings]
        vectors = {"label": self.encode(names)}
        for aspect in ("text", "head", "modifier", "genus"):
            vectors[aspect] = self.encode([getattr(wording, aspect) for wording in wordings])
        larger = [self.encode(names, encoder) for encoder in self._larger]
        vectors["near_words"] = self._near_words(names)
        return vectors | {"name": unit(np.hstack(larger)) if larger else vectors["label"]}

    def _weigh(self, bags: Vectors) -> Vectors:
        weighted = {aspect: bags[aspect].copy() for aspect in _BY_RARITY}
        for aspect, matrix in weighted.items():
            matrix.data *= self._rarity[aspect][matrix.indices]
        shares = _scaled(weighted.pop("has_words"), 1)
        return (
            bags
            | {aspect: _scaled(matrix, 2) for aspect, matrix in weighted.items()}
            | {"word_shares": shares}
        )


def resemblances(nodes: Vectors, terms: Vectors) -> np.ndarray:
    """[view, node, term]"""
    products = (nodes[theirs] @ terms[ours].T for ours, theirs in VIEWS)
    return np.stack([product.toarray() if sparse.issparse(product) else product for product in products])


def rows_of(vectors: Vectors, rows: slice) -> Vectors:
    return {aspect: matrix[rows] for aspect, matrix in vectors.items()}


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """[column, place]: the rows with the highest scores in each column, in no order of merit."""
    count = min(count, len(scores))
    return np.sort(np.argpartition(-scores.T, count - 1, axis=1)[:, :count], axis=1)


def row_products(a: Any, b: Any) -> np.ndarray:
    return np.ravel((a.multiply(b) if sparse.issparse(a) else a * b).sum(axis=1))


def _spread(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean, and a map that damps the directions along which all of a taxonomy's names vary.

    Both are drawn towards doing nothing when the names are few.
    """
    mean = vectors.sum(axis=0) / (len(vectors) + 10)
    variances, directions = np.linalg.eigh((vectors - mean).T @ (vectors - mean) / len(vectors))
    floor = (variances.mean() + 1e-6) * (0.3 + 3 * vectors.shape[1] / len(vectors))
    return mean, (directions * (variances + floor) ** -0.25).astype(np.float32)


def _bags(wordings: Sequence[Wording]) -> Vectors:
    return {aspect: _hashed([bag(wording) for wording in wordings]) for aspect, bag in _BAGS.items()}


def _hashed(bags: list[Bag]) -> sparse.csr_matrix:
    columns = np.array([zlib.crc32(key.encode()) % _COLUMNS for bag in bags for key in bag], np.int32)
    weights = np.array([weight for bag in bags for weight in bag.values()], np.float32)
    matrix = sparse.csr_matrix((weights, columns, np.cumsum([0, *map(len, bags)])), (len(bags), _COLUMNS))
    matrix.sum_duplicates()
    return matrix


def _rarity(bags: sparse.csr_matrix) -> np.ndarray:
    counts = np.bincount(bags.indices, minlength=_COLUMNS)
    return np.log((bags.shape[0] + 2) / np.maximum(counts, 1)).astype(np.float32)


def _scaled(matrix: sparse.csr_matrix, power: int) -> sparse.csr_matrix:
    norms = np.asarray(matrix.power(power).sum(axis=1)) ** (1 / power)
    return matrix.multiply(1 / np.maximum(norms, 1e-9)).tocsr()
