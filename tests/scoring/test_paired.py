from unittest.mock import Mock

import numpy as np
import pytest
from scipy import stats

import wslab as ws
from wslab.scoring.result import Result


def test_right_or_wrong_items_get_mcnemars_test(answered):
    a, b = [1] * 9 + [0] + [1] * 30, [0] * 9 + [1] + [1] * 30
    found = ws.compare(answered([*a, None]), answered([*b, 1]))
    assert found.value == pytest.approx(8 / 40)
    assert found.p == pytest.approx(2 * (1 + 10) / 2**10)
    expected = stats.bootstrap([np.subtract(a, b)], np.mean, method="percentile", rng=0)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval, abs=0.03)
    assert "40 items" in found.method


def test_correlations_get_a_randomisation_test(rated):
    gold, e, f = np.random.default_rng(0).normal(size=(3, 12))
    a, b = gold + 0.5 * e, 20 * (gold + 2 * f) - 300

    def difference(x, y, axis=-1):
        first, second = (stats.pearsonr(gold, z, axis=axis).statistic for z in (x, y))
        return first - second

    exact = stats.permutation_test(
        (stats.zscore(a), stats.zscore(b)), difference, permutation_type="samples"
    )
    found = ws.compare(rated(gold, a), rated(gold, b), "pearson")
    assert found.value == pytest.approx(exact.statistic)
    assert found.p == pytest.approx(exact.pvalue, abs=0.04)


def test_a_model_does_not_differ_from_itself(answered, rated):
    for result in (answered([1, 0, 1]), rated(range(9), [1, 3, 2, 5, 4, 9, 7, 8, 6])):
        found = ws.compare(result, result, n=20)
        assert (found.value, found.low, found.high, found.p) == (0, 0, 0, 1)


def test_clusterings_are_compared_on_the_words_that_both_have(space_of):
    task = {"x": ["a", "b", "e"], "y": ["c", "d"]}
    good = ws.score(space_of(a=[1, 0], b=[1, 0], c=[0, 1], d=[0, 1]), task)
    bad = ws.score(space_of(a=[1, 0], b=[0, 1], c=[1, 0], d=[0, 1], e=[1, 0]), task)
    found = ws.compare(good, bad, n=3)
    assert (found.value, found.low, found.high, found.p) == (0.5, 0.5, 0.5, None)
    assert found.is_spread and "seeds" in found.method


def test_recipes_meet_the_same_resamples(sample):
    a, b = (ws.Recipe().score(sample, "verbs") for _ in range(2))
    found = ws.compare(a, b, n=4)
    assert (found.low, found.high) == (0, 0) and "documents" in found.method


@pytest.mark.parametrize(("left", "purity"), [("", 0), ("a", 1 / 4), ("ab", 2 / 4), ("abc", 3 / 4)])
def test_a_resample_may_keep_fewer_words_than_clusters(space_of, left, purity):
    task = {"x": ["a", "b"], "y": ["c"], "z": ["d"]}
    rows = {"a": [1, 0, 0], "b": [1, 0, 0], "c": [0, 1, 0], "d": [0, 0, 1]}
    whole = ws.score(space_of(**rows), task)
    thinned = space_of(**{word: row if word in left else [0, 0, 0] for word, row in rows.items()})
    sparse, steady = (
        Result(whole.model, whole.task, whole.options, Mock(return_value=(resampled, None)))
        for resampled in (thinned, whole.model)
    )
    assert sparse.rerun("documents", 0) == {"purity": purity, "entropy": 1 - purity}
    # Every resample is worse by as much, and a quarter of that lean is the whole error.
    found, half = ws.compare(sparse, steady, n=11), 2.228 * (1 - purity) / 4
    assert (found.value, found.low, found.high) == pytest.approx((0, -half, half), abs=1e-3)


def test_words_that_occur_once_can_be_compared():
    pairs = ["owl hoots", "bat hoots", "cup breaks", "jug breaks", "van rolls", "bus rolls"]
    corpus = ws.Corpus.from_texts(pairs)
    task = {"x": ["owl", "bat"], "y": ["cup", "jug"], "z": ["van"], "w": ["bus"]}
    a, b = (ws.Recipe(weighting="frequency").score(corpus, task) for _ in range(2))
    again = [a.rerun("documents", seed)["purity"] for seed in range(20)]
    assert min(again) <= 3 / 6  # three words for four clusters
    assert str(ws.compare(a, b, n=20)) == "0 [0, 0]"


def test_what_cannot_be_compared(answered):
    with pytest.raises(ws.WslabError, match="different items"):
        ws.compare(answered([1, 0]), answered([1, 0, 1]))
    with pytest.raises(ws.WslabError, match="Only results"):
        ws.compare(0.5, 0.6)
    assert str(ws.compare(answered([1, None]), answered([None, 1]))) == "not measured"
