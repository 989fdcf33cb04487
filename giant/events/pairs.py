"""Reading pairs of articles."""

import json
import re
from contextlib import suppress

import numpy as np
import pandas as pd

from giant.events.articles import NAMES
from giant.events.settings import EventSettings
from giant.events.times import read_times
from giant.tables import Table, name_of, read_table
from giant.tables.typed import as_text
from giant.text.normalize import HAN

LEVELS = ["same_event", "same_story"]
TITLE_BYTES = 200
_SPACED_TITLE = re.compile(rf"(?=.{{0,9}}[{HAN}])[^。\n]{{14,60}}?\s")  # Chinese has few other spaces
_FIELDS = ["time", "title", "text"]
_NAMES = {
    "id": ["pair_id"],
    "a": ["text_a", "text1", "sentence1", "article_a"],
    "b": ["text_b", "text2", "sentence2", "article_b"],
    "same_event": ["label"],
}


def _article(cell: str) -> list[str]:
    """The fields of an object, or of a text whose first line is its title if it is short."""
    with suppress(ValueError, RecursionError):
        if cell.startswith("{"):
            record = {key.lower(): value for key, value in json.loads(cell).items()}
            found = ([record[key] for key in (field, *NAMES[field]) if key in record] for field in _FIELDS)
            return [as_text(values[0]) if values else "" for values in found]
    title, _, text = cell.partition("\n")
    if len(title.encode()) <= TITLE_BYTES:
        return ["", title, text]
    end = spaced.end() if (spaced := _SPACED_TITLE.match(cell)) else 0
    return ["", cell[:end].strip(), cell[end:]]


def read_pairs(source: Table, settings: EventSettings) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray]:
    """The table of ids and answers as text, its distinct articles, and each pair's two rows among them."""
    table = read_table(source, ["a", "b"], ["id", *LEVELS], names=_NAMES)
    table["id"] = table.id.mask(table.id == "", pd.Series(range(1, len(table) + 1), table.index, dtype=str))
    sides = pd.concat([table.a, table.b])
    cells = sides.drop_duplicates()
    articles = pd.DataFrame([*map(_article, cells)], cells.index, _FIELDS, dtype=str)
    articles["time"] = read_times(articles, settings, name_of(source))
    return table, articles.reset_index(drop=True), pd.factorize(sides)[0].reshape(2, -1).T
