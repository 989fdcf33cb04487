"""The isA edges as arrays, walked for many nodes at once."""

from dataclasses import dataclass

import numpy as np

from giant.learning.arrays import ranges

Pairs = tuple[np.ndarray, np.ndarray]


class Cycle(Exception):
    """A walk came back to `nodes`."""

    def __init__(self, nodes: np.ndarray) -> None:
        self.nodes: list[int] = nodes.tolist()


def distinct(values: np.ndarray) -> np.ndarray:
    """As np.unique, which hashes and takes several times as long."""
    values = np.sort(values)
    return values[np.diff(values, prepend=-1) != 0]


def join_pairs(*parts: Pairs) -> Pairs:
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])


def pair_codes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.int64) << 32 | second


def split_codes(codes: np.ndarray) -> Pairs:
    return codes >> 32, codes & 0xFFFFFFFF


@dataclass(frozen=True)
class Links:
    """Node n leads to targets[offsets[n]:offsets[n + 1]], lowest first."""

    offsets: np.ndarray
    targets: np.ndarray

    @classmethod
    def of(cls, sources: np.ndarray, targets: np.ndarray, size: int) -> "Links":
        sources, targets = split_codes(distinct(pair_codes(sources, targets)))
        offsets = np.bincount(sources + 1, minlength=size + 1).cumsum(dtype=np.int32)
        return cls(offsets, targets.astype(np.int32))

    def of_one(self, node: int) -> np.ndarray:
        return self.targets[self.offsets[node] : self.offsets[node + 1]]

    def step(self, nodes: np.ndarray) -> Pairs:
        """For each link from one of `nodes`: that node's place among them, and the target."""
        starts = self.offsets[nodes]
        counts = self.offsets[nodes + 1] - starts
        return np.repeat(np.arange(len(nodes)), counts), self.targets[ranges(starts, counts)]


@dataclass(frozen=True)
class Hierarchy:
    up: Links
    down: Links

    @classmethod
    def of(cls, children: np.ndarray, parents: np.ndarray, size: int) -> "Hierarchy":
        return cls(Links.of(children, parents, size), Links.of(parents, children, size))

    @property
    def size(self) -> int:
        return len(self.up.offsets) - 1

    def parents(self, nodes: np.ndarray) -> Pairs:
        return self.up.step(nodes)

    def children(self, nodes: np.ndarray) -> Pairs:
        return self.down.step(nodes)

    def parents_of(self, node: int) -> list[int]:
        return self.up.of_one(node).tolist()

    def children_of(self, node: int) -> np.ndarray:
        return self.down.of_one(node)

    def has_parent(self) -> np.ndarray:
        return np.diff(self.up.offsets) > 0

    def ancestors(self, nodes: np.ndarray) -> Pairs:
        """Each node's place in `nodes`, with each of its ancestors once. A cycle must pass one of `nodes`."""
        origins, reached = np.arange(len(nodes)), nodes
        found = [np.empty(0, np.int64)]
        while len(reached):
            places, reached = self.parents(reached)
            found.append(distinct(pair_codes(origins[places], reached)))
            origins, reached = split_codes(found[-1])
            if (back := nodes[origins] == reached).any():
                raise Cycle(reached[back])
        return split_codes(distinct(np.concatenate(found)))

    def subtree(self, nodes: np.ndarray) -> np.ndarray:
        """A mask of `nodes` and all below them."""
        inside = np.zeros(self.size, bool)
        while len(nodes):
            inside[nodes] = True
            _, below = self.children(nodes)
            nodes = distinct(below[~inside[below]])
        return inside

    def totals(self, nodes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For every node, the weight of those of `nodes` that are it or stand below it, each counted once."""
        places, above = join_pairs((np.arange(len(nodes)), nodes), self.ancestors(nodes))
        return np.bincount(above, weights[nodes[places]], self.size).astype(np.int64)

    def with_parents(self, nodes: np.ndarray, edges: Pairs) -> "Patched":
        """This hierarchy, but `nodes` have only the parents that `edges` give them."""
        replaced = np.zeros(self.size, bool)
        replaced[nodes] = True
        return Patched(self.up, self.down, replaced, Hierarchy.of(*edges, self.size))

    def lift(self, edges: Pairs, gone: np.ndarray) -> Pairs:
        """The edges, with each parent that is `gone` replaced by its nearest ancestors that are not."""
        children, parents = edges
        while (lost := gone[parents]).any():
            places, above = self.parents(parents[lost])
            joined = join_pairs((children[~lost], parents[~lost]), (children[lost][places], above))
            children, parents = split_codes(distinct(pair_codes(*joined)))
        return children, parents

    def without_shortcuts(self, edges: Pairs) -> Pairs:
        """Drop an edge to a parent that stands above another parent of the same child."""
        children, parents = edges
        several = np.bincount(children)[children] > 1
        places, above = self.ancestors(parents[several])
        needed = ~np.isin(pair_codes(children, parents), pair_codes(children[several][places], above))
        return children[needed], parents[needed]


@dataclass(frozen=True)
class Patched(Hierarchy):
    """A hierarchy with some nodes' parents replaced, made without copying the others' edges."""

    replaced: np.ndarray
    patch: Hierarchy

    def parents(self, nodes: np.ndarray) -> Pairs:
        places, parents = self.up.step(nodes)
        kept = ~self.replaced[nodes[places]]
        return join_pairs((places[kept], parents[kept]), self.patch.parents(nodes))

    def children(self, nodes: np.ndarray) -> Pairs:
        places, children = self.down.step(nodes)
        kept = ~self.replaced[children]
        return join_pairs((places[kept], children[kept]), self.patch.children(nodes))

    def parents_of(self, node: int) -> list[int]:
        return (self.patch.up if self.replaced[node] else self.up).of_one(node).tolist()

    def children_of(self, node: int) -> np.ndarray:
        kept, added = self.down.of_one(node), self.patch.children_of(node)
        kept = kept[~self.replaced[kept]]
        return np.insert(kept, kept.searchsorted(added), added) if len(added) else kept

    def has_parent(self) -> np.ndarray:
        return np.where(self.replaced, self.patch.has_parent(), super().has_parent())
