"""What a log can and cannot yield, told before any model runs."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from giant.clicks.log import ClickLog

WELL_CONNECTED = 0.2  # the share of queries that share a document, below which clicks group little


def describe_log(log: ClickLog) -> dict[str, Any]:
    """The log's report, with its connectivity and what to expect of a build."""
    connectivity = _connectivity(log)
    categorised = float((log.documents["category"] != "").mean()) if len(log.documents) else 0
    prospects = [
        (len(log.queries) > 0, "concepts, entities and their parents", "no query has a click with a title"),
        (
            connectivity["queries_sharing_a_document"] >= WELL_CONNECTED,
            "synonyms and groups from shared clicks",
            "few queries share a document, so mostly their text will join them",
        ),
        (categorised > 0, "links to the log's categories", "add a category column to the log or to --titles"),
        (
            log.report["rows_with_user"] > 0,
            "protection against rare queries and bots",
            "add a user or session column",
        ),
        (
            len(log.successions) > 0,
            "searches that follow one another",
            "needs users or sessions, times, and several people who take the same step",
        ),
        (len(log.unclicked) > 0, "queries that get no click", "include the searches that had none"),
        ("time" in log.report["columns"], "a time window", "add a time column"),
    ]
    return log.report | {
        "connectivity": connectivity,
        "can_yield": [what for possible, what, _ in prospects if possible],
        "cannot_yield": [f"{what}: {why}" for possible, what, why in prospects if not possible],
    }


def _connectivity(log: ClickLog) -> dict[str, Any]:
    """Counts and shares of the click graph; a component's size is its share of the queries."""
    queries, documents = log.clicks["query"].to_numpy(), log.clicks["document"].to_numpy()
    count, size = len(log.queries), len(log.queries) + len(log.documents)
    graph = sparse.coo_array((np.ones(len(queries)), (queries, documents + count)), shape=(size, size))
    components, labels = connected_components(graph, directed=False)
    is_shared = np.bincount(documents) > 1

    def share(part: int, whole: int) -> float:
        return round(float(part) / max(whole, 1), 3)

    return {
        "pairs": len(queries),
        "components": int(components),
        "largest_component": share(np.bincount(labels[:count]).max(initial=0), count),
        "queries_sharing_a_document": share(len(np.unique(queries[is_shared[documents]])), count),
        "documents_with_several_queries": share(is_shared.sum(), len(log.documents)),
    }
