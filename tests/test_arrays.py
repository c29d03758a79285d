import numpy as np
import pytest
from scipy import sparse

from wslab import WslabError
from wslab._base import arrays


@pytest.mark.parametrize(
    ("shape", "density"), [((9, 8), 0.5), ((900, 600), 0.5), ((3e3, 3e3), 0.03)]
)
def test_product_by_each_route(shape, density):
    random = np.random.default_rng(0)
    rows, columns = map(int, shape)
    a = (random.random((rows, columns), np.float32) < density).astype(np.int8)
    a[:2] = a[-2:] = 0
    b = random.random((columns, 3))
    np.testing.assert_allclose(arrays.product(sparse.csr_array(a), b), a @ b)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_normalise_leaves_a_row_of_zeros(form):
    found = arrays.normalise(form(np.array([[3, -4], [0, 0]])))
    np.testing.assert_allclose(arrays.dense(found), [[0.6, -0.8], [0, 0]])


def test_a_table_too_large_for_memory_is_refused():
    with pytest.raises(WslabError, match=r"80\.0 GB.*ask for less"):
        arrays.check_fits(100_000, 100_000, "A table", "ask for less")
