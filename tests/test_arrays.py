import numpy as np
import pytest
from scipy import sparse

import wslab as ws
from wslab import WslabError
from wslab._base import arrays, products
from wslab.metrics import METRICS
from wslab.weighting import WEIGHTINGS


@pytest.mark.parametrize(
    ("shape", "density"), [((9, 8), 0.5), ((900, 600), 0.5), ((3e3, 3e3), 0.03)]
)
def test_product_by_each_route(shape, density):
    random = np.random.default_rng(0)
    rows, columns = map(int, shape)
    a = (random.random((rows, columns), np.float32) < density).astype(np.int8)
    a[:2] = a[-2:] = 0
    b = random.random((columns, 70))
    np.testing.assert_allclose(products.product(sparse.csr_array(a), b), a @ b)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_normalise_leaves_a_row_of_zeros(form):
    found = arrays.normalise(form(np.array([[3, -4], [0, 0]])))
    np.testing.assert_allclose(arrays.dense(found), [[0.6, -0.8], [0, 0]])


def test_a_table_too_large_for_memory_is_refused():
    with pytest.raises(WslabError, match=r"80\.0 GB.*ask for less"):
        arrays.check_fits(100_000, 100_000, "A table", "ask for less")


@pytest.fixture
def counts():
    cells = np.random.default_rng(1).poisson(0.4, (60, 50))
    cells[[0, 30, 31, 59]] = 0
    return ws.Space(sparse.csr_array(cells), map(str, range(60)), map(str, range(50)))


@pytest.mark.parametrize("name", WEIGHTINGS)
def test_weighting_in_blocks_changes_no_cell(counts, name, monkeypatch):
    whole = counts.weight(name).to_frame()
    monkeypatch.setattr(arrays, "BLOCK", 70)
    assert counts.weight(name).to_frame().equals(whole)


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_in_blocks_changes_no_distance(counts, name, monkeypatch):
    words = list(counts.rows[counts.filled])
    whole = counts.distances(words[:3], words, name)
    monkeypatch.setattr(arrays, "BLOCK", 70)
    np.testing.assert_allclose(counts.distances(words[:3], words, name), whole, atol=1e-12)


@pytest.mark.parametrize("room", [0, 100, 100_000])
def test_stacking_needs_no_good_guess(counts, room):
    blocks = (counts.matrix[start : start + 7] for start in range(0, 60, 7))
    assert np.array_equal(arrays.stacked(blocks, room).toarray(), counts.matrix.toarray())


@pytest.mark.parametrize("few", [1, 9])
def test_dot_products_with_a_large_sparse_matrix(few):
    b = sparse.random_array((700, 600), density=0.3, rng=0, format="csr")
    expected = b[:few].toarray() @ b.toarray().T
    np.testing.assert_allclose(products.dot(b[:few], b), expected)
    np.testing.assert_allclose(products.dot(b, b[:few]), expected.T)


def test_a_row_of_stored_zeros_is_missing():
    cells = sparse.csr_array(([0, 0, 0, 2], [0, 1, 0, 1], [0, 2, 2, 4]))
    assert list(ws.Space(cells, ["a", "b", "c"], ["x", "y"]).filled) == [False, False, True]
