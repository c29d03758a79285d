import numpy as np
import pytest
from scipy import stats

import wslab as ws
from wslab.scoring.stats.estimate import Estimate


@pytest.mark.parametrize(("right", "ends"), [(8, [0.4902, 0.9433]), (10, [0.7225, 1])])
def test_wilsons_interval(right, ends, answered):
    interval = answered([1] * right + [0] * (10 - right)).interval()
    assert interval.loc["accuracy"].tolist() == pytest.approx(ends, abs=1e-4)
    assert interval.attrs["method"] == "95% Wilson interval over 10 items"


def test_the_bootstrap_agrees_with_scipys(rated):
    gold, noise = np.random.default_rng(0).normal(size=(2, 150))
    pair = gold, gold + noise
    expected = stats.bootstrap(
        pair,
        lambda *xy, axis: stats.pearsonr(*xy, axis=axis).statistic,
        paired=True,
        confidence_level=0.8,
        method="percentile",
        rng=0,
    ).confidence_interval
    found = rated(*pair).interval(level=0.8, n=400).loc["pearson"]
    assert found.tolist() == pytest.approx(list(expected), abs=0.015)


def test_over_seeds_is_the_range_of_the_reclusterings(sample):
    task = ws.load_task("verbs")
    space = ws.Recipe().build(sample, task.words)
    scores = [ws.score(space, task, seed=seed).summary["entropy"] for seed in range(5)]
    interval = ws.score(space, task).interval(n=5, level=0.5)
    low, high = sorted(scores)[1::2]
    assert interval.loc["entropy"].tolist() == [min(low, scores[0]), max(high, scores[0])]
    assert interval.attrs["method"] == "spread over 5 clustering seeds"


def test_over_documents_the_corpus_is_resampled(table):
    # Only the last document ties "a" to "b", and about a third of resamples lack it.
    corpus = ws.Corpus.from_texts(["a x", "b y", "c z"] * 10 + ["a y"])
    task = table("word answer distractor1", "a b c")
    result = ws.Recipe(weighting="probability").score(corpus, task)
    interval = result.interval("documents")
    assert result.summary["accuracy"] == 1 and interval.loc["accuracy"].tolist() == [0, 1]
    assert interval.attrs["method"] == "spread over 30 resamples of documents"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"over": "documents"}, "ask for items"), ({"level": 95}, "between 0 and 1")],
)
def test_bad_intervals(options, message, answered):
    with pytest.raises(ws.WslabError, match=message):
        answered([1, 0]).interval(**options)


def test_the_mean_has_students_interval():
    values = [0.3, -0.1, 0.8, 0.4, 0.2]
    test, found = stats.ttest_1samp(values, 0), Estimate.mean([*values, np.nan])
    assert (found.low, found.high, found.p) == pytest.approx(
        (*test.confidence_interval(), test.pvalue)
    )


def test_an_estimates_columns_are_resampled_together():
    x = np.arange(20)
    found = Estimate.bootstrap(lambda a, b: (a - b).mean(), x + 3, x)
    assert (found.value, found.low, found.high) == (3, 3, 3)
    spread = Estimate.bootstrap(np.mean, x)
    assert spread.high - spread.low == pytest.approx(2 * 1.96 * x.std() / 20**0.5, rel=0.1)


def test_a_share_of_independent_items_has_scipys_interval():
    found, expected = Estimate.share([1] * 8 + [0] * 5), stats.binomtest(8, 13)
    assert (found.low, found.high) == pytest.approx(expected.proportion_ci(method="wilson"))


def test_tries_that_always_agree_count_as_one():
    hits = np.array([1] * 20 + [0] * 20)
    once, fivefold = Estimate.share(hits), Estimate.share(5 * hits, 5)
    assert fivefold.low == pytest.approx(once.low, abs=0.01)


def test_the_difference_of_independent_estimates():
    found = Estimate(10, 7, 15, "t") - Estimate(4, -8, 8, "t")
    assert (found.value, found.low, found.high) == (6, 6 - 5, 6 + 13)
    assert (Estimate(1, 0, 2, "t") - Estimate(1, 0, 2, "spread over seeds")).is_spread
