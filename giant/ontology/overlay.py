"""The analysts' decisions, matched to one build's nodes."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from giant.ontology.build_file import Build
from giant.ontology.hierarchy import Cycle, Hierarchy
from giant.ontology.identity import split
from giant.ontology.ledger import Ruling
from giant.ontology.model import SOURCES, STATUSES

# A later decision replaces an earlier one about the same aspect of a node.
ASPECTS = {"accept": "status", "reject": "status", "rename": "label", "merge": "merge", "move": "move"}
PROPOSED, ACCEPTED, REJECTED, RETIRED = map(STATUSES.index, ("proposed", "accepted", "rejected", "retired"))
LIVE = (PROPOSED, ACCEPTED)
SEED = SOURCES.index("seed")
CYCLE = "it would make a cycle"


def array_of(nodes: Iterable[int]) -> np.ndarray:
    return np.fromiter(nodes, np.int64)


class Overlay:
    """Nodes are the build's numbers. A decision that cannot apply is in `problems`, with the reason."""

    def __init__(self, build: Build, rulings: Sequence[Ruling]) -> None:
        self.build = build
        self.problems: dict[int, str] = {}
        self.latest = {(ruling.id, ASPECTS[ruling.decision]): ruling for ruling in rulings}
        self.applied = self._match()
        self.labels = {node: ruling.value for node, ruling in self.applied["label"].items()}
        self.merged, self.moved = self._targets("merge"), self._targets("move")
        self.hierarchy = self._without_cycles()
        rejections = [ruling for ruling in self.latest.values() if ruling.decision == "reject"]
        self.rejected_keys = {key for ruling in rejections for key in split(ruling.names)}
        self.status = self._statuses()
        self._flag_retired_nodes()
        self._flag_doubled_labels()

    def survivor(self, node: int) -> int:
        for _ in range(len(self.merged)):  # bounded, as it is also used before cycles are removed
            if node not in self.merged:
                break
            node = self.merged[node]
        return node

    def _match(self) -> dict[str, dict[int, Ruling]]:
        located = self.build.locate(id for id, _ in self.latest)
        applied: dict[str, dict[int, Ruling]] = {aspect: {} for aspect in ASPECTS.values()}
        inherited = []
        for (id, aspect), ruling in self.latest.items():
            if (found := located[id]) is None:
                self.problems[ruling.number] = "its node is not in this build"
            elif found[1]:
                applied[aspect][found[0]] = ruling
            else:
                inherited.append((found[0], aspect, ruling))
        # A survivor takes over the decisions of what a build merged into it. But a good node must not fall
        # with a rejected scrap, nor the user's own node be changed by a decision about another.
        for node, aspect, ruling in sorted(inherited, key=lambda entry: -entry[2].number):
            own = applied[aspect].get(node)
            seed = self.build.array("source")[node] == SEED
            if own is None and not seed and ruling.decision != "reject":
                applied[aspect][node] = ruling
            elif not self._agrees(ruling, own, node, seed):
                self.problems[ruling.number] = "its node was merged into another"
        return applied

    def _agrees(self, ruling: Ruling, own: Ruling | None, survivor: int, seed: bool) -> bool:
        if own and (own.decision, own.value) == (ruling.decision, ruling.value):
            return True
        target = self.build.locate([ruling.value])[ruling.value] if ruling.decision == "merge" else None
        return (seed and ruling.decision == "accept") or (target is not None and target[0] == survivor)

    def _targets(self, aspect: str) -> dict[int, int]:
        located = self.build.locate(ruling.value for ruling in self.applied[aspect].values())
        targets = {}
        for node, ruling in self.applied[aspect].items():
            if (found := located[ruling.value]) is None:
                self.problems[ruling.number] = "its target is not in this build"
            elif found[0] != node:  # else a build has made the two one
                targets[node] = found[0]
        return targets

    def _without_cycles(self) -> Hierarchy:
        """The hierarchy after the moves, with each merged node under its survivor."""
        while True:
            heirs = self._heirs()
            parents = {node: [parent] for node, parent in (self.moved | self.merged).items()}
            parents |= {heir: above for heir, (_, above) in heirs.items()}
            children = array_of(node for node, above in parents.items() for _ in above)
            edges = children, array_of(chain.from_iterable(parents.values()))
            hierarchy = self.build.hierarchy.with_parents(array_of(parents), edges)
            try:
                hierarchy.ancestors(array_of(parents))
            except Cycle as cycle:
                self._drop_newest([*cycle.nodes, *(heirs[node][0] for node in cycle.nodes if node in heirs)])
            else:
                return hierarchy

    def _drop_newest(self, nodes: list[int]) -> None:
        aspects = {node: "merge" if node in self.merged else "move" for node in nodes}
        decided = [node for node in nodes if node in self.merged or node in self.moved]
        number, node = max((self.applied[aspects[node]][node].number, node) for node in decided)
        self.problems[number] = CYCLE
        del (self.merged if node in self.merged else self.moved)[node]

    def _heirs(self) -> dict[int, tuple[int, list[int]]]:
        """A survivor that was the child of a node merged into it: that node, and the parents it now has."""
        heirs = {}
        survivors = {node: self.survivor(node) for node in self.merged}
        for heir in set(survivors.values()) - self.merged.keys():
            above = set(self._own_parents(heir))
            passed: list[int] = []
            while absorbed := [node for node in above if survivors.get(node) == heir and node not in passed]:
                passed += absorbed
                above.update(parent for node in absorbed for parent in self._own_parents(node))
            if passed:
                heirs[heir] = passed[0], list(above.difference(passed))
        return heirs

    def _own_parents(self, node: int) -> list[int]:
        if node in self.moved:
            return [self.moved[node]]
        return self.build.hierarchy.parents_of(node)

    def _statuses(self) -> np.ndarray:
        status = self.build.array("status").copy()
        targets = array_of([*self.merged.values(), *self.moved.values()])
        status[targets[status[targets] == RETIRED]] = PROPOSED
        named = self.build.phrases_named(self.rejected_keys)
        status[array_of(node for key in self.rejected_keys for node in named[key])] = REJECTED
        verdicts = self.applied["status"]
        status[array_of(verdicts)] = [
            ACCEPTED if r.decision == "accept" else REJECTED for r in verdicts.values()
        ]
        return status

    def _flag_retired_nodes(self) -> None:
        for aspect in ("label", "merge", "move"):
            nodes = array_of(self.applied[aspect])
            for node in nodes[self.status[nodes] == RETIRED].tolist():
                self.problems[self.applied[aspect][node].number] = "its node is retired"

    def _flag_doubled_labels(self) -> None:
        named = self.build.phrases_named(ruling.names for ruling in self.applied["label"].values())
        for ruling in self.applied["label"].values():
            for other in named[ruling.names]:
                if other not in self.labels and other not in self.merged and self.status[other] in LIVE:
                    self.problems[ruling.number] = "another node now has its label"
