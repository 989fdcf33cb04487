"""The taxonomy walk (Hu et al., 2016): a topic reaches a mention by walking down from the root.

Each topic has its own chances for the steps out of every node. The last step goes from a node to a name
that it bears, so the walk also chooses among a name's senses. Paths are summed level by level, never listed.
"""

import numpy as np

from giant.ontology.hierarchy import Hierarchy, Links
from giant.topics.draws import dirichlets, share_out

STEP_PRIOR = 0.3


class Walks:
    """Places are the hierarchy's nodes, then one root above them all, then the entities."""

    def __init__(self, hierarchy: Hierarchy, senses: Links, prior: float = STEP_PRIOR) -> None:
        self.prior, self.root = prior, hierarchy.size
        children, parents = hierarchy.parents(np.arange(self.root))
        tops = np.flatnonzero(~hierarchy.has_parent())
        entities, nodes = senses.step(np.arange(len(senses.offsets) - 1))
        self.size = self.root + len(senses.offsets)
        steps = Links.of(
            np.concatenate([parents, np.full(len(tops), self.root), nodes]),
            np.concatenate([children, tops, self.root + 1 + entities]),
            self.size,
        )
        self.sources, self.targets = steps.step(np.arange(self.size))
        self.choices = np.unique(steps.offsets)  # the steps out of one place stand together
        self.arrivals = Links.of(self.targets, np.arange(len(self.targets)), self.size)
        depth, frontier = np.zeros(self.size, int), np.array([self.root])
        while len(frontier := np.unique(steps.step(frontier)[1])):
            depth[frontier] = depth.max() + 1
        self.levels = [np.flatnonzero(depth == level) for level in range(1, depth.max() + 1)]
        self.chances: np.ndarray = np.empty((0, 0))  # steps x topics
        self.visits: np.ndarray = np.empty((0, 0))  # nodes x topics

    def _reach(self) -> np.ndarray:
        """The chance that a topic's walk passes each place."""
        reach = np.zeros((self.size, self.chances.shape[1]))
        reach[self.root] = 1
        for level in self.levels:
            owners, steps = self.arrivals.step(level)
            firsts = np.flatnonzero(np.diff(owners, prepend=-1))
            reach[level] = np.add.reduceat(reach[self.sources[steps]] * self.chances[steps], firsts)
        return reach

    def draw(self, counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Each mention's path, from its end back to the root; then the chances, given the steps taken."""
        if not len(self.chances):
            self.chances = dirichlets(
                np.full((len(self.sources), counts.shape[1]), 100), self.choices, random
            )
        reach, taken = self._reach(), np.zeros(self.chances.shape)
        visits = np.zeros(reach.shape, np.int64)
        visits[self.root + 1 :] = counts
        for level in reversed(self.levels):
            rows, topics = np.nonzero(visits[level])
            owners, steps = self.arrivals.step(level[rows])
            before, topic = self.sources[steps], topics[owners]
            weights = reach[before, topic] * self.chances[steps, topic]
            taken[steps, topic] = dealt = share_out(visits[level[rows], topics], owners, weights, random)
            np.add.at(visits, (before, topic), dealt)
        self.visits, self.chances = visits[: self.root], dirichlets(taken + self.prior, self.choices, random)
        return self._reach()[self.root + 1 :]
