"""The hierarchy as readers see it: moves made, merged and rejected nodes passed over, demand recounted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from giant.ontology.build_file import Build
from giant.ontology.hierarchy import Hierarchy, Pairs, distinct, join_pairs, pair_codes, split_codes
from giant.ontology.overlay import REJECTED, RETIRED, Overlay, array_of


@dataclass(frozen=True)
class Tree:
    hierarchy: Hierarchy
    rewired: np.ndarray  # the nodes whose parents are not the build's
    shown: np.ndarray  # a mask of the nodes that are not merged, rejected or retired
    clicks: np.ndarray  # own clicks, with those of merged nodes; none if rejected
    demand: np.ndarray  # the clicks of a node and all below it

    @classmethod
    def of_build(cls, build: Build) -> "Tree":
        shown = build.array("status")[: build.size] != RETIRED
        return cls(build.hierarchy, array_of(()), shown, build.array("clicks"), build.array("demand"))

    def under(self, overlay: Overlay) -> "Tree":
        """The same build's tree under other decisions. Demand is recounted only where the two differ."""
        status, merged = overlay.status[: self.hierarchy.size], array_of(overlay.merged)
        gone = status == REJECTED
        gone[merged] = True
        rewired, hierarchy = _rewire(overlay, gone)
        clicks = overlay.build.array("clicks").copy()
        np.add.at(clicks, array_of(map(overlay.survivor, overlay.merged)), clicks[merged])
        clicks[gone] = 0
        either = distinct(np.append(self.rewired, rewired))
        old, new = (pair_codes(*edges_of(each, either)) for each in (self.hierarchy, hierarchy))
        differing, _ = split_codes(np.setxor1d(old, new, assume_unique=True))
        affected = np.flatnonzero(hierarchy.subtree(differing) | (clicks != self.clicks))
        demand = (
            self.demand - self.hierarchy.totals(affected, self.clicks) + hierarchy.totals(affected, clicks)
        )
        return Tree(hierarchy, rewired, ~gone & (status != RETIRED), clicks, demand)

    def parents(self, node: int) -> np.ndarray:
        """The most specific first."""
        parents = self.hierarchy.parents(array_of([node]))[1]
        return parents[np.lexsort((-parents, self.demand[parents]))]

    def children(self, node: int) -> np.ndarray:
        children = self.hierarchy.children(array_of([node]))[1]
        return self.by_demand(np.sort(children[self.shown[children]]))

    def count_children(self, nodes: np.ndarray) -> np.ndarray:
        places, children = self.hierarchy.children(nodes)
        return np.bincount(places[self.shown[children]], minlength=len(nodes))

    @cached_property
    def roots(self) -> np.ndarray:
        return self.by_demand(np.flatnonzero(self.shown & ~self.hierarchy.has_parent()))

    def by_demand(self, nodes: np.ndarray) -> np.ndarray:
        return nodes[np.argsort(-self.demand[nodes], kind="stable")]  # quick, as they are nearly in order


def edges_of(hierarchy: Hierarchy, children: np.ndarray) -> Pairs:
    places, parents = hierarchy.parents(children)
    return children[places], parents


def _rewire(overlay: Overlay, gone: np.ndarray) -> tuple[np.ndarray, Hierarchy]:
    base, decided = overlay.build.hierarchy, overlay.hierarchy
    _, orphans = decided.children(np.flatnonzero(gone))
    rewired = distinct(np.concatenate([array_of(overlay.moved), array_of(overlay.merged), orphans]))
    # A survivor's parents change too if it took the place of its own parent.
    survivors = distinct(array_of(overlay.merged.values()))
    places, parents = base.parents(survivors)
    rewired = distinct(np.append(rewired, survivors[places[gone[parents]]]))
    edges = decided.lift(edges_of(decided, rewired), gone)
    edges = decided.without_shortcuts(edges)
    homeless = np.setdiff1d(distinct(orphans), distinct(edges[0]), assume_unique=True)
    return rewired, base.with_parents(rewired, join_pairs(edges, _spare_edges(overlay, homeless, gone)))


def _spare_edges(overlay: Overlay, homeless: np.ndarray, gone: np.ndarray) -> Pairs:
    """Children of a rejected root go to their next candidate. One with no gone ancestor makes no cycle."""
    spares = overlay.build.array("spare")[homeless]
    homeless, spares = homeless[spares >= 0], spares[spares >= 0]
    places, above = overlay.hierarchy.ancestors(spares)
    usable = ~gone[spares]
    usable[places[gone[above]]] = False
    return homeless[usable], spares[usable]
