"""What is kept of a user's tagged documents: the documents as vectors, and a linear model of each tag."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.sparse import tf_idf, unit_rows
from giant.tagging.batch import Batch
from giant.tagging.matrices import best, matrix_of
from giant.tagging.names import Names

# For each kind of feature, in the order of `features.py`.
KIND_WEIGHTS = np.array([1, 1.1, 0.5, 0.8, 0.8], np.float32)
KIND_DOCUMENTS = np.array([2, 2, 4, 2, 2])  # in which a feature must occur
MAX_FEATURES = 300_000
RIDGE = 0.6
LEAST_WEIGHT = 0.045
BLOCK = 10_000  # documents in one regression; the blocks' weights are averaged
KEPT_TERMS = 80  # of a remembered document


def rekeyed(counts: sparse.csr_matrix, places: np.ndarray, size: int) -> sparse.csr_matrix:
    """The matrix with column c moved to places[c], or dropped if that is -1."""
    kept = np.flatnonzero(places >= 0)
    return counts @ matrix_of(np.ones(len(kept)), kept, places[kept], (len(places), size))


@dataclass(frozen=True)
class Examples:
    """Tagged documents, a row each."""

    counts: sparse.csr_matrix  # by features
    keys: np.ndarray
    tags: sparse.csr_matrix  # by nodes, as are the signs
    signs: list[sparse.csr_matrix]  # ways in which a document can point to a node; see SIGNS

    def take(self, rows: np.ndarray) -> "Examples":
        return Examples(self.counts[rows], self.keys, self.tags[rows], [sign[rows] for sign in self.signs])


SIGNS = ("named", "titled", "worded")


def signs_of(batch: Batch) -> list[sparse.csr_matrix]:
    """Whether each node is mentioned, mentioned in the title, and has all its label's words there."""
    cover = batch.terms.sign() @ batch.names.name_weights[: batch.shape[1]].T
    return [batch.mention_counts(batch.mentions).sign(), batch.titled, (cover > 0.999).astype(np.float32)]


def gather_examples(batches: Sequence[Examples]) -> Examples:
    places, keys = pd.factorize(np.concatenate([batch.keys for batch in batches]))
    columns = np.split(places, np.cumsum([len(batch.keys) for batch in batches])[:-1])
    counts = [rekeyed(batch.counts, own, len(keys)) for batch, own in zip(batches, columns, strict=True)]
    signs = [sparse.vstack(parts, "csr") for parts in zip(*(batch.signs for batch in batches), strict=True)]
    return Examples(
        sparse.vstack(counts, "csr"), keys, sparse.vstack([batch.tags for batch in batches], "csr"), signs
    )


@dataclass(frozen=True)
class Memory:
    keys: np.ndarray
    rarity: np.ndarray  # of each feature
    documents: sparse.csr_matrix  # features by documents
    tags: sparse.csr_matrix  # documents by nodes
    targets: np.ndarray  # what is predicted: a node, the number of nodes + a term of a tag's label, or -1
    weights: sparse.csr_matrix  # features by targets
    biases: np.ndarray
    signs: np.ndarray  # for each sign and node: in how many documents it was seen, and in how many rightly

    def vectors(self, counts: sparse.csr_matrix, keys: np.ndarray) -> sparse.csr_matrix:
        places = np.searchsorted(self.keys, keys)
        places[np.append(self.keys, -1)[places] != keys] = -1
        return tf_idf(rekeyed(counts, places, len(self.keys)), self.rarity)


def learn_memory(examples: Examples, names: Names) -> Memory:
    size, tags = examples.tags.shape[0], examples.tags
    holders, kinds = examples.counts.getnnz(axis=0), examples.keys >> 32
    kept = np.flatnonzero(holders >= KIND_DOCUMENTS[kinds])
    kept = kept[np.argsort(-holders[kept], kind="stable")[:MAX_FEATURES]]
    kept = kept[examples.keys[kept].argsort()]
    rarity = (KIND_WEIGHTS[kinds[kept]] * (0.5 + np.log(size / holders[kept]))).astype(np.float32)
    vectors = tf_idf(examples.counts[:, kept], rarity)
    targets = sparse.hstack([tags, (tags @ names.name_terms[: tags.shape[1]]).sign()], "csr")
    learnt, count = np.flatnonzero(targets.getnnz(axis=0) >= 2), -(-size // BLOCK)
    targets = targets[:, learnt]
    weights = sum(_ridge(vectors[block::count], targets[block::count]) for block in range(count)) / count
    biases = targets.mean(axis=0).A1 - vectors.mean(axis=0).A1 @ weights
    signs = np.array(
        [[sign.getnnz(axis=0), sign.multiply(tags).getnnz(axis=0)] for sign in examples.signs], np.int32
    )
    documents = unit_rows(best(vectors, KEPT_TERMS)).T.tocsr()
    return Memory(
        examples.keys[kept], rarity, documents, tags, learnt, weights, biases.astype(np.float32), signs
    )


def _ridge(vectors: sparse.csr_matrix, targets: sparse.csr_matrix) -> sparse.csr_matrix:
    """Ridge regression in its dual form: one inverse serves every tag. Small weights are dropped."""
    from scipy import linalg

    size, features = vectors.shape[0], vectors.T.tocsr()
    common = features.getnnz(axis=1) > size / 30  # these are quicker as a dense block
    dense, rare = features[common].toarray(), features[~common]
    kernel = dense.T @ dense
    for start in range(0, size, 1000):
        kernel[start : start + 1000] += (rare.T.tocsr()[start : start + 1000] @ rare).toarray()
    kernel += 1  # a constant feature, for the intercept
    kernel[np.diag_indices(size)] += RIDGE
    factor = linalg.cholesky(kernel.T, overwrite_a=True, check_finite=False)
    inverse = linalg.lapack.spotri(factor, overwrite_c=True)[0].T
    inverse += np.tril(inverse, -1).T
    learnt, tagged, found = np.flatnonzero(targets.getnnz(axis=0)), targets.T.tocsr(), []
    order = np.append(np.flatnonzero(common), np.flatnonzero(~common))
    for columns in np.array_split(learnt, 1 + len(learnt) // 64):
        duals = np.ascontiguousarray((tagged[columns] @ inverse).T)
        weights = np.vstack([dense @ duals, rare @ duals]).ravel()
        large = np.flatnonzero(np.abs(weights) > LEAST_WEIGHT)
        row, column = np.divmod(large, max(len(columns), 1))
        found.append((weights[large], order[row], columns[column]))
    values, rows, columns = map(np.concatenate, zip(*found, strict=True))
    return matrix_of(values, rows, columns, (len(order), targets.shape[1]))
