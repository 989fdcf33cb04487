from itertools import pairwise, permutations

import numpy as np
import pytest

from giant.phrases.ordering import link_costs, shortest_tours


def length(costs, tour):
    return sum(costs[a, b] for a, b in pairwise([0, *tour, 0]))


def solve(logits, members):
    costs = link_costs(logits[None], members[None])
    tour = shortest_tours(costs, members[None])[0]
    return costs[0], tour[tour > 0].tolist()


@pytest.mark.parametrize("words", range(1, 6))
def test_tours_are_as_short_as_brute_force_finds(words):
    random = np.random.default_rng(words)
    for _ in range(10):
        chosen = 1 + random.permutation(8)[:words]
        costs, tour = solve(random.normal(0, 0.7, (9, 9)), np.isin(np.arange(9), [0, *chosen]))
        assert sorted(tour) == sorted(chosen)
        assert length(costs, tour) == pytest.approx(
            min(length(costs, other) for other in permutations(chosen))
        )


def test_a_long_phrase_is_contracted_and_keeps_its_order():
    order = (1 + np.random.default_rng(0).permutation(24)).tolist()
    logits = np.zeros((25, 25))
    for a, b in pairwise([0, *order, 0]):
        logits[a, b] = 9
    logits[order[10], order[3]] = 9.5  # the cheapest way out of this word closes a loop
    assert solve(logits, np.ones(25, bool))[1] == order
