"""A shop's product lines and models: "weber 330" is a gas grill if all its titles are about one."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, product_at
from giant.clicks.log import ClickLog
from giant.ontology.draft import Draft
from giant.taxonomy.brands import brand_stems, goes_beyond_brand
from giant.taxonomy.drafts import add_edges, isa_edges
from giant.taxonomy.subjects import NAME_WORDS, finishes, subject_tokens
from giant.taxonomy.usage import usage_of
from giant.text.linker import Linker
from giant.text.normalize import normalize
from giant.text.words import tokenize

MIN_SHARE = 0.75  # of a product's titles, those about its concept


def link_products(draft: Draft, log: ClickLog) -> Draft:
    """Put each mined product without a concept under the narrowest type that its titles are about."""
    usage, is_subject, nodes = usage_of(log), subject_tokens(log), draft.nodes
    edges = isa_edges(draft)
    edges = edges[nodes["kind"].to_numpy()[edges["target"]] == "concept"]
    entities = np.setdiff1d(
        np.flatnonzero((nodes["kind"] == "entity") & (nodes["source"] == "mined")), edges["node"]
    )
    if not is_subject.any() or not len(entities):
        return draft
    clicked = usage.clicked(draft)[entities]
    is_product = _is_product(nodes["label"].iloc[entities].tolist(), clicked, log)

    types = np.flatnonzero(nodes["role"].isin(["type", "covered"]) | (nodes["source"] == "seed"))
    found = Linker(nodes["label"].iloc[types].tolist()).every(usage.tokens)
    found = found[is_subject[found["end"] - 1]]
    about = (clicked @ matrix(found["text"], found["name"], 1, (usage.titles, len(types)))).tocoo()
    titles = clicked.sum(axis=1)[about.row]
    length = (found["end"] - found["start"]).groupby(found["name"]).first()[about.col].to_numpy()
    pairs = pd.DataFrame({"node": entities[about.row], "target": types[about.col], "length": length})
    pairs["score"] = (about.data / (titles + 0.5)).round(3)
    pairs = pairs[is_product[about.row] & (about.data >= MIN_SHARE * titles)]
    best = pairs.sort_values(["node", "length", "score", "target"], ascending=[True, False, False, True])
    best = best.drop_duplicates("node")
    return add_edges(draft, best["node"], "isA", best["target"], best["score"])


def _is_product(labels: list[str], clicked: sparse.csr_array, log: ClickLog) -> np.ndarray:
    """Whether each name has a word that most of its titles use for a line or a model, and not for a brand."""
    usage = usage_of(log)
    tokens, size = usage.tokens, len(usage.counts) + 1
    is_finish = usage.vocabulary.isin(finishes(log))[usage.stems]
    early = np.flatnonzero(usage.in_title & (tokens.positions <= NAME_WORDS) & (tokens.positions > 0))
    first, before = usage.stems[early - tokens.positions[early]], usage.stems[early - 1]
    is_own = usage.in_title & usage.is_number & (tokens.positions > 0)
    is_own[early[goes_beyond_brand(first, before, usage.stems[early], log)]] = True
    is_own &= ~is_finish & ~usage.is_stop & ~brand_stems(log)[usage.stems]
    own = matrix(tokens.texts[is_own], usage.stems[is_own], 1, (usage.titles, size)).sign()

    names = tokenize(list(map(normalize, labels)))
    written = product_at(clicked, own, names.texts, usage.stems_of(names.vocabulary)[names.words] % size)
    return np.bincount(names.texts, 2 * written > clicked.sum(axis=1)[names.texts], len(labels)) > 0
