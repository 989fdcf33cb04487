"""Writing decisions to the ledger, undoing them, and reading them back."""

import getpass
import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from giant.errors import InputError
from giant.ontology.build_file import AMONG
from giant.ontology.decisions import Batch, Conflict, Decision, Refused
from giant.ontology.evidence import heaviest_groups
from giant.ontology.identity import name_key, split
from giant.ontology.ledger import now
from giant.ontology.overlay import ASPECTS, CYCLE
from giant.ontology.view import Json, View

_GROUPS, _TEXTS = 3, 10  # kept with a decision, to train on when the log has moved on
_PAST = {"accept": "accepted", "reject": "rejected", "rename": "renamed", "merge": "merged", "move": "moved"}


def this_user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"


def read_versions(ledger: sqlite3.Connection) -> dict[str, int]:
    """The revision at which each node was last decided on, or had a decision undone."""
    return dict(ledger.execute("SELECT id, max(coalesce(undone, batch)) FROM decisions GROUP BY id"))


def record(
    ledger: sqlite3.Connection, view: View, decisions: Sequence[Decision], who: str
) -> dict[int, Decision]:
    """Write the decisions that change something, and give them by their numbers."""
    _check_unchanged(ledger, view, decisions)
    batch, at, written = view.head.revision + 1, now(), {}
    for decision, node, card in Batch(view, decisions).new:
        is_phrase = card.get("source") in ("mined", "derived")
        names = _names(view, decision, node, card) if is_phrase else ""
        row = (batch, decision.id, decision.decision, decision.value, names, view.head.build)
        number = ledger.execute(
            "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL)",
            (*row, card["kind"], card["label"], who, at),
        ).lastrowid
        assert number
        written[number] = decision
        if is_phrase and decision.decision not in ("merge", "move"):
            ledger.execute("INSERT INTO examples VALUES (?, ?)", (number, _examples(view, node)))
    if written:
        ledger.execute("UPDATE head SET revision = ?", (batch,))
    return written


def check_no_cycle(after: View, written: dict[int, Decision]) -> None:
    fault = f"{CYCLE}: the other node stands below this one. Move that one away first."
    if faults := [(d, fault) for number, d in written.items() if after.overlay.problems.get(number) == CYCLE]:
        raise Refused(faults)


def _check_unchanged(ledger: sqlite3.Connection, view: View, decisions: Sequence[Decision]) -> None:
    stale = [d for d in decisions if d.seen is not None and view.versions.get(d.id, 0) > d.seen]
    if stale:
        raise Conflict(
            [(d, f"{last_change(ledger, d.id)}, after you read it. Look at it again.") for d in stale]
        )


def last_change(ledger: sqlite3.Connection, id: str) -> str:
    decision, label, who, at, undone = ledger.execute(
        """SELECT decision, label, coalesce(undone_by, who), coalesce(undone_at, at), undone FROM decisions
        WHERE id = ? ORDER BY coalesce(undone, batch) DESC, number DESC""",
        (id,),
    ).fetchone()
    action = f"undid the {decision} of" if undone else _PAST[decision]
    return f"{who!r} {action} {label!r} at {at[:16].replace('T', ' ')} UTC"


def _names(view: View, decision: Decision, node: int, card: Json) -> str:
    """The key of a new label; or of each name of a rejected phrase that no other phrase goes by."""
    if decision.decision != "reject":
        return name_key(decision.value) if decision.decision == "rename" else ""
    [(key, names)] = view.build.rows("SELECT key, names FROM nodes WHERE node = ?", node)
    keys = {key, name_key(card["label"]), *split(names)}
    query = f"""SELECT names.key FROM names JOIN nodes USING (node)
        WHERE names.key {AMONG} AND node != ? AND source IN ('mined', 'derived')"""
    return "\t".join(sorted(keys - {key for (key,) in view.build.rows(query, keys, node)}))


