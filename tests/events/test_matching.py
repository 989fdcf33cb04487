import json

import numpy as np
import pandas as pd
import pytest

from giant import match, train_matcher
from giant.errors import InputError
from giant.events.concept_graph import GraphMaker
from giant.events.pairs import LEVELS, read_pairs
from giant.events.settings import EventSettings
from giant.events.terms import read_terms


@pytest.fixture
def pairs(examples):
    return pd.DataFrame(map(json.loads, (examples / "pairs.jsonl").read_text("utf-8").splitlines()))


def test_the_command_answers_the_examples(giant, examples, pairs):
    lines = pd.DataFrame(giant("match", examples / "pairs.jsonl", "--json").lines)
    assert lines.id.tolist() == pairs.id.tolist()
    assert lines[LEVELS].round().to_numpy().tolist() == pairs[LEVELS].to_numpy().tolist()


def test_an_answer_depends_on_neither_the_order_nor_the_other_pairs(pairs):
    together = match(pairs)[LEVELS].to_numpy()
    swapped = match(pairs.rename(columns={"a": "b", "b": "a"}))[LEVELS].to_numpy()
    assert swapped == pytest.approx(together, abs=2e-4)
    assert match(pairs[3:4])[LEVELS].to_numpy() == pytest.approx(together[3:4], abs=2e-4)
    assert (together[:, 0] <= together[:, 1]).all()


def test_nothing_to_compare(pairs):
    blank = match(pd.DataFrame({"a": ["", "{not json"], "b": ["", "..."]}))
    assert blank.to_numpy().tolist() == [["1", 0, 0], ["2", 0, 0]]
    assert match(pairs[:0]).empty


def test_a_vertex_compares_the_sentences_that_mention_its_keyword():
    table = pd.DataFrame({"a": ["glacier\nvolcano erupts."], "b": ["glacier\nvolcano sleeps."]})
    _, articles, rows = read_pairs(table, EventSettings())
    jaccard = GraphMaker(read_terms(articles, None), siamese=False)(rows).features[:, 3]
    # erupts, sleeps; volcano; glacier, the titles
    assert sorted(jaccard.tolist()) == pytest.approx([0, 0, 1 / 3, 1, 1], abs=1e-4)


@pytest.mark.parametrize("options", [{}, {"siamese": True}])
def test_training_learns_the_sites_own_meaning(pairs, tmp_path, options):
    coarse = pd.concat([pairs.assign(same_event=pairs.same_story)] * 5)
    coarse.to_json(tmp_path / "pairs.jsonl", orient="records", lines=True)
    report = train_matcher([tmp_path / "pairs.jsonl"], tmp_path / "model", **options)
    assert report["after"]["same_event"] == 1 > report["before"]["same_event"]
    answers = match(pairs, model=tmp_path / "model").same_event
    assert np.array_equal(answers.round(), pairs.same_story)


def test_the_command_trains_on_labelled_articles(giant, tmp_path):
    rows = [(f"s{n // 4} e{n // 2} report r{n}", n // 2, n // 4) for n in range(40)]
    pd.DataFrame(rows, columns=["title", "event", "story"]).to_csv(tmp_path / "news.csv", index=False)
    (report,) = giant("train", "matcher", tmp_path / "news.csv", "--out", tmp_path / "model", "--json").lines
    assert report["after"] == {"same_event": 1, "same_story": 1}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,same_event\nx,y,1\nx,z,maybe\n", "line 3"),
        ("a,b,same_event\nx,y,1\n", "same answer"),
        ("a,b\nx,y\n", "nothing to learn"),
        ("id,title\n1,x\n2,y\n", "nothing to learn"),
    ],
)
def test_unusable_labels_are_refused(tmp_path, content, message):
    (tmp_path / "data.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        train_matcher([tmp_path / "data.csv"], tmp_path / "model")


def test_another_folder_is_not_written_to(examples, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds something else"):
        train_matcher([examples / "pairs.jsonl"], tmp_path)


def test_a_chinese_title_may_end_in_a_space(pairs):
    long = pairs[3:4].assign(a=pairs.b[3] + "事故原因正在调查。" * 5)
    spaced = long.assign(a=long.a.str.replace("\n", " "))
    assert match(spaced).equals(match(long))
