"""A few nodes of each group in a table, and what is known of each ordered pair of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from giant.learning.arrays import places
from giant.phrases.arrays import mix, octaves
from giant.phrases.counts import QUERY_PAIR, Counts
from giant.phrases.interaction import Interaction
from giant.phrases.occurrences import TITLE, WORDS

FAR = 5  # words this far apart, or in no text together, are all alike
PAIR_FEATURES = 5
PAIR_LEVELS = 12


@dataclass(frozen=True)
class Shortlist:
    """Place 0 of each group is the terminal, where a tour starts and ends; its nodes follow."""

    graph: Interaction
    chosen: np.ndarray  # nodes, sorted by group

    @cached_property
    def place(self) -> np.ndarray:
        """Each node's place, or 0 if it is not listed."""
        place = np.zeros(len(self.graph), np.int64)
        place[self.chosen] = 1 + places(self.graph.group[self.chosen])
        return place

    @cached_property
    def nodes(self) -> np.ndarray:
        """Groups x places; -1 for the terminal and for padding."""
        nodes = np.full((len(self.graph.groups), 1 + self.place.max(initial=0)), -1)
        nodes[self.graph.group[self.chosen], self.place[self.chosen]] = self.chosen
        return nodes

    def _distances(self) -> np.ndarray:
        """The fewest steps forward from one place to another: in the queries, and in the titles."""
        found, (groups, width) = self.graph.found, self.nodes.shape
        distances = np.full((2, groups, width, width), FAR, np.int8)
        listed = np.flatnonzero(self.place[self.graph.node])
        place, text, group = self.place[self.graph.node[listed]], found.text[listed], found.group[listed]
        side = (found.role[listed] >= TITLE).astype(np.int64)
        terminal = np.zeros_like(place)
        from_start = listed + 1 - np.searchsorted(found.text, text)
        to_end = np.searchsorted(found.text, text, "right") - listed
        np.minimum.at(distances, (side, group, terminal, place), from_start.astype(np.int8))
        np.minimum.at(distances, (side, group, place, terminal), to_end.astype(np.int8))
        for skip in range(1, FAR):
            a = np.flatnonzero(text[skip:] == text[:-skip])
            steps = (listed[a + skip] - listed[a]).astype(np.int8)
            np.minimum.at(distances, (side[a], group[a], place[a], place[a + skip]), steps)
        return distances

    def pair_levels(self, counts: Counts) -> np.ndarray:
        """Groups x places x places x PAIR_FEATURES."""
        real = self.nodes >= 0
        both = real[:, :, None] & real[:, None, :]
        group, source, target = np.nonzero(both)
        first, second = self.nodes[group, source], self.nodes[group, target]
        pairs, anchor = mix(self.graph.hashed[first], self.graph.hashed[second]), self.graph.anchor
        anchored = np.maximum(anchor[first], anchor[second]) < WORDS
        levels = np.zeros((*both.shape, PAIR_FEATURES), np.int32)
        levels[..., :2] = np.moveaxis(self._distances(), 0, -1)
        levels[both, 2:] = 1 + np.column_stack(
            [
                anchored * (5 + np.clip(anchor[second] - anchor[first], -4, 4)),
                np.minimum(octaves(counts[pairs]), 9),
                np.minimum(octaves(counts[mix(pairs, QUERY_PAIR)]), 6),
            ]
        )
        return levels + np.arange(PAIR_FEATURES, dtype=np.int32) * PAIR_LEVELS
