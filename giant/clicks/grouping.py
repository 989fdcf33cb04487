"""From a log to groups: queries with one intent, and the documents that show what they meant."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, steps, values_at, visits
from giant.clicks.grouping_settings import GroupingSettings
from giant.clicks.groups import Grouping
from giant.clicks.joining import join_texts
from giant.clicks.log import ClickLog
from giant.clicks.searches import Searches


def group_queries(log: ClickLog, settings: GroupingSettings) -> Grouping:
    """Put each query in one group. The most clicked group is number 0, and its best-spelt query leads."""
    searches = Searches.of_queries(log)
    clicks = searches.clicks
    joined = join_texts(searches, settings)

    leaders, groups = np.unique(joined.leaders, return_inverse=True)
    by_clicks = np.argsort(-np.bincount(groups, clicks.sum(axis=1)), kind="stable")
    leaders, groups = leaders[by_clicks], np.argsort(by_clicks)[groups]
    order = np.lexsort((joined.ranks, groups))
    queries = {"group": groups[order], "query": order, "clicks": log.queries["clicks"].to_numpy()[order]}

    own = matrix(groups, np.arange(len(groups)), 1, (len(leaders), len(groups))) @ clicks
    documents = _own_documents(own, searches, leaders)
    borrowed = _borrow_documents(own, searches, leaders, settings)
    lightest = documents.groupby("group")["weight"].min()
    borrowed["weight"] *= lightest[borrowed["group"]].to_numpy()
    documents = pd.concat([documents, borrowed]).sort_values("group", kind="stable", ignore_index=True)
    return Grouping(pd.DataFrame(queries), documents.astype({"clicks": log.clicks["clicks"].dtype}), settings)


def _own_documents(own: sparse.csr_array, searches: Searches, leaders: np.ndarray) -> pd.DataFrame:
    """Most clicked first. Among equals, the titles with most of the query's words: the miner reads few."""
    edges = own.tocoo()
    shared = searches.words_in_title(leaders[edges.row], edges.col)
    order = np.lexsort((edges.col, -shared, -edges.data, edges.row))
    group, clicks = edges.row[order].astype(np.int64), edges.data[order]
    weight = clicks / own.sum(axis=1)[group]
    return pd.DataFrame({"group": group, "document": edges.col[order], "clicks": clicks, "weight": weight})


def _borrow_documents(
    own: sparse.csr_array, searches: Searches, leaders: np.ndarray, settings: GroupingSettings
) -> pd.DataFrame:
    """Walk on from the neighbours of each thin group to their documents.

    A borrowed title has every word of the query, so "gas dryer" is lent no electric one.
    """
    wanted = settings.min_documents - np.diff(own.indptr)
    thin = np.flatnonzero(wanted > 0)
    neighbours = visits(own, thin, settings.hub_cap, settings.min_visit)
    reached = (neighbours @ steps(own, settings.hub_cap)).tocoo()
    group, document = thin[reached.row], reached.col.astype(np.int64)
    found = pd.DataFrame({"group": group, "document": document, "clicks": 0.0, "weight": reached.data})
    found = found[values_at(own, group, document) == 0]

    tokens = searches.tokens
    words = matrix(tokens.texts, searches.words, searches.is_content, searches.typed.shape).sign().sum(axis=1)
    query = leaders[found["group"]]
    found = found[searches.words_in_title(query, found["document"].to_numpy()) >= np.maximum(words[query], 1)]
    found = found.sort_values(["group", "weight", "document"], ascending=[True, False, True])
    return found[found.groupby("group").cumcount() < wanted[found["group"]]].copy()
