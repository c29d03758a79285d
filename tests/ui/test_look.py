import subprocess
import sys
from io import BytesIO

import matplotlib as mpl
import matplotlib.style
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.colors import to_hex
from matplotlib.text import Text
from PIL import Image

import wslab as ws
from wslab import ui
from wslab.ui.plots.look import COLOURS, png

pytestmark = pytest.mark.filterwarnings("error")

ODD = r"$\oops{$"  # matplotlib raises if it reads this as mathematics
WORDS = [ODD, "hen", "cup", "pot"]
COUNTS = pd.DataFrame([[4, 0], [3, 1], [0, 3], [1, 5]], WORDS, [ODD, "pours"])
CLASSES = dict(zip(WORDS, [ODD, ODD, "thing", "thing"], strict=True))
SCORES = pd.DataFrame({"window": [1, 2, 1, 2], "system": [ODD, ODD, "b", "b"], "test": ODD})
SCORES = SCORES.assign(value=[0.5, 0.6, 0.7, np.nan], low=0.4, high=0.8, published=0.9)


def result():
    task = pd.DataFrame(CLASSES.items(), columns=["word", "class"])
    return ws.score(ws.Space.from_frame(COUNTS), task)


PLOTS = {
    "curves": lambda: ui.plot_curves(
        SCORES, "window", "value", hue="system", facet="test", references={ODD: 0.9}, title=ODD
    ),
    "bars": lambda: ui.plot_bars(SCORES, "system", "value", hue="test", chance=0.3, title=ODD),
    "published": lambda: ui.plot_published(SCORES, SCORES.assign(measure=ODD, corpus=ODD)),
    "standings": lambda: ui.plot_standings(SCORES[::2], SCORES[1::2].assign(corpus=ODD)),
    "map": lambda: ui.plot_map(result(), title=ODD),
    "tree": lambda: ui.plot_tree(result(), title=ODD),
    "words": lambda: ui.plot_words(COUNTS, CLASSES, marked=["hen"]),
    "features": lambda: ui.plot_features(result(), title=ODD),
    "heatmap": lambda: ui.plot_heatmap(COUNTS, label=ODD, title=ODD),
}
every_plot = pytest.mark.parametrize("name", PLOTS)


def pixels_of(fig):
    fig.savefig(file := BytesIO())
    return np.array(Image.open(file))


def texts(fig):
    """The texts on show, once the figure is drawn."""
    png(fig)
    return [text for text in fig.findobj(Text) if text.get_text() and text.get_visible()]


@every_plot
def test_dollars_stay_text_and_the_rc_settings_stay_as_they_were(name):
    before = mpl.rcParams.copy()
    assert any(r"\$\oops{\$" in text.get_text() for text in texts(PLOTS[name]()))
    assert mpl.rcParams.copy() == before


@every_plot
def test_the_font_and_its_size_are_the_users_also_after_the_context_ends(name):
    usual = {text.get_text(): text.get_size() for text in texts(PLOTS[name]())}
    with mpl.rc_context({"font.family": "serif", "font.size": 20}):
        fig = PLOTS[name]()
    drawn = texts(fig)
    assert {text.get_family()[0] for text in drawn} == {"serif"}
    sizes = {text.get_text(): text.get_size() for text in drawn}
    for text in sizes.keys() & usual.keys():
        assert sizes[text] == pytest.approx(2 * usual[text]), text


@every_plot
def test_a_seaborn_context_enlarges_every_text(name):
    with mpl.rc_context():
        sns.set_theme(context="talk")
        assert min(text.get_size() for text in texts(PLOTS[name]())) >= 12


@pytest.mark.parametrize("name", [name for name in PLOTS if name != "heatmap"])
def test_the_colour_cycle_is_the_users(name):
    def has(fig, colour):
        return (pixels_of(fig)[..., :3] == list(bytes.fromhex(colour[1:]))).all(axis=2).any()

    assert has(PLOTS[name](), COLOURS[0])
    with mpl.rc_context({"axes.prop_cycle": mpl.cycler(color=["#ff00ff", "#00ff00"])}):
        fig = PLOTS[name]()
    assert has(fig, "#ff00ff")
    assert not has(fig, COLOURS[0])


def test_a_dark_style_is_followed():
    with matplotlib.style.context("dark_background"):
        fig = PLOTS["bars"]()
    assert list(pixels_of(fig)[0, 0]) == [0, 0, 0, 255]
    assert {to_hex(text.get_color()) for text in texts(fig)} == {"#ffffff"}


def test_a_png_keeps_white_and_the_colours_and_the_size():
    fig = PLOTS["heatmap"]()
    full = pixels_of(fig)[..., :3]
    with mpl.rc_context({"savefig.bbox": "tight", "savefig.dpi": 50}):
        small = np.array(Image.open(BytesIO(png(fig))).convert("RGB"))
    assert list(small[0, 0]) == [255, 255, 255]
    assert np.abs(small.astype(int) - full).mean() < 2


def test_importing_wslab_imports_no_plotting_library():
    code = "import sys, wslab; assert not {'matplotlib', 'seaborn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
