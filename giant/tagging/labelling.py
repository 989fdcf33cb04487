"""Naming a bag of words by the few concepts that cover them."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from giant.errors import InputError
from giant.learning.arrays import ranks
from giant.tagging.covering import Graph
from giant.tagging.names import Names, in_plain_words, read
from giant.tagging.vocabulary import Source, load_vocabulary
from giant.text.words import Tokens

Method = Literal["mdl", "centrality"]
MAX_WORDS = 1000
HELD = 0.5  # the weight of a name that holds a word, shared among its words, beside one that is the word


def _keys(tokens: Tokens) -> list[str]:
    words = np.array(in_plain_words(tokens).vocabulary, object)[tokens.words].tolist()
    bounds = tokens.offsets.tolist()
    return ["".join(words[bounds[row] : bounds[row + 1]]) for row in range(len(bounds) - 1)]


class Labeller:
    """Loads once, and names any number of bags."""

    def __init__(self, ontology: Source) -> None:
        self.vocabulary = load_vocabulary(ontology)
        self._names, self._graph = Names(self.vocabulary), Graph(self.vocabulary)
        self._named = pd.DataFrame({"key": _keys(self._names.tokens), "node": self._names.nodes})

    def label(
        self, bags: Sequence[Sequence[str]], method: Method = "mdl", count: int = 3
    ) -> list[list[dict[str, Any]]]:
        """For each bag, up to `count` of {id, label, kind, score, words}, best first; none if no node fits.

        `words` are those that the concept covers. By "mdl" the concepts share the words out, and the
        score is in bits saved; by "centrality" they are rival names for the whole bag.
        """
        if method not in ("mdl", "centrality"):
            raise InputError(f"There is no method {method!r}. Use mdl or centrality.")
        if (most := max(map(len, bags), default=0)) > MAX_WORDS:
            raise InputError(
                f"A bag has {most:,} words, and the limit is {MAX_WORDS:,}. Give the chief ones."
            )
        distinct = [list(dict.fromkeys(bag)) for bag in bags]
        words = [word for bag in distinct for word in bag]
        owners = np.repeat(np.arange(len(bags)), [len(bag) for bag in distinct])
        senses = self.senses(words)
        named: list[list[dict[str, Any]]] = [[] for _ in bags]
        if not senses.nnz:
            return named
        found = (self._graph.describe if method == "mdl" else self._central)(senses, owners, count)
        found = found.sort_values(["score", "node", "item"], ascending=[False, True, True])
        vocabulary = self.vocabulary
        for (bag, node, score), items in found.groupby(["bag", "node", "score"], sort=False)["item"]:
            about = {
                "id": vocabulary.ids[node],
                "label": vocabulary.labels[node],
                "kind": vocabulary.kinds[node],
            }
            named[bag].append(about | {"score": round(float(score), 3), "words": [words[i] for i in items]})
        return named

    def senses(self, words: Sequence[str]) -> sparse.csr_matrix:
        """Words by nodes: those that a word names, and less so those whose label holds it."""
        tokens, size = read([word.replace("_", " ") for word in words]), len(self.vocabulary)
        asked = pd.DataFrame({"key": pd.Series(_keys(tokens), dtype=str), "item": range(len(words))})
        pairs = asked[asked["key"] != ""].merge(self._named).drop_duplicates(["item", "node"])
        exact = sparse.csr_matrix((np.ones(len(pairs)), (pairs["item"], pairs["node"])), (len(words), size))
        if self.vocabulary.counted:  # it has every word, and its phrases are too noisy to go by
            return exact
        terms, labels = self._names.count(tokens).sign(), self._names.name_terms[:size]
        held = (terms @ labels.T).tocoo()
        held.data = HELD * (held.data == terms.getnnz(axis=1)[held.row]) / labels.getnnz(axis=1)[held.col]
        return exact.maximum(held.tocsr())

    def _central(self, senses: sparse.csr_matrix, bags: np.ndarray, count: int) -> pd.DataFrame:
        near = self._graph.nearness(sparse.diags(1 / np.maximum(senses.sum(axis=1).A1, 1)) @ senses)
        lone = np.bincount(bags, senses.getnnz(axis=1) > 0) == 1
        scores = self._graph.centrality(near, bags, len(lone))
        own = sparse.csr_matrix((lone[bags] * 1.0, (bags, np.arange(len(bags))))) @ near
        cells = (scores + own).tocoo()
        fit = (cells.data > 1e-6) & (self.vocabulary.kinds[cells.col] != "entity")
        best = pd.DataFrame({"bag": cells.row[fit], "node": cells.col[fit], "score": cells.data[fit]})
        best = best[ranks(best["bag"].to_numpy(), best["score"].to_numpy()) < count]
        paths = near.tocoo()
        return best.merge(pd.DataFrame({"item": paths.row, "bag": bags[paths.row], "node": paths.col}))
