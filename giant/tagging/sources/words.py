"""Nodes whose name's words a document has: apart, in another form, or as near synonyms."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.arrays import ranks
from giant.learning.sparse import indicator
from giant.ontology.hierarchy import Links, pair_codes
from giant.tagging.batch import Batch
from giant.tagging.matrices import Entries, at, best, highest, matrix_of
from giant.tagging.meanings import known_vectors
from giant.tagging.names import PART, Names
from giant.tagging.sources import Clues, Measures
from giant.tagging.stems import plain
from giant.text.words import Tokens

PROPOSED = 50
LEAST_COVER = 0.45
SYNONYM = 0.78  # the cosine from which two words begin to stand for each other


class Words:
    def __init__(self, names: Names) -> None:
        self.names, self.weights = names, names.name_weights
        self.holders = self.weights.T.tocsr()
        self.of_node = Links.of(names.nodes, np.arange(len(names.nodes)), len(names.vocabulary))
        self.mass = np.log1p(names.name_terms @ names.rarity)
        tokens, terms = names.tokens, names.terms_of(names.tokens.vocabulary)
        vectors = known_vectors(tokens.vocabulary)
        known = np.flatnonzero(vectors.any(axis=1))
        self.vectors, self.vector_terms = vectors[known], terms[known]
        self.forms = pd.Index([*map(plain, tokens.vocabulary)], object).unique()
        forms = self._forms(tokens)[tokens.words]
        self.name_forms = indicator(tokens.texts, forms, (len(names.nodes), len(self.forms))).sign()
        text, pairs = self._neighbours(tokens)
        pair, self.pairs = pd.factorize(pairs)
        self.name_pairs = indicator(text, pair, (len(names.nodes), len(self.pairs))).sign()
        self.heads = np.append(self._terms(tokens), -1)[
            np.where(tokens.lengths > 0, tokens.offsets[1:] - 1, -1)
        ]

    def _forms(self, tokens: Tokens) -> np.ndarray:
        return self.forms.get_indexer(pd.Index([*map(plain, tokens.vocabulary)], object))

    def _terms(self, tokens: Tokens) -> np.ndarray:
        """Each token's term, or -1."""
        terms = self.names.terms_of(tokens.vocabulary)
        return np.where(np.diff(terms.indptr), np.append(terms.indices, 0)[terms.indptr[:-1]], -1)[
            tokens.words
        ]

    def _neighbours(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """The text and the code of each two terms that stand at most three words apart, in any order."""
        terms, found = self._terms(tokens), []
        for gap in (1, 2, 3):
            left, right = terms[:-gap], terms[gap:]
            kept = (left >= 0) & (right >= 0) & (tokens.texts[:-gap] == tokens.texts[gap:])
            codes = pair_codes(np.minimum(left, right)[kept], np.maximum(left, right)[kept])
            found.append(np.stack([tokens.texts[gap:][kept], codes]))
        text, pairs = np.hstack(found)
        return text, pairs

    def _synonyms(self, batch: Batch) -> sparse.csr_matrix:
        """Documents by terms, from 0 to 1: how well some word of the document stands for the term."""
        vectors = known_vectors(batch.tokens.vocabulary)
        known, parts = np.flatnonzero(vectors.any(axis=1)), []
        for rows in np.array_split(known, 1 + len(known) * len(self.vectors) // 1_000_000):
            cosines = (vectors[rows] @ self.vectors.T).ravel()
            close = np.flatnonzero(cosines > SYNONYM)
            word, other = np.divmod(close, max(len(self.vectors), 1))
            parts.append((((cosines[close] - SYNONYM) / (1 - SYNONYM)) ** 3, rows[word], other))
        cubes, word, other = map(np.concatenate, zip(*parts, strict=True))
        near = matrix_of(cubes, word, other, (len(vectors), len(self.vectors))) @ self.vector_terms
        return (batch.words.sign() @ near).power(1 / 3).minimum(1)  # cubes add up nearly to their maximum

    def __call__(self, batch: Batch) -> Clues:
        present = batch.terms.minimum(1).ceil()
        soft = present.maximum(0.8 * self._synonyms(batch))
        cover = soft @ self.holders
        cover.data = np.where(cover.data >= LEAST_COVER, cover.data + 0.05 * self.mass[cover.indices], 0)
        cover.eliminate_zeros()
        cells = best(cover, PROPOSED).tocoo()

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            pair, name = self.of_node.step(node)
            terms = Entries.of(self.weights, name)
            whole = self.names.origins[name] != PART
            fit = terms.weighted(terms.look_up(soft, document[pair])) * np.where(whole, 1, 0.7)
            return self._measure(batch, soft, document, name[ranks(pair, fit.round(4)) == 0])

        return Clues(indicator(cells.row, self.names.nodes[cells.col], batch.shape), measure)

    def _measure(
        self, batch: Batch, soft: sparse.csr_matrix, document: np.ndarray, name: np.ndarray
    ) -> Measures:
        terms = Entries.of(self.weights, name)
        said = Entries.of(batch.word_terms, batch.tokens.words)
        token = said.owners
        cell, codes = pd.factorize(pair_codes(batch.document[token], said.columns))
        place = pd.Index(codes).get_indexer(pair_codes(document[terms.owners], terms.columns))
        size = len(codes) + 1  # the last cell is that of a term which the document lacks
        counts = np.bincount(cell, minlength=size)[place]
        titled = highest(cell, batch.in_title[token] * 1.0, size)[place]
        early = highest(cell, 1 - (batch.position / batch.lengths[batch.document])[token], size)[place]
        sentence = batch.sentences - batch.sentences[np.arange(len(batch.position)) - batch.position]
        masks, together = (
            np.zeros(size, np.uint64),
            np.where(np.diff(self.weights.indptr)[name], -1, 0).astype(np.uint64),
        )
        np.bitwise_or.at(masks, cell, np.uint64(1) << (sentence[token] % 64).astype(np.uint64))
        np.bitwise_and.at(together, terms.owners, masks[place])
        softly, rarity = terms.look_up(soft, document), self.names.rarity[terms.columns]
        text, pairs = self._neighbours(batch.tokens)
        near = self._share(
            self.name_pairs, name, document, text // 2, pd.Index(self.pairs).get_indexer(pairs), batch
        )
        forms = self._forms(batch.tokens)[batch.tokens.words]
        head = self.heads[name]
        return {
            "cover": terms.weighted(counts > 0),
            "soft_cover": terms.weighted(softly),
            "soft_least": terms.least(softly),
            "title_cover": terms.weighted(titled),
            "title_all": terms.least(titled),
            "count": terms.weighted(np.log1p(counts)),
            "count_least": terms.least(np.log1p(counts)),
            "count_most": terms.most(np.log1p(counts)),
            "early": terms.weighted(early),
            "early_least": terms.least(early),
            "sentences": np.log1p(np.bitwise_count(together).astype(np.float32)),
            "rarest_found": terms.most(rarity * (counts > 0)),
            "rarest_missing": terms.most(rarity * (1 - softly)),
            "mass": self.mass[name],
            "part": self.names.origins[name] == PART,
            "head": at(soft, document, head.clip(0)) * (head >= 0) if soft.shape[1] else np.zeros(len(name)),
            "near": near[0],
            "near_count": near[1],
            "same_form": self._share(self.name_forms, name, document, batch.document, forms, batch)[0],
        }

    @staticmethod
    def _share(
        wanted: sparse.csr_matrix,
        name: np.ndarray,
        document: np.ndarray,
        owners: np.ndarray,
        items: np.ndarray,
        batch: Batch,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The share of each name's items that its document has, and the mean of their log counts."""
        had = indicator(owners[items >= 0], items[items >= 0], (batch.size, wanted.shape[1]))
        entries = Entries.of(wanted, name)
        counts, size = entries.look_up(had, document), np.maximum(np.diff(wanted.indptr)[name], 1)
        return entries.weighted(counts > 0) / size, entries.weighted(np.log1p(counts)) / size
