"""What a build hands to the store: nodes, edges and evidence, before they have ids."""

from dataclasses import dataclass, field, fields
from typing import Any

import pandas as pd


def _table(*columns: str) -> Any:
    return field(default_factory=lambda: pd.DataFrame(columns=list(columns)), metadata={"columns": columns})


def stack(table: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """As pd.concat, but an empty table's lack of column types does not spread, nor a loss of Arrow's."""
    packed = {c: table[c].dtype for c in more if c in table and isinstance(table[c].dtype, pd.ArrowDtype)}
    more = more.astype(packed) if packed else more
    return pd.concat([part for part in (table, more) if len(part)] or [table], ignore_index=True)


@dataclass(frozen=True)
class Draft:
    """Tables that name a node by its row number in `nodes`. Stages return a copy with more in it."""

    # source: mined; derived (a parent that nobody searched); seed; log (a category of the log's documents, or
    #   an entity named by a clicked title); list (an entity of --entities that was not mined, or its type);
    #   news (an event, story or entity of --news).
    # given_id: the user's own id, kept as the node's id, else "".
    # clicks: those of the node's own queries, not of its descendants.
    # role: for a concept, "type" (a kind of thing) or "variant" (a type with a brand, size or colour).
    # extra: JSON of what a seed file says beyond the other columns (IRI, labels by language), or of
    #   an event's key elements and its place in its story; else "".
    nodes: pd.DataFrame = _table(
        "kind", "label", "source", "given_id", "score", "clicks", "definition", "role", "extra"
    )
    # origin: variant (plural, spacing, word order), misspelling, synonym, given (by the user's file).
    aliases: pd.DataFrame = _table("node", "alias", "origin")
    # type: isA, involve or correlate. An isA edge runs from the child to the parent.
    edges: pd.DataFrame = _table("node", "type", "target", "score")
    # Parents that were considered but not chosen.
    candidates: pd.DataFrame = _table("node", "target", "score")
    # One row a group, with or without a node (-1); `reason` says why there is none.
    # The last five columns are the evidence that `WordGraph` reads.
    groups: pd.DataFrame = _table(
        "node", "reason", "kind", "phrase", "score", "runners_up", "words", "probabilities", "tour", "arcs"
    )
    # `group` is a row number in `groups`, or -1 for a query that got no click.
    queries: pd.DataFrame = _table("group", "text", "clicks", "searches")
    # The documents that a group's own queries led to, heaviest first.
    documents: pd.DataFrame = _table("group", "key", "title", "category", "clicks")
    # Searchers type `term` and click `replacement`. `evidence` is JSON: [{query, title}].
    # safe: whether a search engine may apply it without an analyst's approval.
    substitutions: pd.DataFrame = _table("term", "replacement", "score", "safe", "clicks", "evidence")
    # Words and pairs of words that the documents' titles use, for rules that must leave those alone.
    catalogue_terms: pd.DataFrame = _table("term", "documents")

    def __post_init__(self) -> None:
        for table in fields(self):
            if missing := set(table.metadata["columns"]) - set(getattr(self, table.name)):
                raise ValueError(f"Draft.{table.name} lacks {sorted(missing)}")
