import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab import ui
from wslab.replication import Estimate, published
from wslab.ui.plots.look import png

THEIRS = pd.DataFrame(
    {
        "corpus": "BNC",
        "task": "nouns",
        "window": [1, 2, 1, 2],
        "measure": ["purity", "purity", "entropy", "entropy"],
        "value": [0.9, 0.8, 0.1, 0.2],
    }
)


def drawn(fig):
    assert png(fig)
    ax = fig.axes[0]
    names = [label.get_text() for label in ax.get_yticklabels()]
    intervals = [list(part[:, 0]) for part in ax.collections[0].get_segments() if len(part)]
    return names, *(list(line.get_xdata()) for line in ax.lines), intervals


@pytest.fixture
def swept():
    table = pd.DataFrame(
        {"window": [2, 5], "purity": [0.6, 0.5], "entropy": [0.3, 0.4], "low": 0.4, "high": 0.7}
    )
    table.attrs["measure"] = "purity"
    return table


def test_rows_are_paired_by_setting_and_unpaired_ones_stay(swept):
    names = ["window 2", "window 5", "window 1"]
    expected = names, [0.8, np.nan, 0.9], [0.6, 0.5, np.nan], [[0.4, 0.7]] * 2
    np.testing.assert_equal(drawn(ui.plot_published(swept, THEIRS)), expected)


def test_the_headlines_interval_is_not_drawn_round_another_measure(swept):
    _, paper, ours, intervals = drawn(ui.plot_published(swept, THEIRS, measure="entropy"))
    assert (paper[0], ours[0], intervals) == (0.2, 0.3, [])


def test_results_bring_their_interval_and_chance():
    task = ws.load_task("nouns")
    vectors = pd.DataFrame(np.random.default_rng(0).random((44, 9)), task.words)
    result = ws.score(ws.Space.from_frame(vectors), task)
    ours = {"nouns": result, "verbs": Estimate(0.5, 0.4, 0.6, "")}
    fig = ui.plot_published(ours, published("bullinaria", task=["nouns", "verbs"]))
    _, paper, own, intervals = drawn(fig)
    assert (paper, own) == ([0.886, 0.644], [result.summary["purity"], 0.5])
    assert intervals == [list(result.interval().loc["purity"]), [0.4, 0.6]]
    assert fig.axes[0].collections[1].get_segments()[0][0, 0] == result.chance()["purity"]


@pytest.mark.parametrize(
    ("ours", "options", "message"),
    [
        ({1: 0.5}, {}, "choose one with measure="),
        ({"nouns": 0.5}, {"measure": "purity", "by": "task"}, "share the line 'nouns'"),
        ({(1, 2): 0.5}, {"measure": "purity"}, "does not fit"),
        (pd.DataFrame({"purity": [0.5]}), {}, "Nothing pairs"),
        ({}, {}, "no rows"),
    ],
)
def test_what_cannot_be_paired_gets_a_sentence(ours, options, message):
    with pytest.raises(ws.WslabError, match=message):
        ui.plot_published(ours, THEIRS, **options)
