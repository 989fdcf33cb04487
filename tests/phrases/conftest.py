import pandas as pd
import pytest

from giant.phrases.miner import mine_groups
from giant.phrases.model import PhraseModel
from giant.phrases.settings import PhraseSettings
from giant.text.analyzers import load_analyzer


@pytest.fixture(scope="session")
def analyzer():
    return load_analyzer()


@pytest.fixture(scope="session")
def model():
    return PhraseModel.load()


@pytest.fixture(scope="session")
def mine_one(analyzer, model):
    """Mine one query and its titles with the bundled model."""

    def mine(query, *titles, **settings):
        groups = pd.DataFrame({"queries": [[query] if query else []], "titles": [list(titles)]})
        return mine_groups(groups, analyzer, PhraseSettings(**settings), model).iloc[0]

    return mine


@pytest.fixture(scope="session")
def example_groups(examples):
    """A group for each query of both example logs."""
    log = pd.concat([pd.read_csv(examples / name / "clicks.csv", dtype=str) for name in ("shop", "portal")])
    groups = log.fillna("").groupby("query").agg(titles=("title", list), category=("category", "first"))
    return groups.assign(queries=[[query] for query in groups.index]).reset_index(drop=True)
