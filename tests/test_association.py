from math import log, log2, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import wslab as ws
from wslab.association import MEASURES

IN_UCS = {
    "frequency": "am.frequency",
    "mi2": "am.MI2",
    "chi-squared": "am.chi.squared.corr",
    "log-likelihood": "am.log.likelihood",
    "simple-log-likelihood": "am.simple.ll",
    "t-score": "am.t.score",
    "z-score": "am.z.score",
    "dice": "am.Dice",
}


@pytest.mark.parametrize("name", MEASURES)
def test_measures_agree_with_the_ucs_toolkit(name, shared):
    gold = pd.read_csv(shared / "reference" / "ucs-gold-100.ds", sep="\t", comment="#", quoting=3)
    assert len(gold) == 94
    expected = gold[IN_UCS[name]] * (log2(10) if name == "mi2" else 1)  # UCS uses base 10
    found = MEASURES[name](*(gold[column].to_numpy() for column in ("f", "f1", "f2", "N")))
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("frequency", 8),
        ("mi2", 5),
        ("t-score", 6 / sqrt(8)),
        ("z-score", 6 / sqrt(2)),
        ("dice", 16 / 30),
        ("simple-log-likelihood", 2 * (8 * log(4) - 6)),
        ("chi-squared", 5.5**2 * (1 / 2 + 1 / 8 + 1 / 18 + 1 / 72)),
        ("log-likelihood", 2 * (8 * log(4) + 2 * log(1 / 4) + 12 * log(2 / 3) + 78 * log(78 / 72))),
    ],
)
def test_a_table_worked_by_hand(name, value):
    assert MEASURES[name](8, 10, 20, 100) == pytest.approx(value)  # E is 2


@pytest.mark.parametrize(
    ("name", "options"),
    [("chi-squared", {}), ("log-likelihood", {"correction": False, "lambda_": "log-likelihood"})],
)
def test_signed_statistics_agree_with_scipy(name, options):
    tables = np.random.default_rng(0).integers(0, 12, (100, 2, 2)) + np.eye(2, dtype=int)
    for table in tables:
        test = stats.chi2_contingency(table, **options)
        excess = table[0, 0] - test.expected_freq[0, 0]
        if name == "chi-squared" and abs(excess) < 0.5:
            continue  # SciPy stops the correction at 0, and UCS does not
        found = MEASURES[name](table[0, 0], table[0].sum(), table[:, 0].sum(), table.sum())
        assert found == pytest.approx(np.sign(excess) * test.statistic, abs=1e-9)


@pytest.mark.parametrize("name", MEASURES)
def test_large_integers_do_not_overflow(name):
    counts = np.array([[1e9], [1.5e9], [1.6e9], [2.1e9]])
    assert MEASURES[name](*counts.astype(np.int32)) == pytest.approx(MEASURES[name](*counts))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_is_a_weighting_that_leaves_unseen_cells_at_zero(name, form):
    counts = np.random.default_rng(0).poisson(1.0, (6, 7))
    counts[2], counts[:, 4] = 0, 0
    expected = np.zeros(counts.shape)
    for i, j in np.argwhere(counts):
        totals = counts[i].sum(), counts[:, j].sum(), counts.sum()
        expected[i, j] = MEASURES[name](counts[i, j], *totals)
    found = ws.Space(form(counts), "abcdef", "abcdefg").weight(name).to_frame()
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("name", ["chi-squared", "log-likelihood"])
def test_a_table_of_one_cell_shows_no_association(name):
    assert MEASURES[name](5, 5, 5, 5) == 0
