"""Growing a forest, and reading it."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock
from scipy import sparse

from giant import Forest, add_articles
from giant.errors import GiantError, InputError
from giant.events import growing
from giant.events.forest import FOREST
from giant.events.forest import growing as writing
from giant.events.timeline import branches
from giant.events.trees import grow_tree


@pytest.fixture
def news(examples):
    return pd.read_json(examples / "news.jsonl", lines=True, dtype=False)


def places(folder):
    return {e["id"]: (e["story"], e["parent"]) for e in Forest(folder).hot(None)}


def event_of(folder, words):
    events = Forest(folder).hot(None, 99)
    return next(e for e in events if any(words in article["title"] for article in e["articles"]))


def test_the_command_adds_articles_and_prints_trees_and_the_hot_list(giant, examples, news, tmp_path):
    lines = giant("stories", examples / "news.jsonl", "--out", tmp_path, "--json").lines
    assert [line["id"] for line in lines] == news.id.tolist()
    trees = giant("stories", "--out", tmp_path, "--trees", "--json").lines
    assert {
        (a["id"], e["id"], tree["id"]) for tree in trees for e in tree["events"] for a in e["articles"]
    } == {(line["id"], line["event"], line["story"]) for line in lines}
    recall, lawsuit = event_of(tmp_path, "Voltessa recalls"), event_of(tmp_path, "Customers sue")
    assert (recall["parent"], lawsuit["parent"]) == (None, recall["id"])
    assert recall["time"] == "2024-05-07T16:05:00+00:00"
    hot = giant("stories", "--out", tmp_path, "--json", "--top", 3).lines
    assert len(hot) == 3
    assert hot[0]["heat"] > hot[1]["heat"] > hot[2]["heat"] > recall["heat"]
    printed = giant("stories", "--out", tmp_path, "--story", lawsuit["id"]).stdout.splitlines()
    assert "voltessa" in printed[0]
    assert printed[1].endswith(f"{recall['phrase']}  (3)")
    assert "No story or event" in giant("stories", "--out", tmp_path, "--story", "x", code=2).stderr
    assert "holds no forest" in giant("stories", "--out", tmp_path / "other", code=2).stderr


def test_old_events_keep_their_ids_and_places_and_an_article_counts_once(news, tmp_path):
    first = add_articles(news[:20], tmp_path)
    before = places(tmp_path)
    both = add_articles(pd.concat([news, news[:5]]), tmp_path)
    assert both[:20].drop(columns="new").equals(first.drop(columns="new"))
    assert both.new.sum() == len(news) - 20
    assert before.items() < places(tmp_path).items()
    assert sum(event["article_count"] for event in Forest(tmp_path).hot(None)) == len(news)
    assert event_of(tmp_path, "Customers sue")["parent"] == event_of(tmp_path, "Voltessa recalls")["id"]


def test_the_order_of_the_file_does_not_matter(news, tmp_path):
    add_articles(news, tmp_path / "a")
    add_articles(news[::-1], tmp_path / "b")
    assert list(Forest(tmp_path / "a").trees()) == list(Forest(tmp_path / "b").trees())


def test_missing_parts_and_bad_dates_wreck_nothing(news, tmp_path, caplog):
    recalls = news.index[news.title.str.startswith("Voltessa recalls")]
    news.loc[recalls[1:], "time"] = ["1213-01-01", ""]
    news.loc[news.title.str.startswith("乌镇"), ["title", "time"]] = ""
    empty = pd.DataFrame([{"id": "empty", "time": "", "title": "", "text": ""}])
    assert len(add_articles(pd.concat([news, empty]), tmp_path)) == len(news) + 1
    assert "empty: 1; missing time: 3; absurd time: 1" in caplog.text
    assert event_of(tmp_path, "Voltessa recalls")["time"] == "2024-05-07T16:05:00+00:00"
    untitled = event_of(tmp_path, "乌镇景区开通夜间游船")
    assert untitled["time"] is None
    assert "乌镇" in untitled["phrase"]


def test_a_stream_without_dates_is_ranked_by_its_counts(news, tmp_path):
    for part in (news[:9], news[9:]):
        add_articles(part[["id", "title"]], tmp_path)
    heats = [event["heat"] for event in Forest(tmp_path).hot(None)]
    assert heats == sorted((event["article_count"] for event in Forest(tmp_path).hot(None)), reverse=True)


def test_an_undated_event_is_colder_than_one_from_before_1970(tmp_path):
    add_articles(pd.DataFrame({"time": ["1950-01-01", ""], "title": ["Dam opens", "Gold rises"]}), tmp_path)
    assert [event["heat"] for event in Forest(tmp_path).hot()] == [1, 0]


@pytest.mark.parametrize(("time", "joins"), [("2024-05-14", True), ("2024-09-01", False)])
def test_a_dormant_story_leaves_the_index(news, tmp_path, monkeypatch, time, joins):
    monkeypatch.setattr(growing, "ALWAYS_ACTIVE", 0)
    stories = add_articles(news, tmp_path).story
    late = news[news.title.str.startswith("Customers sue")][:1].assign(id="late", time=time)
    assert add_articles(late, tmp_path).story.isin(stories).item() == joins


def test_a_failed_run_changes_nothing(news, tmp_path):
    add_articles(news[:9], tmp_path / "forest")
    before = (tmp_path / "forest" / FOREST).read_bytes()
    (tmp_path / "giant.toml").write_text('[phrases]\nmodel = "missing"')  # fails after the articles went in
    with pytest.raises(InputError, match="holds no model"):
        add_articles(news, tmp_path / "forest", config=tmp_path / "giant.toml")
    assert (tmp_path / "forest" / FOREST).read_bytes() == before


def test_a_writer_keeps_out_writers_but_not_readers(news, tmp_path):
    add_articles(news[:9], tmp_path)
    before = places(tmp_path)
    with writing(tmp_path) as database:
        database.execute("DELETE FROM events")
        assert places(tmp_path) == before
    with FileLock(tmp_path / ".lock"), pytest.raises(GiantError, match="Another giant stories is running"):
        add_articles(news, tmp_path)


def test_foreign_and_newer_folders_are_left_alone(news, tmp_path):
    add_articles(news[:2], tmp_path / "forest")
    with pytest.raises(InputError, match="holds something else"):
        add_articles(news, tmp_path)
    with closing(sqlite3.connect(tmp_path / "forest" / FOREST)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="newer version"):
        add_articles(news, tmp_path / "forest")


def test_an_event_extends_the_one_it_resembles_or_hangs_from_the_root():
    events = pd.DataFrame({"event": [1, 2, 3, 4, 5], "time": [0, 1e5, 2e5, 3e5, 4e5], "strength": 0.0})
    events["depth"] = [0, *[np.nan] * 4]
    rows = [[1, 0, 0, 0], [0.6, 0.8, 0, 0], [0.6, 0, 0.8, 0], [0, 1, 0, 0], [0, 0, 0, 1]]
    parents = {event: parent for parent, *_, event in grow_tree(events, sparse.csr_matrix(rows))}
    assert parents == {2: 1, 3: 1, 4: 2, 5: None}


def test_a_timeline_shows_each_branch():
    parents = {"a": None, "b": "a", "c": "a", "d": "b", "e": "a"}
    events = [{"id": id, "parent": parent} for id, parent in parents.items()]
    assert branches(events) == ["●  ", "├● ", "├┼●", "│● ", "●  "]
    assert branches([{"id": "early", "parent": "late"}, {"id": "late", "parent": None}]) == ["├●", "● "]


def test_a_forest_given_as_an_ontology_names_the_missing_step(giant, tmp_path):
    (tmp_path / "forest.sqlite").touch()
    assert "giant build --news" in giant("show", tmp_path, code=2).stderr
