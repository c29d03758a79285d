"""A quick, seeded part of research/measure_intervals.py. With few trials, the bounds are wider."""

from functools import partial

import measure_intervals as measure
import numpy as np
import pytest

import wslab as ws
from wslab.recorded import recorded
from wslab.scoring.kinds.pool import draws
from wslab.scoring.stats.estimate import Estimate
from wslab.scoring.stats.intervals import over_classes


@pytest.mark.parametrize("name", [n for n in measure.SIMULATED if "bootstrap" not in n])
def test_formulas_cover(name):
    assert 0.92 <= measure.simulated(measure.SIMULATED[name], 500)["coverage"] <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize("trial", [measure.equal_choices, measure.equal_ranks])
def test_equal_models_seldom_differ(trial):
    found = measure.simulated(partial(trial, n=200), 200)
    assert 0.9 <= found["coverage"] <= 0.99 and 0.01 <= found["false_alarms"] <= 0.09


@pytest.mark.parametrize("of_class", [0.1, 0.4])
def test_the_interval_over_classes_covers_where_one_over_tasks_does_not(of_class):
    classes, random = np.arange(40).repeat(7), np.random.default_rng(0)
    drawn = np.array(
        [np.bincount(classes[rows], minlength=40) > 0 for rows in draws(classes, None, 6, 0)]
    )
    scores = [drawn @ random.normal(0, of_class, 40) + random.normal(size=120) for _ in range(400)]
    ours = measure.summed_up([(over_classes(y, drawn), 0) for y in scores])
    naive = measure.summed_up([(Estimate.mean(y), 0) for y in scores])
    assert 0.91 <= ours["coverage"] <= 0.98 and naive["coverage"] < 0.9


@pytest.mark.slow
def test_the_interval_over_text_covers():
    random, words = np.random.default_rng(0), [f"w{i}" for i in range(20)]
    classes = {str(c): words[c::4] for c in range(4)}
    odds = random.dirichlet(np.ones(30), 4)[np.arange(20) % 4] + 1 / 30

    def estimate():
        lines = [f"{w} c{c}" for w, p in zip(words, odds) for c in random.choice(30, 25, p=p / 2)]  # noqa: B905
        result = ws.Recipe(method="agglo").score(ws.Corpus.from_texts(lines), classes)
        return Estimate(result.summary["purity"], *result.interval(n=10).loc["purity"], "")

    trials = measure.against_the_rest([estimate() for _ in range(40)])
    assert all(e.low <= e.value <= e.high for e, _ in trials)
    assert measure.summed_up(trials)["coverage"] >= 0.85


def test_every_kind_has_its_coverage_on_record():
    assert set(measure.SIMULATED) < set(recorded("intervals")["interval"])
