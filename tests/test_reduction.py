import numpy as np
import pytest
from scipy import sparse

import wslab as ws
from wslab.spaces import reduction


def space_of(matrix):
    rows, columns = matrix.shape
    return ws.Space(matrix, [f"w{i}" for i in range(rows)], [f"c{i}" for i in range(columns)])


def with_known_svd(rows, columns):
    random = np.random.default_rng(0)
    u, v = (np.linalg.qr(random.normal(size=(n, 50)))[0] for n in (rows, columns))
    sigma = 100 / np.arange(1, 51)
    v *= np.sign(v[np.abs(v).argmax(axis=0), np.arange(50)])
    return u * sigma @ v.T, sigma, v.T


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("is_wide", [False, True])
@pytest.mark.parametrize("route", ["lapack", "gram", "lanczos"])
def test_each_route_finds_a_known_svd(route, is_wide, form, monkeypatch):
    if route == "lanczos":
        monkeypatch.setattr(reduction, "EXACT_UP_TO", 100)
    shape = (80, 60) if route == "lapack" else (2_000, 600)
    matrix, sigma, components = with_known_svd(*(shape[::-1] if is_wide else shape))
    basis = reduction.svd(form(matrix), 5)
    np.testing.assert_allclose(basis.singular_values, sigma[:5], rtol=1e-4)
    np.testing.assert_allclose(basis.components, components[:5], atol=1e-4)


@pytest.mark.parametrize(("power", "skip"), [(1, 0), (0.5, 0), (0, 2), (-1, 1)])
def test_rows_are_u_times_a_power_of_sigma(power, skip):
    matrix = np.random.default_rng(1).random((8, 11))
    u, sigma, _ = np.linalg.svd(matrix, False)
    expected = (u * sigma**power)[:, skip : skip + 3]
    space = space_of(sparse.csr_array(matrix)).reduce("svd", 3, power=power, skip=skip)
    np.testing.assert_allclose(space.matrix * np.sign(space.matrix[0] * expected[0]), expected)
    assert space.columns[0] == f"svd{skip + 1}"
    assert space.record["singular_values"] == pytest.approx(sigma[skip : skip + 3])


def test_all_the_dimensions_keep_distances():
    space = space_of(np.random.default_rng(2).random((6, 9)))
    np.testing.assert_allclose(space.reduce("svd", 6).distances(), space.distances(), atol=1e-12)


def test_whitening_does_not_blow_up_an_empty_dimension():
    space = space_of(np.outer([1.0, 2, 2], [1, 1, 1])).reduce("svd", 2, power=0)
    np.testing.assert_allclose(space.matrix, [[1 / 3, 0], [2 / 3, 0], [2 / 3, 0]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dims": 4}, "at most 3 dimensions"),
        ({"dims": 0}, "whole number"),
        ({"method": "svdd"}, "did you mean 'svd'"),
        ({"power": "half"}, "must be a number"),
    ],
)
def test_bad_reductions(options, message):
    with pytest.raises(ws.WslabError, match=message):
        space_of(np.eye(3)).reduce(**options)


def test_whitened_dimensions_are_orthonormal_after_a_skip():
    space = space_of(np.random.default_rng(3).random((12, 9)))
    white = space.reduce("svd", 4, power=0, skip=2).matrix
    np.testing.assert_allclose(white.T @ white, np.eye(4), atol=1e-12)
    np.testing.assert_allclose(white, space.reduce("svd", 6, power=0).matrix[:, 2:])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_nmf_finds_known_topics_and_projects_each_row_by_itself(form):
    topics = np.array([[0.5, 0.5, 0, 0, 0], [0, 0, 0.25, 0.75, 0]])
    mixtures = np.array([[40.0, 0], [20, 8], [0, 12], [60, 4]])
    basis = reduction.nmf(form(mixtures @ topics), 2)
    np.testing.assert_allclose(basis.components, topics, atol=0.01)
    np.testing.assert_allclose(basis.singular_values, [120, 24], rtol=0.02)
    new = np.array([[9.0, 1, 3, 3, 0], [0, 0, 0, 0, 0], [500, 0, 0, 1, 0]])
    together = ws.Reduction("nmf", 2).project(form(new), basis)
    # Under KL, disjoint topics each take their own counts; squared error would give 10 and 4.8.
    np.testing.assert_allclose(together[:2], [[10, 6], [0, 0]], atol=0.15)
    alone = ws.Reduction("nmf", 2).project(form(new[:1]), basis)
    np.testing.assert_allclose(alone[0], together[0], rtol=1e-4)


