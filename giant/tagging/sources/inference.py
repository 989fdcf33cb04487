"""Concepts that a document need not name, inferred from its key entities."""

import numpy as np
from scipy import sparse

from giant.learning.sparse import indicator
from giant.tagging.batch import Batch
from giant.tagging.covering import Graph
from giant.tagging.matrices import at, best, matrix_of, of_best
from giant.tagging.names import Names
from giant.tagging.sources import Clues, Measures
from giant.tagging.sources.matching import standing

PROPOSED = 12
KEYS = 10
CONCEPTS = 3  # by description length
VAGUE = 300  # a word in the names of more concepts points to none of them


def _key_items(batch: Batch) -> tuple[sparse.csr_matrix, np.ndarray, np.ndarray]:
    """The key entities as items of bags: their senses, documents and weights."""
    keys = best(batch.keys, KEYS).tocoo()
    return indicator(np.arange(keys.nnz), keys.col, (keys.nnz, batch.shape[1])), keys.row, keys.data


class Parents:
    """The parents of the key entities. Those that stand above several count most."""

    def __init__(self, names: Names) -> None:
        isa = names.vocabulary.isa
        self.up = (sparse.diags(1 / np.maximum(isa.max(axis=1).toarray().ravel(), 1e-9)) @ isa).tocsr()
        self.edges = isa.sign()
        self.down = best(isa.T.tocsr(), 100).sign()

    def __call__(self, batch: Batch) -> Clues:
        weight, members = batch.keys @ self.up, batch.keys.sign() @ self.edges
        higher, below = best(weight, 50) @ self.up, batch.keys @ self.down
        beside = best(weight, PROPOSED) @ self.down

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            count = at(members, document, node)
            return standing("weight", document, at(weight, document, node)) | {
                "members": np.log1p(count),
                "share": count / np.maximum(batch.keys.getnnz(axis=1), 1)[document],
                "grandchildren": np.log1p(at(higher, document, node)),
                "parents": np.log1p(at(below, document, node)),
                "siblings": np.log1p(at(beside, document, node)),
            }

        return Clues(best(weight, PROPOSED) + best(higher, PROPOSED // 4), measure)


class Inference:
    """ConcepT: p(c|d) = Σ_e p(e|d) Σ_x p(x|e) p(c|x), over the words x in the sentences that mention e."""

    def __init__(self, names: Names) -> None:
        concepts = sparse.diags(((names.vocabulary.kinds != "entity") & ~names.told) * 1.0)
        holders = (concepts @ names.name_terms[: len(names.vocabulary)]).T.tocsr()
        counts = holders.getnnz(axis=1)
        self.concepts = (sparse.diags((counts <= VAGUE) / np.maximum(counts, 1)) @ holders).tocsr()

    def __call__(self, batch: Batch) -> Clues:
        mentions, sentences = batch.mentions, batch.sentences
        owner, node, start = (mentions[column].to_numpy() for column in ("document", "node", "start"))
        chance = at(batch.keys, owner, node) / at(batch.mention_counts(mentions), owner, node)
        chance = chance / np.bincount(owner, chance)[owner] / np.bincount(sentences)[sentences[start]]
        context = np.bincount(sentences[start], chance, len(sentences))[sentences]
        scores = batch.word_counts(context) @ batch.word_terms @ self.concepts
        return Clues(
            best(scores, PROPOSED // 2),
            lambda document, node: standing("chance", document, np.sqrt(at(scores, document, node))),
        )


class DescriptionLength:
    def __init__(self, names: Names) -> None:
        self.graph = Graph(names.vocabulary)

    def __call__(self, batch: Batch) -> Clues:
        senses, bags, _ = _key_items(batch)
        found = self.graph.describe(senses, bags, CONCEPTS)
        cells = (found["bag"].to_numpy(), found["node"].to_numpy())
        members, bits = (
            indicator(*cells, batch.shape),
            matrix_of(found["score"].to_numpy(), *cells, batch.shape),
        )

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            count = at(members, document, node)
            return {"members": np.log1p(count), "bits": np.arcsinh(at(bits, document, node) / count.clip(1))}

        return Clues(members, measure)


class Centrality:
    def __init__(self, names: Names) -> None:
        self.graph = Graph(names.vocabulary)

    def __call__(self, batch: Batch) -> Clues:
        senses, bags, weights = _key_items(batch)
        scores = self.graph.centrality(self.graph.nearness(sparse.diags(weights) @ senses), bags, batch.size)
        scores.data[scores.data < 1e-5] = 0

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            found = np.sqrt(at(scores, document, node))
            return {"closeness": found, "of_best": of_best(document, found)}

        return Clues(best(scores, PROPOSED // 3), measure)
