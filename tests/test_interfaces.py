"""The commands and `import giant`, as a whole."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import typer

import giant as package
from giant.cli import app

COMMANDS = typer.main.get_command(app).commands
REFERENCE = (Path(__file__).parent.parent / "docs/commands.md").read_text("utf-8")
NOT_RUN = ("init", "serve", "train")  # the first is the fixture; the others' own tests wait for them


@pytest.fixture(scope="module")
def project(giant, tmp_path_factory):
    folder = tmp_path_factory.mktemp("interfaces") / "my-project"
    giant("init", folder)
    giant("build", folder / "examples/shop/clicks.csv", "--out", folder / "ontology")
    (folder / "offline.toml").write_text('[placement]\nencoder = "lexical"\n')
    return folder


@pytest.mark.parametrize("name", [name for name in COMMANDS if name not in NOT_RUN])
def test_an_example_runs_as_printed(giant, project, monkeypatch, name):
    monkeypatch.chdir(project)
    for command in getattr(COMMANDS[name], "commands", {name: COMMANDS[name]}).values():
        for step in re.search(r"Example: (.*)", command.help)[1].split(" && "):
            giant(*shlex.split(step)[1:], *(["--config", "offline.toml"] if name == "place" else []))


def test_the_list_of_commands_cuts_no_summary_short(giant):
    assert "..." not in giant("--help").stdout.partition("Commands:")[2]


def test_bash_completes_an_option_and_its_value(giant, monkeypatch):
    monkeypatch.setenv("_GIANT_COMPLETE", "complete_bash")
    for typed, offered in [("giant export --form", "--format"), ("giant export --format sk", "skos")]:
        monkeypatch.setenv("COMP_WORDS", typed)
        monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
        assert giant().stdout.split() == [offered]


def test_the_reference_has_every_command_and_every_name():
    assert [name for name in COMMANDS if f"| `{name} " not in REFERENCE] == []
    for name in dir(package):
        assert getattr(package, name).__name__ == name
        assert re.search(rf"[`.]{name}[`(]", REFERENCE), name


def test_reading_a_config_loads_no_heavy_library():
    code = "import sys, giant.config; assert not {'pandas', 'scipy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_dataframe_gives_what_its_file_gives(project, tmp_path):
    log, taxonomy = (project / f"examples/shop/{name}.csv" for name in ("clicks", "taxonomy"))
    assert package.check(pd.read_csv(log))["connectivity"] == package.check(log)["connectivity"]
    package.build_ontology(log, tmp_path / "file")
    package.build_ontology(pd.read_csv(log), tmp_path / "frame")
    by_file, by_frame = (package.Ontology(tmp_path / name).to_frames()[0] for name in ("file", "frame"))
    pd.testing.assert_frame_equal(by_frame, by_file)
    by_file, by_frame = (package.embed(each, epochs=1).vectors for each in (taxonomy, pd.read_csv(taxonomy)))
    assert (by_frame == by_file).all()


def test_a_round_of_review_from_python(project, tmp_path):
    for _ in range(2):
        package.build_ontology(project / "examples/shop/clicks.csv", tmp_path)
    ontology = package.Ontology(tmp_path)
    id = ontology.lookup("camping tent")[0]["id"]
    package.decide(ontology, pd.DataFrame({"id": [id], "decision": "rename", "value": "shelter"}))
    package.rollback(tmp_path)
    package.export(tmp_path, out=tmp_path / "nodes.csv")
    assert "shelter" in (tmp_path / "nodes.csv").read_text("utf-8")
    assert package.embed(ontology, epochs=1).neighbours("shelter", 1)


def test_a_dataframe_of_triples_is_embedded():
    triples = pd.DataFrame({"subject": ["a", "b"], "predicate": "isA", "object": ["b", "c"]})
    assert package.embed(triples, epochs=1).graph.nodes["id"].tolist() == ["a", "b", "c"]
