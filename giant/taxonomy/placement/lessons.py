"""Training without labels: a taxonomy's own leaves are hidden, one at a time, and placed again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from giant.learning.workers import in_parallel
from giant.taxonomy.placement.ego_trees import Comparison, EgoTrees
from giant.taxonomy.placement.seed import Seed
from giant.taxonomy.placement.views import Vectors, rows_of
from giant.taxonomy.placement.wording import Wording

DEEPER, HERE, UP = range(3)
MOST_LEAVES = 2500
EXTRA_SHARE = 0.25  # of the leaves are also placed with their siblings hidden, and as many by name alone


class Lessons(NamedTuple):
    trees: EgoTrees
    answers: np.ndarray  # [leaf, candidate]: what the stopper should say

    def select(self, rows: np.ndarray) -> "Lessons":
        return Lessons(EgoTrees(*(array[rows] for array in self.trees)), self.answers[rows])


def make_lessons(seed: Seed, wordings: Sequence[Wording] | None = None) -> Lessons | None:
    """`wordings` are what each node is called as a term, if not its own. A flat list gives no lessons.

    No seed shows a term that belongs under a leaf, as "dome tent" does under Tents: hiding a whole family
    makes one. And where nodes have definitions, new terms may still come without.
    """
    tree, wordings = seed.tree, wordings or seed.wordings
    leaves = np.random.default_rng(0).permutation(tree.leaves)[:MOST_LEAVES].tolist()
    if not leaves:
        return None
    has_grandchildren, extra = tree.children @ tree.child_counts > 0, round(EXTRA_SHARE * len(leaves))
    alone = [leaf for leaf in leaves if not has_grandchildren[tree.parent[leaf]]][:extra]
    bare = [leaf for leaf in reversed(leaves) if wordings[leaf].definition][:extra]
    terms = [wordings[leaf] for leaf in leaves + alone] + [
        replace(wordings[leaf], definition="") for leaf in bare
    ]
    hidden, vectors = np.array(leaves + alone + bare), seed.read(terms)
    narrower = np.repeat([False, True, False], [len(leaves), len(alone), len(bare)])
    parts = in_parallel(
        lambda batch: _hide_and_compare(seed, rows_of(vectors, batch), hidden[batch], narrower[batch]),
        seed.batches(len(terms)),
        "Hiding leaves",
    )
    trees, answers = zip(*parts, strict=True)
    return Lessons(EgoTrees(*map(np.concatenate, zip(*trees, strict=True))), np.concatenate(answers))


def _hide_and_compare(seed: Seed, terms: Vectors, leaves: np.ndarray, narrower: np.ndarray) -> Lessons:
    tree = seed.tree
    parents, ancestors = tree.children[:, leaves].toarray(), tree.below[:, leaves].toarray()
    visible = 1 - np.sign(tree.children.T @ (parents * narrower))
    visible[leaves, np.arange(len(leaves))] = 0
    comparison = Comparison(seed, terms, visible)
    answers = np.where(parents > 0, HERE, np.where(ancestors > 0, DEEPER, UP))
    answers = np.take_along_axis(answers.T, comparison.shortlist, 1)
    return Lessons(comparison.ego_trees(), answers)
