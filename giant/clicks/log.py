"""A log, read and aggregated: what every later stage starts from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

import pandas as pd

T = TypeVar("T")


@dataclass(frozen=True)
class ClickLog:
    """Rows are numbered from 0 in an order that does not depend on the order of the files or their rows."""

    queries: pd.DataFrame  # text (normalised, distinct, sorted), clicks
    documents: pd.DataFrame  # key (id, URL or title), title (as written), category (path by " > ", or "")
    clicks: pd.DataFrame  # query, document (row numbers), clicks (above 0); sorted, one row a pair
    successions: pd.DataFrame  # query, next (row numbers), count: consecutive searches in one session
    unclicked: pd.DataFrame  # text, searches: queries that passed the privacy rules but got no click
    report: dict[str, Any]  # rows_read, rows_kept, rows_dropped by reason, columns found, ...
    _made: dict[Callable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)


def once_per_log(make: Callable[[ClickLog], T]) -> Callable[[ClickLog], T]:
    """Keep what is made of a log for as many stages as ask, and free it with the log."""

    @wraps(make)
    def kept(log: ClickLog) -> T:
        if make not in log._made:
            log._made[make] = make(log)
        return log._made[make]

    return kept
