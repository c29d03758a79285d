from math import log

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wslab as ws

FORMULAS = {
    "frequency": lambda o, r, c, n: o,
    "probability": lambda o, r, c, n: o / r,
    "ratio": lambda o, r, c, n: o * n / (r * c),
    "pmi": lambda o, r, c, n: log(o * n / (r * c)),
    "ppmi": lambda o, r, c, n: max(0, log(o * n / (r * c))),
    "shifted-ppmi": lambda o, r, c, n: max(0, log(o * n / (r * c)) - log(5)),
}


def space_of(matrix):
    rows, columns = matrix.shape
    return ws.Space(matrix, [f"w{i}" for i in range(rows)], [f"c{i}" for i in range(columns)])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("name", FORMULAS)
def test_each_cell_follows_the_formula(name, form):
    counts = np.random.default_rng(0).poisson(1.0, (7, 9))
    counts[2], counts[:, 4] = 0, 0
    expected = np.zeros(counts.shape)
    for i, j in np.argwhere(counts):
        totals = counts[i].sum(), counts[:, j].sum(), counts.sum()
        expected[i, j] = FORMULAS[name](counts[i, j], *totals)
    space = space_of(form(counts))
    np.testing.assert_allclose(space.weight(name).to_frame(), expected, atol=1e-12)
    np.testing.assert_array_equal(space.to_frame(), counts)


@pytest.mark.parametrize(("side", "ratio"), [("both", 3), ("separate", 6)])
def test_a_window_expects_a_context_at_its_share_of_the_corpus(side, ratio):
    space = ws.count(ws.Corpus.from_texts(["x y z"]), ws.Window(1, side)).weight("pmi")
    assert space.top_contexts("x")["weight"].tolist() == pytest.approx([log(ratio)])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_totals_do_not_overflow_32_bits(form):
    counts = np.array([[2e9, 1e9], [1e9, 2e9]]).astype(np.int32)
    found = space_of(form(counts)).weight("ppmi").to_frame()
    np.testing.assert_allclose(found, np.eye(2) * log(4 / 3))


def test_shifted_ppmi_keeps_what_is_over_five_times_as_common_as_expected():
    found = space_of(np.diag([1, 19])).weight("shifted-ppmi").to_frame()
    np.testing.assert_allclose(found, np.diag([log(20 / 5), 0]))


def test_smoothed_ppmi_takes_weight_from_the_rare_context():
    # The totals 1 and 16 become 1 and 8.
    found = space_of(np.diag([1, 16])).weight("smoothed-ppmi").to_frame()
    np.testing.assert_allclose(found, np.diag([log(9), log(9 / 8)]))


def test_counts_stay_exact_beyond_float32():
    space = ws.Space.from_frame(pd.DataFrame([[16_777_217], [16_777_216]], ["a", "b"]))
    assert space.weight("frequency").matrix[0, 0] == 16_777_217
    assert space.distance("a", "b", "cityblock") == 1


def test_a_users_weighting_cannot_change_the_counts():
    def share(counts, marginals):
        counts *= 2
        marginals.rows[:] = 0
        return counts / marginals.total

    space = space_of(np.array([[1, 3], [2, 2]]))
    np.testing.assert_allclose(space.weight(share).matrix, [[0.25, 0.75], [0.5, 0.5]])
    np.testing.assert_allclose(space.weight("probability").matrix, [[0.25, 0.75], [0.5, 0.5]])


@pytest.mark.parametrize(
    ("weighting", "message"),
    [
        ("ppmii", "did you mean 'ppmi'"),
        (lambda counts, marginals: counts[:1], "shape"),
        (lambda counts, marginals: counts * np.nan, "finite"),
    ],
)
def test_bad_weightings(weighting, message):
    with pytest.raises(ws.WslabError, match=message):
        space_of(np.eye(2)).weight(weighting)


def test_negative_values_are_not_counts():
    with pytest.raises(ws.WslabError, match="negative"):
        space_of(-np.eye(2)).weight("ppmi")


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_log_weightings_by_hand(form):
    counts = ws.Space(form([[2, 49, 1, 0], [2, 0, 3, 0]]), ["owl", "bat"], list("abcd"))
    logs = np.log([[3, 50, 2, 1], [3, 1, 4, 1]])
    entropies = [np.log(2), 0, np.log(4) / 4 + np.log(4 / 3) * 3 / 4, 0]
    np.testing.assert_allclose(counts.weight("log").to_frame(), logs)
    np.testing.assert_allclose(counts.weight("log-context-entropy").to_frame(), logs * entropies)


def test_local_pmi_takes_its_totals_from_the_matrix():
    corpus = ws.Corpus.from_texts(["x a", "x a", "x b", "y b", "z a", "z a"])
    counts = ws.count(corpus, ws.Window(1), ["x", "y"])
    local = counts.weight("local-pmi").to_frame()[["a", "b"]]
    np.testing.assert_allclose(local, [[np.log(4 / 3), np.log(2 / 3)], [0, np.log(2)]])
    assert counts.weight("pmi").to_frame().loc["x", "a"] == pytest.approx(np.log(2))
