"""The concepts that cover bags of nodes: by minimum description length, or by centrality.

Many bags are solved at once. An item is a word or a node of one bag; `senses` (items by nodes) says
what each may mean, and `bags` whose it is.
"""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from giant.learning.arrays import ranks
from giant.learning.sparse import indicator
from giant.ontology.hierarchy import pair_codes, split_codes
from giant.tagging.vocabulary import Vocabulary

LEVELS = 5  # how far above an item its concept may stand
STAY = 0.3  # the chance that a concept is told by its own name rather than by something below it
HUB = 1000  # edges; a path through a node with more says nothing


def _shares(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Each column divided by its sum."""
    return (matrix @ sparse.diags(1 / np.maximum(matrix.sum(axis=0).A1, 1e-9))).tocsr()


class Graph:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @cached_property
    def _mass(self) -> tuple[np.ndarray, np.ndarray]:
        """How much each node is spoken of: as an item, and as a concept."""
        isa = self.vocabulary.isa
        if self.vocabulary.counted:
            return isa.sum(axis=1).A1 + isa.sum(axis=0).A1 + 1, isa.sum(axis=0).A1 + 1
        below = step = np.ones(isa.shape[0], np.float32)
        for _ in range(LEVELS):
            below = below + (step := isa.T.sign() @ step)
        return np.sqrt(below), below

    @property
    def sizes(self) -> np.ndarray:
        """How many nodes stand at or below each."""
        return self._mass[1]

    @cached_property
    def _down(self) -> sparse.csr_matrix:
        """p(child | parent)."""
        isa = self.vocabulary.isa
        return _shares(isa if self.vocabulary.counted else sparse.diags(self.sizes) @ isa)

    def emissions(self, senses: sparse.csr_matrix) -> sparse.csr_matrix:
        """p(item | concept), items by nodes."""
        total = step = senses @ sparse.diags(np.where(self._down.getnnz(axis=0) > 0, STAY, 1))
        if self.vocabulary.counted:
            return STAY * senses + (1 - STAY) * senses @ self._down
        for _ in range(LEVELS):
            total = total + (step := (1 - STAY) * step @ self._down)
        return total

    def describe(self, senses: sparse.csr_matrix, bags: np.ndarray, count: int) -> pd.DataFrame:
        """item, bag, node, score: up to `count` concepts a bag, with each item that one of them codes.

        The score is the bits that the concept saves, less its own code; below 0 it does not pay for itself.
        """
        as_item, as_concept = self._mass
        cells = self.emissions(senses).tocoo()
        alone = senses @ (as_item / as_item.sum())
        saving = np.log2(cells.data.clip(1e-30) / alone[cells.row])
        item, node, saving = cells.row[saving > 0], cells.col[saving > 0], saving[saving > 0]
        choice, codes = pd.factorize(pair_codes(bags[item], node), sort=True)
        bag, concept = split_codes(codes)
        cost = -np.log2(as_concept[concept] / as_concept.sum())
        needed = np.minimum(2, np.bincount(bags, senses.getnnz(axis=1) > 0))[bag]
        slots, worth = np.full(len(codes), -1), np.zeros(len(codes))
        # The first round adds a concept to each slot. The second removes or replaces each, given the rest.
        for slot in [*range(count)] * 2:
            slots[slots == slot] = -1
            coded, taken = np.zeros(len(bags)), slots[choice] >= 0
            np.maximum.at(coded, item[taken], saving[taken])
            extra = (saving - coded[item]).clip(0)
            gain = np.bincount(choice, extra, len(codes)) - cost
            fresh = np.bincount(choice, extra > 0, len(codes)) >= needed
            options = np.flatnonzero(fresh & (slots < 0) & ((gain > 0) | (slot == 0)))
            best = options[ranks(bag[options], gain[options]) == 0]
            slots[best], worth[best] = slot, gain[best]
        taken = np.flatnonzero(slots[choice] >= 0)
        taken = taken[ranks(item[taken], saving[taken]) == 0]
        found = {"item": item[taken], "bag": bags[item[taken]], "node": node[taken]}
        return pd.DataFrame(found | {"score": worth[choice[taken]]})

    @cached_property
    def _steps(self) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        """A first step along any edge, and a second that leaves no hub. Busy ends weaken an edge."""
        edges = self.vocabulary.related
        scale = sparse.diags(1 / np.sqrt(np.maximum(edges.sum(axis=1).A1, 1e-9)))
        steps = (scale @ edges @ scale).tocsr()
        return steps, (sparse.diags((edges.getnnz(axis=1) <= HUB).astype(np.float32)) @ steps).tocsr()

    def nearness(self, senses: sparse.csr_matrix) -> sparse.csr_matrix:
        """Items by nodes: the weight of the paths of up to two edges between them."""
        first, second = self._steps
        near = senses @ first
        return STAY * senses + near + STAY * near @ second

    def centrality(self, near: sparse.csr_matrix, bags: np.ndarray, size: int) -> sparse.csr_matrix:
        """Bags by nodes: closeness to the bag's items alone. Being near many beats being next to one."""
        members = indicator(bags, np.arange(len(bags)), (size, len(bags)))
        return (members @ near.sqrt()).power(2) - members @ near
