"""Placing a list of terms in a taxonomy."""

from pathlib import Path
from typing import Any

from giant.cache import user_cache
from giant.config import ConfigSource, load_config
from giant.ontology.formats import read_taxonomy
from giant.ontology.model import Taxonomy
from giant.tables import Table
from giant.taxonomy.placement.growing import add_terms
from giant.taxonomy.placement.terms import find_parents


def place_terms(
    terms: Table,
    taxonomy: Table | Taxonomy,
    out: Path | str | None = None,
    *,
    cache: Path | str | None = None,
    config: ConfigSource = None,
) -> list[dict[str, Any]]:
    """{term, parents: [{id, label, score}], same_as, declined} for each row of `terms`, in order.

    A term that is already a node has that node as `same_as`, and the node's own parents.
    With `out`, the taxonomy and the terms are also kept there as an ontology, to review and export.
    """
    config = load_config(config)
    if not isinstance(taxonomy, Taxonomy):
        taxonomy = read_taxonomy(taxonomy, config.taxonomy.language)
    folder = Path(cache or user_cache())
    if out is None:
        return find_parents(terms, taxonomy, config.placement, folder)
    return add_terms(terms, taxonomy, out, config.placement, folder)
