"""Some documents, read once for every source of tags."""

import re
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.sparse import indicator
from giant.tagging.features import count_features
from giant.tagging.linking import NodeLinker
from giant.tagging.matrices import at, matrix_of, of_best
from giant.tagging.names import read
from giant.tagging.salience import Entities, describe_entities, sentence_numbers
from giant.text.stopwords import FUNCTION_WORDS

TITLE_CHARACTERS, TEXT_CHARACTERS = 1000, 30_000  # what lies beyond is not read
TITLE_WEIGHT = 3
TITLE_SALIENCE = 2.0  # added to the score of an entity that the title names
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|</?[a-zA-Z][^<>]*>", re.DOTALL)


def _prose(text: str, limit: int) -> str:
    return (_MARKUP.sub(" ", text[: 10 * limit]) if "<" in text else text)[:limit].replace("\n", "; ")


class Batch:
    """Document d has two texts: its title is text 2d, and its body 2d + 1."""

    def __init__(self, documents: pd.DataFrame, linker: NodeLinker) -> None:
        self.documents, self.names, self.size = documents, linker.names, len(documents)
        self.shape = (self.size, len(self.names.vocabulary))
        pairs = zip(documents["title"].tolist(), documents["text"].tolist(), strict=True)
        limits = (TITLE_CHARACTERS, TEXT_CHARACTERS)
        self.tokens = read([text for pair in pairs for text in map(_prose, pair, limits)])
        self.document = self.tokens.texts // 2  # of each token, as are the next two
        self.in_title = self.tokens.texts % 2 == 0
        self.position = np.arange(len(self.document)) - self.tokens.offsets[::2][self.document]
        self.lengths = np.diff(self.tokens.offsets[::2])
        self.senses = linker.mentions(self.tokens, np.arange(2 * self.size) // 2)
        self.mentions = self.senses[self.senses["longest"] & self.senses["likeliest"]]
        self.salience = self.keys = sparse.csr_matrix(self.shape, dtype=np.float32)

    def mention_counts(self, mentions: pd.DataFrame) -> sparse.csr_matrix:
        return indicator(mentions["document"].to_numpy(), mentions["node"].to_numpy(), self.shape)

    @cached_property
    def titled(self) -> sparse.csr_matrix:
        """Documents by the nodes that their titles name."""
        return self.mention_counts(self.mentions[self.mentions["text"] % 2 == 0]).sign()

    @cached_property
    def entities(self) -> Entities:
        """Those of the bodies. The title is kept from them, since it is their label."""
        return describe_entities(
            self.tokens, self.mentions[self.mentions["text"] % 2 == 1], self.names.vectors
        )

    def choose_keys(self, weights: np.ndarray | None) -> None:
        """Weigh each mentioned node, at most 1: by the salience model, or without one by its count."""
        cells = self.mention_counts(self.mentions).tocoo()
        odds = cells.data
        if weights is not None:
            found = self.entities
            scores = np.exp((found.features @ weights).clip(-30, 30))
            self.salience = matrix_of(of_best(found.text, scores), found.text // 2, found.node, self.shape)
            odds = np.maximum(at(self.salience, cells.row, cells.col), 0.05)
        odds = odds * np.exp(TITLE_SALIENCE * at(self.titled, cells.row, cells.col))
        self.keys = matrix_of(np.sqrt(of_best(cells.row, odds)), cells.row, cells.col, self.shape)

    @cached_property
    def sentences(self) -> np.ndarray:
        return sentence_numbers(self.tokens)

    @cached_property
    def stop_words(self) -> np.ndarray:
        return np.array([word in FUNCTION_WORDS for word in self.tokens.vocabulary], bool)[self.tokens.words]

    @cached_property
    def word_terms(self) -> sparse.csr_matrix:
        return self.names.terms_of(self.tokens.vocabulary, with_parts=True)

    def word_counts(self, weights: np.ndarray) -> sparse.csr_matrix:
        """Documents by words, given a weight for each token."""
        return matrix_of(weights, self.document, self.tokens.words, (self.size, len(self.tokens.vocabulary)))

    @cached_property
    def words(self) -> sparse.csr_matrix:
        return self.word_counts(np.where(self.in_title, TITLE_WEIGHT, 1))

    @cached_property
    def terms(self) -> sparse.csr_matrix:
        """Documents by the vocabulary's terms."""
        return self.words @ self.word_terms

    @cached_property
    def vectors(self) -> sparse.csr_matrix:
        return self.names.weigh(self.terms)

    @cached_property
    def title_vectors(self) -> sparse.csr_matrix:
        return self.names.weigh(self.word_counts(self.in_title) @ self.word_terms)

    @cached_property
    def features(self) -> tuple[sparse.csr_matrix, np.ndarray]:
        return count_features(self)
