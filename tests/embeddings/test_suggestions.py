from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from giant.embeddings.embedding import embed
from giant.embeddings.suggestions.choosing import fitting_parents
from giant.errors import InputError

HEADS = "tent stove kettle lantern skillet hammock".split()
PAIRS = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=14)


@pytest.fixture(scope="module")
def shop(graph_of):
    """One product lacks its parent, and one clique of brands lacks an edge."""
    kinds = "red blue big small light cheap old new".split()
    edges = [(f"{kind} {head}", "isA", head) for head in HEADS for kind in kinds]
    edges += [(f"{head} parts", "isA", "spares") for head in HEADS[1:]]
    edges += [
        (f"b{ring}{a}", "correlate", f"b{ring}{b}") for ring in range(6) for a, b in combinations("vwxyz", 2)
    ]
    names = {name: name for head, _, tail in edges for name in (head, tail)} | {"tent parts": "tent parts"}
    edges.remove(("red tent", "isA", "tent"))
    edges.remove(("b0v", "correlate", "b0w"))
    return graph_of(edges, names)


def test_the_missing_edges_come_first(shop):
    edges = embed(shop, "deepwalk", epochs=20).suggest(2)
    found = [(edge["id"], edge["type"], edge["to"]) for edge in edges]
    assert set(found[:2]) == {("red tent", "isA", "tent"), ("tent parts", "isA", "spares")}
    assert found[2] == ("b0v", "correlate", "b0w")
    assert 0.3 < edges[0]["score"] <= 1


def test_a_parent_that_an_analyst_chose_is_left_alone(shop):
    edges = embed(replace(shop, settled=["red tent"]), "deepwalk", epochs=5).suggest(10)
    assert edges
    assert "red tent" not in [edge["id"] for edge in edges]


@settings(max_examples=300)
@given(PAIRS, PAIRS)
def test_all_suggestions_can_be_accepted_together(edges, offers):
    edges = [(child, parent) for child, parent in edges if child > parent]
    places = fitting_parents(*(tuple(np.array(p, int).reshape(-1, 2).T) for p in (edges, offers)), 8, 5)
    chosen = [offers[place] for place in places]
    whole = nx.DiGraph(edges + chosen)
    assert nx.is_directed_acyclic_graph(whole)
    assert set(chosen) <= set(nx.transitive_reduction(whole).edges) - set(edges)


def test_an_offer_that_fits_is_taken():
    edges, offers = (np.array([1]), np.array([0])), (np.array([0, 2, 2, 3]), np.array([1, 1, 0, 2]))
    assert fitting_parents(edges, offers, 4, 9) == [1, 3]


@pytest.mark.parametrize(("relation", "message"), [("isA", "cycle, through"), ("likes", "fewer than")])
def test_a_graph_that_cannot_teach_gets_a_message(graph_of, relation, message):
    ring = graph_of([(f"n{n}", relation, f"n{(n + 1) % 12}") for n in range(12)])
    with pytest.raises(InputError, match=message):
        embed(ring, epochs=1).suggest()