def test_nmf_of_one_dimension_is_the_independence_model():
    counts = np.random.default_rng(4).poisson(3, (7, 5))
    np.testing.assert_allclose(
        reduction.nmf(counts, 1).components[0], counts.sum(axis=0) / counts.sum(), rtol=1e-4
    )
    reduced = space_of(counts).reduce("nmf", 1)
    np.testing.assert_allclose(reduced.matrix[:, 0], counts.sum(axis=1), rtol=1e-4)


def test_nmf_refuses_negative_weights_and_keeps_zeros():
    with pytest.raises(ws.WslabError, match="negative"):
        space_of(-np.eye(3)).reduce("nmf", 2)
    assert not space_of(np.zeros((3, 3))).reduce("nmf", 2).matrix.any()


@pytest.fixture
def iterated(monkeypatch):
    monkeypatch.setattr(reduction, "EXACT_UP_TO", 100)


def decaying(rows, columns):
    random = np.random.default_rng(5)
    cells = sparse.random_array((rows, columns), density=0.1, rng=random, format="csr")
    return sparse.csr_array(cells * (1 / np.sqrt(1 + np.arange(columns))))


@pytest.mark.parametrize("shape", [(700, 3_000), (3_000, 700)])
def test_the_iteration_agrees_with_lapack(iterated, shape):
    matrix = decaying(*shape)
    basis = reduction.svd(matrix, 40)
    _, sigma, components = np.linalg.svd(matrix.toarray(), False)
    assert basis.components.dtype == np.float32
    np.testing.assert_allclose(basis.singular_values, sigma[:40], rtol=1e-4)
    np.testing.assert_allclose(abs(basis.components[:10]), abs(components[:10]), atol=1e-3)
    np.testing.assert_allclose(basis.components @ basis.components.T, np.eye(40), atol=1e-4)


@pytest.mark.parametrize(
    "diagonal",
    [np.ones(1_100), np.zeros(1_100), np.r_[np.zeros(1_097), 1, 2, 3], 0.7 ** np.arange(1_100)],
    ids=["all alike", "all zeros", "of rank 3", "steep, as raw counts are"],
)
def test_the_iteration_on_awkward_matrices(iterated, diagonal):
    basis = reduction.svd(sparse.diags_array(diagonal, format="csr"), 30)
    np.testing.assert_allclose(basis.singular_values, np.sort(diagonal)[::-1][:30], rtol=1e-5)


def test_a_row_outside_the_iterated_dimensions_stays_missing(iterated):
    matrix = sparse.block_diag([decaying(700, 3_000), np.full((2, 2), 0.01)], format="csr")
    assert list(space_of(matrix).reduce("svd", 200).filled[-3:]) == [True, False, False]


def test_a_flat_spectrum_converges_whatever_the_seed(iterated):
    matrix = sparse.random_array((1_500, 4_000), density=0.02, rng=6, format="csr")
    _, sigma, components = np.linalg.svd(matrix.toarray(), False)
    for seed in (0, 1):
        basis = reduction.svd(matrix, 100, seed)
        assert basis.components.dtype == np.float32  # it was iterated
        np.testing.assert_allclose(basis.singular_values, sigma[:100], rtol=1e-4)
        assert np.square(basis.components @ components[:100].T).sum() > 99.9


def test_most_settings_share_a_fit_and_a_skip_gets_converged_dimensions(iterated):
    matrix, kept = decaying(500, 600), {}

    def keep(key, fit):
        return kept[key] if key in kept else kept.setdefault(key, fit())

    def fitted(dims, **options):
        return ws.Reduction("svd", dims, **options).kept_fit(lambda: matrix, keep)

    fitted(300), fitted(20, power=0.5), fitted(100, skip=50)
    assert len(kept) == 1
    exact = np.linalg.svd(matrix.toarray(), compute_uv=False)
    np.testing.assert_allclose(fitted(300, skip=5).singular_values[:305], exact[:305], rtol=1e-4)


def test_a_vector_of_another_fit_is_refused():
    one, other = (space_of(np.random.default_rng(n).random((6, 9))) for n in (0, 1))
    assert len(one.neighbours(other.vector("w0"))) == 6  # contexts mean the same in both
    one, other = one.reduce("svd", 2), other.reduce("svd", 2)
    assert one.select(["w0", "w1"]).neighbours(2 * one.vector("w1"))["word"][0] == "w1"
    with pytest.raises(ws.WslabError, match="not aligned"):
        one.neighbours(other.vector("w0") - other.vector("w1"))
    relabelled = ws.Space(np.eye(2), ["w0", "w1"], ["x", "y"]).reduce("svd", 2)
    with pytest.raises(ws.WslabError, match="not aligned"):
        relabelled.neighbours(space_of(np.eye(2)).reduce("svd", 2).vector("w0"))
