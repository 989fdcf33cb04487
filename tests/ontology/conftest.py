import pytest

from tests.ontology.drafting import publish, shop


@pytest.fixture
def folder(tmp_path):
    """A small shop's ontology, built once."""
    folder = tmp_path / "ontology"
    publish(
        folder,
        shop(),
        unclicked=[("circuler saw", 9), ("red sofa", 4), ("无线耳机价格", 3), ("zzz", 2)],
        dropped=["return policy"],
        substitutions=[("settee", "sofa")],
    )
    return folder
