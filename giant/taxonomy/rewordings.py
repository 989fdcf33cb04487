"""Terms that searchers type and their clicked titles lack, each with what those titles say instead."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, values_at
from giant.clicks.searches import Searches
from giant.learning.arrays import places
from giant.taxonomy.terms import Terms

MIN_SUPPORT = 2
_MIN_MISSED = 0.6
_MIN_COVER = 0.35
_MIN_REACH = 0.01
_MOST_QUERIES = 30  # of one term; more would add work and no knowledge
_MOST_TITLES = 100  # of one replacement, likewise


def find_rewordings(searches: Searches, terms: Terms) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pairs with their measures, and the cases behind them (pair, query, share of its clicks).

    term, replacement: places in `terms`.
    missed: the share of the term's clicks that went to titles without it.
    cover: the share that went to titles with the replacement, which the query did not have.
    gain: the cover that the queries' other words do not explain.
    support: the queries that bear it out. One counts for up to three when its clicks repeat.
    reach: the share of the replacement's titles that the term's queries led to.
    likeness: the cosine between the titles clicked for the term and all titles with the replacement.
    """
    seen = searches.shares @ terms.titles
    repeats = searches.clicks.sum(axis=1) / np.maximum(np.diff(searches.clicks.indptr), 1)
    weights = 1 + np.log2(np.clip(repeats, 1, 16)) / 2
    uses = _uses_of_missed_terms(terms, seen, weights)
    covers = (_averaging(uses, terms.queries.shape[::-1]) @ seen).tocoo()
    often = covers.data >= _MIN_COVER
    pairs = pd.DataFrame({"term": covers.row[often], "replacement": covers.col[often]}, dtype=np.int64)
    by_term = uses.groupby("term")[["missed", "first_kept", "last_kept"]].mean()
    pairs = pairs.join(by_term, on="term")
    pairs = pairs[_keeps_what_titles_keep(pairs, terms)]

    cases = pairs.reset_index(names="pair").merge(uses[["term", "query"]], on="term")
    term, replacement, query = (cases[name].to_numpy() for name in ("term", "replacement", "query"))
    cases["share"] = values_at(seen, query, replacement)
    for word in (terms.first[replacement], terms.last[replacement]):
        is_new = (word != terms.first[term]) & (word != terms.last[term])
        cases["share"] *= ~is_new | (values_at(terms.queries, query, word) == 0)
    cases["gain"] = np.maximum(cases["share"] - _explained(cases, terms, seen), 0)
    cases["support"] = weights[query] * (cases["share"] > 0)
    cases["reach"] = cases["share"] * np.diff(searches.shares.indptr)[query] / terms.written[replacement]
    measures = cases.groupby("pair").agg({"share": "mean", "gain": "mean", "support": "sum", "reach": "sum"})
    pairs = pairs.join(measures.rename(columns={"share": "cover"}))
    pairs = pairs[(pairs["support"] >= MIN_SUPPORT) & (pairs["cover"] >= _MIN_COVER)]
    # Common words have the most titles to read, and no chance.
    hopeful = pairs[(pairs["gain"] >= _MIN_COVER) & (pairs["reach"] >= _MIN_REACH)]
    likeness = pd.Series(_likeness(hopeful, uses, searches, terms), hopeful.index)
    pairs = pairs.assign(likeness=likeness.reindex(pairs.index, fill_value=0.0))
    return pairs, cases.loc[cases["share"] > 0, ["pair", "query", "share"]]


def _uses_of_missed_terms(terms: Terms, seen: sparse.csr_array, weights: np.ndarray) -> pd.DataFrame:
    """term, query, and how much of the term that query's titles keep, for terms that they mostly lack."""
    typed = terms.queries.tocoo()
    uses = pd.DataFrame({"term": typed.col, "query": typed.row}, dtype=np.int64)
    uses["first_kept"] = values_at(seen, typed.row, terms.first[typed.col])
    uses["last_kept"] = values_at(seen, typed.row, terms.last[typed.col])
    uses["missed"] = 1 - np.minimum(uses["first_kept"], uses["last_kept"])
    uses["weight"] = weights[typed.row]
    by_term = uses.groupby("term")
    missed = by_term["missed"].transform("mean") >= _MIN_MISSED
    uses = uses[missed & (by_term["weight"].transform("sum") >= MIN_SUPPORT)]
    return uses.sort_values("weight", ascending=False, kind="stable").groupby("term").head(_MOST_QUERIES)


def _averaging(uses: pd.DataFrame, shape: tuple[int, int]) -> sparse.csr_array:
    """Terms by queries: multiplying by it averages over each term's queries."""
    shares = 1 / uses.groupby("term")["query"].transform("size").to_numpy()
    return matrix(uses["term"], uses["query"], shares, shape)


def _keeps_what_titles_keep(pairs: pd.DataFrame, terms: Terms) -> np.ndarray:
    """The titles for "swamp cooler" say "cooler", so its replacement is another pair that ends so."""
    term, replacement = pairs["term"].to_numpy(), pairs["replacement"].to_numpy()
    same_first, same_last = (side[term] == side[replacement] for side in (terms.first, terms.last))
    crossed = (terms.first[term] == terms.last[replacement]) | (terms.last[term] == terms.first[replacement])
    kept = (same_first | (pairs["first_kept"] < 0.5)) & (same_last | (pairs["last_kept"] < 0.5))
    return kept.to_numpy() & ~crossed & (term != replacement)


def _explained(cases: pd.DataFrame, terms: Terms, seen: sparse.csr_array) -> np.ndarray:
    """For each case, how often one of the query's other words brings the replacement without the term."""
    words = terms.queries[:, : len(terms.words)]
    typed = words[cases["query"].to_numpy()].tocoo()
    term = cases["term"].to_numpy()[typed.row]
    other = (typed.col != terms.first[term]) & (typed.col != terms.last[term])
    case, word = typed.row[other], typed.col[other]
    wanted, replacement = np.unique(cases["replacement"], return_inverse=True)
    in_all = values_at(words.T.tocsr() @ seen[:, wanted], word, replacement[case])
    with_term = pd.Series(cases["share"].to_numpy()[case]).groupby([cases["pair"].to_numpy()[case], word])
    others = words.sum(axis=0)[word] - with_term.transform("size")
    explained = np.zeros(len(cases))
    np.maximum.at(explained, case, ((in_all - with_term.transform("sum")) / (others + 1)).to_numpy())
    return explained


def _likeness(pairs: pd.DataFrame, uses: pd.DataFrame, searches: Searches, terms: Terms) -> np.ndarray:
    """High for "mask" and "respirator"; low for "mask" and "pack", which titles of all kinds have."""
    wanted, replacement = np.unique(pairs["replacement"], return_inverse=True)
    clicked = _averaging(uses[uses["term"].isin(pairs["term"])], terms.queries.shape[::-1]) @ searches.seen
    titles = terms.titles[:, wanted].T.tocsr().tocoo()
    stride = np.ceil(terms.written[wanted] / _MOST_TITLES)
    read = places(titles.row) % stride[titles.row] == 0
    written = matrix(titles.row[read], titles.col[read], 1, titles.shape) @ searches.catalogue.holds
    return searches.catalogue.cosines(clicked, pairs["term"].to_numpy(), written, replacement)
