import networkx as nx
import pytest

from giant.ontology.reading import Ontology
from tests.ontology.drafting import decide, ids_of, isa_of, node, publish


def test_frames_follow_the_decisions(folder):
    decide(folder, ("saw", "reject"), ("couch", "merge", "sofa"))
    nodes, edges = Ontology(folder).to_frames()
    labels = dict(zip(nodes["id"], nodes["label"], strict=True))
    assert {"saw", "couch"}.isdisjoint(labels.values())
    assert nodes.set_index("label")["aliases"].loc[["sofa", "Tools"]].tolist() == [["couch"], []]
    assert {(labels[a], labels[b]) for a, b, type, _ in edges.values if type == "isA"} == isa_of(folder)
    assert "saw" in Ontology(folder).to_frames(everything=True)[0]["label"].tolist()


def test_the_networkx_graph_runs_from_child_to_parent(folder):
    graph, ids = Ontology(folder).to_networkx(), ids_of(folder)
    path = nx.shortest_path(graph, ids["cordless hammer drill"], "007")
    assert [graph.nodes[id]["label"] for id in path[1:]] == ["hammer drill", "Drills", "Tools"]
    assert graph.edges[ids["circular saw"], ids["acme"], "correlate"]["score"] == 0.6
    assert graph.nodes[ids["无线耳机"]]["clicks"] == 6


def test_the_heterograph_has_the_same_edges(folder):
    ontology = Ontology(folder)
    graph, (nodes, edges) = ontology.to_dgl(), ontology.to_frames()
    ids = {kind: nodes["id"].to_numpy(object)[graph.nodes[kind].data["row"].numpy()] for kind in graph.ntypes}
    found = {
        (ids[tail][a], ids[head][b], type): score
        for tail, type, head in graph.canonical_etypes
        for a, b, score in zip(
            *graph.edges(etype=(tail, type, head)),
            graph.edges[tail, type, head].data["score"].tolist(),
            strict=True,
        )
    }
    assert found == pytest.approx({(a, b, type): score for a, b, type, score in edges.values})
    assert graph.num_nodes() == len(nodes) == 11


def test_an_ontology_without_edges_converts(tmp_path):
    publish(tmp_path, [node("sofa")])
    assert (Ontology(tmp_path).to_dgl().num_nodes(), len(Ontology(tmp_path).to_networkx())) == (1, 1)


def test_a_notebook_shows_the_top_of_the_tree_as_text(tmp_path):
    parts = [node(f"part {n}", "<script>&", clicks=50 - n) for n in range(20)]
    publish(tmp_path / "a&b", [node("<script>&", clicks=1), *parts])
    html = Ontology(tmp_path / "a&b")._repr_html_()
    assert "<script>" not in html
    assert all(
        text in html for text in ("&lt;script&gt;&amp;", "a&amp;b", "concept 21", "part 7", "and 12 more")
    )
