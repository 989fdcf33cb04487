"""Results kept by the hash of their input, so that a rebuild works only on what is new.

The cache holds hashes and results, never the inputs. Nothing that happens to it changes a result.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import numpy as np

from giant.progress import log

T = TypeVar("T")
FILE = "content-1.sqlite"
KEEP_DAYS = 60
_MARK_DAYS = 7  # marking every use would rewrite the whole file every night
_WAIT_SECONDS = 10
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA synchronous = OFF;
    PRAGMA cache_size = -32000;
    CREATE TABLE IF NOT EXISTS entries (hash INTEGER PRIMARY KEY, used INTEGER, crc INTEGER, value BLOB);
"""


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "giant"


def _today() -> int:
    return int(time.time() // 86400)


class ContentCache:
    """Bytes by key, in one SQLite file in `folder`. `namespace` names a model and its version."""

    def __init__(self, folder: Path, namespace: str) -> None:
        self.path = Path(folder) / FILE
        self._salt = blake2b(namespace.encode(), digest_size=16).digest()
        self._usable = True

    def fetch(
        self, keys: Sequence[str] | Sequence[bytes], compute: Callable[[list[int]], Sequence[bytes]]
    ) -> list[bytes]:
        """A value for each key. `compute` gets the places of the new keys, each key once, in order."""
        hashes, firsts, inverse = np.unique(self._hash(keys), return_index=True, return_inverse=True)
        values = self._attempt(lambda database: _read(database, hashes.tolist())) or {}
        absent = np.sort(firsts[~np.isin(hashes, np.fromiter(values, np.int64, len(values)))])
        if len(absent):
            new = dict(zip(hashes[inverse[absent]].tolist(), compute(absent.tolist()), strict=True))
            self._attempt(lambda database: _write(database, new))
            values.update(new)
        return [values[key] for key in hashes[inverse].tolist()]

    def _hash(self, keys: Sequence[str] | Sequence[bytes]) -> np.ndarray:
        encoded = (key.encode(errors="surrogatepass") if isinstance(key, str) else key for key in keys)
        digests = [blake2b(key, digest_size=8, salt=self._salt).digest() for key in encoded]
        return np.frombuffer(b"".join(digests), "<i8")

    def _attempt(self, action: Callable[[sqlite3.Connection], T]) -> T | None:
        """Run one transaction. A damaged file is removed; a locked, full or read-only one is done without."""
        if not self._usable:
            return None
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.executescript(_SCHEMA)
                return action(database)
        except (OSError, sqlite3.OperationalError) as error:
            log.warning("The cache %s cannot be used (%s). Working without it.", self.path, error)
            self._usable = False
        except sqlite3.DatabaseError:
            log.warning("The cache %s is damaged. Starting a new one.", self.path)
            with suppress(OSError):
                self.path.unlink()
        return None


def _read(database: sqlite3.Connection, hashes: list[int]) -> dict[int, bytes]:
    wanted, today = json.dumps(hashes), _today()
    among = "hash IN (SELECT value FROM json_each(?))"
    database.execute(
        f"UPDATE entries SET used = ? WHERE used <= ? AND {among}", (today, today - _MARK_DAYS, wanted)
    )
    rows = database.execute(f"SELECT hash, crc, CAST(value AS BLOB) FROM entries WHERE {among}", (wanted,))
    # SQLite notices damage to its own structure, but not to a value.
    return {key: value for key, crc, value in rows if value is not None and zlib.crc32(value, key) == crc}


def _write(database: sqlite3.Connection, values: dict[int, bytes]) -> None:
    today = _today()
    database.execute("DELETE FROM entries WHERE used < ?", (today - KEEP_DAYS,))
    rows = ((key, today, zlib.crc32(values[key], key), values[key]) for key in sorted(values))
    database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
