"""Publishing a build: its file is written in full, and then one transaction switches the pointer."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from giant.ontology.build_file import AMONG, BUILDS, Build, DamagedBuild, build_path, write_build
from giant.ontology.changes import check_losses, find_changes
from giant.ontology.draft import Draft
from giant.ontology.edition import Edition, History, Tables, make_edition
from giant.ontology.folder import CACHE, claimed, sync_names
from giant.ontology.indexes import gap_table, index_parts, name_table
from giant.ontology.ledger import lineage, now, open_ledger, read_head, read_rulings
from giant.ontology.marks import read_register, register
from giant.ontology.model import CHANGES
from giant.ontology.respellings import find_respellings, read_rejected
from giant.ontology.settings import StoreSettings


@contextmanager
def building(folder: Path | str) -> Iterator["Store"]:
    """Claim a folder before any work is done. Refuses one that is foreign, newer or in use."""
    with claimed(Path(folder)):
        yield Store(Path(folder))


class Store:
    """A folder that this process holds for a build."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache = folder / CACHE
        self.cache.mkdir(exist_ok=True)

    @property
    def is_new(self) -> bool:
        with open_ledger(self.folder) as ledger:
            return not read_head(ledger).build

    def publish(
        self,
        draft: Draft,
        record: dict[str, Any],
        settings: StoreSettings,
        force: bool = False,
        blocked: Callable[[str], bool] | None = None,
    ) -> dict[str, Any]:
        """Make the draft the ontology, and count what is in it and what changed.

        `blocked` tells, of normalised text, which earlier labels and aliases must go at once.
        """
        with open_ledger(self.folder) as ledger:
            published = read_head(ledger).build
            number = ledger.execute("SELECT coalesce(max(number), 0) + 1 FROM builds").fetchone()[0]
            history = History(None, *read_register(ledger), read_rulings(ledger))
            rejected = read_rejected(ledger)
        history = replace(history, previous=self._open(published, force))
        edition = make_edition(draft, history, number, settings.retire_after, blocked)
        lost = check_losses(edition, history, 1 if force else settings.max_lost_share)
        tables = edition.tables | {
            "changes": find_changes(edition, history),
            "gaps": gap_table(edition),
            "names": name_table(edition.tables["nodes"], find_respellings(edition.tables, rejected)),
        }
        result = {"build": number, "previous": published or None, **_counts(tables), "lost_evidence": lost}
        parts = index_parts(edition, tables, draft.catalogue_terms) | {
            "summary": result | _funnel(tables),
            "record": record,
            "catalogue_terms": {name: draft.catalogue_terms[name].tolist() for name in ("term", "documents")},
        }
        write_build(build_path(self.folder, number), tables, parts)
        sync_names(self.folder / BUILDS)
        self._switch(number, edition, history, settings.keep_builds)
        return result

    def _open(self, number: int, force: bool) -> Build | None:
        try:
            build = Build(self.folder, number) if number else None
            if build and force:
                build.check()
        except DamagedBuild:
            if not force:
                raise
            return None  # the ledger alone keeps the ids
        return build

    def _switch(self, number: int, edition: Edition, history: History, keep: int) -> None:
        """Record the ids and move the pointer, together."""
        changed = [id for id, marks in edition.marks.items() if history.marks.get(id) != marks]
        with open_ledger(self.folder, write=True) as ledger:
            register(ledger, edition.marks, changed, number)
            ledger.execute("INSERT INTO builds SELECT ?, build, ? FROM head", (number, now()))
            ledger.execute("UPDATE head SET build = ?", (number,))
            kept = lineage(ledger)[:keep]
            ledger.execute(f"DELETE FROM builds WHERE NOT number {AMONG}", (json.dumps(kept),))


def _counts(tables: Tables) -> dict[str, Any]:
    standing = ~tables["nodes"]["retired"].to_numpy(bool)
    edges = tables["edges"][standing[tables["edges"]["node"].to_numpy()]]
    changes = Counter(tables["changes"]["change"].tolist())
    return {
        "nodes": dict(sorted(Counter(tables["nodes"]["kind"][standing].tolist()).items())),
        "edges": dict(sorted(Counter(edges["type"].tolist()).items())),
        "substitutions": int((tables["substitutions"]["missed"] == 0).sum()),
        "changes": {change: changes[change] for change in CHANGES},
    }


def _funnel(tables: Tables) -> dict[str, Any]:
    queries, groups = tables["queries"], tables["groups"]
    clicked = int((queries["grp"] >= 0).sum())
    return {
        "rows": len(tables["nodes"]),
        "queries": clicked,
        "unclicked": len(queries) - clicked,
        "clicks": int(queries["clicks"].sum()),
        "groups": len(groups),
        "groups_without_node": dict(Counter(groups["reason"][groups["node"] < 0].tolist()).most_common()),
    }
