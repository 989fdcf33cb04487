"""Every way that a vocabulary's nodes are written, and the words that go with each node."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.arrays import unit
from giant.learning.sparse import indicator, tf_idf
from giant.tagging.meanings import commonness, text_vectors, word_vectors
from giant.tagging.stems import parts, plain, stem
from giant.tagging.vocabulary import Vocabulary
from giant.text.normalize import normalize
from giant.text.words import Tokens, tokenize

LABEL, ALIAS, TURNED, PART = range(4)  # where a name comes from
PART_WEIGHT = 0.3  # of a Chinese word's characters, beside the word
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_PREFIXES = "anti co cross extra inter intra micro mini multi non peri post pre pro re semi sub trans ultra"
# The hyphen of "post-operative", which the next writer leaves out.
_PREFIXED = re.compile(
    "-(?:" + "|".join(rf"(?<=\b{prefix}-)" for prefix in _PREFIXES.split()) + ")(?=[a-z]{3})"
)
_LIST = re.compile(r" (?:&|and) |、| / ")


def read(texts: Sequence[str]) -> Tokens:
    return _words([normalize(text) for text in texts])


def _words(normalised: Sequence[str]) -> Tokens:
    return tokenize([_PREFIXED.sub("", text) if "-" in text else text for text in normalised])


def in_plain_words(tokens: Tokens) -> Tokens:
    return replace(tokens, vocabulary=[plain(word) for word in tokens.vocabulary])


def variants(name: str) -> list[tuple[str, int]]:
    """A catalogue's heading as it stands in a sentence: "Anemia, Sickle Cell", "Mercury (planet)"."""
    bare = _QUALIFIER.sub("", name) if name.endswith(")") else name
    found = [(bare, TURNED)] if bare and bare != name else []
    if _LIST.search(bare):
        items = _LIST.split(bare.replace(", ", "、"))
        return found + [(item, PART) for item in items if len(items) <= 4]
    if ", " in bare:
        found.append((" ".join(bare.split(", ")[::-1]), TURNED))
    return found


class Names:
    """Name i is `texts[i]`, of the node `nodes[i]`. The labels come first, so name n is node n's label."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        given = [normalize(text) for text in (*vocabulary.labels, *vocabulary.aliases["text"].tolist())]
        owners = np.append(np.arange(len(vocabulary)), vocabulary.aliases["node"].to_numpy(np.int64))
        self.told = np.isin(vocabulary.kinds, ["event", "topic"])  # a phrase tells these; it is no name
        sentences = self.told[owners].tolist()
        made = [(row, *v) for row, text in enumerate(given) if not sentences[row] for v in variants(text)]
        self.texts: list[str] = given + [text for _, text, _ in made]
        self.nodes = np.append(owners, owners[[row for row, _, _ in made]])
        origins = [LABEL] * len(vocabulary) + [ALIAS] * len(vocabulary.aliases) + [o for _, _, o in made]
        self.origins = np.array(origins, np.int8)
        self.tokens = _words(self.texts)

    @cached_property
    def _described(self) -> tuple[np.ndarray, Tokens]:
        """Definitions, queries and titles, with the node of each."""
        vocabulary = self.vocabulary
        defined = np.flatnonzero(vocabulary.definitions != "")
        tables = (vocabulary.titles, vocabulary.queries)
        nodes = np.concatenate([*(table["node"].to_numpy(np.int64) for table in tables), defined])
        texts = [text for table in tables for text in table["text"].tolist()]
        return nodes, read([*texts, *vocabulary.definitions[defined]])

    @cached_property
    def terms(self) -> pd.Index:
        """The stems of all that the vocabulary says."""
        words = [*self.tokens.vocabulary, *self._described[1].vocabulary]
        found = dict.fromkeys(term for word in words for term in (stem(word), *parts(word)))
        return pd.Index([term for term in found if term], object)

    def terms_of(self, words: Sequence[str], with_parts: bool = False) -> sparse.csr_matrix:
        """Words by terms."""
        pieces = [(row, part) for row, word in enumerate(words) for part in parts(word)] if with_parts else []
        rows = np.array([*range(len(words)), *(row for row, _ in pieces)], np.int64)
        terms = self.terms.get_indexer(pd.Index([*map(stem, words), *(part for _, part in pieces)], object))
        weights = np.where(np.arange(len(rows)) < len(words), 1, PART_WEIGHT).astype(np.float32)
        known = terms >= 0
        return sparse.csr_matrix((weights[known], (rows[known], terms[known])), (len(words), len(self.terms)))

    def count(self, tokens: Tokens, with_parts: bool = False) -> sparse.csr_matrix:
        """Texts by terms."""
        words = indicator(tokens.texts, tokens.words, (len(tokens.lengths), len(tokens.vocabulary)))
        return words @ self.terms_of(tokens.vocabulary, with_parts)

    @cached_property
    def name_terms(self) -> sparse.csr_matrix:
        """Names by terms, 0 or 1."""
        return self.count(self.tokens).sign()

    @cached_property
    def name_weights(self) -> sparse.csr_matrix:
        """Names by terms: each term's share of the name, by its rarity."""
        weights = self.count(self.tokens, with_parts=True).minimum(1) @ sparse.diags(self.rarity)
        return (sparse.diags(1 / np.maximum(weights.sum(axis=1).A1, 1e-9)) @ weights).tocsr()

    @cached_property
    def vectors(self) -> np.ndarray:
        """Each node's meaning: that of its label, and less so of its definition, queries and titles."""
        nodes, described = self._described
        labels = text_vectors(self.tokens, word_vectors(self.tokens.vocabulary))[: len(self.vocabulary)]
        owners = indicator(nodes, np.arange(len(nodes)), (len(labels), len(nodes)))
        return unit(labels + unit(owners @ text_vectors(described, word_vectors(described.vocabulary))) / 2)

    @cached_property
    def descriptions(self) -> tuple[np.ndarray, sparse.csr_matrix]:
        """The node and the terms of each title, query and definition, in that order."""
        nodes, tokens = self._described
        return nodes, self.count(tokens, with_parts=True)

    @cached_property
    def _node_counts(self) -> sparse.csr_matrix:
        size, (nodes, described) = len(self.vocabulary), self.descriptions
        named = indicator(self.nodes, np.arange(len(self.nodes)), (size, len(self.nodes)))
        own = (named @ self.count(self.tokens, with_parts=True)).minimum(1)
        return 2 * own + indicator(nodes, np.arange(len(nodes)), (size, len(nodes))) @ described

    @cached_property
    def rarity(self) -> np.ndarray:
        """Each term's weight. A small vocabulary says little of what is common, so the language has a say."""
        in_language = np.zeros(len(self.terms), np.float32)
        for tokens in (self.tokens, self._described[1]):
            cells = self.terms_of(tokens.vocabulary, with_parts=True).tocoo()
            np.maximum.at(in_language, cells.col, commonness(tokens.vocabulary)[cells.row])
        holders = self._node_counts.getnnz(axis=0)
        among_nodes = np.log((len(self.vocabulary) + 1) / (holders + 0.5))
        return (0.6 * among_nodes + 0.4 * np.log(10) * (7 - in_language).clip(0.3, 4.5)).astype(np.float32)

    def weigh(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        return tf_idf(counts, self.rarity)

    @cached_property
    def profiles(self) -> sparse.csr_matrix:
        """Nodes by terms: a unit row from each node's names, definition, queries and titles."""
        return self.weigh(self._node_counts)
