from pathlib import Path

import pytest

from giant.config import load_config
from giant.errors import InputError
from pipelines import config_reference


def test_paths_are_relative_to_the_file_and_the_command_line_wins(tmp_path):
    (tmp_path / "giant.toml").write_text(
        '\ufeffout = "o"\n[inputs]\nlogs = "a.csv"\ntaxonomy = "t.csv"\n'
        '[[exports]]\nformat = "csv"\nout = "x.csv"',
        "utf-8",
    )
    config = load_config(tmp_path / "giant.toml")
    assert (config.out, config.inputs.logs) == (tmp_path / "o", (tmp_path / "a.csv",))
    assert config.exports[0].out == tmp_path / "x.csv"
    inputs = config.given(None, logs=[Path("b.csv")], taxonomy=None).inputs
    assert (inputs.logs, inputs.taxonomy) == ((Path("b.csv"),), tmp_path / "t.csv")


def test_a_models_folder_is_relative_to_the_file_and_its_name_is_not(tmp_path):
    for name in ("models/small", "parser", "lexical"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "giant.toml").write_text(
        '[analysis]\nhanlp = "parser"\n'
        '[placement]\nencoder = ["models/small", "./missing", "owner/model", "lexical"]'
    )
    config = load_config(tmp_path / "giant.toml")
    folders = str(tmp_path / "models/small"), str(tmp_path / "missing")
    assert config.placement.encoder == (*folders, "owner/model", "lexical")
    assert config.analysis.hanlp == str(tmp_path / "parser")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[privacy]\nmin_user = 2", "Did you mean privacy.min_users"),
        ("[privacy]\nmin_users = 0", "privacy.min_users: Input should be greater"),
        ("[privacy", "not TOML"),
    ],
)
def test_a_wrong_config_is_explained(tmp_path, text, message):
    (tmp_path / "giant.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_config(tmp_path / "giant.toml")


def test_the_reference_is_current():
    assert config_reference.PAGE.read_text("utf-8") == config_reference.reference()
