import pytest

from giant.cli.log_options import with_options
from giant.config import Config
from giant.errors import InputError

LOG = "kw,title\ndrill,Drill\ndrills,Drill\nsaw,Saw\njane@example.com,Saw\naxe,Axe\n"


def test_check_reports_rows_columns_and_connectivity(giant, save):
    config = save('[privacy]\nblock = ["axe"]\n')
    done = giant("check", save(LOG), "--column", "query=kw", "--config", config, "--json")
    [report] = done.lines
    assert report["columns"] == {"query": "kw", "title": "title"}
    assert (report["rows_kept"], report["rows_dropped"]) == (3, {"private": 1, "blocked": 1})
    assert (report["connectivity"]["components"], report["connectivity"]["largest_component"]) == (2, 0.667)
    assert any("category" in line for line in report["cannot_yield"])
    assert "jane" not in done.stdout + done.stderr


def test_check_still_reports_on_a_log_that_a_build_would_refuse(giant, save):
    done = giant("check", save("query,url\ndrill,https://example.com/\n"), code=2)
    assert "dropped: no title" in done.stdout
    assert "--titles" in done.stderr


def test_options_lie_over_the_config():
    config = Config(log={"columns": {"query": "a", "title": "b"}, "since": "2025-02-01"})
    settings = with_options(config, ["query=c=d"], "gbk").log
    assert (settings.columns, settings.encoding, settings.since) == (
        {"query": "c=d", "title": "b"},
        "gbk",
        config.log.since,
    )
    with pytest.raises(InputError, match="COLUMN is one of query"):
        with_options(config, ["kw=query"])
    with pytest.raises(InputError, match="since is later than until"):
        with_options(config, until="2025-01-01")


def test_check_reads_the_files_that_a_build_would(giant, tmp_path):
    (tmp_path / "log-1.csv").write_text("query,url\ndrill,/drill\n")
    (tmp_path / "crawl.csv").write_text("url,title\n/drill,Drill\n")
    config = tmp_path / "giant.toml"
    config.write_text('[inputs]\nlogs = ["log-*.csv", "log-1.csv"]\ntitles = "crawl.csv"\n')
    [report] = giant("check", "--config", config, "--json").lines
    assert (report["rows_read"], report["rows_kept"]) == (1, 1)
    assert "Name a log" in giant("check", code=2).stderr
