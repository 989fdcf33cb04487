import json
from xml.etree import ElementTree

import pandas as pd
import pytest

import giant as api
from giant.errors import InputError

THINGS = "tent kettle hammock blender skillet lantern backpack stove cooler knife grill toaster".split()
LOOKS = "red blue small large steel folding electric travel".split()


def test_mine_answers_each_group_in_order_and_shows_its_work(giant, examples, tmp_path):
    groups = [json.loads(line) for line in (examples / "groups.jsonl").read_text("utf-8").splitlines()]
    lines = giant("mine", examples / "groups.jsonl", "--explain", "--pictures", tmp_path, "--json").lines
    assert [line["id"] for line in lines] == [group["id"] for group in groups]
    assert (lines[0]["kind"], lines[0]["phrase"]) == ("concept", "outdoor trail camera")
    assert [lines[0]["words"][word] for word in lines[0]["tour"]] == ["outdoor", "trail", "camera"]
    assert len(list(tmp_path.glob("*.svg"))) == len(groups)
    assert "caamera" in {text.text for text in ElementTree.parse(tmp_path / "1.svg").iterfind(".//{*}text")}


def test_mining_never_reads_the_answers(examples):
    groups = pd.read_json(examples / "groups.jsonl", lines=True)
    misled = groups.assign(kind="entity", phrase="wrong")
    pd.testing.assert_frame_equal(api.mine(misled), api.mine(groups[["id", "queries", "titles"]]))


def test_evaluate(giant, examples):
    [line] = giant("evaluate", "phrases", examples / "groups.jsonl", "--json").lines
    assert line["groups"] == 6
    assert line["concept_f1"] >= 0.75


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": "a", "text": "tent"}', "no queries or titles"),
        ('{"id": "a", "queries": ["tent"]}\n{"id": "b", "quer', "line 2"),
    ],
)
def test_bad_groups_are_named(giant, tmp_path, text, message):
    (tmp_path / "groups.jsonl").write_text(text)
    assert message in giant("mine", tmp_path / "groups.jsonl", code=2).stderr


def test_a_folder_that_is_no_model_is_neither_read_nor_written(examples, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds no model"):
        api.mine(examples / "groups.jsonl", model=tmp_path)
    with pytest.raises(InputError, match="holds something else"):
        api.train_phrases([examples / "shop" / "clicks.csv"], tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def test_adapting_learns_a_house_style_and_keeps_the_rest(giant, examples, tmp_path):
    rows = [
        {"queries": [f"{look} {thing} deluxe"], "titles": [f"{look} {thing} deluxe"], "kind": "concept"}
        | {"phrase": f"{look} {thing}"}
        for thing in THINGS
        for look in LOOKS
    ]
    pd.DataFrame(rows).to_json(tmp_path / "labels.jsonl", orient="records", lines=True)
    data = (examples / "shop" / "clicks.csv", tmp_path / "labels.jsonl")
    [report] = giant("train", "phrases", *data, "--out", tmp_path / "model", "--json").lines
    assert (report["labelled"], report["scored_on"]) == (96, "labelled groups")
    assert report["weak_labels"] > 50
    assert report["after"]["concept_f1"] > report["before"]["concept_f1"] + 0.3
    kept, bundled = (
        api.evaluate_phrases(examples / "groups.jsonl", model=m) for m in (tmp_path / "model", None)
    )
    assert kept["accuracy"] >= bundled["accuracy"]


def test_training_from_nothing(examples, tmp_path):
    with pytest.raises(InputError, match="needs 100 labels"):
        api.train_phrases([examples / "groups.jsonl"], tmp_path, from_scratch=True)
    rows = [(f"best {look} {thing}", f"Acme {look} {thing} with Case") for look in LOOKS for thing in THINGS]
    logs = [examples / "shop" / "clicks.csv", pd.DataFrame(rows, columns=["query", "title"])]
    report = api.train_phrases(logs, tmp_path, from_scratch=True)
    assert report["before"] is None
    assert report["after"]["exact_match"] > 0.6
    group = pd.DataFrame({"queries": [["best camping tent"]], "titles": [["Alderpeak Camping Tent"]]})
    assert api.mine(group, model=tmp_path).phrase[0] == "camping tent"
