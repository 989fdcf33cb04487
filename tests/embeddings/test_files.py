import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.embeddings.graph import read_graph
from giant.embeddings.vector_file import keys_of, read_vectors, write_vectors
from giant.errors import InputError

ROWS = "007,isA,dome tent\ndome tent,isA,帐篷\nNA,part of,007\n"
EDGES = {("007", "isA", "dome tent"), ("dome tent", "isA", "帐篷"), ("NA", "part of", "007")}


def edges_in(tmp_path, text, name="graph.csv", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding)
    graph = read_graph(tmp_path / name)
    ids = graph.nodes["id"]
    return {(ids[head], graph.relations[kind], ids[tail]) for head, kind, tail in graph.triples}


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS.replace(",", "\t"),
        ROWS + ROWS + "\n007,isA,007\n",
        "head,relation,tail\n" + ROWS,
        "My graph\n\nSubject;Predicate;Object\n" + ROWS.replace(",", ";"),
        "one,how,other\n" + ROWS,
        "tail,weight,head,relation\ndome tent,1,007,isA\n帐篷,1,dome tent,isA\n007,1,NA,part of\n",
    ],
)
def test_triples_are_read_however_they_are_saved(tmp_path, text):
    assert edges_in(tmp_path, text) == EDGES


def test_triples_may_be_split_by_spaces(tmp_path):
    assert edges_in(tmp_path, "01 r 02\n02 r 03\n", "train.txt") == {("01", "r", "02"), ("02", "r", "03")}


def test_a_first_triple_that_stands_alone_is_no_header(tmp_path):
    assert len(edges_in(tmp_path, "a,r,b\nc,r,d\ne,r,f\n")) == 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "id,label,parent\n1,Gear,\n2,Tents,1\n"),
        (
            "t.obo",
            "format-version: 1.2\n\n[Term]\nid: 1\nname: Gear\n\n[Term]\nid: 2\nname: a, b, c\nis_a: 1\n",
        ),
    ],
)
def test_a_taxonomy_is_not_taken_for_triples(tmp_path, name, text):
    assert edges_in(tmp_path, text, name) == {("2", "isA", "1")}


def test_a_list_of_paths_with_commas_is_not_taken_for_triples(tmp_path):
    text = "Food, Drink, Tobacco\nFood, Drink, Tobacco > Tea\nFood, Drink, Tobacco > Tea > Green\n"
    assert [relation for _, relation, _ in edges_in(tmp_path, text, "paths.txt")] == ["isA", "isA"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS + "a,isA\n", "row 4: a cell is empty"),
        (ROWS + "a,isA,b,c\n", "row 4: more than three"),
        ("head,relation,tail\n", "no edge"),
        ("tent,gear,12\nstove,gear,3\n", "counts or weights"),
        ("a,b\nb,c\n", "three columns"),
        ("".join(f"{n},thing {n},{n // 2}\n" for n in range(20)), "hardly triples"),
    ],
)
def test_bad_triples_get_a_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        edges_in(tmp_path, text)


def test_numpy_loads_the_vectors_with_their_keys(tmp_path):
    names, path = ["007", "dome tent", "dome_tent", "c#", "帐篷\u3000炉"], tmp_path / "vectors.txt"
    vectors = np.random.default_rng(0).normal(size=(5, 3))
    write_vectors(path, names, vectors)
    table = np.loadtxt(path, str, skiprows=1, comments=None, encoding="utf-8")
    assert (
        table[:, 0].tolist() == ["007", "dome_tent~2", "dome_tent", "c#", "帐篷_炉"] == read_vectors(path)[0]
    )
    assert table[:, 1:].astype(float) == pytest.approx(vectors, abs=1e-5)
    assert read_vectors(path)[1] == pytest.approx(vectors, abs=1e-5)


@given(st.lists(st.text("a _~2\n", max_size=3)))
def test_keys_are_distinct_words(names):
    assert len(set(" ".join(keys_of(names)).split())) == len(names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2\n", "line 1"),
        ("2 2\na 1 2\n", "cut off"),
        ("1 2\na 1 x\n", "line 2"),
        ("1 1\na nan\n", "line 2"),
    ],
)
def test_bad_vectors_get_a_message(tmp_path, text, message):
    (tmp_path / "v.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v.txt")
