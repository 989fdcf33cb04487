import hashlib
import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from giant import Ontology, build_ontology, export
from giant.config import Config


def nodes_of(folder):
    export(folder, "jsonl", folder.with_suffix(".jsonl"))
    return [json.loads(line) for line in folder.with_suffix(".jsonl").read_text("utf-8").splitlines()]


def parents(nodes, label):
    labels = {node["id"]: node["label"] for node in nodes}
    [node] = [node for node in nodes if node["label"] == label and node["kind"] == "concept"]
    return {labels[edge["to"]] for edge in node["edges"] if edge["type"] == "isA"}


@pytest.fixture(scope="module")
def logs(examples):
    return [examples / name / "clicks.csv" for name in ("shop", "portal")]


@pytest.fixture(scope="module")
def built(giant, logs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build") / "ontology"
    return folder, giant("build", *logs, "--out", folder, "--json", process=True).lines[0]


def test_a_log_in_two_languages_becomes_a_hierarchy(built):
    nodes = nodes_of(built[0])
    assert "tent" in parents(nodes, "camping tent")
    assert "Tents" in parents(nodes, "tent")
    assert any(parent.endswith("电影") for parent in parents(nodes, "科幻电影"))
    assert not [node for node in nodes if node["label"] in ("order status", "login")]
    assert built[1]["nodes"] == pd.Series([node["kind"] for node in nodes]).value_counts().to_dict()
    assert built[1]["log"]["rows_dropped"].keys() == {"no_click"}
    assert {"reading", "grouping", "mining", "storing"} <= built[1]["seconds"].keys()


def test_the_record_names_the_inputs_and_models(built, logs):
    record = Ontology(built[0]).record()
    assert [file["sha256"] for file in record["inputs"]] == [
        hashlib.sha256(f.read_bytes()).hexdigest() for f in logs
    ]
    assert len(record["models"]["phrases"]) == 64
    assert record["config"]["privacy"]["min_users"] == 3


def test_the_order_and_split_of_rows_change_nothing(built, logs, tmp_path):
    rows = pd.concat([pd.read_csv(log, dtype=str) for log in logs]).sample(frac=1, random_state=0)
    for part in range(3):
        rows[part::3].to_csv(tmp_path / f"part{part}.csv", index=False)
    build_ontology([tmp_path / "part*.csv", tmp_path / "part0.csv"], tmp_path / "new")
    assert nodes_of(tmp_path / "new") == nodes_of(built[0])
    refreshed = build_ontology(tmp_path / "part*.csv", shutil.copytree(built[0], tmp_path / "old"))
    assert not any(refreshed["changes"].values())


def test_a_newly_blocked_word_leaves_at_once(built, logs, tmp_path):
    folder = shutil.copytree(built[0], tmp_path / "ontology")
    assert "hammock" in json.dumps(nodes_of(folder))
    build_ontology(logs, folder, config=Config.model_validate({"privacy": {"block": ["hammock"]}}))
    assert "hammock" not in json.dumps(nodes_of(folder))


@pytest.mark.parametrize(("query", "nodes"), [("tents", {"concept": 1}), ("who won the cup in 1998", {})])
def test_a_log_of_one_row(tmp_path, query, nodes):
    (tmp_path / "log.csv").write_text(f"query,title\n{query},Camping Tents\n")
    assert build_ontology(tmp_path / "log.csv", tmp_path / "ontology")["nodes"] == nodes


@pytest.mark.parametrize(
    ("text", "message"), [("", "is empty"), ("query,clicks\ntent,3\n", "title"), (None, "no such file")]
)
def test_bad_input_leaves_the_ontology_as_it_was(giant, built, tmp_path, text, message):
    if text is not None:
        (tmp_path / "log.csv").write_text(text)
    before = nodes_of(built[0])
    assert message in giant("build", tmp_path / "log.csv", "--out", built[0], code=2).stderr
    assert nodes_of(built[0]) == before


def test_a_folder_that_holds_something_else_is_refused(giant, logs, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    giant("build", logs[0], "--out", tmp_path, code=2)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.txt"]


def test_the_example_project_builds_from_anywhere(giant, tmp_path):
    giant("init", tmp_path / "new")
    config = tmp_path / "new" / "giant.toml"
    config.write_text(config.read_text().replace('"auto"', '"lexical"'))
    done = giant("build", "--config", config)
    assert "\x1b" not in done.stderr + done.stdout
    exports = {file.name for file in (config.parent / "exports").iterdir()}
    assert exports == {"ontology.jsonl", "synonyms.txt", "additions.ttl"}
    assert "Tents" in parents(nodes_of(config.parent / "ontology"), "camping tent")


@pytest.mark.parametrize("name", ["giant.toml", "examples"])
def test_init_overwrites_nothing(giant, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert name in giant("init", tmp_path, code=2).stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "mine"}


@pytest.mark.parametrize("command", [["--help"], ["show", "{}"], ["export", "{}", "--format", "jsonl"]])
def test_reading_commands_do_not_load_torch(built, command):
    arguments = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "giant",
        *(part.format(built[0]) for part in command),
    ]
    imports = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=True).stderr
    assert "giant.cli" in imports
    assert " torch" not in imports
