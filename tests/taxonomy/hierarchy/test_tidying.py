import networkx as nx
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from giant.clicks.reading import read_log
from giant.clicks.settings import LogSettings, PrivacySettings
from giant.ontology.draft import Draft
from giant.taxonomy.categories import link_categories
from giant.taxonomy.drafts import add_edges, add_nodes, fold_nodes
from giant.taxonomy.entities import relate_entities
from giant.taxonomy.hierarchy import tidy_hierarchy
from giant.taxonomy.parents import derive_parents
from giant.taxonomy.roles import mark_roles


def draft_of(pairs, source="mined", scores=1.0):
    draft, _ = add_nodes(Draft(), kind="concept", label="abcdefg", source=source)
    return add_edges(draft, [a for a, _ in pairs], "isA", [b for _, b in pairs], scores)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=16))
def test_any_edges_end_acyclic_and_reduced(pairs):
    kept = list(tidy_hierarchy(draft_of(pairs)).edges[["node", "target"]].itertuples(False, None))
    graph, before = nx.DiGraph(kept), nx.DiGraph(pairs)
    assert sorted(kept) == sorted(nx.transitive_reduction(graph).edges)
    if nx.is_directed_acyclic_graph(before):
        assert set(kept) == set(nx.transitive_reduction(before).edges)


def test_the_weakest_edge_of_a_cycle_goes_and_other_types_stay(edges):
    draft = add_edges(draft_of([(0, 1), (1, 2), (2, 0)], scores=[0.9, 0.2, 0.8]), [0], "correlate", [1])
    tidy = tidy_hierarchy(draft)
    assert edges(tidy) == {("a", "b"), ("c", "a")}
    assert edges(tidy, "correlate") == {("a", "b")}


def test_seed_edges_stay_even_as_shortcuts(edges):
    draft = draft_of([(0, 1), (1, 2), (0, 2)], source="seed", scores=0.1)
    assert edges(tidy_hierarchy(draft)) == edges(draft)


def test_folding_moves_all_that_a_node_had(start, edges):
    _, draft = start({"sofa": ["Velvet Sofa"], "settee": ["Oak Settee"], "loveseat": ["Small Loveseat"]})
    row = {label: row for row, label in draft.nodes["label"].items()}
    draft = add_edges(draft, [row["loveseat"], row["settee"]], "isA", [row["settee"], row["sofa"]])
    folded, moved = fold_nodes(draft, {row["settee"]: row["sofa"]})
    sofa = moved[row["settee"]]
    assert folded.nodes.loc[sofa, ["label", "clicks"]].tolist() == ["sofa", 2]
    assert edges(folded) == {("loveseat", "sofa")}
    assert folded.aliases[["node", "alias"]].to_numpy().tolist() == [[sofa, "settee"]]
    assert (folded.groups["node"] == sofa).sum() == 2


def test_every_stage_takes_a_log_of_no_rows(analyzer):
    log = read_log([], LogSettings(), PrivacySettings())
    listed = pd.DataFrame([{"name": "Oslo", "id": "", "aliases": [], "types": ["city"], "definition": ""}])
    draft = mark_roles(link_categories(derive_parents(Draft(), log, analyzer)), log, analyzer)
    draft = tidy_hierarchy(relate_entities(draft, log, listed))
    assert (len(draft.nodes), len(draft.edges)) == (0, 0)
