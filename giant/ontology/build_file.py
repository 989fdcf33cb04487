"""One build's file: written once, never changed. Nodes are numbered by demand, retired ones last."""

import io
import json
import sqlite3
import threading
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from giant.errors import GiantError
from giant.files import replacing
from giant.ontology.hierarchy import Hierarchy, Links, Pairs, distinct
from giant.ontology.ledger import FORMAT, storage_errors

if TYPE_CHECKING:
    import pandas as pd

BUILDS = "builds"
AMONG = "IN (SELECT value FROM json_each(?))"
_ROWS = 50_000  # that are Python objects at one time
_TABLES = """
    CREATE TABLE nodes (
        node INTEGER PRIMARY KEY, id, kind, label, status, source, score, clicks, definition, role, extra,
        adult, missed, given, family, key, names, queries, first
    );
    CREATE TABLE substitutions (
        node INTEGER PRIMARY KEY, id, term, replacement, status, score, safe, clicks, evidence, missed
    );
    CREATE TABLE aliases (node, alias, origin);
    CREATE TABLE names (key, node, own);
    CREATE TABLE redirects (id, node);
    CREATE TABLE edges (node, type, target, score);
    CREATE TABLE candidates (node, target, score);
    CREATE TABLE groups (
        grp INTEGER PRIMARY KEY, node, clicks, reason, kind, phrase, score, runners_up, words, probabilities,
        tour, arcs
    );
    CREATE TABLE queries (node, grp, text, clicks, searches);
    CREATE TABLE documents (grp, key, title, category, clicks);
    CREATE TABLE changes (change, node, id, before, after);
    CREATE TABLE gaps (node, queries, documents);
    CREATE TABLE parts (name TEXT PRIMARY KEY, value BLOB);
"""
# Rows are written best first, and an index keeps that order among equal keys.
_INDEXES = (
    "nodes (id)", "substitutions (id)", "aliases (node)", "names (key)", "redirects (id)", "redirects (node)",
    "edges (node)", "edges (target) WHERE type != 'isA'", "candidates (node)", "groups (node, clicks DESC)",
    "queries (node)", "queries (grp)", "queries (text)", "documents (grp)", "changes (change)",
    "changes (node)",
)  # fmt: skip


def build_path(folder: Path, number: int) -> Path:
    return folder / BUILDS / f"{number:06d}.sqlite"


def write_build(path: Path, tables: Mapping[str, "pd.DataFrame"], parts: Mapping[str, Any]) -> None:
    """`parts` are read whole: arrays, bytes, or anything that JSON can hold."""
    with storage_errors(path), replacing(path) as scratch, closing(sqlite3.connect(scratch)) as file:
        file.executescript(
            f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;"
            f"PRAGMA user_version = {FORMAT}; BEGIN; {_TABLES}"
        )
        for name, table in tables.items():
            columns = [column for _, column, *_ in file.execute(f"PRAGMA table_info({name})")]
            for start in range(0, len(table), _ROWS):
                rows = zip(*(table[c].iloc[start : start + _ROWS].tolist() for c in columns), strict=True)
                file.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})", rows)
        file.executemany("INSERT INTO parts VALUES (?, ?)", ((k, _pack(v)) for k, v in parts.items()))
        for number, index in enumerate(_INDEXES):
            file.execute(f"CREATE INDEX index_{number} ON {index}")
        file.commit()


def _pack(value: Any) -> bytes:
    if isinstance(value, np.ndarray):
        packed = io.BytesIO()
        np.save(packed, value, allow_pickle=False)
        return packed.getvalue()
    return value if isinstance(value, bytes) else json.dumps(value, ensure_ascii=False, default=str).encode()


class DamagedBuild(GiantError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is missing or damaged ({cause}). Go back to the build before it with giant rollback, "
            "or build again with --force."
        )