def _examples(view: View, node: int) -> str:
    """The groups that gave the node its label. A synonym's group may not hold the label's words at all."""
    build = view.build
    groups = heaviest_groups(build, [node], 10 * _GROUPS)
    if len(groups) > 1:
        [(key,)] = build.rows("SELECT key FROM nodes WHERE node = ?", node)
        phrases = dict(build.rows(f"SELECT grp, phrase FROM groups WHERE grp {AMONG}", groups))
        groups = [group for group in groups if name_key(phrases[group]) == key][:_GROUPS] or groups[:1]

    def texts(column: str, table: str, group: int) -> list[str]:
        query = f"SELECT {column} FROM {table} WHERE grp = ? ORDER BY rowid LIMIT {_TEXTS}"
        return [text for (text,) in build.rows(query, group)]

    found = [
        {"queries": texts("text", "queries", g), "titles": texts("title", "documents", g)} for g in groups
    ]
    return json.dumps(found, ensure_ascii=False)


def undo(ledger: sqlite3.Connection, batch: int | None, who: str) -> int:
    """Withdraw a batch, by default the last that `who` made, and give its number."""
    standing = "FROM decisions WHERE undone IS NULL"
    if batch is None:
        batch = ledger.execute(f"SELECT max(batch) {standing} AND who = ?", (who,)).fetchone()[0]
    ids = [id for (id,) in ledger.execute(f"SELECT id {standing} AND batch = ?", (batch,))]
    if batch is None or not ids:
        raise InputError(
            f"There is nothing to undo: no decision {'of that batch' if batch else f'by {who!r}'} stands."
        )
    query = f"SELECT DISTINCT id {standing} AND batch > ? AND who != ? AND id {AMONG}"
    if later := ledger.execute(query, (batch, who, json.dumps(ids))).fetchall():
        raise Conflict(
            [(Decision(id, "undo"), f"{last_change(ledger, id)}. Undo that first.") for (id,) in later]
        )
    ledger.execute("UPDATE head SET revision = revision + 1")
    ledger.execute(
        """UPDATE decisions SET undone = (SELECT revision FROM head), undone_by = ?, undone_at = ?
        WHERE batch = ?""",
        (who, now(), batch),
    )
    return batch


def list_decisions(
    ledger: sqlite3.Connection, view: View, where: str, values: Sequence[Any], offset: int, limit: int | None
) -> Json:
    """Newest first. `label` is the node's when the decision was made."""
    total = ledger.execute(f"SELECT count(*) FROM decisions WHERE {where}", values).fetchone()[0]
    cursor = ledger.execute(
        f"""SELECT number, batch, id, kind, label, decision, value, who, at, build, undone_by, undone_at
        FROM decisions WHERE {where} ORDER BY number DESC LIMIT ? OFFSET ?""",
        (*values, -1 if limit is None else limit, offset),
    )
    items = [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor]
    for item in items:
        latest = view.overlay.latest.get((item["id"], ASPECTS[item["decision"]]))
        replaced = latest is None or latest.number != item["number"]
        item["state"] = "undone" if item["undone_at"] else "replaced" if replaced else "standing"
        item["problem"] = view.overlay.problems.get(item["number"])
        item["target"] = _target(view, item["value"]) if item["decision"] in ("merge", "move") else None
    return {"total": total, "items": items}


def _target(view: View, id: str) -> Json | None:
    found = view.build.locate([id])[id]
    return view.named([found[0]])[0] if found else None


def decided_groups(ledger: sqlite3.Connection, view: View) -> list[Json]:
    query = """SELECT id, kind, label, groups FROM decisions JOIN examples ON number = examples.decision
        WHERE undone IS NULL ORDER BY number"""
    latest, labelled = view.overlay.latest, []
    for id, (kind, label, groups) in {id: rest for id, *rest in ledger.execute(query)}.items():
        verdict, renamed = latest.get((id, "status")), latest.get((id, "label"))
        answer = {"kind": kind, "phrase": renamed.value if renamed else label}
        if verdict and verdict.decision == "reject":
            answer = {"kind": "none", "phrase": ""}
        labelled += [{"id": f"{id}-{n}", **group, **answer} for n, group in enumerate(json.loads(groups))]
    return labelled
