import pytest

from giant.embeddings.embedding import embed, load_embedding
from giant.embeddings.graph import read_graph
from giant.embeddings.vector_file import read_vectors
from giant.errors import InputError
from tests.ontology.drafting import decide, ids_of, publish, shop


def test_vectors_are_written_and_give_neighbours_later(giant, examples, tmp_path):
    taxonomy, file = examples / "shop" / "taxonomy.csv", tmp_path / "vectors.txt"
    (summary,) = giant(
        "embed", taxonomy, "--model", "deepwalk", "-o", file, "--keys", "label", "--json"
    ).lines
    keys, vectors = read_vectors(file)
    assert vectors.shape == (summary["nodes"], summary["dimensions"]) == (33, 64)
    assert "Sleeping_Bags" in keys
    (line,) = giant("embed", taxonomy, "--vectors", file, "--neighbours", "TENTS", "--top", 5, "--json").lines
    assert {each["id"] for each in line["neighbours"]} == {"t02", "t04", "t05", "t06", "t07"}


def test_an_ontology_is_embedded_as_its_analysts_left_it(tmp_path):
    publish(tmp_path, shop())
    ids = ids_of(tmp_path)
    decide(tmp_path, ("hammer drill", "reject"), ("couch", "merge", "sofa"), ("无线耳机", "move", "Tools"))
    graph = read_graph(tmp_path)
    assert graph.find("hammer drill") is None
    assert graph.describe(graph.find("couch"))["id"] == ids["sofa"]
    assert graph.settled == [ids["无线耳机"]]
    assert [
        graph.find("无线耳机"),
        graph.relations.index("isA"),
        graph.find("tools"),
    ] in graph.triples.tolist()


def test_the_input_is_never_written_over(giant, tmp_path):
    (file := tmp_path / "triples.csv").write_text("a,r,b\n")
    assert "holds something else" in giant("embed", file, "-o", file, code=2).stderr
    assert file.read_text() == "a,r,b\n"


def test_mistakes_get_a_remedy(examples, tmp_path):
    taxonomy = examples / "shop" / "taxonomy.csv"
    with pytest.raises(InputError, match="Did you mean 'Sleeping Bags'"):
        embed(taxonomy, epochs=1).neighbours("sleping bags")
    with pytest.raises(InputError, match="--documents does not apply"):
        embed(taxonomy, documents="news.jsonl")
    (tmp_path / "other.txt").write_text("1 1\nx 1\n")
    with pytest.raises(InputError, match="none of the graph's nodes"):
        load_embedding(taxonomy, tmp_path / "other.txt")


def test_a_node_with_no_edge_gets_no_chance_vector(graph_of, tmp_path):
    graph = graph_of([("b", "r", "c")], {"a": "same", "b": "same", "c": "other"})
    found = embed(graph, epochs=1)
    found.save(tmp_path / "v.txt", "label")
    assert load_embedding(graph, tmp_path / "v.txt").placed.tolist() == [False, True, True]
    assert [each["id"] for each in found.neighbours("b")] == ["c"]
    with pytest.raises(InputError, match="no edge"):
        found.vector("a")


def test_numbered_nodes_take_names_from_a_table(tmp_path):
    (tmp_path / "t.tsv").write_text("01\tr\t02\n")
    (tmp_path / "n.tsv").write_text("id\tname\n01\ttent, dome\n")
    assert read_graph(tmp_path / "t.tsv", tmp_path / "n.tsv").nodes["label"].tolist() == ["tent, dome", "02"]
    with pytest.raises(InputError, match="--names"):
        embed(tmp_path / "t.tsv", "colake")
