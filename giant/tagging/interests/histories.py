"""Reading histories: who read or searched what, and when. No message quotes them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from giant.errors import InputError
from giant.events.articles import NAMES, read_articles
from giant.events.settings import EventSettings
from giant.events.times import read_times
from giant.progress import log
from giant.tables import read_table
from giant.tagging.queries.reader import LONGEST_QUERY, QUERY_NAMES

Table: TypeAlias = Path | str | pd.DataFrame | Iterable[Mapping[str, Any]]
_OLDEST = 60  # half-lives, past which a weight stops falling, so that it never reaches zero
_NAMES = {
    "user": [
        "user_id",
        "uid",
        "reader",
        "visitor",
        "visitor_id",
        "customer_id",
        "client_id",
        "用户",
        "用户id",
    ],
    "time": ["read_at", "viewed_at", "event_time", "ts", *NAMES["time"]],
    "document": [
        *("doc_id", "document_id", "doc", "article_id", "news_id", "item_id", "product_id", "url", "link"),
        *("文档", "文章id", "链接"),
    ],
    "query": QUERY_NAMES,
    "title": NAMES["title"],
    "text": NAMES["text"],
}


def _source(table: Table, columns: list[str]) -> Path | str | pd.DataFrame:
    if isinstance(table, Path | str | pd.DataFrame):
        return table
    rows = list(table)
    return pd.DataFrame(rows, columns=None if rows else columns, dtype=object)


def read_history(history: Table, settings: EventSettings) -> pd.DataFrame:
    """user, time (NaT if blank), document, query, title, text. A document with no id takes its words."""
    source = _source(history, [*_NAMES])
    name = "The history" if isinstance(source, pd.DataFrame) else source
    rows = read_table(source, ["user"], [*_NAMES][1:], names=_NAMES)
    worded = (rows["document"] == "") & (rows["title"] + rows["text"] != "")
    rows["document"] = rows["document"].mask(worded, rows["title"] + "\n" + rows["text"])
    idle = rows["document"] + rows["query"] == ""
    if len(rows) and idle.all():
        raise InputError(
            f"{name} has no documents and no queries. Name its columns user, time, document and query."
        )
    times = read_times(rows, settings, name)
    faults = {
        "the user is empty. Fill it in, or delete the row": rows["user"] == "",
        "the time is no whole date, or lies in the future. Write it as 2024-05-06 08:30": (rows["time"] != "")
        & times.isna(),
        f"the query is longer than {LONGEST_QUERY:,} characters. Delete the row": rows["query"].str.len()
        > LONGEST_QUERY,
    }
    for fault, faulty in faults.items():
        if faulty.any():
            raise InputError(f"{name}, line {faulty.idxmax()}: {fault}.")
    if idle.any():
        log.warning("%s rows of the history have no document and no query.", f"{idle.sum():,}")
    return rows.assign(time=times).reset_index(drop=True)


def decayed(rows: pd.DataFrame, at: pd.Timestamp | None, half_life: float) -> pd.DataFrame:
    """The rows up to `at`, by default the newest, with their `weight`. One with no time is fresh."""
    at = rows["time"].max() if at is None else at
    days = (at - rows["time"]).dt.total_seconds() / 86_400 if pd.notna(at) else pd.Series(0.0, rows.index)
    if (days < 0).all():
        log.warning("The history has no row%s, so nobody has interests.", f" up to {at}" if len(rows) else "")
    return rows.assign(weight=0.5 ** (days.fillna(0) / half_life).clip(0, _OLDEST))[~(days < 0)]


def read_moment(at: object, settings: EventSettings) -> pd.Timestamp:
    [moment] = read_times(pd.DataFrame({"time": [str(at)], "title": "", "text": ""}, [1]), settings, "at")
    if pd.isna(moment):
        raise InputError(
            f"{str(at)[:40]!r} is no whole date, or lies in the future. Write it as 2024-05-06 08:30."
        )
    return moment


def read_documents(documents: Table, settings: EventSettings) -> pd.DataFrame:
    """id, time, title, text."""
    return read_articles(_source(documents, ["id", "title"]), settings)[0]
