from math import log, sqrt

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial import distance
from scipy.stats import entropy

from wslab import WslabError
from wslab.metrics import METRICS, distances


def smoothed(x):
    return x / x.sum() * (1 - 1e-6) + 1e-6 / len(x)


def roots(x):
    return np.sqrt(x / x.sum())


OBVIOUS = {
    "cosine": distance.cosine,
    "euclidean": distance.euclidean,
    "cityblock": distance.cityblock,
    "hellinger": lambda a, b: ((roots(a) - roots(b)) ** 2).sum(),
    "bhattacharyya": lambda a, b: -log(max(roots(a) @ roots(b), 1e-12)),
    "kl": lambda a, b: entropy(smoothed(a), smoothed(b)),
}
either_form = pytest.mark.parametrize("form", [np.array, sparse.csr_array])


def rows(n, seed, low=0):
    random = np.random.default_rng(seed)
    matrix = random.uniform(low, 5, (n, 12)) * (random.random((n, 12)) < 0.3)
    matrix[np.arange(n), random.integers(12, size=n)] = 1
    return matrix


@either_form
@pytest.mark.parametrize("name", OBVIOUS)
def test_against_one_pair_at_a_time(name, form):
    low = -5 if name in ("cosine", "euclidean", "cityblock") else 0
    few, many = rows(4, 0, low), rows(9, 1, low)
    for a, b in [(few, many), (many, few), (many, many)]:
        expected = [[OBVIOUS[name](x, y) for y in b] for x in a]
        np.testing.assert_allclose(distances(form(a), form(b), name), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cosine", 1 - 4 / sqrt(20)),
        ("euclidean", 2),
        ("cityblock", 2),
        ("hellinger", (sqrt(0.5) - 0.5) ** 2 + (sqrt(0.5) - sqrt(0.75)) ** 2),
        ("bhattacharyya", -log(sqrt(1 / 8) + sqrt(3 / 8))),
        ("kl", 0.5 * log(2) + 0.5 * log(2 / 3)),
    ],
)
def test_by_hand(name, expected):
    found = distances(np.array([[1, 1]]), np.array([[1, 3]]), name)
    assert found[0, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", METRICS)
def test_a_large_sparse_space_gives_what_a_dense_one_does(name):
    big = np.random.default_rng(0).random((1_100, 1_000))
    found = distances(sparse.csr_array(big[:3]), sparse.csr_array(big), name)
    np.testing.assert_allclose(found, distances(big[:3], big, name), atol=1e-9)


@either_form
def test_large_integers_do_not_overflow(form):
    counts = form(np.array([[2_000_000_000, 0], [0, 2_000_000_000]], np.int32))
    assert distances(counts, counts, "euclidean")[0, 1] == pytest.approx(2e9 * sqrt(2))


@pytest.mark.parametrize("name", ["hellinger", "bhattacharyya", "kl"])
def test_distributions_cannot_be_negative(name):
    with pytest.raises(WslabError, match=f"'{name}' cannot take negative weights.*use ppmi"):
        distances(-np.eye(2), np.eye(2), name)


def test_a_users_metric_gets_dense_rows():
    a = rows(5, 0)
    found = distances(sparse.csr_array(a), sparse.csr_array(a[:2]), distance.cdist)
    np.testing.assert_allclose(found, distance.cdist(a, a[:2]))


@pytest.mark.parametrize(
    ("metric", "message"), [("cosin", "did you mean 'cosine'"), (lambda a, b: 1.0, "shape")]
)
def test_bad_metrics(metric, message):
    with pytest.raises(WslabError, match=message):
        distances(np.eye(2), np.eye(2), metric)
