import numpy as np
import pandas as pd
import pytest

from giant.embeddings.deepwalk import deepwalk
from giant.embeddings.nearest import LEAF, nearest_pairs
from giant.embeddings.transe import train_transe, transe
from giant.learning.arrays import unit
from pipelines.bench_embeddings import link_scores


def test_transe_completes_a_hidden_edge_from_the_other_relations():
    """People live in cities, and cities lie in countries. A fifth of the people's countries are hidden."""
    people, cities = np.arange(300), np.arange(300, 330)
    country = 330 + cities % 10
    lives, lies, citizen = (
        np.column_stack([heads, np.full(len(heads), relation), tails])
        for relation, (heads, tails) in enumerate(
            [(people, cities[people % 30]), (cities, country), (people, country[people % 30])]
        )
    )
    model = train_transe(np.vstack([lives, lies, citizen[60:]]), 340)
    guessed = model.nodes[:60] + model.relations[2]
    nearest = np.abs(guessed[:, None] - model.nodes).sum(2).argmin(1)
    assert (nearest == citizen[:60, 2]).mean() > 0.9


@pytest.mark.parametrize("model", [transe, deepwalk])
def test_communities_are_found_and_a_seed_repeats(model):
    random = np.random.default_rng(0)
    heads = random.integers(200, size=800)
    triples = np.column_stack([heads, 0 * heads, heads // 20 * 20 + random.integers(20, size=800)])
    vectors = model(triples, 200, dimensions=16, epochs=30)
    cosines = vectors @ vectors.T - 2 * np.eye(200)
    assert (cosines.argmax(1) // 20 == np.arange(200) // 20).mean() > 0.95
    assert np.array_equal(vectors, model(triples, 200, dimensions=16, epochs=30))
    assert not np.array_equal(vectors, model(triples, 200, dimensions=16, epochs=30, seed=1))


@pytest.mark.parametrize("model", [transe, deepwalk])
@pytest.mark.parametrize("triples", [[], [[0, 0, 1]]])
def test_the_smallest_graphs_give_unit_vectors(model, triples):
    vectors = model(np.array(triples, int).reshape(-1, 3), 3, epochs=2)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1], abs=1e-4)


def test_approximate_neighbours_find_nearly_every_twin():
    random, half = np.random.default_rng(0), 2 * LEAF
    vectors = unit(np.tile(random.normal(size=(half, 32)), (2, 1)) + 0.2 * random.normal(size=(2 * half, 32)))
    nodes, others = nearest_pairs(vectors, 1, random)
    assert len(nodes) == 2 * half
    assert (abs(nodes - others) == half).mean() > 0.95


def test_the_benchmark_filters_known_answers_and_counts_ties_and_strangers_against_us():
    nodes = list("abcde"), np.array([[0.0], [1.0], [1.2], [0.8], [9.0]]).round(1) * 10
    asked = pd.DataFrame([["a", "r", "c"], ["a", "r", "stranger"]])
    known = pd.concat([asked, pd.DataFrame([["a", "r", "b"]])])
    scores = link_scores(asked, known, nodes, (["r"], np.array([[10.0]])))
    assert scores["MRR_of_seen"] == (1 / 2 + 1) / 2  # c ties with d, and b is filtered; a comes first
    assert scores["MRR"] == scores["MRR_of_seen"] / 2
