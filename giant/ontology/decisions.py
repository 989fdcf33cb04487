"""Checking decisions against what is published."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from giant.errors import InputError
from giant.ontology.identity import name_key
from giant.ontology.overlay import ASPECTS, REJECTED
from giant.ontology.view import Json, View

MAX_LABEL = 500
_NAMED_FAULTS = 20
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


@dataclass(frozen=True)
class Decision:
    id: str
    decision: str  # accept, reject, rename, merge or move
    value: str = ""  # the new label, the survivor's id or the new parent's id
    seen: int | None = None  # the node's `version` or a page's `revision`, as the analyst read it
    place: str = ""  # where it was written, for messages


class Refused(InputError):
    """Nothing was decided. `faults` pairs each bad decision with what is wrong with it."""

    def __init__(self, faults: Sequence[tuple[Decision, str]]) -> None:
        self.faults = faults
        lines = [f"{bad.place or repr(bad.id)}: {fault}" for bad, fault in faults[:_NAMED_FAULTS]]
        if len(faults) > _NAMED_FAULTS:
            lines.append(f"... and {len(faults) - _NAMED_FAULTS:,} more")
        super().__init__("Nothing was decided.\n  " + "\n  ".join(lines))


class Conflict(Refused):
    """Someone else decided on a node after it was read."""


class _Fault(Exception):
    pass


class Batch:
    """Decisions that take effect together. `new` leaves out those that would change nothing."""

    def __init__(self, view: View, decisions: Sequence[Decision]) -> None:
        self.view = view
        self.new: list[tuple[Decision, int, Json]] = []  # each with its node and that node's card
        self._located = view.build.locate(text for d in decisions for text in (d.id, d.value))
        nodes = {found[0] for d in decisions for id in (d.id, d.value) if (found := self._located[id])}
        self._cards = dict(zip(nodes, view.cards(nodes), strict=True))
        self._verdicts = {d.id: d.decision for d in decisions[::-1] if d.decision in ("accept", "reject")}
        self._relabelled = {d.id for d in decisions if d.decision in ("rename", "merge")}
        self._earlier: dict[tuple[int, str], Decision] = {}
        faults = []
        for decision in decisions:
            try:
                self._add(decision)
            except _Fault as fault:
                faults.append((decision, str(fault)))
        if faults:
            raise Refused(faults)

    def _add(self, decision: Decision) -> None:
        if not decision.decision:
            raise _Fault("it has a value but no decision. Write rename, merge or move, or clear the value.")
        if decision.decision not in ASPECTS:
            raise _Fault(f"{decision.decision!r} is no decision. Write one of {', '.join(ASPECTS)}.")
        if decision.decision == "rename":
            decision = replace(decision, value=_UNPRINTABLE.sub(" ", decision.value).strip())
        elif ASPECTS[decision.decision] == "status":
            decision = replace(decision, value="")
        if self._stands(decision):
            self._is_repeat(decision, self._located[decision.id])  # for a contradiction
            return
        node = self._node(decision)
        card = self._cards[node]
        decision = replace(decision, id=card["id"])
        if decision.decision == "rename":
            self._check_label(decision, node)
        elif decision.decision in ("merge", "move"):
            self._check_target(decision, node)
        if not self._is_repeat(decision, (node, True)) and not self._stands(decision):
            self.new.append((decision, node, card))

    def _stands(self, decision: Decision) -> bool:
        ruling = self.view.overlay.latest.get((decision.id, ASPECTS[decision.decision]))
        return ruling is not None and (ruling.decision, ruling.value) == (decision.decision, decision.value)

    def _is_repeat(self, decision: Decision, found: tuple[int, bool] | None) -> bool:
        if found is None or not found[1]:
            return False
        earlier = self._earlier.setdefault((found[0], ASPECTS[decision.decision]), decision)
        if (earlier.decision, earlier.value) != (decision.decision, decision.value):
            raise _Fault(
                f"it contradicts {earlier.place or 'another decision'} about the same node. Keep one."
            )
        return earlier is not decision

    def _find(self, id: str, column: str) -> tuple[int, bool]:
        if (found := self._located[id]) is None:
            raise _Fault(f"no node has the id {id!r}. Copy the {column} from the id column of giant export.")
        return found

    def _node(self, decision: Decision) -> int:
        node, own_id = self._find(decision.id, "id")
        survivor = self.view.overlay.survivor(node)
        # Following a merge is harmless but for a rejection, which would take down more than was seen.
        if survivor != node or (not own_id and decision.decision == "reject"):
            [other] = self.view.named([survivor])
            raise _Fault(f"it was merged into {other['label']!r} ({other['id']}). Decide on that node.")
        if node >= self.view.build.size and ASPECTS[decision.decision] != "status":
            raise _Fault("a substitution can only be accepted or rejected.")
        return node

    def _check_label(self, decision: Decision, node: int) -> None:
        if not 0 < len(decision.value) <= MAX_LABEL:
            raise _Fault(f"rename needs the new label as its value, of at most {MAX_LABEL} characters.")
        key, view = name_key(decision.value), self.view
        if self._cards[node]["kind"] == "category" or key == name_key(self._cards[node]["label"]):
            return
        others = [n for n in view.build.phrases_named([key])[key] if n != node and view.tree.shown[n]]
        for other in view.named(others):
            if name_key(other["label"]) == key and other["id"] not in self._relabelled:
                raise _Fault(f"{other['label']!r} is already a node. Merge into {other['id']} instead.")

    def _check_target(self, decision: Decision, node: int) -> None:
        if not decision.value:
            raise _Fault(f"{decision.decision} needs the id of the other node as its value.")
        target, _ = self._find(decision.value, "value")
        if target >= self.view.build.size:
            raise _Fault(f"{decision.value} is a substitution. Name a node.")
        if target == node:
            raise _Fault("its value is the node itself, which would make a cycle. Name another node.")
        [named] = self.view.named([target := self.view.overlay.survivor(target)])
        rejected = self.view.overlay.status[target] == REJECTED
        if self._verdicts.get(named["id"], "reject" if rejected else "") == "reject":
            raise _Fault(f"{named['label']!r} is rejected. Accept it first, or name another node.")
