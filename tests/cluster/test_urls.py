import fsspec
import pytest

from giant.clicks.reading import read_log
from giant.config import Config, load_config
from giant.errors import InputError
from giant.locations import Url
from giant.provenance import describe_run, find_inputs


@pytest.fixture
def bucket():
    system = fsspec.filesystem("memory")
    system.pipe("/logs/1.csv", b"query,doc_id\ndrill,1\n")
    system.pipe("/logs/2.csv", b"query,doc_id\nsaw,2\n")
    system.pipe("/logs/titles.txt", b"doc_id,title\n1,Red Drill\n2,Hand Saw\n")
    yield "memory://logs"
    system.rm("/logs", recursive=True)


def read(logs, titles=None):
    config = Config().given("out", logs=logs, titles=titles)
    inputs, _ = find_inputs(config)
    return read_log(inputs.logs, config.log, config.privacy, inputs.titles)


def test_a_log_and_its_titles_may_be_urls_with_wildcards(bucket):
    log = read(f"{bucket}/*.csv", f"{bucket}/titles.txt")
    assert log.documents.title.tolist() == ["Red Drill", "Hand Saw"]
    assert [file["file"] for file in log.report["files"]] == [f"{bucket}/1.csv", f"{bucket}/2.csv"]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("memory://logs/*.tsv", r"memory://logs/\*.tsv: there is no such file"),
        ("memory://logs/3.csv", "memory://logs/3.csv: there is no such file"),
        ("memory://logs/titles.txt", "^memory://logs/titles.txt has no column query"),
        ("nosuch://logs/1.csv", "nosuch://logs/1.csv cannot be fetched"),
    ],
)
def test_an_error_names_the_url(bucket, url, message):
    with pytest.raises(InputError, match=message):
        read(url)


def test_the_record_keeps_no_password_or_signature(tmp_path):
    logs = ["sftp://ann:secret@host.invalid/a.csv", "https://host.invalid/b.csv?signature=secret"]
    (tmp_path / "giant.toml").write_text(f"[inputs]\nlogs = {logs}")
    config = load_config(tmp_path / "giant.toml")
    assert config.inputs.logs == tuple(map(Url, logs))
    record = describe_run(config.inputs, config)  # fetches nothing
    assert record["inputs"][0]["file"] == "sftp://host.invalid/a.csv"
    assert "secret" not in str(record)
