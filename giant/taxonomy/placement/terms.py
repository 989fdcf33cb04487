"""`giant place`: a list of terms against a taxonomy."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from giant.errors import InputError
from giant.ontology.model import Taxonomy
from giant.tables import Table, name_of, read_table
from giant.taxonomy.placement.names import Names
from giant.taxonomy.placement.placer import Placer
from giant.taxonomy.placement.seed import one_blas_thread
from giant.taxonomy.placement.settings import PlacementSettings
from giant.taxonomy.placement.wording import Wording

PARENTS_SHOWN = 10
_OTHER_NAMES = {
    "term": ("terms", "label", "name", "phrase", "keyword", "术语", "词语", "词条", "名称", "关键词"),
    "definition": ("description", "gloss", "定义", "描述", "释义"),
}


@one_blas_thread
def find_parents(
    terms: Table, taxonomy: Taxonomy, settings: PlacementSettings, cache: Path
) -> list[dict[str, Any]]:
    table = read_terms(terms)
    placer = Placer(taxonomy, settings, cache)
    wordings = placer.describe(table["term"].tolist(), table["definition"].tolist())
    ranking, names = placer.rank(wordings), Names(placer.nodes)
    cards = placer.nodes[["id", "label"]].to_dict("records")
    parents_of = placer.tree.children.T.tocsr()
    placements = []
    for row, term in enumerate(table["term"]):
        same = _nearest(placer, wordings[row], names.find(term))
        if same is None:
            ranked = zip(ranking.parents[row, :PARENTS_SHOWN], ranking.scores[row].tolist(), strict=False)
            parents = [cards[parent] | {"score": round(score, 4)} for parent, score in ranked]
        else:
            parents = [cards[parent] | {"score": 1.0} for parent in parents_of[same].indices]
        placements.append(
            {
                "term": term,
                "parents": parents,
                "same_as": None if same is None else cards[same],
                "declined": same is None and bool(ranking.declined[row]),
            }
        )
    return placements


def read_terms(source: Table) -> pd.DataFrame:
    table = read_table(source, ["term"], ["definition"], names=_OTHER_NAMES)
    name = name_of(source)
    if table.empty:
        raise InputError(f"{name} has no rows below its header. Give one term a row.")
    if len(blank := table.index[table["term"] == ""]):
        raise InputError(f"{name}, row {blank[0]}: the term is empty. Fill it in, or remove the row.")
    return table


def _nearest(placer: Placer, term: Wording, namesakes: list[int]) -> int | None:
    """Of the nodes with the term's name, the one that its definition fits best."""
    if len(namesakes) < 2:
        return namesakes[0] if namesakes else None
    vectors = placer.seed.vectors
    fits = (vectors["path"][namesakes] + vectors["text"][namesakes]) @ placer.seed.read.encode([term.text])[0]
    return namesakes[np.argmax(fits)]
