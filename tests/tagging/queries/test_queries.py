import shutil
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from giant.errors import InputError
from giant.ontology import word_index
from giant.ontology.reading import Decision
from giant.tagging.queries.reader import QueryReader, understand
from tests.ontology.drafting import decide, node, publish, seed, shop


def entity(label, *parents, **details):
    return node(label, *parents, kind="entity", role="", **details)


NODES = [
    *shop(),
    node("hammer", "Tools"),
    node("holder"),
    node("towel"),
    node("workbench", titles=["Pine workbench", "Folding steel workbench"]),
    entity("Bolt X2", "hammer drill", related=["acme"]),
    node("porn saw", "saw", clicks=99),
    seed("9", "汽车"),
    node("省油的车", "汽车", clicks=40, titles=["十款省油的车", "省油的车与色情片"]),
    entity("岚驰x5", "省油的车"),
    entity("星途", "省油的车", clicks=5),
    node("科幻电影"),
    node("韩国电影"),
    node("好看的电影"),
    node("喜剧电影"),
    entity("Trailmate Ridge 2"),
    node("storm ilsa hits port marlow", kind="event"),
]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    publish(folder, NODES, substitutions=[("settee", "sofa")])
    return folder


@pytest.fixture(scope="module")
def ask(built):
    return QueryReader(built)


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "ontology")


def listed(answer, name, field="label"):
    return [each[field] for each in answer[name]]


def test_a_concept_gives_its_parents_entities_neighbours_and_documents(ask):
    answer = ask("Hammer-Drills")
    assert (listed(answer, "concepts"), listed(answer, "categories")) == (["hammer drill"], ["Drills"])
    assert answer["rewrites"] == [{"text": "Bolt X2", "reason": "entity"}]
    assert "cordless hammer drill" in listed(answer, "related")
    assert listed(answer, "documents", "title")[:2] == ["A fine hammer drill", "A fine cordless hammer drill"]


def test_an_entity_gives_its_concept_and_correlated_entities(ask):
    answer = ask("bolt x2 manual")
    assert (listed(answer, "entities"), listed(answer, "concepts")) == (["Bolt X2"], ["hammer drill"])
    assert (answer["related"][0]["label"], answer["related"][0]["reason"]) == ("acme", "correlate")


@pytest.mark.parametrize(
    ("query", "concept", "reason"),
    [
        ("saw with table", "table saw", "query"),
        ("drill hammer cordless", "cordless hammer drill", "name"),
        ("small work bench", "workbench", "part"),
        ("hammer holder for the wall", "holder", "part"),
        ("哪些車省油", "省油的车", "name"),
        ("蓝牙耳机推荐", "无线耳机", "query"),
        ("省油汽车", "省油的车", "similar"),
    ],
)
def test_other_wordings_find_the_concept(ask, query, concept, reason):
    best = ask(query)["concepts"][0]
    assert (best["label"], best["reason"]) == (concept, reason)


def test_a_name_inside_a_longer_one_is_not_meant_unless_it_is_an_entity(ask):
    answer = ask("acme hammer drill")
    assert (listed(answer, "concepts"), listed(answer, "entities")) == (["hammer drill"], ["acme"])


@pytest.mark.parametrize(
    ("typed", "meant", "concept"),
    [
        ("cordles hammr drill", "cordless hammer drill", "cordless hammer drill"),
        ("red cricular saws", "red circular saws", "circular saw"),
        ("cheap circularsaw", "cheap circular saw", "circular saw"),
        ("经典科换电影", "经典科幻电影", "科幻电影"),
    ],
)
def test_a_misspelling_that_the_log_never_had_is_put_right(ask, typed, meant, concept):
    answer = ask(typed)
    assert (answer["corrected"], answer["concepts"][0]["label"]) == (meant, concept)
    assert answer["rewrites"][0] == {"text": meant, "reason": "spelling"}


@pytest.mark.parametrize("query", ["tower", "vowel", "bolt x3", "泰国电影", "科普电影"])
def test_a_real_word_that_the_site_lacks_is_left_alone(ask, query):
    answer = ask(query)
    assert answer["corrected"] is None
    assert not {"towel", "韩国电影", "科幻电影"} & set(listed(answer, "concepts"))


