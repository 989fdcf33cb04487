"""Reading logs: files in, a `ClickLog` out, with private text and bots left behind."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from giant import progress
from giant.clicks import counting
from giant.clicks.database import Database, fetch, scratch_database
from giant.clicks.documents import read_documents, settle_documents
from giant.clicks.loading import REASONS, Loaded, Log, create_tables, finish_loading, load_one
from giant.clicks.log import ClickLog
from giant.clicks.partitions import load_on
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.clicks.verdict import find_problem, find_warnings
from giant.cluster import LOCAL, Workers
from giant.errors import InputError
from giant.locations import Location

__all__ = ["read_documents", "read_log", "survey_log"]


def read_log(
    sources: Sequence[Log],
    settings: LogSettings,
    privacy: PrivacySettings,
    titles: Location | None = None,
    workers: Workers = LOCAL,
) -> ClickLog:
    """The rows of all sources as one log, whatever their order. No sources give a log of empty tables."""
    log = survey_log(sources, settings, privacy, titles, workers)
    if log.report["problem"]:
        raise InputError(log.report["problem"])
    for warning in log.report["warnings"]:
        progress.log.warning(warning)
    return log


def survey_log(
    sources: Sequence[Log],
    settings: LogSettings,
    privacy: PrivacySettings,
    titles: Location | None = None,
    workers: Workers = LOCAL,
) -> ClickLog:
    """As `read_log`, but a log that is unfit to build on is returned, with the `problem` in its report."""
    with scratch_database(settings.memory_gb) as db:
        files = _load(db, sources, settings, workers)
        window = counting.time_window(db, settings)
        counting.number_queries(db, privacy)
        counting.number_rows(db, {column for file in files for column in file.columns}, window)
        counting.drop_rare_queries(db, privacy)
        counting.weigh_descriptions(db)
        masked = settle_documents(db, titles, settings, privacy)
        counting.count_clicks(db)
        log = _collect(db, privacy, _report(db, files))
    log.report.update(
        queries=len(log.queries),
        documents=len(log.documents),
        clicks=int(log.queries["clicks"].sum()),
        unclicked_queries=len(log.unclicked),
        texts_masked=masked,
        window=[str(day) for day in window] if settings.has_window else None,
    )
    log.report["problem"] = find_problem(log.report, files, titles, settings, privacy)
    log.report["warnings"] = find_warnings(log.report, files, settings)
    return log


def _load(db: Database, sources: Sequence[Log], settings: LogSettings, workers: Workers) -> list[Loaded]:
    create_tables(db, settings)
    # On one machine, DuckDB's own threads use the cores.
    here = (load_one(db, number, source, settings) for number, source in enumerate(sources))
    loaded = here if workers is LOCAL else load_on(workers, db, sources, settings)
    files = progress.gather(loaded, sources, "reading")
    finish_loading(db, files, settings)
    return files


def _collect(db: Database, privacy: PrivacySettings, report: dict[str, Any]) -> ClickLog:
    """Fetch the tables, with queries and documents numbered again so that dropped ones leave no gaps."""
    queries = fetch(db, "SELECT DISTINCT q, text, clicks FROM queries JOIN spellings USING (q) ORDER BY q")
    documents = fetch(db, "SELECT d, key, title, category FROM numbered SEMI JOIN pairs USING (d) ORDER BY d")
    pairs = fetch(db, "FROM pairs ORDER BY q, d")
    query_rows, document_rows = _rows_by_number(queries["q"]), _rows_by_number(documents["d"])
    successions = counting.count_successions(db, privacy)
    for column in ("query", "next"):
        successions[column] = query_rows[successions[column]]
    clicks = {
        "query": query_rows[pairs["q"].to_numpy()],
        "document": document_rows[pairs["d"].to_numpy()],
        "clicks": pairs["clicks"].to_numpy(),
    }
    return ClickLog(
        queries=queries.drop_columns("q").to_pandas(),
        documents=documents.drop_columns("d").to_pandas(),
        clicks=pd.DataFrame(clicks),
        successions=successions,
        unclicked=counting.count_unclicked(db),
        report=report,
    )


def _rows_by_number(numbers: Any) -> np.ndarray:
    return np.cumsum(np.bincount(numbers.to_numpy())) - 1


def _report(db: Database, files: list[Loaded]) -> dict[str, Any]:
    counted, queries_dropped = counting.count_reasons(db)
    rows = Counter(counted)
    for file in files:
        rows.update(file.unloaded)
    [(tracked, anonymous)] = db.sql(
        "SELECT sum(rows), sum(rows) FILTER (person IS NULL) FROM rows "
        "WHERE tracked AND reason IS DISTINCT FROM 'not_a_click'"
    ).fetchall()
    return {
        "rows_read": sum(rows.values()),
        "rows_kept": rows[None],
        "rows_dropped": {reason: rows[reason] for reason in REASONS if rows[reason]},
        "queries_dropped": queries_dropped,
        "rows_with_user": (tracked or 0) - (anonymous or 0),
        "rows_without_user": anonymous or 0,
        "columns": {column: name for file in reversed(files) for column, name in file.columns.items()},
        "files": [
            {key: getattr(file, key) for key in ("file", "format", "encoding", "rows", "columns")}
            for file in files
        ],
    }
