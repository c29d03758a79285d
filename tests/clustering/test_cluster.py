from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import wslab as ws

METHODS = ["direct", "rb", "rbr", "agglo"]


def space_of(matrix):
    return ws.Space.from_frame(pd.DataFrame(matrix))


def i2(matrix, labels):
    units, labels = matrix / np.linalg.norm(matrix, axis=1, keepdims=True), np.array(labels)
    return sum(np.linalg.norm(units[labels == c].sum(axis=0)) for c in set(labels))


def groups(clusters):
    return {frozenset(np.flatnonzero(clusters.labels == c)) for c in clusters.labels}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("method", "k"), [("direct", 3), ("rb", 2), ("rbr", 2)])
def test_the_optimum_of_a_tiny_input_is_found(method, k, seed):
    matrix = np.random.default_rng(seed).normal(size=(7, 4))
    best = max(i2(matrix, (0, *rest)) for rest in product(range(k), repeat=6))
    clusters = ws.cluster(space_of(matrix), k, method)
    assert clusters.criterion == pytest.approx(best)
    assert i2(matrix, clusters.labels) == pytest.approx(best)


def test_bisection_splits_the_cluster_that_gains_most_not_the_largest():
    matrix = np.array([[1, 0, 0]] * 6 + [[0, 1, 0.3], [0, 0.3, 1]])
    assert ws.cluster(space_of(matrix), 3, "rb").labels.tolist() == [0] * 6 + [1, 2]


@pytest.mark.parametrize("method", ["direct", "rbr"])
def test_no_single_move_raises_i2(method):
    matrix = np.random.default_rng(0).random((30, 6)) ** 3
    clusters = ws.cluster(space_of(matrix), 5, method)
    for row, cluster in product(range(30), range(5)):
        moved = np.where(np.arange(30) == row, cluster, clusters.labels)
        assert i2(matrix, moved) <= clusters.criterion + 1e-9


@pytest.mark.parametrize("metric", ["cosine", "euclidean", "cityblock"])
def test_agglo_is_average_linkage(metric):
    matrix = np.random.default_rng(0).random((14, 5))
    distances = cdist(matrix, matrix, metric)
    merged = {frozenset([row]) for row in range(14)}
    while len(merged) > 4:
        a, b = min(combinations(merged, 2), key=lambda p: distances[np.ix_(*map(list, p))].mean())
        merged = merged - {a, b} | {a | b}
    assert groups(ws.cluster(space_of(matrix), 4, "agglo", metric=metric)) == merged


def test_kl_is_symmetrised():
    space = space_of(np.random.default_rng(0).random((5, 4)))
    clusters, one_way = ws.cluster(space, 2, metric="kl"), space.distances(metric="kl")
    np.testing.assert_allclose(clusters.distances, (one_way + one_way.T) / 2)
    assert clusters.method == "agglo" and np.isnan(clusters.criterion)


@pytest.mark.parametrize("k", [1, 3, 6])
@pytest.mark.parametrize("method", METHODS)
def test_identical_rows_still_give_k_clusters(method, k):
    assert ws.cluster(space_of(np.ones((6, 2))), k, method).labels.nunique() == k


@pytest.mark.parametrize("method", METHODS)
def test_ties_do_not_follow_the_order_of_a_list_sorted_by_class(method):
    space, classes = space_of(np.eye(20)), np.repeat(range(4), 5)
    found = [ws.cluster(space, 4, method, seed=seed).labels for seed in [*range(10), 0]]
    assert np.mean([ws.purity(labels, classes) for labels in found]) < 0.55
    assert found[0].equals(found[-1]) and not found[0].equals(found[1])


def test_clutos_preprocessing():
    matrix = np.array([[1, 2, 0, 9], [3, 1, 1, 0], [2, 0, 2, 0], [1, 4, 1, 0], [0, 0, 3, 1]])
    by_hand = matrix * [np.log2(5 / 4), np.log2(5 / 3), np.log2(5 / 4), 0]
    clusters = ws.cluster(space_of(matrix), 2, prune=True, idf=True)
    np.testing.assert_allclose(clusters.distances, cdist(by_hand, by_hand, "cosine"), atol=1e-12)
    assert clusters.record["prune"] and clusters.record["idf"]


def test_direct_comes_close_to_cluto_on_re0(shared):
    header, *lines = (shared / "reference" / "re0.mat").read_text().splitlines()
    matrix = np.zeros(tuple(map(int, header.split()[:2])))
    for row, line in enumerate(lines):
        columns, counts = np.array(line.split(), float).reshape(-1, 2).T
        matrix[row, columns.astype(int) - 1] = counts
    clusters = ws.cluster(space_of(matrix), 13, "direct", prune=True, idf=True)
    classes = (shared / "reference" / "re0.mat.rclass").read_text().split()
    assert clusters.criterion >= 600
    assert ws.entropy(clusters.labels, classes) == pytest.approx(0.388, abs=0.04)


def test_a_row_of_zeros_has_no_cluster():
    clusters = ws.cluster(space_of([[1, 0], [0, 0], [0, 1]]), 2)
    assert clusters.labels.isna().tolist() == [False, True, False]
    assert "missing" in clusters._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 4}, "4 clusters cannot be made of 3 words; ask for fewer"),
        ({"k": 0}, "whole number"),
        ({"method": "rbrr"}, "did you mean 'rbr'"),
        ({"method": "rb", "metric": "kl"}, "cosine only"),
        ({"space": np.eye(3)}, "not a space"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ws.WslabError, match=message):
        ws.cluster(**{"space": space_of(np.eye(3)), "k": 2} | options)
