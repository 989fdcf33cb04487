"""From the scores of arcs to trees, for a whole batch at once."""

import numpy as np

_LAST_RESORT = 1e4


def _cycles(heads: np.ndarray, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The tokens on a cycle, and for every token the name of the cycle or root that it hangs from."""
    tokens = np.arange(len(heads))
    above, least = heads, tokens
    for _ in range(longest.bit_length()):  # each round doubles the steps taken
        above, least = above[above], np.minimum(least, least[above])
    on_cycle = np.zeros(len(heads), bool)
    on_cycle[above] = True
    return np.flatnonzero(on_cycle & (heads != tokens)), least[above]


def _best_of_each(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    order = np.lexsort((-values, groups))
    return order[np.diff(groups[order], prepend=-1) != 0]


def best_heads(scores: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Each token's head as a place in the batch, itself for a root. There are no cycles.

    `scores` holds log-probabilities, the root's in the middle column, and is overwritten. `before` counts the
    words of each token's text before it. The likeliest root of a text is its root. A word that fits nowhere
    within reach of a long text becomes another.
    """
    reach, tokens = scores.shape[1] // 2, np.arange(len(scores))
    starts, texts = np.flatnonzero(before == 0), np.cumsum(before == 0) - 1
    as_root = scores[:, reach].copy()
    likeliest = np.flatnonzero(as_root == np.maximum.reduceat(as_root, starts)[texts])
    roots = likeliest[np.diff(texts[likeliest], prepend=-1) != 0]
    scores[np.abs(tokens - roots[texts]) <= reach, reach] = -_LAST_RESORT
    scores[roots, reach] = _LAST_RESORT
    heads = tokens + scores.argmax(1) - reach
    while True:
        stuck, trees = _cycles(heads, int(before.max()) + 1)
        if not len(stuck):
            return heads
        # Each cycle opens where that costs least, towards another tree, so their number at least halves.
        candidates = np.clip(stuck[:, None] + np.arange(-reach, reach + 1), 0, len(heads) - 1)
        own_tree = (trees[candidates] == trees[stuck, None]) & (candidates != stuck[:, None])
        exits = np.where(own_tree, -np.inf, scores[stuck])
        moved = _best_of_each(trees[stuck], exits.max(1) - scores[stuck, heads[stuck] - stuck + reach])
        heads[stuck[moved]] = stuck[moved] + exits[moved].argmax(1) - reach
