"""Trying a term's possible replacements on each of its queries."""

import numpy as np
import pandas as pd

from giant.clicks.graph import dots_at, product_at, values_at
from giant.clicks.searches import Searches
from giant.taxonomy.terms import Terms

MIN_SUPPORT = 2
MIN_COVER = 0.35


class Cases:
    """A case is a term, a replacement and one of the queries that `uses` lists for the term."""

    def __init__(self, searches: Searches, terms: Terms, uses: pd.DataFrame, weights: np.ndarray) -> None:
        self.shares, self.terms, self.weights = searches.shares, terms, weights
        self.uses, self.written, self.searched = uses[["term", "query"]], terms.written, terms.searched
        self.words = terms.queries[:, : len(terms.words)]
        self.asked = (self.shares.T @ self.words).tocsr()  # documents by the words that led to them
        self.holders = terms.titles.T.tocsr()

    def measure(self, pairs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The pairs that are borne out, with cover, support, reach and gain; and their cases."""
        terms = self.terms
        cases = pairs[["term", "replacement"]].reset_index(names="pair").merge(self.uses, on="term")
        term, replacement, query = (cases[name].to_numpy() for name in ("term", "replacement", "query"))
        cases["share"] = dots_at(self.shares, terms.titles, query, replacement)
        for word in (terms.first[replacement], terms.last[replacement]):
            is_new = (word != terms.first[term]) & (word != terms.last[term])
            cases["share"] *= ~is_new | (values_at(terms.queries, query, word) == 0)
        cases["support"] = self.weights[query] * (cases["share"] > 0)
        cases["reach"] = cases["share"] * np.diff(self.shares.indptr)[query] / self.written[replacement]
        measures = cases.groupby("pair").agg({"share": "mean", "support": "sum", "reach": "sum"})
        pairs = pairs.join(measures.rename(columns={"share": "cover"}))
        pairs = pairs[(pairs["support"] >= MIN_SUPPORT) & (pairs["cover"] >= MIN_COVER)]
        cases = cases[cases["pair"].isin(pairs.index)]
        gains = np.maximum(cases["share"] - self._explained(cases), 0).groupby(cases["pair"]).mean()
        return pairs.assign(gain=gains), cases.loc[cases["share"] > 0, ["pair", "query", "share"]]

    def _explained(self, cases: pd.DataFrame) -> np.ndarray:
        """For each case, how often one of the query's other words brings the replacement without the term."""
        terms, typed = self.terms, self.words[cases["query"].to_numpy()].tocoo()
        term = cases["term"].to_numpy()[typed.row]
        other = (typed.col != terms.first[term]) & (typed.col != terms.last[term])
        case, word = typed.row[other], typed.col[other]
        in_all = product_at(self.holders, self.asked, cases["replacement"].to_numpy()[case], word)
        with_term = pd.Series(cases["share"].to_numpy()[case]).groupby([cases["pair"].to_numpy()[case], word])
        others = self.searched[word] - with_term.transform("size")
        explained = np.zeros(len(cases))
        np.maximum.at(explained, case, ((in_all - with_term.transform("sum")) / (others + 1)).to_numpy())
        return explained
