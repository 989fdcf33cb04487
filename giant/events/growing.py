"""Adding articles to a forest: events and stories, their places in the trees, and their names."""

import json
import sqlite3
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from giant.events.clustering import assign, event_vectors
from giant.events.forest import HALF_LIFE, UNDATED, growing
from giant.events.naming import central, headline, name_events, story_label
from giant.events.settings import EventSettings
from giant.events.terms import count_terms
from giant.events.trees import grow_tree
from giant.ontology.build_file import AMONG
from giant.ontology.identity import mint
from giant.phrases.settings import PhraseSettings
from giant.text.analysis import Analyzer

DAY = 86_400
ACTIVE_DAYS = 14
ALWAYS_ACTIVE = 1000  # the latest events, so that a slow stream's stories outlast their pauses
SAMPLE = 20  # articles of an active event that new ones are compared with
STRAY_DAYS = 7  # an article dated this long before most of its event's does not date the event
LABELLING_EVENTS = 200


def _table(database: sqlite3.Connection, query: str, *numbers: Any) -> pd.DataFrame:
    return pd.read_sql(query, database, params=[json.dumps(list(some), default=int) for some in numbers])


def _active_articles(database: sqlite3.Connection, times: np.ndarray) -> pd.DataFrame:
    """Only events near some new article's day are read, so one stray date wakes few."""
    active = {
        e for (e,) in database.execute("SELECT event FROM events ORDER BY seen DESC LIMIT ?", [ALWAYS_ACTIVE])
    }
    for week in (np.unique(times // (7 * DAY)) * 7 * DAY).tolist():
        window = week - ACTIVE_DAYS * DAY, week + (7 + ACTIVE_DAYS) * DAY
        active.update(
            e for (e,) in database.execute("SELECT event FROM events WHERE seen BETWEEN ? AND ?", window)
        )
    query = f"""SELECT a.id, a.time, title, text, e.event, story FROM events e JOIN articles a ON a.rowid IN (
        SELECT rowid FROM articles WHERE event = e.event ORDER BY time DESC LIMIT {SAMPLE}
    ) WHERE e.event {AMONG} ORDER BY a.rowid"""
    known = _table(database, query, sorted(active)).astype({"event": "int64", "story": "int64"})
    return known.assign(time=pd.to_datetime(known["time"].astype(float), unit="s", utc=True).dt.as_unit("s"))


def _add_statistics(database: sqlite3.Connection, new: pd.DataFrame) -> np.ndarray:
    (stored,) = database.execute("SELECT statistics FROM head").fetchone()
    statistics = count_terms(new) + (np.frombuffer(zlib.decompress(stored), "<i4") if stored else 0)
    database.execute("UPDATE head SET statistics = ?", [zlib.compress(statistics.astype("<i4").tobytes(), 1)])
    return statistics


def _insert(database: sqlite3.Connection, new: pd.DataFrame) -> None:
    """A new event or story takes its id from its first article's."""
    rows = list(new.astype(object).itertuples())
    database.executemany(
        "INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?)",  # SQLite stores NaN as NULL
        ((a.id, a.event, a.seconds, headline(a.title, a.text), a.title, a.text) for a in rows),
    )
    database.executemany(
        "INSERT OR IGNORE INTO stories (story, id) VALUES (?, ?)",
        ((a.story, mint("story", a.id)) for a in rows),
    )
    database.executemany(
        """INSERT INTO events (event, id, story, seen) VALUES (?, ?, ?, ?)
        ON CONFLICT (event) DO UPDATE SET seen = max(seen, excluded.seen)""",
        ((a.event, mint("event", a.id), a.story, a.seen) for a in rows),
    )


def _time_and_warmth(times: list[int], size: int) -> tuple[int | None, float]:
    """Undated articles count as much as the event's others do."""
    if not times:
        return None, UNDATED / HALF_LIFE + float(np.log2(size))
    start = next(time for time in times if time >= times[len(times) // 2] - STRAY_DAYS * DAY)
    return start, float(np.logaddexp2.reduce(np.array(times) / HALF_LIFE) + np.log2(size / len(times)))


def _describe(
    database: sqlite3.Connection, events: list[int], analyzer: Analyzer, settings: PhraseSettings
) -> None:
    titles = []
    for event in events:
        rows = database.execute(
            "SELECT time, headline FROM articles WHERE event = ? ORDER BY time, id", [event]
        )
        times, headlines = zip(*rows, strict=True)
        titles.append(central(headlines))
        facts = *_time_and_warmth([time for time in times if time is not None], len(times)), len(times), event
        database.execute("UPDATE events SET (time, warmth, size) = (?, ?, ?) WHERE event = ?", facts)
    named = name_events(titles, analyzer, settings)
    database.executemany(
        "UPDATE events SET (phrase, score, elements) = (?, ?, ?) WHERE event = ?",
        zip(named["phrase"], named["score"], named["elements"], events, strict=True),
    )


def _place(database: sqlite3.Connection, articles: pd.DataFrame, statistics: np.ndarray) -> None:
    """`articles` are those of the active events in the stories that grew."""
    numbers, vectors = event_vectors(articles, statistics)
    query = f"""SELECT event, story, time, depth, strength FROM events WHERE event {AMONG}
        ORDER BY time IS NULL, time, event"""
    events = _table(database, query, numbers)
    alone = ~events["story"].duplicated(keep=False) & events["depth"].isna()
    places: list[tuple[int | None, int, float, int]] = [
        (None, 0, 0.0, event) for event in events["event"][alone].tolist()
    ]
    for _, story in events[~alone].groupby("story"):
        places += grow_tree(story, vectors[np.searchsorted(numbers, story["event"])])
    database.executemany("UPDATE events SET (parent, depth, strength) = (?, ?, ?) WHERE event = ?", places)


def _label(database: sqlite3.Connection, story: int) -> None:
    """A story whose events share no wording is known by its largest."""
    query = """SELECT phrase, (SELECT headline FROM articles WHERE event = e.event ORDER BY time, id)
        FROM events e WHERE story = ? ORDER BY size DESC, event LIMIT ?"""
    phrases, headlines = zip(*database.execute(query, (story, LABELLING_EVENTS)), strict=True)
    label = story_label(headlines) if len(headlines) > 1 else ""
    database.execute("UPDATE stories SET label = ? WHERE story = ?", (label or phrases[0], story))


def _add(
    database: sqlite3.Connection,
    new: pd.DataFrame,
    analyzer: Analyzer,
    events: EventSettings,
    phrases: PhraseSettings,
) -> None:
    new = new.sort_values(["time", "id"], ignore_index=True)  # whatever the order of the file
    seconds = (new["time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    clock, last_event, last_story = database.execute(
        """SELECT clock, (SELECT coalesce(max(event), 0) FROM events),
            (SELECT coalesce(max(story), 0) FROM stories) FROM head"""
    ).fetchone()
    clock = max([*seconds.dropna(), *([] if clock is None else [clock])], default=None)
    database.execute("UPDATE head SET clock = ?", [clock])
    seen = seconds.fillna(clock or 0)
    known, statistics = _active_articles(database, seen.to_numpy()), _add_statistics(database, new)
    new = new.join(assign(new, known, statistics, events, last_event=last_event, last_story=last_story))
    _insert(database, new.assign(seconds=seconds, seen=seen))
    _describe(database, np.unique(new["event"]).tolist(), analyzer, phrases)
    known = known[known["story"].isin(new["story"][new["event"] > last_event])]
    _place(database, pd.concat([known, new], ignore_index=True) if len(known) else new, statistics)
    for story in np.unique(new["story"]).tolist():
        _label(database, story)


def grow_forest(
    folder: Path, articles: pd.DataFrame, analyzer: Analyzer, events: EventSettings, phrases: PhraseSettings
) -> pd.DataFrame:
    """Add the articles that the forest lacks. Gives id, event, story and `new` for each one, in order."""
    query = f"""SELECT a.id, e.id AS event, s.id AS story FROM articles a JOIN events e USING (event)
        JOIN stories s USING (story) WHERE a.id {AMONG}"""
    with growing(folder) as database:
        new = ~articles["id"].isin(_table(database, query, articles["id"])["id"].tolist())
        if new.any():
            _add(database, articles[new], analyzer, events, phrases)
        placed = _table(database, query, articles["id"]).set_index("id")
    return placed.loc[articles["id"].tolist()].reset_index().assign(new=new.to_numpy())
