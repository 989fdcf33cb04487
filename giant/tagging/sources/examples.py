"""What a user's own tagged documents suggest: the tags of similar ones, and a linear model of each tag."""

import numpy as np
from scipy import sparse

from giant.tagging.batch import Batch
from giant.tagging.matrices import Entries, at, best, highest, matrix_of, of_best
from giant.tagging.memory import SIGNS, Memory
from giant.tagging.names import Names
from giant.tagging.sources import Clues, Measures
from giant.tagging.sources.matching import standing

NEIGHBOURS, CLOSEST = 40, 10
KEYWORDS = 50
PROPOSED = 40


class Similar:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def __call__(self, batch: Batch) -> Clues:
        tags = self.memory.tags
        near = best(best(self.memory.vectors(*batch.features), KEYWORDS) @ self.memory.documents, NEIGHBOURS)
        closest, cells = best(near, CLOSEST), near.tocoo()

        def votes(power: int) -> sparse.csr_matrix:
            weights = near.power(power)
            return sparse.diags(1 / np.maximum(weights.sum(axis=1).A1, 1e-20)) @ weights @ tags

        wide, narrow, count, mass = votes(2), votes(6), closest.sign() @ tags, near.power(3) @ tags
        family = wide @ batch.names.vocabulary.isa.sign()

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            parents = Entries.of(batch.names.vocabulary.isa, node)
            return standing("wide", document, np.sqrt(at(wide, document, node))) | {
                "narrow": at(narrow, document, node),
                "closest": at(count, document, node) / CLOSEST,
                "cosine": np.cbrt(at(mass, document, node)),
                "family": np.sqrt(parents.most(parents.look_up(family, document))),
                "children": np.sqrt(at(family, document, node)),
                "nearest": highest(cells.row, cells.data, batch.size)[document],
                "crowd": closest.sum(axis=1).A1[document] / CLOSEST,
                "unanimity": wide.power(2).sum(axis=1).A1[document],
            }

        return Clues(best(wide, PROPOSED), measure)


class Linear:
    """It also predicts the words of a document's tags, and so reaches tags that no example had."""

    def __init__(self, memory: Memory, names: Names) -> None:
        self.memory, self.size = memory, len(names.vocabulary)
        self.width = self.size + len(names.terms)
        self.place = np.full(self.width + 1, -1)  # of each node and term among the targets
        self.place[memory.targets] = np.arange(len(memory.targets))
        # The commonest features have a weight for most targets, and are quicker as a dense block.
        self.common = np.diff(memory.weights.indptr) > len(memory.targets) / 20
        self.dense, self.sparse = memory.weights[self.common].toarray(), memory.weights[~self.common]
        self.labels = names.name_weights[: self.size]
        self.holders = self.labels.T.tocsr()

    def __call__(self, batch: Batch) -> Clues:
        vectors, targets, place = self.memory.vectors(*batch.features), self.memory.targets, self.place
        scores = vectors[:, self.common].toarray() @ self.dense + self.memory.biases
        scores += (vectors[:, ~self.common] @ self.sparse).toarray()
        row, column = np.divmod(np.flatnonzero((scores > 0.02) & (targets >= 0)), max(len(targets), 1))
        likely = matrix_of(scores[row, column], row, targets[column], (batch.size, self.width))
        tags, words = likely[:, : self.size], likely[:, self.size :].minimum(1)
        either = best(words, 30).sqrt().maximum(0.5 * batch.terms.sign())
        spelt = best(words, 20) @ self.holders
        scores = np.column_stack([scores, np.zeros(batch.size, np.float32)])

        def measure(document: np.ndarray, node: np.ndarray) -> Measures:
            terms, own = Entries.of(self.labels, node), scores[document, place[node]]
            expected = scores[document[terms.owners], place[self.size + terms.columns]]
            found = terms.look_up(either, document)
            return standing("tag", document, own) | {
                "tag_root": np.sign(own) * np.sqrt(np.abs(own)),
                "words": terms.weighted(expected),
                "words_of_best": of_best(document, terms.weighted(expected.clip(0))),
                "words_least": np.sqrt(terms.least(expected).clip(0)),
                "words_most": terms.most(expected),
                "either": terms.weighted(found),
                "either_least": terms.least(found),
            }

        return Clues(best(tags, PROPOSED) + best(spelt, PROPOSED // 4), measure)


class Habits:
    """How often the examples have a tag, and how often naming it, or its kin, went with having it."""

    def __init__(self, memory: Memory, names: Names) -> None:
        uses, size = memory.tags.getnnz(axis=0), memory.tags.shape[0]
        up, terms = names.vocabulary.isa.sign(), names.name_weights[: len(uses)]
        mean = sparse.diags(1 / np.maximum(up.getnnz(axis=1), 1)) @ up
        self.columns = {"uses": np.log1p(uses), "rate": np.log1p(1000 * uses / size)}
        for name, (seen, right) in zip(SIGNS, memory.signs, strict=True):
            usual = (right.sum() + 1) / (seen.sum() + 2)
            # A common word would outvote all its kin, so each node has a bounded say.
            say = 1 / (1 + seen / 5)
            siblings = [up.T @ (say * count) for count in (right, seen)]
            cousins = [up.T @ count + count for count in siblings]
            far = mean @ ((cousins[0] + 3 * usual) / (cousins[1] + 3))
            family = mean @ ((siblings[0] + 2 * far) / (siblings[1] + 2))
            by_word = terms @ ((terms.T @ (say * right) + usual) / (terms.T @ (say * seen) + 1))
            self.columns |= {
                name: np.log((right + 2 * family + 0.01) / (seen + 2)),
                f"{name}_seen": np.log1p(seen),
                f"{name}_family": family,
                f"{name}_words": by_word,
            }
        self.columns["unnamed"] = (uses - memory.signs[-1, 1] + 0.5) / (uses + 1)

    def __call__(self, batch: Batch) -> Clues:
        nothing = sparse.csr_matrix(batch.shape, dtype=np.float32)
        return Clues(nothing, lambda _, node: {name: column[node] for name, column in self.columns.items()})
