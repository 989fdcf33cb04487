"""What people searched for (queries, or the phrases mined from them), beside the titles they clicked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from giant.clicks.catalogue import Catalogue, catalogue_of
from giant.clicks.graph import dots_at, matrix, steps, values_at
from giant.clicks.log import ClickLog
from giant.text.stopwords import STOP_WORDS
from giant.text.words import Tokens, tokenize

TITLES_READ = 20


@dataclass(frozen=True)
class Searches:
    texts: list[str]  # normalised
    clicks: sparse.csr_array  # texts by documents
    catalogue: Catalogue

    @classmethod
    def of_queries(cls, log: ClickLog) -> "Searches":
        shape = (len(log.queries), len(log.documents))
        clicks = matrix(log.clicks["query"], log.clicks["document"], log.clicks["clicks"], shape)
        return cls(log.queries["text"].tolist(), clicks, catalogue_of(log))

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.texts)

    @cached_property
    def words(self) -> np.ndarray:
        """Each token's place in the catalogue."""
        return self.catalogue.find(self.tokens.vocabulary)[self.tokens.words]

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each token, whether it is no stop word."""
        return np.array([word not in STOP_WORDS for word in self.tokens.vocabulary], bool)[self.tokens.words]

    @cached_property
    def typed(self) -> sparse.csr_array:
        """Texts by catalogue words: 1 for each content word of the text that some title uses."""
        kept = self.is_content & (self.words != self.catalogue.unknown)
        shape = (len(self.texts), self.catalogue.unknown + 1)
        return matrix(self.tokens.texts[kept], self.words[kept], 1, shape).sign()

    @cached_property
    def shares(self) -> sparse.csr_array:
        """Texts by documents: the share of the text's clicks, for its heaviest documents."""
        return steps(self.clicks, TITLES_READ)

    @cached_property
    def seen(self) -> sparse.csr_array:
        """Texts by catalogue words: the share of the text's clicks that went to titles with the word."""
        return self.shares @ self.catalogue.holds

    @cached_property
    def is_missed(self) -> np.ndarray:
        """For each token, whether it is a content word that none of its text's titles has."""
        return self.is_content & (values_at(self.seen, self.tokens.texts, self.words) == 0)

    def title_similarity(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """For each pair of texts, the TF-IDF cosine of the titles that they led to."""
        return self.catalogue.cosines(self.seen, first, self.seen, second)

    def words_in_title(self, texts: np.ndarray, documents: np.ndarray) -> np.ndarray:
        """For each text and document, how many of the text's words the title has."""
        return dots_at(self.typed, self.catalogue.holds.T.tocsr(), texts, documents)
