import shutil

import pytest

from tests.ontology.drafting import publish, shop


@pytest.fixture
def folder(built_shop, tmp_path):
    """A small shop's ontology after its first build."""
    return shutil.copytree(built_shop, tmp_path / "ontology")


@pytest.fixture(scope="session")
def built_shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    publish(
        folder,
        shop(),
        unclicked=[("circuler saw", 9), ("red sofa", 4), ("无线耳机价格", 3), ("zzz", 2)],
        dropped=["return policy"],
        substitutions=[("settee", "sofa")],
    )
    return folder
