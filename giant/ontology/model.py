"""An ontology in memory, and a user's own taxonomy."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # reading an ontology needs the names below, but not pandas
    import pandas as pd

# Build files hold places in these lists: add to their ends only.
ITEM_KINDS = ("substitution", "category", "concept", "entity", "event", "topic")
SOURCES = ("mined", "derived", "log", "seed", "list", "news")
STATUSES = ("proposed", "accepted", "rejected", "retired")

LIVE = ("proposed", "accepted")
CHANGES = ("added", "retired", "renamed", "moved", "merged", "rose")


@dataclass(frozen=True)
class Snapshot:
    """The published build with the analysts' decisions laid over it. Columns mean what they do in `Draft`."""

    nodes: pd.DataFrame  # id, kind, label, status, source, score, clicks, definition, role, extra, adult
    aliases: pd.DataFrame  # id, alias, origin
    edges: pd.DataFrame  # id, type, target, score; none touches a rejected or retired node
    queries: pd.DataFrame  # id, text, clicks; most clicked first
    substitutions: pd.DataFrame  # id, term, replacement, status, score, safe, clicks, evidence
    catalogue_terms: pd.DataFrame  # term, documents
    redirects: dict[str, str] = field(default_factory=dict)  # a merged node's id, and its survivor's


@dataclass(frozen=True)
class Taxonomy:
    """A seed taxonomy: distinct ids, known parents, no cycle."""

    nodes: pd.DataFrame  # id, label, definition, aliases (a list), deprecated, extra (JSON or "")
    parents: pd.DataFrame  # id, parent; a row for each parent, and none for a root
