"""The forest's store: one SQLite file of articles, events and stories. Reading it needs no pandas."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from giant.errors import InputError
from giant.files import check_usable
from giant.ontology.folder import locked
from giant.ontology.ledger import Kind, create_database, transaction
from giant.ontology.view import Json, NotFound

FOREST = "forest.sqlite"
HALF_LIFE = 86_400  # seconds in which an article's part in its event's heat halves
UNDATED = -2_208_988_800  # 1900: an event with no date is colder than any other
_KIND = Kind("forest", int.from_bytes(b"GIAF", "big"), 1)
# Times are Unix seconds. An event's `warmth` is log2 of the sum of 2^(time / HALF_LIFE) over its articles:
# it orders events by heat at any moment, so it can be indexed. `seen` is when its latest article came.
_SCHEMA = f"""
    PRAGMA application_id = {_KIND.application};
    PRAGMA user_version = {_KIND.format};
    BEGIN;
    CREATE TABLE head (clock INTEGER, statistics BLOB);
    INSERT INTO head VALUES (NULL, NULL);
    CREATE TABLE stories (story INTEGER PRIMARY KEY, id TEXT UNIQUE, label TEXT);
    CREATE TABLE events (
        event INTEGER PRIMARY KEY, id TEXT UNIQUE, story INTEGER, parent INTEGER, depth INTEGER,
        strength REAL, time INTEGER, seen INTEGER, warmth REAL, size INTEGER, phrase TEXT, score REAL,
        elements TEXT
    );
    CREATE TABLE articles (id TEXT UNIQUE, event INTEGER, time INTEGER, headline TEXT, title TEXT, text TEXT);
    CREATE INDEX events_of_story ON events (story);
    CREATE INDEX events_by_seen ON events (seen);
    CREATE INDEX events_by_warmth ON events (warmth);
    CREATE INDEX articles_of_event ON articles (event, time);
    COMMIT;
"""
_EVENTS = """
    SELECT e.event, e.id, s.id AS story, s.label AS story_label, p.id AS parent, e.phrase, e.score, e.time,
        e.elements, e.size AS article_count, e.warmth
    FROM events e JOIN stories s ON s.story = e.story LEFT JOIN events p ON p.event = e.parent
"""


@contextmanager
def growing(folder: Path) -> Iterator[sqlite3.Connection]:
    """The one writer's transaction. Readers see the forest as it was until the block ends well."""
    check_usable(folder, FOREST, "a forest")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, "giant stories"):
        if not (folder / FOREST).exists():
            create_database(folder / FOREST, _SCHEMA)
        with transaction(folder / FOREST, _KIND, write=True) as database:
            yield database


def _iso(seconds: int | None) -> str | None:
    epoch = datetime(1970, 1, 1, tzinfo=timezone.utc)  # Windows has no fromtimestamp before it
    return None if seconds is None else (epoch + timedelta(seconds=seconds)).isoformat()


def _events(database: sqlite3.Connection, clause: str, values: tuple[Any, ...], most: int) -> list[Json]:
    (clock,) = database.execute("SELECT coalesce(clock, ?) FROM head", [UNDATED]).fetchone()
    cursor = database.execute(_EVENTS + clause, values)
    events = [dict(zip((column[0] for column in cursor.description), row, strict=True)) for row in cursor]
    query = "SELECT id, time, headline FROM articles WHERE event = ? ORDER BY time IS NULL, time, id LIMIT ?"
    for event in events:
        articles = database.execute(query, (event.pop("event"), most))
        event.update(
            json.loads(event.pop("elements")),
            time=_iso(event["time"]),
            heat=round(2 ** (event.pop("warmth") - clock / HALF_LIFE), 3),
            articles=[{"id": id, "time": _iso(time), "title": title} for id, time, title in articles],
        )
    return events


def as_story(events: list[Json]) -> Json:
    """One story's events as a tree, earliest first. An event whose parent is left out hangs from the root."""
    ids = {event["id"] for event in events}
    return {
        "id": events[0]["story"],
        "label": events[0]["story_label"],
        "events": [
            event | {"parent": event["parent"] if event["parent"] in ids else None}
            for event in sorted(events, key=lambda event: (not event["time"], event["time"] or ""))
        ],
    }


class Forest:
    """The forest as of each call. Results are plain JSON values, which docs/events.md describes."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        with self._reading():
            pass

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        if not (self.folder / FOREST).is_file():
            raise InputError(
                f"{self.folder} holds no forest. Make one with: giant stories ARTICLES --out {self.folder}"
            )
        return transaction(self.folder / FOREST, _KIND, write=False)

    def hot(self, limit: int | None = 20, articles: int = 3) -> list[Json]:
        """Events by their article count decayed with time, each with its first few articles."""
        with self._reading() as database:
            return _events(database, "ORDER BY e.warmth DESC, e.event DESC LIMIT ?", (limit or -1,), articles)

    def story(self, id: str) -> Json:
        """The tree of a story, found by its id or by that of one of its events."""
        clause = """WHERE e.story IN (SELECT story FROM stories WHERE id = ? UNION SELECT story FROM events
            WHERE id = ?) ORDER BY e.event"""
        with self._reading() as database:
            events = _events(database, clause, (id, id), -1)
        if not events:
            raise NotFound(f"No story or event in {self.folder} has the id {id!r}. The hot list gives ids.")
        return as_story(events)

    def trees(self, limit: int | None = None) -> Iterator[Json]:
        """The stories, that of the hottest event first."""
        query = """SELECT stories.id FROM events JOIN stories USING (story)
            GROUP BY story ORDER BY max(warmth) DESC, story DESC LIMIT ?"""
        with self._reading() as database:  # not held while a slow reader takes the trees
            ids = [id for (id,) in database.execute(query, (limit or -1,))]
        return map(self.story, ids)
