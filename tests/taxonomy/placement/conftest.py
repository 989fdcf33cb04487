import pytest

from giant.taxonomy.placement.settings import PlacementSettings


@pytest.fixture(scope="session")
def lexical():
    return PlacementSettings(encoder="lexical")


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")
