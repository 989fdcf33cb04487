"""Terms that searchers type and their clicked titles lack, each with what those titles say instead."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import dots_at, matrix, row_blocks
from giant.clicks.searches import Searches
from giant.cluster import LOCAL
from giant.learning.arrays import places
from giant.taxonomy.rewording_cases import MIN_COVER, MIN_SUPPORT, Cases
from giant.taxonomy.terms import Terms

_MIN_MISSED = 0.6
_MIN_REACH = 0.01
_MOST_QUERIES = 30  # of one term; more would add work and no knowledge
_CASES = 200_000  # measured at one time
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
    repeats = searches.clicks.sum(axis=1) / np.maximum(np.diff(searches.clicks.indptr), 1)
    weights = 1 + np.log2(np.clip(repeats, 1, 16)) / 2
    uses = _uses_of_missed_terms(searches, terms, weights)
    pairs = _covering(_averaging(uses, terms.queries.shape[::-1]), searches.shares, terms)
    by_term = uses.groupby("term")[["missed", "first_kept", "last_kept"]].mean()
    pairs = pairs.join(by_term, on="term")
    pairs = pairs[_keeps_what_titles_keep(pairs, terms)]

    # A replacement's pairs are measured together, so that its titles are read once.
    sizes = pairs["term"].map(uses["term"].value_counts()).groupby(pairs["replacement"]).sum()
    blocks = [block for _, block in pairs.groupby(pairs["replacement"].map(sizes.cumsum() // _CASES))]
    measured = list(LOCAL.map(Cases.measure, Cases(searches, terms, uses, weights), blocks or [pairs]))
    pairs, cases = (pd.concat(tables) for tables in zip(*measured, strict=True))
    pairs, cases = pairs.sort_index(), cases.sort_values("pair", kind="stable", ignore_index=True)
    # Common words have the most titles to read, and no chance.
    hopeful = pairs[(pairs["gain"] >= MIN_COVER) & (pairs["reach"] >= _MIN_REACH)]
    likeness = pd.Series(_likeness(hopeful, uses, searches, terms), hopeful.index)
    pairs = pairs.assign(likeness=likeness.reindex(pairs.index, fill_value=0.0))
    return pairs, cases


def _uses_of_missed_terms(searches: Searches, terms: Terms, weights: np.ndarray) -> pd.DataFrame:
    """term, query, and how much of the term that query's titles keep, for terms that they mostly lack."""
    typed = terms.queries.tocoo()
    first, last = (
        dots_at(searches.shares, searches.catalogue.holds, typed.row, word[typed.col])
        for word in (terms.first, terms.last)
    )
    # A rough sieve, which leaves few rows for the table.
    often_missed = np.bincount(typed.col, 1 - np.minimum(first, last) - _MIN_MISSED) > -1e-6
    at = np.flatnonzero(often_missed[typed.col])
    uses = pd.DataFrame({"term": typed.col[at], "query": typed.row[at]}, dtype=np.int64)
    uses = uses.assign(first_kept=first[at], last_kept=last[at], weight=weights[typed.row[at]])
    uses["missed"] = 1 - np.minimum(uses["first_kept"], uses["last_kept"])
    by_term = uses.groupby("term")
    missed = by_term["missed"].transform("mean") >= _MIN_MISSED
    uses = uses[missed & (by_term["weight"].transform("sum") >= MIN_SUPPORT)]
    return uses.sort_values("weight", ascending=False, kind="stable").groupby("term").head(_MOST_QUERIES)


def _averaging(uses: pd.DataFrame, shape: tuple[int, int]) -> sparse.csr_array:
    """Terms by queries: multiplying by it averages over each term's queries."""
    shares = 1 / uses.groupby("term")["query"].transform("size").to_numpy()
    return matrix(uses["term"], uses["query"], shares, shape)


def _covering(averaging: sparse.csr_array, shares: sparse.csr_array, terms: Terms) -> pd.DataFrame:
    """term, replacement: the terms that enough of a missed term's titles have."""
    found = []
    for block in row_blocks(averaging, shares.sign() @ np.diff(terms.titles.indptr)):
        queries = np.unique(averaging[block].indices)
        covers = (averaging[block][:, queries] @ (shares[queries] @ terms.titles)).tocoo()
        often = covers.data >= MIN_COVER
        found.append(np.column_stack([block.start + covers.row[often], covers.col[often]]))
    return pd.DataFrame(np.concatenate(found), columns=["term", "replacement"], dtype=np.int64)


def _keeps_what_titles_keep(pairs: pd.DataFrame, terms: Terms) -> np.ndarray:
    """The titles for "swamp cooler" say "cooler", so its replacement is another pair that ends so."""
    term, replacement = pairs["term"].to_numpy(), pairs["replacement"].to_numpy()
    same_first, same_last = (side[term] == side[replacement] for side in (terms.first, terms.last))
    crossed = (terms.first[term] == terms.last[replacement]) | (terms.last[term] == terms.first[replacement])
    kept = (same_first | (pairs["first_kept"] < 0.5)) & (same_last | (pairs["last_kept"] < 0.5))
    return kept.to_numpy() & ~crossed & (term != replacement)


def _likeness(pairs: pd.DataFrame, uses: pd.DataFrame, searches: Searches, terms: Terms) -> np.ndarray:
    """High for "mask" and "respirator"; low for "mask" and "pack", which titles of all kinds have."""
    wanted, replacement = np.unique(pairs["replacement"], return_inverse=True)
    averaging = _averaging(uses[uses["term"].isin(pairs["term"])], terms.queries.shape[::-1])
    clicked = averaging @ searches.shares @ searches.catalogue.holds
    titles = terms.titles[:, wanted].T.tocsr().tocoo()
    stride = np.ceil(terms.written[wanted] / _MOST_TITLES)
    read = places(titles.row) % stride[titles.row] == 0
    written = matrix(titles.row[read], titles.col[read], 1, titles.shape) @ searches.catalogue.holds
    return searches.catalogue.cosines(clicked, pairs["term"].to_numpy(), written, replacement)
