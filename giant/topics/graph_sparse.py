"""Graph-Sparse LDA (Doshi-Velez et al., 2015): a topic is a few concepts, and a concept emits its relatives.

    p(entity | topic) = sum over concepts of A[concept, topic] P[concept, entity]

P is shared by all topics, and is zero unless the entity is the concept, below it, or its parent. (Allowed all
its ancestors, as in the paper, an obscure leaf with many of them is the cheapest way to emit broad terms.)
A has a Dirichlet prior so thin that each concept a topic uses costs it a fixed number of nats.
"""

import numpy as np
from scipy import sparse

from giant.ontology.hierarchy import Hierarchy, Links, join_pairs, pair_codes
from giant.topics.draws import dirichlet, dirichlets, share_out
from giant.topics.split_merge import split_and_merge

CONCEPT_COST = 30.0
RELATIVE_PRIOR = 0.5


class SparseConcepts:
    """A slot is a concept with an entity that it may emit."""

    def __init__(
        self, hierarchy: Hierarchy, senses: Links, cost: float = CONCEPT_COST, prior: float = RELATIVE_PRIOR
    ) -> None:
        self.thinness, self.prior, size = float(np.exp(-cost)), prior, hierarchy.size
        lower, upper = hierarchy.ancestors(np.arange(size))
        self.below = Links.of(upper, lower, size)
        entities, nodes = senses.step(np.arange(len(senses.offsets) - 1))
        ups, over = join_pairs((np.arange(len(nodes)), nodes), hierarchy.ancestors(nodes))
        downs, under = hierarchy.children(nodes)
        self.slots = Links.of(*join_pairs((over, entities[ups]), (under, entities[downs])), size)
        self.concepts, self.entities = self.slots.step(np.arange(size))
        codes = pair_codes(self.concepts, self.entities)
        self.covered = np.isin(codes, pair_codes(over, entities[ups]))  # the concept is the entity, or above
        self.by_entity = Links.of(self.entities, np.arange(len(codes)), len(senses.offsets) - 1)
        # Mentions start spread over all levels, since a merge into a concept that nobody uses seldom pays.
        self.p = self.covered / np.diff(self.slots.offsets)[self.concepts]
        self.a = self.uses = np.empty(0)  # both concepts x topics; uses counts mentions

    def draw(self, counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Each mention's concept; splits and merges, with A and P integrated out; then A and P."""
        entities, topics = np.nonzero(counts)
        owners, slots = self.by_entity.step(entities)
        weights = self.p[slots] * (self.a[self.concepts[slots], topics[owners]] if len(self.a) else 1)
        dealt = np.zeros((counts.shape[1], len(self.p)), np.int32)
        dealt[topics[owners], slots] = share_out(counts[entities, topics], owners, weights, random)
        uses = np.add.reduceat(dealt, self.slots.offsets[:-1], axis=1, dtype=np.int64)
        emitted = dealt.sum(0)
        split_and_merge(
            dealt, uses, emitted, uses.sum(0), self.slots.offsets, self.entities, self.covered,
            self.below.offsets, self.below.targets, random.permutation(uses.shape[1]),
            self.thinness, self.prior, random,
        )  # fmt: skip
        self.uses, self.a = uses.T, dirichlet(uses.T + self.thinness, random)
        self.p = dirichlets(emitted + self.prior, self.slots.offsets, random)
        return sparse.csr_matrix((self.p, self.entities, self.slots.offsets)).T @ self.a
