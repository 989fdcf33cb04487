"""Ordering a set of words: the shortest asymmetric tour from the terminal through all of them."""

from itertools import permutations

import numpy as np
from python_tsp.exact import solve_tsp_dynamic_programming
from scipy.special import log_softmax

BLOCKS = 5  # the exact solver's time doubles with each block, so the cheapest links are fixed down to this
FEW_BLOCKS = 4  # these have so few orders that all are tried, for a whole batch at once
SURE = 0.1  # a link this cheap, the best both out of one word and into the other, is fixed in any case
_NEVER = 1e4


def link_costs(logits: np.ndarray, members: np.ndarray) -> np.ndarray:
    """-log p(next word | word) within each set. `members` is sets x places, with the terminal in."""
    allowed = members[:, None, :] & ~np.eye(members.shape[1], dtype=bool)
    return -log_softmax(np.where(allowed, logits, -_NEVER), axis=2)


def _contract(costs: np.ndarray, members: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join words that stand together into blocks, cheapest link first. The terminal is a block of its own.

    For each set and place: the next word of its block, whether it starts a block, and its block's other end.
    """
    sets, width = members.shape
    places = np.arange(width)
    following, starts, other_end = np.zeros((sets, width), int), members.copy(), np.tile(places, (sets, 1))
    best_into = np.where(members[:, :, None], costs, np.inf).argmin(1)
    unsure = (costs > SURE) | (best_into[:, None, :] != places[:, None])
    words = members & (places > 0)
    links = np.where(words[:, :, None] & words[:, None, :] & (places != places[:, None]), costs, np.inf)
    rows = np.arange(sets)
    while len(rows):
        enough = starts[rows, 1:].sum(1) <= BLOCKS
        offered = np.where(unsure[rows] & enough[:, None, None], np.inf, links[rows]).reshape(len(rows), -1)
        source, target = np.divmod(offered.argmin(1), width)
        rows, source, target = (column[source > 0] for column in (rows, source, target))
        first, last = other_end[rows, source], other_end[rows, target]
        following[rows, source], starts[rows, target] = target, False
        other_end[rows, first], other_end[rows, last] = last, first
        links[rows, source] = links[rows, :, target] = links[rows, last, first] = np.inf
    return following, starts, other_end


def _best_orders(between: np.ndarray) -> np.ndarray:
    """For each matrix of costs between blocks, the shortest tour from block 0."""
    size = between.shape[1]
    if size > FEW_BLOCKS + 1:
        return np.array([solve_tsp_dynamic_programming(costs)[0] for costs in between.astype(object)])
    orders = np.array([(0, *order) for order in permutations(range(1, size))])
    return orders[between[:, orders, np.roll(orders, -1, 1)].sum(2, float).argmin(1)]


def _solve(costs: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each place's successor on its set's shortest tour."""
    following, starts, other_end = _contract(costs, members)
    sizes = starts.sum(1)
    for size in np.unique(sizes).tolist():
        rows = np.flatnonzero(sizes == size)[:, None]
        first = np.nonzero(starts[sizes == size])[1].reshape(-1, size)
        between = costs[rows[:, None], other_end[rows, first][:, :, None], first[:, None, :]]
        first = np.take_along_axis(first, _best_orders(between), 1)
        following[rows, other_end[rows, first]] = np.roll(first, -1, 1)
    return following


def _walk(following: np.ndarray) -> np.ndarray:
    tours, rows = np.zeros_like(following), np.arange(len(following))
    place = following[:, 0]
    for step in range(following.shape[1]):
        tours[:, step] = place
        place = np.where(place > 0, following[rows, place], 0)
    return tours


def shortest_tours(costs: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Each set's places in order, padded with 0.

    Mostly, leaving each word by its cheapest link already visits them all, and then no tour is shorter.
    Only the other sets go to the solver.
    """
    tours = _walk(costs.argmin(2))
    hard = (tours > 0).sum(1) != members.sum(1) - 1
    tours[hard] = _walk(_solve(costs[hard], members[hard]))
    return tours
