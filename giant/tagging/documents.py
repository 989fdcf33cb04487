"""Reading documents to tag or to learn from: an id, a title, a text, and perhaps tags."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from giant.errors import InputError
from giant.events.articles import NAMES
from giant.learning.sparse import indicator
from giant.progress import log
from giant.tables import name_of, read_batches
from giant.tables.prose import read_prose
from giant.tagging.batch import TEXT_CHARACTERS
from giant.tagging.vocabulary import Vocabulary
from giant.text.normalize import normalize

Documents: TypeAlias = Path | str | pd.DataFrame | Sequence[str | Mapping[str, Any]]
ROWS, CHARACTERS = 600, 1_000_000  # the most in a batch
_NAMES = NAMES | {
    "title": [*NAMES["title"], "name", "product_name", "product_title", "名称"],
    "text": [*NAMES["text"], "abstract"],
    "tags": ["tag", "labels", "subjects", "categories", "category", "label", "标签"],
}


def read_documents(source: Documents, tagged: bool = False) -> Iterator[pd.DataFrame]:
    """Batches of id, title, text and, if `tagged`, tags. A document with no id gets its number, from 1.

    `source` is a file, a DataFrame, or a list of texts or of {id, title, text}.
    """
    if not isinstance(source, Path | str | pd.DataFrame):
        records = [{"text": each} if isinstance(each, str) else each for each in source]
        source = pd.DataFrame(records, dtype=object) if records else pd.DataFrame(columns=["text"])
    columns, done = ["id", "title", "text", *["tags"] * tagged], 0
    table = Path(source) if isinstance(source, str) else source
    if isinstance(table, Path) and not tagged and (prose := read_prose(table, _NAMES)):
        table = pd.DataFrame([prose])
    for rows in read_batches(table, columns, ["text", "title"], 8 * ROWS, names=_NAMES, lists=["tags"]):
        numbers = pd.Series(np.arange(done + 1, done + 1 + len(rows)), rows.index).astype(str)
        done += len(rows)
        yield from in_batches(rows.assign(id=rows["id"].mask(rows["id"] == "", numbers)))


def in_batches(documents: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Parts of about equal work, none too large."""
    if documents.empty:
        return
    lengths = documents["title"].str.len() + documents["text"].str.len()
    work = np.maximum(lengths.to_numpy(float).clip(max=TEXT_CHARACTERS) / CHARACTERS, 1 / ROWS).cumsum()
    part = np.ceil(work * np.ceil(work[-1]) / work[-1] - 1e-9)
    for rows in np.split(np.arange(len(part)), np.flatnonzero(np.diff(part)) + 1):
        yield documents.iloc[rows].reset_index(drop=True)


def read_tagged(sources: Iterable[Documents], vocabulary: Vocabulary) -> pd.DataFrame:
    """The documents, with `nodes`: those that their tags name, by id or else by label; and `unknown`."""
    by_label = {normalize(label): node for node, label in reversed(list(enumerate(vocabulary.labels)))}
    tables = []
    for source in sources:
        name = name_of(source)
        if not (batches := list(read_documents(source, tagged=True))):
            raise InputError(f"{name} holds no documents. Export it again.")
        table = pd.concat(batches, ignore_index=True)
        given = list(dict.fromkeys(tag for tags in table["tags"] for tag in tags))
        found = zip(given, vocabulary.find(given).tolist(), strict=True)
        nodes = {tag: node if node >= 0 else by_label.get(normalize(tag), -1) for tag, node in found}
        if unknown := [tag for tag, node in nodes.items() if node < 0]:
            share = f"{len(unknown):,} of its {len(given):,} tags"
            problem = f"{name}: {share} are not in the ontology, such as {unknown[0][:80]!r}."
            if len(unknown) == len(given):
                raise InputError(f"{problem} Give ids or labels, as a JSON list or with | between them.")
            log.warning("%s", problem)
        known = [sorted({nodes[tag] for tag in tags} - {-1}) for tags in table["tags"]]
        lacking = [sum(nodes[tag] < 0 for tag in set(tags)) for tags in table["tags"]]
        tables.append(table.assign(nodes=known, unknown=lacking))
    return pd.concat(tables, ignore_index=True)


def tag_matrix(documents: pd.DataFrame, vocabulary: Vocabulary) -> sparse.csr_matrix:
    rows = np.repeat(np.arange(len(documents)), documents["nodes"].map(len).to_numpy(np.int64))
    nodes = np.array([node for nodes in documents["nodes"] for node in nodes], np.int64)
    return indicator(rows, nodes, (len(documents), len(vocabulary)))
