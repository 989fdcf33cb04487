import json

import pandas as pd
import pytest

from giant.errors import InputError
from pipelines.holdout import training_log, without_test_groups

LOG = pd.DataFrame(
    [
        ("Work-Benches", "Steel bench"),
        ("storm news", "颱風登陸廣東！"),
        ("garage table", "Oak Workbench"),
        ("drill", "Cordless drill"),
        ("null", "???"),
    ],
    columns=["query", "title"],
)


@pytest.fixture
def data(tmp_path):
    groups = {
        "shop_test": {"queries": ["workbench"], "titles": ["Oak workbench", "..."]},
        "events_test": {"queries": [], "titles": ["台风登陆广东"]},
        "shop_train": {"queries": ["drill"], "titles": ["Cordless drill"]},
    }
    (tmp_path / "phrases").mkdir()
    (tmp_path / "logs").mkdir()
    for name, group in groups.items():
        (tmp_path / "phrases" / f"{name}.jsonl").write_text(json.dumps(group) + "\n")
    return tmp_path


def test_rows_that_repeat_a_test_text_in_any_spelling_are_taken_out(data):
    assert list(without_test_groups(LOG, data)["query"]) == ["drill", "null"]


def test_headlines_need_no_query_column(data):
    kept = without_test_groups(LOG[["title"]], data)
    assert list(kept["title"]) == ["Steel bench", "Cordless drill", "???"]


@pytest.mark.parametrize("file", ["shop.csv", "shop.csv.gz"])
def test_a_training_log_is_read_as_text_without_them(data, file):
    LOG.to_csv(data / "logs" / file, index=False)
    assert list(training_log(data, "shop")["query"]) == ["drill", "null"]


def test_nothing_passes_unchecked(data):
    with pytest.raises(InputError, match="_test"):
        without_test_groups(LOG, data / "logs")
    with pytest.raises(ValueError, match="neither"):
        without_test_groups(LOG.rename(columns=str.upper), data)
    with pytest.raises(InputError, match="logs/absent"):
        training_log(data, "absent")
