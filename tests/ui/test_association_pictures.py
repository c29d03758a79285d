import pytest

import wslab as ws
from wslab import explore, ui


def scored(sample, kind):
    return ws.Recipe(dims=200).score(sample, f"association-{kind}")


def test_discrimination_draws_each_covered_pair_and_the_thresholds(sample):
    result = scored(sample, "discrimination")
    (ax,) = ui.plot_result(result).axes
    low, high = ax.lines
    assert len(ax.collections[0].get_offsets()) == result.items["covered"].sum()
    cuts = result.details["thresholds"]
    assert (low.get_xdata()[0], high.get_xdata()[0]) == (cuts["hapax"], cuts["first"])


def test_prediction_has_each_cue_in_one_bar(sample):
    result = scored(sample, "prediction")
    bars = [bar.get_width() for bar in ui.plot_result(result).axes[0].patches]
    assert (bars[0], sum(bars)) == ((result.items["rank"] == 1).sum(), 200)


@pytest.mark.parametrize("kind", ["discrimination", "correlation", "prediction"])
def test_the_explorer_takes_the_task(sample, kind):
    small = sample.subset(size=30_000)
    explorer = explore(small, f"association-{kind}", ws.Recipe(dims=200))
    result = scored(small, kind)
    score = f"{result.measure.replace('_', ' ')} {result.summary[result.measure]:.2f}"
    assert score in explorer.headline.value
