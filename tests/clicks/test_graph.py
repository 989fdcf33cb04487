import numpy as np
import pytest
from scipy import sparse

from giant.clicks import graph


@pytest.mark.parametrize("density", [0, 0.05, 0.9])
def test_cells_looked_up_in_blocks_are_those_of_the_dense_product(density, monkeypatch):
    for name in ("_LOOKUPS", "_DOTS", "_PRODUCT_CELLS"):
        monkeypatch.setattr(graph, name, 37)
    random = np.random.default_rng(0)
    left, right = (
        random.random(shape) * (random.random(shape) < density) for shape in ((40, 300), (300, 30))
    )
    rows, columns = random.integers(40, size=500), random.integers(30, size=500)
    assert (graph.values_at(sparse.csr_array(left), rows, 10 * columns) == left[rows, 10 * columns]).all()
    for look_up in (graph.product_at, graph.dots_at):
        found = look_up(sparse.csr_array(left), sparse.csr_array(right), rows, columns)
        np.testing.assert_allclose(found, (left @ right)[rows, columns])
