"""A candidate among the other likely tags of its document: its kin, its rivals and its usual company."""

import numpy as np
from scipy.special import expit

from giant.learning.arrays import ranks, unit
from giant.ontology.hierarchy import Links
from giant.tagging.candidates import Candidates
from giant.tagging.matrices import Entries, at, highest, matrix_of
from giant.tagging.memory import Memory
from giant.tagging.names import Names

SHORTLIST = 40
ANCHORS = 12


class Peers:
    def __init__(self, names: Names, memory: Memory | None) -> None:
        self.up, self.vectors = names.vocabulary.isa.sign(), names.vectors
        self.terms = names.name_weights[: len(self.vectors)]
        self.kinds = np.unique(names.vocabulary.kinds.astype(str), return_inverse=True)[1]
        self.together = None if memory is None else (memory.tags.T @ memory.tags).tocsr().sorted_indices()
        self.examples = 0 if memory is None else memory.tags.shape[0]

    def shortlist(self, candidates: Candidates, logits: np.ndarray) -> Candidates:
        """The best candidates by a first ranking, with measures of how they stand to each other."""
        rank = ranks(candidates.document, logits.round(4))
        rows = np.flatnonzero(rank < SHORTLIST)
        short, logits, rank = candidates.take(rows), logits[rows], rank[rows]
        document, node, chance = short.document, short.node, expit(logits)
        size = document.max(initial=0) + 1
        likely = matrix_of(chance, document, node, (size, len(self.vectors)))
        below, parents, terms = likely @ self.up, Entries.of(self.up, node), Entries.of(self.terms, node)
        shared = (terms.look_up(likely @ self.terms.sign(), document) - chance[terms.owners]).clip(0)
        others = unit((likely @ self.vectors)[document] - chance[:, None] * self.vectors[node])
        kind = document * 8 + self.kinds[node]
        found = {
            "logit": logits,
            "chance": chance,
            "rank": np.log1p(rank),
            "total": np.log1p(np.bincount(document, chance))[document],
            "best": highest(document, chance, size)[document],
            "of_kind": chance / np.bincount(kind, chance).clip(1e-6)[kind],
            "kind_total": np.log1p(np.bincount(kind, chance))[kind],
            "children": np.sqrt(at(below, document, node)),
            "grandchildren": np.sqrt(at(below @ self.up, document, node)),
            "parent": parents.most(parents.look_up(likely, document)),
            "siblings": np.sqrt((parents.most(parents.look_up(below, document)) - chance).clip(0)),
            "words": np.sqrt(terms.weighted(shared)),
            "words_least": np.sqrt(terms.least(shared)),
            "words_most": np.sqrt(terms.most(shared)),
            "meaning": np.einsum("ij,ij->i", others, self.vectors[node]),
        }
        measures = {f"peers.{name}": values for name, values in found.items()} | self._company(
            short, chance, rank
        )
        return Candidates(
            document, node, short.measures | {k: v.astype(np.float32) for k, v in measures.items()}
        )

    def _company(self, short: Candidates, chance: np.ndarray, rank: np.ndarray) -> dict[str, np.ndarray]:
        """How often the examples had each tag together with the document's likeliest others."""
        if self.together is None:
            return {}
        anchors, size = np.flatnonzero(rank < ANCHORS), len(chance)
        own, other = Links.of(short.document[anchors], anchors, short.document.max(initial=0) + 1).step(
            short.document
        )
        own, other = own[own != other], other[own != other]
        uses, both = (
            self.together.diagonal()[short.node],
            at(self.together, short.node[other], short.node[own]),
        )
        given, lift = (
            both / (uses[other] + 2),
            np.log((both + 0.5) / (uses[own] * uses[other] / self.examples + 0.5)),
        )
        return {
            "habits.company": np.sqrt(np.bincount(own, chance[other] * given, size)),
            "habits.companion": highest(own, chance[other] * given, size),
            "habits.needs": highest(own, chance[other] * both / (uses[own] + 2), size),
            "habits.lift": np.bincount(own, chance[other] * lift, size) / 4,
            "habits.shunned": highest(own, -chance[other] * lift, size),
        }
