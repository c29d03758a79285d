from io import BytesIO
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import wslab as ws
from wslab import ui
from wslab.ui.plots.look import png

CLASSES = ws.load_task("nouns").table.set_index("word")["class"]
CELLS = np.eye(6)[pd.factorize(CLASSES)[0]] + 0.6 * np.random.default_rng(0).random((44, 6))
RESULT = ws.score(ws.Space(CELLS, CLASSES.index, list("uvwxyz")), "nouns")
SCORES = pd.DataFrame({"window": [1, 2], "purity": [0.5, 0.6], "name": "a rather long name"})
TITLE = "A title that is much too long for one narrow column"


def narrow(fig):
    fig.set_size_inches(3.3, 2.7)
    png(fig)
    return fig.axes[0]


def is_whole(artist):
    return all(
        artist.figure.bbox.padded(1).contains(*p) for p in artist.get_window_extent().corners()
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("plot", [ui.plot_map, ui.plot_tree])
def test_a_narrow_figure_keeps_its_words_legend_and_title(plot):
    ax = narrow(plot(RESULT, title=TITLE, ax=ui.figure(size=(3.3, 2.7))[1]))
    shown = [text for text in ax.texts if text.get_visible()]
    assert len(shown) == 44
    assert all(map(is_whole, [*shown, ax.get_legend(), ax._left_title]))
    boxes = [
        each.get_window_extent().padded(-0.5) for each in [*shown, ax.get_legend(), ax._left_title]
    ]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_charts_legend_stays_beside_it_and_a_removed_one_stays_away():
    ax = narrow(ui.plot_curves(SCORES, "window", "purity", hue="name", chance=0.3))
    (key,) = ax.figure.legends
    assert is_whole(key) and key.get_window_extent().x0 > ax.bbox.x1
    fig = ui.plot_map(RESULT)
    fig.axes[0].get_legend().remove()
    assert narrow(fig).get_legend() is None


def test_a_pdf_has_true_type_fonts_unless_the_canvas_prints_it():
    fig = ui.plot_curves(SCORES, "window", "purity")
    fig.savefig(ours := BytesIO(), format="pdf")
    fig.canvas.print_figure(theirs := BytesIO(), format="pdf")
    assert b"/FontFile2" in ours.getvalue() and b"/Type3" not in ours.getvalue()
    assert b"/Type3" in theirs.getvalue()


@pytest.mark.parametrize(
    "name",
    ["map", "tree", "words", "heatmap", "confusion", "result", "features", "standings", "bars"],
)
def test_what_cannot_be_drawn_gets_a_sentence(name):
    for wrong in None, 3, ["fox"], pd.DataFrame([["a", "b"], ["c", "d"]]):
        with pytest.raises(ws.WslabError):
            getattr(ui, f"plot_{name}")(wrong)


def test_heat_maps_can_share_an_axis_whose_labels_only_one_shows():
    fig, axes = ui.figure(2, 2, sharex=True, sharey=True)
    for ax in axes.flat:
        ui.plot_heatmap(pd.DataFrame(np.eye(2), ["owl", "axe"], ["flies", "cuts"]), ax=ax)
    png(fig)
    assert [[label.get_text() for label in ax.get_yticklabels()] for ax in axes[0]] == [
        ["owl", "axe"],
        [],
    ]
