from itertools import groupby, pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from wslab import ui
from wslab._base.errors import WslabError
from wslab.ui.plots.look import number, png


@pytest.fixture
def swept():
    frame = pd.DataFrame(
        {
            "window": [1, 5, 1, 5],
            "metric": ["cosine", "cosine", "kl", "kl"],
            "purity": [0.8, 0.6, 0.5, np.nan],
        }
    )
    frame.attrs["measure"] = "purity"
    return frame


def lines(ax):
    """The runs of scores that are drawn in each colour."""
    runs = {}
    for line in ax.lines:
        for missing, run in groupby(line.get_ydata(), np.isnan):
            if not missing:
                runs.setdefault(to_hex(line.get_color()), []).append(list(run))
    return runs


def band(ax):
    return {tuple(point) for point in ax.collections[0].get_paths()[0].vertices.round(6)}


def test_curves_show_each_hue_and_the_reference_lines(swept):
    fig = ui.plot_curves(swept, "window", hue="metric", chance=0.38, references={"paper": 0.9})
    key, drawn = fig.legends[0], lines(fig.axes[0])
    assert [text.get_text() for text in key.get_texts()] == ["cosine", "kl", "paper", "chance"]
    runs = [drawn[to_hex(handle.get_color())] for handle in key.legend_handles]
    assert runs == [[[0.8, 0.6]], [[0.5]], [[0.9, 0.9]], [[0.38, 0.38]]]


@pytest.mark.parametrize("missing", [np.nan, np.inf, None])
def test_a_missing_score_is_a_gap_in_its_line(missing):
    frame = pd.DataFrame({"window": [5, 4, 3, 2, 1], "purity": [0.5, 0.4, missing, 0.2, 0.1]})
    (runs,) = lines(ui.plot_curves(frame, "window", "purity").axes[0]).values()
    assert runs == [[0.1, 0.2], [0.4, 0.5]]


@pytest.mark.parametrize("plot", [ui.plot_curves, ui.plot_bars])
def test_a_table_without_scores_gives_empty_axes(plot, swept):
    assert png(plot(swept.assign(purity=np.nan), "window", "purity", hue="metric"))


def test_each_bar_has_its_own_value_and_interval_when_a_hue_has_no_scores():
    frame = pd.DataFrame({"task": list("aaabbb"), "system": list("xyzxyz")})
    frame["value"] = [np.nan, 2, np.nan, np.nan, 4, 6]
    frame = frame.assign(low=frame["value"] - 1, high=frame["value"] + 1)
    ax = ui.plot_bars(frame, "task", "value", hue="system").axes[0]
    bars = {bar.get_center()[1]: bar.get_width() for bar in ax.patches}
    spans = [span for lines in ax.collections for span in lines.get_segments()]
    assert list(bars.values()) == [2, 4, 6]
    assert {span[0, 1]: span[:, 0].mean() for span in spans} == bars
    assert {text.xy[1]: float(text.get_text()) for text in ax.texts} == bars


def test_facets_get_a_panel_each(swept):
    fig = ui.plot_curves(swept, "window", facet="metric")
    assert [ax.get_title("left") for ax in fig.axes] == ["metric: cosine", "metric: kl"]
    assert [ax.lines[0].get_ydata()[0] for ax in fig.axes] == [0.8, 0.5]


def test_repeats_are_a_mean_in_a_band_of_their_range(swept):
    ax = ui.plot_curves(swept, "window").axes[0]
    assert list(ax.lines[0].get_ydata()) == pytest.approx([0.65, 0.6])
    assert band(ax) == {(1, 0.5), (1, 0.8), (5, 0.6)}


def test_intervals_belong_to_the_headline_measure_alone(swept):
    frame = swept[:2].assign(low=[0.7, 0.4], high=[0.9, 0.7], entropy=0.2)
    assert band(ui.plot_curves(frame, "window").axes[0]) == {(1, 0.7), (1, 0.9), (5, 0.4), (5, 0.7)}
    assert not ui.plot_curves(frame, "window", "entropy").axes[0].collections


def test_all_dimensions_is_a_step_of_its_own():
    frame = pd.DataFrame({"dims": [100, 50_000, None], "purity": [0.5, 0.7, 0.8]})
    ax = ui.plot_curves(frame, "dims", "purity").axes[0]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["100", "50k", "all"]
    assert list(ax.lines[0].get_ydata()) == [0.5, 0.7, 0.8]


