"""Story Forest: a new event extends the event that it follows best, or hangs from its story's root."""

import numpy as np
import pandas as pd
from scipy import sparse

CANDIDATES = 100  # the latest events before a new one
LEAST_COMPATIBILITY = 0.15
DECAY_SECONDS = 14 * 86_400


def grow_tree(events: pd.DataFrame, vectors: sparse.csr_matrix) -> list[tuple[int | None, int, float, int]]:
    """The parent, depth, strength and number of each event of one story that has no depth yet.

    `events` (event, time, depth, strength) are in order of time, each with a unit row of `vectors`.
    Depth counts the steps from the root's child, and strength sums their compatibilities.
    """
    numbers, times = events["event"].tolist(), events["time"].to_numpy(float)
    depth, strength = (events[name].to_numpy(float, copy=True) for name in ("depth", "strength"))
    # Of a million hashed terms, a story uses a few thousand.
    terms, columns = np.unique(vectors.indices, return_inverse=True)
    vectors = sparse.csr_matrix((vectors.data, columns, vectors.indptr), (len(events), len(terms)))
    places = []
    for new in np.flatnonzero(np.isnan(depth)).tolist():
        earlier = slice(max(0, new - CANDIDATES), new)
        compatibility = vectors[earlier] @ vectors[new].toarray()[0]
        coherence = (strength[earlier] + compatibility) / (depth[earlier] + 1)
        # Not exponential: a story may run for hours or for decades, and the text must count in both.
        decay = (1 + np.nan_to_num(times[new] - times[earlier]) / DECAY_SECONDS) ** -0.25
        fit = compatibility * coherence * decay * (compatibility >= LEAST_COMPATIBILITY)
        parent, depth[new], strength[new] = None, 0, 0
        if fit.any():
            best = earlier.start + int(fit.argmax())
            parent, depth[new] = numbers[best], depth[best] + 1
            strength[new] = strength[best] + compatibility[fit.argmax()]
        places.append((parent, int(depth[new]), strength[new], numbers[new]))
    return places
