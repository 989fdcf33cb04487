"""`correlate` edges: entities that turn up for the same searches."""

import numpy as np
import pandas as pd
from scipy import sparse

from giant.clicks.graph import matrix, values_at

MAX_CROWD = 50  # a context with more entities says little about any two, and would cost its square
MIN_SHARED = 2
MIN_COSINE = 0.25
NEAREST = 5
BATCH = 20_000


def correlations(entities: np.ndarray, contexts: np.ndarray) -> pd.DataFrame:
    """node, target, score: each entity's nearest, by the cosine of the contexts that they occur in."""
    shape = (entities.max(initial=0) + 1, contexts.max(initial=0) + 1)
    occurs = matrix(entities, contexts, 1, shape).sign()
    crowd = occurs.sum(axis=0)
    vectors = (occurs @ sparse.diags_array((crowd <= MAX_CROWD) / np.sqrt(np.log2(2 + crowd)))).tocsr()
    vectors.eliminate_zeros()
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    columns = vectors.T.tocsr()
    found = []
    for low in range(0, shape[0], BATCH):
        rows = vectors[low : low + BATCH]
        shared = (rows.sign() @ columns.sign()).tocoo()
        enough = (shared.data >= MIN_SHARED) & (shared.row + low != shared.col)
        node, target = shared.row[enough], shared.col[enough]
        score = values_at((rows @ columns).sorted_indices(), node, target) / (
            lengths[node + low] * lengths[target]
        )
        pairs = pd.DataFrame({"node": node + low, "target": target, "score": score.round(4)})
        pairs = pairs[pairs["score"] >= MIN_COSINE]
        pairs = pairs.sort_values(["node", "score", "target"], ascending=[True, False, True])
        found.append(pairs.groupby("node").head(NEAREST))
    return pd.concat(found, ignore_index=True)