def test_bars_have_the_tables_lengths_and_draw_into_given_axes(swept):
    fig, (left, right) = ui.figure(1, 2)
    assert ui.plot_bars(swept, "window", hue="metric", ax=left) is fig
    ui.plot_bars(pd.Series({"$a": 3, "b$": -1}), ax=right)
    assert [bar.get_width() for bar in left.patches] == [0.8, 0.6, 0.5]
    assert [bar.get_width() for bar in right.patches] == [3, -1]
    assert len(png(fig)) < 40_000


def test_a_heat_map_prints_its_numbers_but_not_the_missing_ones(swept):
    ax = ui.plot_heatmap(swept.pivot(index="metric", columns="window", values="purity")).axes[0]
    places = [(t.get_transform() - ax.transData).transform(t.get_position()) for t in ax.texts]
    cells = {tuple(at): text.get_text() for at, text in zip(places, ax.texts, strict=True)}
    assert cells == {(0, 0): "0.80", (1, 0): "0.60", (0, 1): "0.50"}


def test_shared_axes_keep_their_own_labels(swept):
    _, axes = ui.figure(2, 2, sharex=True, sharey=True)
    ui.plot_bars(swept, "window", ax=axes[0, 0])
    ui.plot_curves(swept, "window", ax=axes[0, 1])
    assert axes[0, 0].xaxis.label.get_visible()
    assert axes[0, 1].yaxis.label.get_visible()


def test_an_unknown_column_is_named(swept):
    with pytest.raises(WslabError, match="did you mean 'window'"):
        ui.plot_curves(swept, "windw")


def test_short_numbers():
    values = [2, 0.5, 3000, 12_300_000, None, "kl", True, np.inf]
    assert list(map(number, values)) == ["2", "0.5", "3k", "12.3M", "all", "kl", "True", "inf"]


@pytest.mark.parametrize("sizes", [12_345_678 // 2 ** np.arange(7), 123_456 * np.arange(1, 9)])
@pytest.mark.parametrize("label", [int, number])
def test_long_tick_labels_do_not_overlap_in_four_panels(sizes, label):
    rows = [{"size": label(n), "task": task, "purity": 0.5} for n in sizes for task in "abcd"]
    fig = ui.plot_curves(pd.DataFrame(rows), "size", "purity", facet="task", chance=0.2)
    png(fig)
    for ax in fig.axes:
        labels = ax.get_xticklabels()
        assert {number(min(sizes)), number(max(sizes))} <= {each.get_text() for each in labels}
        boxes = [each.get_window_extent() for each in labels if not each.get_rotation()]
        assert not any(a.overlaps(b) for a, b in pairwise(boxes))


def test_panels_can_share_one_legend(swept):
    fig, axes = ui.figure(1, 2)
    ui.plot_curves(swept, "window", hue="metric", ax=axes[0])
    ui.plot_curves(swept, "window", hue="metric", chance=0.4, ax=axes[1])
    (legend,) = ui.one_legend(fig).legends
    assert [text.get_text() for text in legend.get_texts()] == ["cosine", "kl", "chance"]
    assert [ax.get_legend() for ax in axes] == [None, None]


def test_neighbouring_years_get_a_bar_each():
    frame = pd.DataFrame({"year": [1990, 1991, 1992], "rate": [1.0, 2.0, 6.0]})
    ax = ui.plot_bars(frame, "year", "rate").axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["1990", "1991", "1992"]
    assert [bar.get_width() for bar in ax.containers[0]] == [1, 2, 6]


def test_values_that_round_alike_get_a_bar_each():
    frame = pd.DataFrame({"tokens": [120_001, 120_002], "rate": [1.0, 3.0]})
    ax = ui.plot_bars(frame, "tokens", "rate").axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["120001", "120002"]


@pytest.mark.parametrize("plot", [ui.plot_curves, ui.plot_bars])
def test_a_name_with_an_underscore_stays_in_the_legend(plot):
    scores = pd.DataFrame({"window": [1, 1], "purity": [0.5, 0.6], "name": ["_a", "b"]})
    options = {"hue": "name", "references": {"_paper": 0.4}}
    _, ax = ui.figure()
    ui.one_legend(plot(scores, "window", "purity", ax=ax, **options))
    for fig in plot(scores, "window", "purity", **options), ax.figure:
        assert [text.get_text() for text in fig.legends[0].get_texts()] == ["_a", "b", "_paper"]
