import shutil

import pandas as pd
import pytest

from giant import profile
from giant.build import build_ontology
from giant.errors import InputError
from tests.ontology.drafting import decide, node, publish, shop

DRILL, SAW = "A fine hammer drill", "Worm drive saw"  # the shop's documents have their titles as ids


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interests")
    publish(folder, [*shop(), node("porn saw", "saw", titles=[SAW, "Blue film"])])
    return folder


@pytest.fixture(scope="module")
def news(examples):
    return pd.read_json(examples / "news.jsonl", lines=True, dtype=False)


@pytest.fixture(scope="module")
def early_news(news, tmp_path_factory):
    """An ontology of the articles up to 7 May."""
    folder = tmp_path_factory.mktemp("news")
    news[news["time"] < "2024-05-08"].to_json(folder / "news.jsonl", orient="records", lines=True)
    build_ontology(out=folder / "ontology", news=[folder / "news.jsonl"])
    return folder / "ontology"


def one(history, ontology, documents=None, **options):
    [line] = profile([{"user": "ann"} | row for row in history], ontology, documents, **options).to_dict(
        "records"
    )
    return line


def weights(line):
    return {each["label"]: each["weight"] for each in line["interests"]}


def offered(line, field="id"):
    return [each[field] for each in line["recommendations"]]


def test_interests_halve_with_time_and_add_up(built):
    history = [
        {"time": "2024-01-01", "query": "sofa"},
        {"time": "2024-01-01", "query": "无线耳机"},
        {"time": "2024-01-15", "query": "sofas"},
    ]
    assert weights(one(history, built)) == {"sofa": 1.5, "无线耳机": 0.5}
    assert weights(one(history, built, at="2024-01-02", half_life=1)) == {"sofa": 0.5, "无线耳机": 0.5}


def test_interest_spreads_along_edges_and_says_from_where(built):
    line = one([{"document": SAW}], built)
    assert weights(line) == {"circular saw": 1, "saw": 0.5, "Tools": 0.25, "acme": 0.18}
    assert [each["via"] for each in line["interests"]] == [None, *["circular saw"] * 3]


def test_the_builds_own_documents_are_ranked_less_those_read_and_adult(built):
    line = one([{"document": SAW}], built)
    reasons = dict(zip(offered(line), offered(line, "reason"), strict=True))
    assert (offered(line)[0], reasons["A fine table saw"]) == ("7 in. saw", "Interest in “saw”")
    assert not {SAW, "Blue film"} & set(offered(line))


def test_new_documents_are_tagged_and_one_title_is_offered_once(built):
    titles = ["Red sofa", "Compact table saw", "COMPACT TABLE SAW", "Steel table saw", "Table saw porn"]
    documents = pd.DataFrame({"id": [*"abcde"], "title": titles})
    assert offered(one([{"title": "Steel table saw"}], built, documents)) == ["b"]


def test_an_id_that_the_build_gives_to_another_document_is_not_trusted(built):
    line = one([{"document": DRILL, "title": "Red sofa"}, {"document": "nobody knows"}], built)
    assert ("sofa" in weights(line), "hammer drill" in weights(line), line["unknown"]) == (True, False, 1)


def test_decisions_hold_and_nothing_is_written(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "ontology")
    decide(folder, ("saw", "reject"), ("acme", "rename", "Acme Inc."), ("couch", "merge", "sofa"))
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    line = one([{"document": SAW}, {"query": "couch"}, {"title": "My own table saw"}], folder)
    assert {"Acme Inc.", "sofa", "table saw"} <= set(weights(line))
    assert not {"saw", "couch", "porn saw"} & set(weights(line))
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_a_story_goes_on_with_its_next_event_and_never_a_reprint(early_news, news):
    recall, apology, inquiry = {"n05", "n06", "n07"}, {"n16", "n17"}, {"n22", "n23"}
    line = one([{"document": "n05"}], early_news, news)
    assert [id in event for id, event in zip(offered(line), (apology, inquiry), strict=True)] == [True] * 2
    assert offered(line, "reason")[0] == "Follows “岚驰X5因电池隐患被召回”"
    later = offered(one([{"document": "n06"}, {"document": "n17"}], early_news, news))
    assert later[0] in inquiry
    assert not (recall | apology) & set(later)


def test_an_article_that_only_the_history_describes_has_its_reprints_withheld(early_news, news):
    read = news.set_index("id").loc["n13"]
    ids = offered(one([read.to_dict()], early_news, news[news["id"] != "n13"]))
    assert ids[0] in {"n25", "n26"}
    assert not {"n14", "n15"} & set(ids)
    among_the_builds = offered(one([{"title": read["title"] + ", a wire says"}], early_news))
    assert not {"n13", "n14", "n15"} & set(among_the_builds)


def test_a_copy_that_appears_a_year_later_is_a_reprint(early_news, news):
    copy = news[news["id"] == "n05"].assign(id="copy", time="2025-06-01")
    assert offered(one([{"document": "n05"}], early_news, pd.concat([news[news["id"] < "n08"], copy]))) == []


def test_a_story_read_long_ago_yields_to_a_fresh_interest(early_news, news):
    history = [{"document": "n05", "time": "2024-05-06"}, {"query": "voltessa", "time": "2024-12-01"}]
    assert "Voltessa" in offered(one(history, early_news, news), "title")[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"user": "", "query": "secret"}, "line 1: the user is empty"),
        ({"user": "a", "query": "secret", "time": "secret"}, "line 1: the time is no whole date"),
        ({"user": "a", "query": "secret" * 200}, "longer than 1,000"),
        ({"user": "a", "page": "secret"}, "no documents and no queries"),
        ({"query": "secret"}, "no column user"),
    ],
)
def test_a_bad_history_is_explained_and_not_quoted(built, row, message):
    with pytest.raises(InputError, match=message) as error:
        profile([row], built)
    assert "secret" not in str(error.value)


def test_nothing_to_go_on_gives_empty_lists(built):
    assert profile([], built).empty
    assert offered(one([{"query": "sofa"}], built, [])) == []
    line = one([{"query": "sofa", "time": "2024-01-02"}], built, at="2024-01-01")
    assert (line["interests"], line["recommendations"]) == ([], [])


def test_the_command(giant, built, tmp_path):
    (tmp_path / "history.csv").write_text(
        f"用户;Date;Doc ID;Search\n陈静;2024-01-01;{SAW};\n7;2024-01-01;;sofa\n", "utf-8"
    )
    lines = giant("profile", built, tmp_path / "history.csv", "--top", 1, "--json").lines
    assert [(line["user"], *offered(line)) for line in lines] == [("陈静", "7 in. saw"), ("7", "A fine sofa")]
    assert "via circular saw" in giant("profile", built, tmp_path / "history.csv").stdout


def test_a_moment_before_the_whole_history_is_pointed_out(built, caplog):
    one([{"query": "sofa", "time": "2024-01-02"}], built, at="2023-01-01")
    assert "no row up to 2023-01-01" in caplog.text
