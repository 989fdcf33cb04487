"""A log, read and aggregated: what every later stage starts from."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class ClickLog:
    """Rows are numbered from 0 in an order that does not depend on the order of the files or their rows."""

    queries: pd.DataFrame  # text (normalised, distinct, sorted), clicks
    documents: pd.DataFrame  # key (id, URL or title), title (as written), category (path by " > ", or "")
    clicks: pd.DataFrame  # query, document (row numbers), clicks (above 0); sorted, one row a pair
    successions: pd.DataFrame  # query, next (row numbers), count: consecutive searches in one session
    unclicked: pd.DataFrame  # text, searches: queries that passed the privacy rules but got no click
    report: dict[str, Any]  # rows_read, rows_kept, rows_dropped by reason, columns found, ...