def test_a_rewrite_keeps_the_rest_of_the_query(ask):
    assert listed(ask("省油的车价格"), "rewrites", "text") == ["岚驰x5价格", "星途价格"]


def test_titles_with_the_other_words_come_first(ask):
    assert ask("steel workbench")["documents"][0]["title"] == "Folding steel workbench"


def test_half_of_a_compound_does_not_account_for_all_of_it(ask):
    assert {"喜剧电影", "好看的电影"} == set(listed(ask("好看的喜剧电影"), "concepts"))


def test_a_few_words_of_an_event_or_a_model_find_it(ask):
    assert listed(ask("trailmate ridge"), "entities") == ["Trailmate Ridge 2"]
    assert listed(ask("storm ilsa"), "events") == ["storm ilsa hits port marlow"]


def test_nothing_adult_is_offered(ask):
    assert "porn" not in str([ask("saw"), ask("table saw")])
    assert "色情" not in str(ask("省油的车"))
    assert not any(value for name, value in ask("porn saw").items() if name != "query")


def test_decisions_and_builds_hold_from_the_next_call(folder):
    ask = QueryReader(folder)
    assert listed(ask("settee"), "concepts") == []
    [rule] = ask.ontology.snapshot().substitutions["id"]
    ask.ontology.decide([Decision(rule, "accept")])
    assert listed(ask("settee"), "concepts") == ["sofa"]
    decide(
        folder,
        *[("table saw", "reject"), ("couch", "merge", "sofa"), ("towel", "move", "Drills")],
        *[("holder", "rename", "hammar rack"), ("circular saw", "rename", "porn wheel")],
    )
    assert "table saw" not in str([ask("table saw")["concepts"], ask("saw")])
    assert "porn" not in str(ask("acme"))
    assert listed(ask("red couch"), "concepts") == ["sofa"]
    assert listed(ask("big hammar rack"), "concepts") == ["hammar rack"]
    assert "towel" in listed(ask("drills"), "related")
    publish(folder, [node("kettle")], settings={"retire_after": 1})
    assert (listed(ask("kettles"), "concepts"), listed(ask("workbench"), "concepts")) == (["kettle"], [])


def test_a_name_past_the_postings_that_are_read_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(word_index, "MOST_POSTINGS", 3)
    publish(tmp_path, [*(node(f"steel nail {n}") for n in range(40)), node("steel garden nail", clicks=1)])
    assert listed(QueryReader(tmp_path)("nail garden steel"), "concepts") == ["steel garden nail"]


@given(st.text("hamer dil's3/\"-省油的车电影\ud800\0", max_size=30) | st.text(max_size=30))
def test_any_text_gets_a_bounded_answer(ask, text):
    assert all(len(value) <= 2 for value in ask(text, top=2).values() if isinstance(value, list))


def test_a_table_keeps_its_index_and_a_long_text_is_refused(built):
    found = understand(pd.DataFrame({"Search term": ["sofa", None]}, ["a", "b"]), built)
    assert found["concepts"].map(len).to_dict() == {"a": 1, "b": 0}
    assert understand("sofa", built)["query"].tolist() == understand(["sofa"], built)["query"].tolist()
    with pytest.raises(InputError, match="Query 2 has 1,001 characters"):
        understand(["sofa", "a" * 1001], built)


def test_the_command(giant, built, tmp_path):
    assert "read as circular saw" in giant("query", built, "circuler", "saw").stdout
    (tmp_path / "queries.csv").write_text("query\nsofa\n无线耳机\n", "utf-8")
    lines = giant("query", built, "--file", tmp_path / "queries.csv", "--json").lines
    assert [listed(line, "concepts") for line in lines] == [["sofa"], ["无线耳机"]]
    assert "Give one query" in giant("query", built, code=2).stderr


def test_a_query_loads_no_heavy_library(built):
    code = f"""import sys; from giant.tagging.queries.reader import QueryReader
QueryReader({str(built)!r})("circuler saw 科换电影")
print({{"torch", "pandas", "scipy"}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
