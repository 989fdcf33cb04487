"""Graph-Sparse LDA's Metropolis move, which shifts a topic's mass along the hierarchy.

A merge hands all that a topic emits through one concept to an ancestor of it. A split hands some of the
ancestor's mentions back. Mentions keep their entities and P is integrated out, so P follows and A.P hardly
changes. Gibbs steps alone would never empty a concept that many mentions use.
"""

from math import lgamma, log

import numpy as np

from giant.topics.compiling import compiled

# How often a split does the natural thing with an entity: takes all its mentions if the lower concept
# covers it, and none otherwise. Else it takes any number, so that every merge can be undone.
NATURAL = 0.9


@compiled
def _log_proposal(moved: int, held: int, covered: bool) -> float:
    """The chance that a split takes just these `moved` of an entity's `held` mentions."""
    any_number = log(1 - NATURAL) + lgamma(moved + 1) + lgamma(held - moved + 1) - lgamma(held + 2)
    return log(NATURAL + np.exp(any_number)) if moved == held * covered else any_number


@compiled
def _log_gain(giver: int, taker: int, moved: int, giver_prior: float, taker_prior: float) -> float:
    """The change in two Dirichlet-multinomial terms when `moved` tokens go from one count to the other."""
    loss = lgamma(giver + giver_prior) - lgamma(giver - moved + giver_prior)
    return lgamma(taker + moved + taker_prior) - lgamma(taker + taker_prior) - loss


@compiled
def split_and_merge(
    dealt: np.ndarray,  # topics x slots: mentions
    uses: np.ndarray,  # the same summed to topics x concepts,
    emitted: np.ndarray,  # to slots,
    totals: np.ndarray,  # and to concepts
    offsets: np.ndarray,  # of each concept's slots
    entities: np.ndarray,  # of each slot
    covered: np.ndarray,
    below_offsets: np.ndarray,
    below: np.ndarray,  # each concept's descendants
    order: np.ndarray,  # of the concepts
    thinness: float,
    prior: float,
    random: np.random.Generator,
) -> None:
    """Try one move for every topic at every pair of a concept and a descendant, in place."""
    slot_of, moves = np.full(len(entities), -1), np.zeros(len(entities), np.int64)
    for high in order:
        for slot in range(offsets[high], offsets[high + 1]):
            slot_of[entities[slot]] = slot
        for topic in range(len(uses)):
            held, used = dealt[topic], uses[topic]
            for place in range(below_offsets[high], below_offsets[high + 1]):
                low = int(below[place])
                merging = used[low] > 0
                if not merging and used[high] == 0:
                    continue
                odds, moved = 0.0, 0
                for lower in range(offsets[low], offsets[low + 1]):
                    higher, moves[lower] = slot_of[entities[lower]], 0
                    if higher < 0 and held[lower] > 0:  # another parent, out of reach
                        moved = 0
                        break
                    both = 0 if higher < 0 else int(held[lower] + held[higher])
                    if both == 0:
                        continue
                    count = int(held[lower]) if merging else both * covered[lower]
                    if not merging and random.random() > NATURAL:
                        count = int(random.random() * (both + 1))
                    source, target = (lower, higher) if merging else (higher, lower)
                    odds += (1 if merging else -1) * _log_proposal(count, both, covered[lower])
                    odds += _log_gain(emitted[source], emitted[target], count, prior, prior)
                    moves[lower] = count
                    moved += count
                if moved == 0:
                    continue
                giver, taker = (low, high) if merging else (high, low)
                odds += _log_gain(used[giver], used[taker], moved, thinness, thinness)
                spreads = offsets[giver + 1] - offsets[giver], offsets[taker + 1] - offsets[taker]
                odds -= _log_gain(totals[giver], totals[taker], moved, prior * spreads[0], prior * spreads[1])
                if log(random.random()) >= odds:
                    continue
                for lower in range(offsets[low], offsets[low + 1]):
                    if moves[lower] > 0:
                        higher, upwards = slot_of[entities[lower]], moves[lower] * (1 if merging else -1)
                        held[lower] -= upwards
                        held[higher] += upwards
                        emitted[lower] -= upwards
                        emitted[higher] += upwards
                used[giver] -= moved
                used[taker] += moved
                totals[giver] -= moved
                totals[taker] += moved
        for slot in range(offsets[high], offsets[high + 1]):
            slot_of[entities[slot]] = -1