class Build:
    """Reads a build's file from any thread. The file never changes, so what was read is kept."""

    def __init__(self, folder: Path, number: int) -> None:
        self.number, self.path = number, build_path(folder, number)
        self._lock = threading.Lock()
        self._arrays: dict[str, np.ndarray] = {}
        self._blobs: dict[str, bytes] = {}
        self._located: dict[str, tuple[int, bool]] = {}
        self._named: dict[str, list[int]] = {}
        address = f"{self.path.resolve().as_uri()}?immutable=1&mode=ro"
        try:
            self._file = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.DatabaseError as error:
            raise DamagedBuild(self.path, error) from error
        self.summary: dict[str, Any] = self.json("summary")
        self.size: int = self.summary["rows"]  # substitutions are numbered on from here

    def _run(self, query: str, values: tuple[Any, ...]) -> tuple[list[str], list[Any]]:
        """An array, list or set among the values goes to an AMONG in the query."""
        many = (np.ndarray, list, set)
        bound = [
            json.dumps(list(value), default=int) if isinstance(value, many) else value for value in values
        ]
        try:
            with self._lock:
                cursor = self._file.execute(query, bound)
                return [column[0] for column in cursor.description], cursor.fetchall()
        except sqlite3.DatabaseError as error:
            raise DamagedBuild(self.path, error) from error

    def check(self) -> None:
        """Read the whole file for damage."""
        if (verdict := self.rows("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise DamagedBuild(self.path, verdict)

    def rows(self, query: str, *values: Any) -> list[Any]:
        return self._run(query, values)[1]

    def records(self, query: str, *values: Any) -> list[dict[str, Any]]:
        columns, rows = self._run(query, values)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def table(self, query: str, *values: Any) -> "pd.DataFrame":
        import pandas as pd

        columns, rows = self._run(query, values)
        numbers = {column: "int64" for column in columns if column in ("node", "target", "clicks", "missed")}
        return pd.DataFrame(rows, columns=columns).astype(numbers)

    def scored(self, isa: Pairs) -> "pd.DataFrame":
        """A table of these isA edges. One that the build lacks is as sure as its child's best edge."""
        import pandas as pd

        known = self.table(f"SELECT * FROM edges WHERE node {AMONG} AND type = 'isA'", distinct(isa[0]))
        known = known.astype({"score": float}).drop(columns="type").drop_duplicates(["node", "target"])
        edges = pd.DataFrame({"node": isa[0], "target": isa[1]}, dtype="int64").merge(known, how="left")
        best = edges["node"].map(known.groupby("node")["score"].max())
        return edges.assign(type="isA", score=edges["score"].fillna(best).fillna(1.0))

    def _part(self, name: str) -> bytes:
        if not (found := self.rows("SELECT value FROM parts WHERE name = ?", name)):
            raise DamagedBuild(self.path, f"it lacks its {name}")
        return found[0][0]

    def json(self, name: str) -> Any:
        return json.loads(self._part(name))

    def blob(self, name: str) -> bytes:
        if name not in self._blobs:
            self._blobs[name] = self._part(name)
        return self._blobs[name]

    def array(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._arrays[name] = np.load(io.BytesIO(self._part(name)), allow_pickle=False)
        return self._arrays[name]

    @cached_property
    def hierarchy(self) -> Hierarchy:
        up, down = (Links(self.array(f"{way}_offsets"), self.array(way)) for way in ("up", "down"))
        return Hierarchy(up, down)

    def locate(self, ids: Iterable[str]) -> Mapping[str, tuple[int, bool] | None]:
        """Each id's node, and whether the id is its own or one that a build merged into it."""
        wanted = set(ids)
        for table in ("nodes", "substitutions", "redirects"):
            if new := wanted.difference(self._located):
                rows = self.rows(f"SELECT id, node FROM {table} WHERE id {AMONG}", new)
                self._located.update({id: (node, table != "redirects") for id, node in rows})
        return {id: self._located.get(id) for id in wanted}

    def phrases_named(self, keys: Iterable[str]) -> Mapping[str, list[int]]:
        """The mined and derived nodes whose label is a spelling of each key."""
        if new := set(keys).difference(self._named):
            found: dict[str, list[int]] = {key: [] for key in new}
            query = f"""SELECT names.key, node FROM names JOIN nodes USING (node)
                WHERE names.key {AMONG} AND own AND source IN ('mined', 'derived')"""
            for key, node in self.rows(query, new):
                found[key].append(node)
            self._named.update(found)
        return self._named
