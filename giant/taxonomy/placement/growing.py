"""`giant place --out`: a taxonomy and its new terms as an ontology, to review and export."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from giant.errors import InputError
from giant.ontology.draft import Draft
from giant.ontology.identity import name_key
from giant.ontology.model import Taxonomy
from giant.ontology.publishing import building
from giant.ontology.reading import Ontology
from giant.ontology.settings import StoreSettings
from giant.tables import Table
from giant.taxonomy.drafts import add_edges, add_nodes
from giant.taxonomy.placement.concepts import CANDIDATES, add_seed
from giant.taxonomy.placement.settings import PlacementSettings
from giant.taxonomy.placement.terms import find_parents, read_terms

# No log stands behind a listed term, so its absence from a later list says nothing against it.
_KEEP_TERMS = StoreSettings(retire_after=sys.maxsize // 2)


def add_terms(
    terms: Table, seed: Taxonomy, out: Path | str, settings: PlacementSettings, cache: Path
) -> list[dict[str, Any]]:
    """As `find_parents`, and keep the taxonomy and the terms in the ontology `out`, with earlier ones."""
    table = read_terms(terms)
    with building(out) as store:
        if not store.is_new and "terms" not in Ontology(out).record():
            raise InputError(f"{out} was made by giant build, and was left as it is. Name a new folder.")
        placements = find_parents(table, seed, settings, cache)
        store.publish(_draft(table, placements, seed), {"terms": len(table)}, _KEEP_TERMS)
    return placements


def _draft(table: pd.DataFrame, placements: list[dict[str, Any]], seed: Taxonomy) -> Draft:
    """A term is as sure as its place. One that belongs nowhere gets no parent, and the score 0."""
    new = table.join(pd.DataFrame(placements, table.index).drop(columns="term"))
    new = new[new["same_as"].isna() & ~new["term"].map(name_key).duplicated()].reset_index(drop=True)
    draft, seed_rows = add_seed(Draft(), seed)
    row_of = dict(zip(seed.nodes["id"], seed_rows, strict=True))
    scores = [0.0 if term.declined else term.parents[0]["score"] for term in new.itertuples()]
    draft, rows = add_nodes(
        draft, kind="concept", label=new["term"], source="list", definition=new["definition"], score=scores
    )
    options = pd.DataFrame(
        [
            (row, row_of[parent["id"]], parent["score"])
            for row, parents in zip(rows, new["parents"], strict=True)
            for parent in parents[: 1 + CANDIDATES]
        ],
        columns=["node", "target", "score"],
    )
    chosen = ~options["node"].duplicated() & ~options["node"].isin(rows[new["declined"].to_numpy(bool)])
    edges, draft = options[chosen], replace(draft, candidates=options[~chosen])
    return add_edges(draft, edges["node"], "isA", edges["target"], edges["score"])
