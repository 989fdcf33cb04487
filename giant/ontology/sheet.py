"""Decisions from a spreadsheet: a table of its own, or an edited `giant export --format csv`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from giant.ontology.formats.spreadsheet import unguard
from giant.ontology.journal import this_user
from giant.ontology.reading import Conflict, Decision, Ontology
from giant.ontology.view import Json, View
from giant.progress import log
from giant.tables import Table, name_of, read_table
from giant.text.normalize import normalize

_NAMES = {"id": ["编号"], "decision": ["action", "决定", "操作"], "value": ["值"]}
_SPELLINGS = {
    "accepted": "accept", "rejected": "reject", "renamed": "rename", "merged": "merge", "moved": "move",
    "接受": "accept", "拒绝": "reject", "重命名": "rename", "合并": "merge", "移动": "move",
}  # fmt: skip
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")


def decide(
    ontology: Ontology | Path | str, decisions: Table, *, who: str | None = None, encoding: str | None = None
) -> Json:
    """Make all of a table's decisions or none. Rows without a decision are skipped."""
    ontology, who, name = Ontology.of(ontology), who or this_user(), name_of(decisions)
    table = read_table(decisions, ["id", "decision"], ["value", "status"], names=_NAMES, encoding=encoding)
    # A value without a decision is a slip, which is better named than skipped.
    table = table[(table["decision"] != "") | (table["value"] != "")].map(unguard)
    if table.empty:
        log.warning("%s holds no decision. Only its decision and value columns are read.", name)
    restored = _restore_numbers(ontology.view(), [*table["id"], *table["value"]])
    made = []
    for row, id, word, value, _ in table.itertuples():
        decision = _SPELLINGS.get(normalize(word), normalize(word))
        value = value if decision == "rename" else restored.get(value, value)
        value = _id_of(ontology, value) if decision in ("move", "merge") else value
        made.append(Decision(restored.get(id, id), decision, value, place=f"{name}, row {row}"))
    _check_not_overtaken(ontology, made, table["status"].tolist(), who)
    return ontology.decide(made, who)


def _id_of(ontology: Ontology, value: str) -> str:
    """People write a parent's label for its id. Where only one node has that label, it is meant."""
    if ontology.view().build.locate([value])[value] or _NUMBER.fullmatch(value):
        return value
    named = [card["id"] for card in ontology.search(value) if normalize(card["label"]) == normalize(value)]
    return named[0] if len(named) == 1 else value


def _restore_numbers(view: View, ids: Iterable[str]) -> dict[str, str]:
    """Excel saves a seed taxonomy's id 007 as 7, and 1.10 as 1.1. Where only one id fits, that is meant."""
    numbers = {id for id in ids if _NUMBER.fullmatch(id)}
    located = view.build.locate(numbers)
    lost = [id for id in numbers if located[id] is None]
    fitting = defaultdict(list)
    for (id,) in view.build.rows("SELECT id FROM nodes WHERE id >= '0' AND id < ':'") if lost else ():
        if _NUMBER.fullmatch(id):
            fitting[Decimal(id)].append(id)
    return {id: fitting[Decimal(id)][0] for id in lost if len(fitting[Decimal(id)]) == 1}


def _check_not_overtaken(
    ontology: Ontology, decisions: list[Decision], statuses: list[str], who: str
) -> None:
    """An export's status column shows which verdicts of other people came after the export."""
    verdicts = {
        item["id"]: item
        for item in (ontology.decisions(limit=None)["items"] if any(statuses) else ())
        if item["state"] == "standing" and item["decision"] in ("accept", "reject") and item["who"] != who
    }
    faults = []
    for decision, status in zip(decisions, statuses, strict=True):
        if status and decision.decision in ("accept", "reject") and (other := verdicts.get(decision.id)):
            now = f"{other['decision']}ed"
            if other["decision"] != decision.decision and status.lower() != now:
                fault = f"{other['who']!r} {now} {other['label']!r} after this file was exported."
                faults.append((decision, f"{fault} To overrule that, write {now} in its status column."))
    if faults:
        raise Conflict(faults)
