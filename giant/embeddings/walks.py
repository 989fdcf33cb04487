"""A graph's edges without their direction or relation, and random walks along them."""

import numpy as np

from giant.ontology.hierarchy import Links, pair_codes


class Paths:
    def __init__(self, triples: np.ndarray, size: int) -> None:
        heads, _, tails = triples.T
        self.links = Links.of(np.concatenate([heads, tails]), np.concatenate([tails, heads]), size)
        self.degrees = np.diff(self.links.offsets)
        self._codes = pair_codes(np.repeat(np.arange(size), self.degrees), self.links.targets)

    def walk(self, starts: np.ndarray, steps: int, random: np.random.Generator) -> np.ndarray:
        """A row of 1 + `steps` nodes for each start, which must have an edge."""
        nodes = [starts]
        for chances in random.random((steps, len(starts))):
            choices = (chances * self.degrees[nodes[-1]]).astype(int)
            nodes.append(self.links.targets[self.links.offsets[nodes[-1]] + choices])
        return np.column_stack(nodes)

    def joins(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Whether each pair is one node, or the ends of an edge."""
        codes = pair_codes(first, second)
        return (first == second) | (self._codes.take(self._codes.searchsorted(codes), mode="clip") == codes)
