import pytest


@pytest.fixture
def arguments(examples, tmp_path, monkeypatch, cache):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    (tmp_path / "terms.csv").write_text("Term\nmuffin pan\ntent\nquantum gravity\nmuffin pan\n")
    (tmp_path / "giant.toml").write_text('[placement]\nencoder = "lexical"\n')
    return "place", tmp_path / "terms.csv", "--taxonomy", examples / "shop/taxonomy.csv"


def test_a_line_for_each_term_in_order_or_a_table(giant, arguments, tmp_path):
    lines = giant(*arguments, "--config", tmp_path / "giant.toml", "--json").lines
    assert [line["term"] for line in lines] == ["muffin pan", "tent", "quantum gravity", "muffin pan"]
    assert lines[0]["parents"][0] | {"score": 1} == {"id": "t30", "label": "Bakeware", "score": 1}
    table = giant(*arguments, "--config", tmp_path / "giant.toml").stdout
    assert "(is already Tents)" in table
    assert "(belongs nowhere)" in table


def test_offline_the_error_names_the_way_out(giant, arguments, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    done = giant(*arguments, code=1, process=True)
    assert "no network" in done.stderr
    assert 'encoder = "lexical"' in done.stderr
    assert not done.stdout
