"""An ontology in memory, and a user's own taxonomy."""

from dataclasses import dataclass

import pandas as pd

STATUSES = ("proposed", "accepted", "rejected", "retired")


@dataclass(frozen=True)
class Snapshot:
    """The published build with the analysts' decisions laid over it. Columns mean what they do in `Draft`."""

    nodes: pd.DataFrame  # id, kind, label, status, source, score, clicks, definition, role, extra, adult
    aliases: pd.DataFrame  # id, alias, origin
    edges: pd.DataFrame  # id, type, target, score; none touches a rejected or retired node
    queries: pd.DataFrame  # id, text, clicks; most clicked first
    substitutions: pd.DataFrame  # id, term, replacement, status, score, safe, clicks, evidence
    catalogue_terms: pd.DataFrame  # term, documents


@dataclass(frozen=True)
class Taxonomy:
    """A seed taxonomy: distinct ids, known parents, no cycle."""

    nodes: pd.DataFrame  # id, label, definition, aliases (a list), deprecated, extra (JSON or "")
    parents: pd.DataFrame  # id, parent; a row for each parent, and none for a root
