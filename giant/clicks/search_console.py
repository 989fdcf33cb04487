"""Rows of Search Console's Search Analytics API. Its bulk export is an ordinary table."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from giant.clicks.columns import no_pages
from giant.errors import InputError

# A row's `keys` come in the order of the request's dimensions, which the response does not name.
_DIMENSIONS = {
    "url": r"[a-z-]+://.+",
    "date": r"\d{4}-\d\d-\d\d(?:T.+)?",
    "device": "DESKTOP|MOBILE|TABLET",
    "appearance": "[A-Z_]{3,}",
    "country": "[a-z]{3}",
}


def is_api_record(record: dict[str, Any]) -> bool:
    return "responseAggregationType" in record or any(
        isinstance(record.get(key), list) for key in ("rows", "keys")
    )


def api_table(records: Iterable[dict[str, Any]], name: Path) -> pd.DataFrame:
    """One table from whole responses, or from their rows."""
    try:
        rows = [
            row for record in records for row in ([record] if "keys" in record else record.get("rows", []))
        ]
        keys = pd.DataFrame([row["keys"] for row in rows], dtype=str)
    except (KeyError, TypeError, ValueError):
        raise no_pages(name) from None
    table = pd.DataFrame(rows, columns=["clicks", "impressions"])
    if table.empty:  # the page after the last
        return table.assign(query="", url="")
    unnamed = list(keys)
    for dimension, pattern in _DIMENSIONS.items():
        fitting = [place for place in unnamed if keys[place].str.fullmatch(pattern, na=False).all()]
        if fitting and len(unnamed) > 1:
            table[dimension] = keys[fitting[-1]]
            unnamed.remove(fitting[-1])
    if "url" not in table:
        raise no_pages(name)
    if len(unnamed) > 1:
        raise InputError(f"{name}: its rows' keys differ. Request the same dimensions, with query and page.")
    if keys[unnamed[0]].str.fullmatch(f"{_DIMENSIONS['date']}|{_DIMENSIONS['device']}").all():
        raise no_pages(name)
    return table.assign(query=keys[unnamed[0]])
