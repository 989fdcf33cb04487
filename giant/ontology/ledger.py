"""The one database that changes: the pointer to the published build, every id ever given, and decisions."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import NamedTuple

from giant.errors import GiantError, InputError
from giant.files import replacing

FORMAT = 1
LEDGER = "ontology.sqlite"
_APPLICATION = int.from_bytes(b"GIAN", "big")
_WAIT_SECONDS = 120
# The default journal, not WAL: it also works in a read-only folder and on a network disk.
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    BEGIN;
    CREATE TABLE head (build INTEGER, revision INTEGER);
    INSERT INTO head VALUES (0, 0);
    CREATE TABLE builds (number INTEGER PRIMARY KEY, previous INTEGER, at TEXT);
    CREATE TABLE ids (
        id TEXT PRIMARY KEY, given INTEGER, family TEXT, key TEXT, names TEXT, queries TEXT, first INTEGER
    ) WITHOUT ROWID;
    CREATE TABLE decisions (
        number INTEGER PRIMARY KEY, batch INTEGER, id TEXT, decision TEXT, value TEXT, names TEXT,
        build INTEGER, kind TEXT, label TEXT, who TEXT, at TEXT,
        undone INTEGER, undone_by TEXT, undone_at TEXT
    );
    CREATE INDEX decisions_of_node ON decisions (id);
    CREATE TABLE examples (decision INTEGER PRIMARY KEY, groups TEXT);
    COMMIT;
"""


class Kind(NamedTuple):
    """What marks a SQLite file as one of our stores."""

    name: str
    application: int
    format: int


class Head(NamedTuple):
    build: int  # 0 before the first build is published
    revision: int  # rises with every batch of decisions, and with every undo
    at: str | None  # when the build was published


class Ruling(NamedTuple):
    """A decision that has not been undone."""

    number: int
    id: str
    decision: str
    value: str
    names: str  # the keys of a rejected phrase's spellings, between tabs, or of a phrase's new label
    build: int  # the one that the analyst saw


def now() -> str:
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise GiantError(
            f"{path}: {error}. Nothing was changed. Check the disk's free space and the folder's permissions."
        ) from error
    except sqlite3.DatabaseError as error:
        raise GiantError(f"{path} is damaged ({error}). Restore the folder from a backup.") from error


def create_database(path: Path, schema: str) -> None:
    with storage_errors(path), replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
        database.executescript("PRAGMA journal_mode = OFF;" + schema)


def create_ledger(folder: Path) -> None:
    create_database(folder / LEDGER, _SCHEMA)


@contextmanager
def transaction(path: Path, kind: Kind, write: bool) -> Iterator[sqlite3.Connection]:
    """One transaction, committed if the block ends well."""
    address = f"{path.resolve().as_uri()}?mode=rw"  # SQLite falls back to reading where it cannot write
    with storage_errors(path), closing(sqlite3.connect(address, _WAIT_SECONDS, uri=True)) as file, file:
        _check_format(file, path, kind)
        if write:
            file.execute("PRAGMA cache_spill = OFF")  # readers then wait for the commit alone
        file.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        yield file


def open_ledger(folder: Path, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
    if not (folder / LEDGER).is_file():
        raise _no_ontology(folder)
    return transaction(folder / LEDGER, Kind("ontology", _APPLICATION, FORMAT), write)


def _no_ontology(folder: Path) -> InputError:
    if (folder / "forest.sqlite").is_file():
        remedy = f"It is a forest of stories. Make one from it: giant build --news {folder} --out DIR"
    else:
        remedy = "Name the folder that a build wrote, or make one: giant build LOG --out DIR"
    return InputError(f"{folder} holds no ontology. {remedy}")


def _check_format(ledger: sqlite3.Connection, path: Path, kind: Kind) -> None:
    try:
        application = ledger.execute("PRAGMA application_id").fetchone()[0]
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:  # not SQLite at all
        application = None
    if application != kind.application:
        raise InputError(
            f"{path} is not a GIANT {kind.name}, or is damaged. Name another folder, or restore it."
        )
    found = ledger.execute("PRAGMA user_version").fetchone()[0]
    if found > kind.format:
        raise InputError(
            f"{path.parent} was written by a newer version of GIANT (store format {found}; "
            f"this one reads up to {kind.format}). Upgrade GIANT, or name another folder."
        )


def read_head(ledger: sqlite3.Connection) -> Head:
    query = "SELECT build, revision, at FROM head LEFT JOIN builds ON number = build"
    return Head(*ledger.execute(query).fetchone())


def published_head(ledger: sqlite3.Connection, folder: Path) -> Head:
    head = read_head(ledger)
    if not head.build:
        raise _no_ontology(folder)
    return head


def read_rulings(ledger: sqlite3.Connection) -> list[Ruling]:
    query = f"SELECT {', '.join(Ruling._fields)} FROM decisions WHERE undone IS NULL ORDER BY number"
    return list(map(Ruling._make, ledger.execute(query)))


def lineage(ledger: sqlite3.Connection) -> list[int]:
    """The published build, then each one that a rollback would bring back."""
    previous = dict(ledger.execute("SELECT number, previous FROM builds"))
    numbers, number = [], read_head(ledger).build
    while number in previous:
        numbers.append(number)
        number = previous[number]
    return numbers
