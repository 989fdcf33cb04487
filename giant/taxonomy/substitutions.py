"""Substitutions: people type one term ("garbage can") and click titles with another ("trash can")."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from giant.clicks.catalogue import Catalogue
from giant.clicks.graph import values_at
from giant.clicks.log import ClickLog
from giant.clicks.searches import Searches
from giant.learning.arrays import ranks
from giant.ontology.draft import Draft
from giant.taxonomy.drafts import of_nodes
from giant.taxonomy.rewordings import find_rewordings
from giant.taxonomy.settings import TaxonomySettings
from giant.taxonomy.substitution_scores import choose_rewordings, score_rewordings
from giant.taxonomy.terms import Terms, find_terms
from giant.text.keys import singular
from giant.text.normalize import is_chinese, normalize
from giant.text.words import join_words, split_words

_EXAMPLES = 3
# Clicks cannot tell a synonym from a near parent ("furnace filter", "air filter"), so those await a decision.
_SAFE_RELATIONS = ("spacing", "listed", "spelling")
_SAFE_COVER = 0.5


def find_substitutions(draft: Draft, log: ClickLog, settings: TaxonomySettings) -> Draft:
    """Fill the draft's substitutions, best first with one replacement a term, and its catalogue terms."""
    searches = Searches.of_queries(log)
    terms = find_terms(searches)
    pairs, cases = find_rewordings(searches, terms)
    pairs = score_rewordings(pairs, terms)
    # Those who seek a page click what leads to it ("login", "account"), not another name for it.
    has_node = log.queries["text"].isin(of_nodes(draft, draft.queries)["text"]).to_numpy()
    names_a_thing = pairs.index.isin(cases["pair"][has_node[cases["query"]]]) | (
        pairs["relation"] != "unrelated"
    )
    pairs = choose_rewordings(
        pairs[names_a_thing & (pairs["score"] >= settings.min_substitution_score)], terms
    )
    cases = cases[cases["pair"].isin(pairs.index)].join(pairs["replacement"], on="pair")
    cases["clicks"] = cases["share"] * searches.clicks.sum(axis=1)[cases["query"]]
    pairs = pairs.assign(
        clicks=cases.groupby("pair")["clicks"].sum().round().astype(np.int64),
        safe=pairs["relation"].isin(_SAFE_RELATIONS)
        & (pairs["cover"] >= _SAFE_COVER)
        & (terms.written[pairs["term"]] == 0),
    )
    substitutions = _write_out(pairs, _evidence(cases, searches, terms, log), terms)
    return replace(draft, substitutions=substitutions, catalogue_terms=_catalogue_terms(searches.catalogue))


def _evidence(
    cases: pd.DataFrame, searches: Searches, terms: Terms, log: ClickLog
) -> dict[int, list[dict[str, str]]]:
    """Each pair's most clicked queries, each with its most clicked title that has the replacement."""
    cases = cases.sort_values("clicks", ascending=False, kind="stable").groupby("pair").head(_EXAMPLES)
    clicked = searches.clicks[cases["query"].to_numpy()].sorted_indices().tocoo()
    held = values_at(terms.titles, clicked.col, cases["replacement"].to_numpy()[clicked.row])
    documents = clicked.col[ranks(clicked.row, clicked.data * held) == 0]
    titles = log.documents["title"].iloc[documents]
    evidence: dict[int, list[dict[str, str]]] = {}
    for pair, query, title in zip(cases["pair"], cases["query"], titles, strict=True):
        evidence.setdefault(pair, []).append({"query": searches.texts[query], "title": title})
    return evidence


def _write_out(pairs: pd.DataFrame, evidence: dict[int, list[dict[str, str]]], terms: Terms) -> pd.DataFrame:
    rows = []
    for pair in pairs.itertuples():
        shown = evidence[pair.Index]
        queries, titles = [case["query"] for case in shown], [normalize(case["title"]) for case in shown]
        term = _as_written(terms.words_of(pair.term), queries)
        replacement = _as_written(terms.words_of(pair.replacement), titles)
        # The same Chinese characters, cut into words differently, are no other wording.
        if is_chinese(term) and (all(term in title for title in titles) or replacement in " ".join(queries)):
            continue
        rows.append(
            (term, replacement, pair.score, pair.safe, pair.clicks, json.dumps(shown, ensure_ascii=False))
        )
    table = pd.DataFrame(rows, columns=["term", "replacement", "score", "safe", "clicks", "evidence"])
    return table.astype({"score": float, "safe": bool, "clicks": np.int64})


def _as_written(words: list[str], texts: list[str]) -> str:
    """The singular words as these texts write them: "philips", "rust-oleum". A singular is preferred."""
    forms = []
    for text in texts:
        written = split_words(text)
        for span in (written[start : start + len(words)] for start in range(len(written))):
            if list(map(singular, span)) == words:
                forms.append((span != words, "-".join(span) if "-".join(span) in text else join_words(span)))
    return min(forms)[1]


def _catalogue_terms(catalogue: Catalogue) -> pd.DataFrame:
    """Every word of the titles and every two in a row, normalised and singular, with how often it is used."""
    pairs = catalogue.pairs.tocoo()
    words = pa.array(catalogue.words, pa.string())
    chinese = np.array([is_chinese(word) for word in catalogue.words], bool)
    gaps = pa.array([" ", ""]).take((chinese[pairs.row] | chinese[pairs.col]).astype(np.int8))
    joined = pc.binary_join_element_wise(words.take(pairs.row), words.take(pairs.col), gaps)
    table = pa.table(
        {
            "term": pa.concat_arrays([words, joined]),
            "documents": np.concatenate([catalogue.counts[:-1], pairs.data]).astype(np.int64),
        }
    )
    summed = table.group_by("term", use_threads=False).aggregate([("documents", "sum")])
    return summed.to_pandas().rename(columns={"documents_sum": "documents"})
