"""Ordering a set of words: the shortest asymmetric tour from the terminal through all of them."""

import numpy as np
from python_tsp.exact import solve_tsp_dynamic_programming
from scipy.special import log_softmax

BLOCKS = 5  # the exact solver's time doubles with each block, so the cheapest links are fixed down to this
SURE = 0.1  # a link this cheap, the best both out of one word and into the other, is fixed in any case
_NEVER = 1e4


def link_costs(logits: np.ndarray, members: np.ndarray) -> np.ndarray:
    """-log p(next word | word) within each set. `members` is sets x places, with the terminal in."""
    allowed = members[:, None, :] & ~np.eye(members.shape[1], dtype=bool)
    return -log_softmax(np.where(allowed, logits, -_NEVER), axis=2)


def _blocks(costs: np.ndarray) -> list[list[int]]:
    """Contract words that stand together; the terminal, place 0, is a block of its own."""
    size = len(costs)
    starting = {place: [place] for place in range(1, size)}
    ending = dict(starting)
    inner = costs[1:, 1:]
    best_into = costs.argmin(0).tolist()
    for link in np.argsort(inner, axis=None, kind="stable").tolist():
        source, target = link // (size - 1) + 1, link % (size - 1) + 1
        needed = len(starting) > BLOCKS
        if not needed and costs[source, target] > SURE:
            break
        left, right = ending.get(source), starting.get(target)
        if left and right and left is not right and (needed or best_into[target] == source):
            del ending[source], starting[target]
            left += right
            ending[left[-1]] = left
    return [[0], *starting.values()]


def shortest_tour(costs: np.ndarray) -> list[int]:
    """The places after the terminal, in order."""
    blocks = _blocks(costs)
    between = costs[[block[-1] for block in blocks]][:, [block[0] for block in blocks]]
    order = solve_tsp_dynamic_programming(between)[0] if len(blocks) > 2 else range(len(blocks))
    return [place for block in order for place in blocks[block]][1:]


def shortest_tours(costs: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each set's places in order, padded with 0.

    Mostly, leaving each word by its cheapest link already visits them all, and then no tour is shorter.
    Only the other sets go to the solver.
    """
    sets, width = members.shape
    cheapest, rows = costs.argmin(2), np.arange(sets)
    tours, place = np.zeros((sets, width), np.int64), np.zeros(sets, np.int64)
    for step in range(width):
        place = np.where((place > 0) | (step == 0), cheapest[rows, place], 0)
        tours[:, step] = place
    for row in np.flatnonzero((tours > 0).sum(1) != members.sum(1) - 1).tolist():
        listed = np.flatnonzero(members[row])
        tours[row] = 0
        tours[row, : len(listed) - 1] = listed[shortest_tour(costs[row, listed][:, listed])]
    return tours
