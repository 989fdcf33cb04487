"""Communities of the article graph, by average linkage over the pairs that the matcher has judged."""

import numpy as np
from scipy import sparse

from giant.learning.arrays import ranks
from giant.learning.sparse import indicator, row_products

ALIKE = 0.12


def sum_rows(vectors: sparse.csr_matrix, labels: np.ndarray, count: int) -> sparse.csr_matrix:
    return (indicator(labels, np.arange(len(labels)), (count, len(labels))) @ vectors).sorted_indices()


def find_communities(
    labels: np.ndarray,
    fixed: int,
    distinct: np.ndarray,
    vectors: sparse.csr_matrix,
    pairs: np.ndarray,
    chances: np.ndarray,
    least: float,
) -> np.ndarray:
    """Join groups while the mean chance of their pairs is above `least`; a union takes the lower label.

    Two labels below `fixed` are never joined. Only `distinct` articles have weight.
    Most pairs of two large groups were never judged: they count as the judged ones do if their mean cosine
    is ALIKE, and for less the further it falls short. (The centroids' cosine would grow with the groups,
    until every disaster was one story.)
    """
    count = labels.max(initial=0) + 1
    while True:
        ends = np.sort(labels[pairs])
        still_open = (ends[:, 0] != ends[:, 1]) & (ends[:, 1] >= fixed)
        pairs, chances, ends = pairs[still_open], chances[still_open], ends[still_open]
        keys, link, judged = np.unique(ends @ [count, 1], return_inverse=True, return_counts=True)
        mean = np.bincount(link, chances) / judged
        likely = mean > least
        links = np.column_stack(np.divmod(keys[likely], count))
        possible = np.bincount(labels, distinct).clip(1)[links].prod(axis=1)
        involved = np.isin(labels, links) & distinct
        sums = sum_rows(vectors[involved], labels[involved], count)
        share, likeness = judged[likely] / possible, row_products(sums, sums, links) / possible / ALIKE
        scores = mean[likely] * (share + (1 - share) * likeness.clip(max=1))
        links, scores = links[scores > least], scores[scores > least]
        if not len(links):
            return labels
        # Each round joins all the groups that are each other's best.
        best = (ranks(links.ravel(), scores.repeat(2)) == 0).reshape(-1, 2).all(axis=1)
        renamed = np.arange(count)
        renamed[links[best, 1]] = links[best, 0]
        labels = renamed[labels]
