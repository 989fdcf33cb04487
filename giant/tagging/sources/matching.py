"""Nodes that a document resembles: in their words, in a title clicked for them, or in meaning."""

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranks, unit
from giant.learning.sparse import unit_rows
from giant.ontology.hierarchy import pair_codes
from giant.tagging.batch import Batch
from giant.tagging.matrices import at, best, matrix_of, of_best
from giant.tagging.meanings import commonness, known_vectors
from giant.tagging.names import Names
from giant.tagging.sources import Clues, Measures

PROPOSED = 20
KEYWORDS = 40  # of a document, by which it is searched
NEIGHBOURS = 30


def standing(name: str, document: np.ndarray, scores: np.ndarray) -> Measures:
    """A score, and how it stands among those of its document."""
    scores = scores.round(5)
    rank = (scores > 0) / np.sqrt(1 + ranks(document, scores))
    return {name: scores, f"{name}_of_best": of_best(document, scores).clip(-1), f"{name}_rank": rank}


class Matching:
    """ConcepT's matching: the cosine with a node's names, queries and clicked titles; also its children's."""

    def __init__(self, names: Names) -> None:
        self.profiles = names.profiles
        self.holders = names.profiles.T.tocsr()
        self.family_holders = unit_rows(names.vocabulary.isa.T.sign() @ names.profiles).T.tocsr()

    def __call__(self, batch: Batch) -> Clues:
        keywords = best(batch.vectors, KEYWORDS)
        own = best(keywords @ self.holders, 10 * PROPOSED)
        family = best(keywords @ self.family_holders, 5 * PROPOSED)
        title = best(batch.title_vectors @ self.holders, 5 * PROPOSED)

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            found = {"own": own, "children": family, "title": title}
            scores = [
                standing(name, document, at(cosines, document, node)) for name, cosines in found.items()
            ]
            return scores[0] | scores[1] | scores[2]

        return Clues(best(own, PROPOSED) + best(family, PROPOSED // 4) + best(title, PROPOSED // 4), measure)


class Clicks:
    """What the most similar titles were clicked for, or which event they reported."""

    def __init__(self, names: Names) -> None:
        self.nodes = names.vocabulary.titles["node"].to_numpy(np.int64)
        self.holders = names.weigh(names.descriptions[1][: len(self.nodes)]).T.tocsr()

    def _closest(self, vectors: sparse.csr_matrix, shape: tuple[int, int]) -> tuple[sparse.coo_matrix, ...]:
        """Documents by their nearest titles; and by nodes, each one's best cosine and its title."""
        near = best(best(vectors, KEYWORDS) @ self.holders, NEIGHBOURS).tocoo()
        node = self.nodes[near.col]
        first = ranks(pair_codes(near.row, node), near.data) == 0
        cells = (near.row[first], node[first])
        return near, matrix_of(near.data[first], *cells, shape), matrix_of(near.col[first] + 1, *cells, shape)

    def __call__(self, batch: Batch) -> Clues:
        near, closest, which = self._closest(unit_rows(batch.vectors + batch.title_vectors), batch.shape)
        by_title, node = self._closest(batch.title_vectors, batch.shape)[1], self.nodes[near.col]
        votes = matrix_of(of_best(near.row, near.data) ** 4, near.row, node, batch.shape)
        above = votes @ batch.names.vocabulary.isa.sign()

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            found = standing("title", document, at(by_title, document, node))
            return (
                found
                | standing("closest", document, at(closest, document, node))
                | {
                    "votes": np.log1p(at(votes, document, node)),
                    "votes_below": np.log1p(at(above, document, node)),
                    "_title": at(which, document, node),
                }
            )

        return Clues(
            best(closest, PROPOSED) + best(by_title, PROPOSED // 4) + best(above, PROPOSED // 4), measure
        )


class Meaning:
    """The cosine of word vectors, which needs no word in common, nor the same language."""

    def __init__(self, names: Names) -> None:
        self.own = names.vectors
        self.family = unit(self.own + unit(names.vocabulary.isa.T.sign() @ self.own))

    def __call__(self, batch: Batch) -> Clues:
        words = batch.tokens.vocabulary
        vectors = known_vectors(words) * (7 - commonness(words)).clip(0.3, 4)[:, None]
        whole, title = unit(batch.words.sqrt() @ vectors), unit(batch.word_counts(batch.in_title) @ vectors)
        blocks = np.array_split(whole, 1 + batch.size * len(self.own) // 1_000_000)
        nearest = best(sparse.vstack([self._nearest(block) for block in blocks], "csr"), PROPOSED // 2)

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            own, said = self.own[node], whole[document]
            return standing("family", document, np.einsum("ij,ij->i", said, self.family[node])) | {
                "own": np.einsum("ij,ij->i", said, own),
                "title": np.einsum("ij,ij->i", title[document], own),
            }

        return Clues(nearest, measure)

    def _nearest(self, vectors: np.ndarray) -> sparse.csr_matrix:
        """The best few of each row, and some more: the peaks of its stretches give a floor cheaply."""
        cosines = vectors @ self.family.T
        starts = np.linspace(0, cosines.shape[1], 4 * PROPOSED, endpoint=False).astype(np.int64)
        peaks = np.maximum.reduceat(cosines, np.unique(starts), axis=1)
        floor = np.sort(peaks)[:, -min(PROPOSED // 2, peaks.shape[1])].clip(1e-6)
        row, node = np.divmod(np.flatnonzero(cosines >= floor[:, None]), cosines.shape[1])
        return matrix_of(cosines[row, node].round(4), row, node, cosines.shape)
