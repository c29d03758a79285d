from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from scipy.ndimage import center_of_mass

from wslab import ui
from wslab.ui.plots import raster
from wslab.ui.plots.raster import pixels_of, png


def blank():
    fig, ax = ui.figure(size=(3, 3))
    ax.remove()
    return fig


@pytest.mark.parametrize("text", ["Ångström, jay", "W" * 20, "two\nlines"])
@pytest.mark.parametrize("look", [{}, {"rotation": 90}, {"alpha": 0.5}, {"color": "#ff000080"}])
def test_stamped_text_is_what_matplotlib_would_draw(text, look):
    fig = blank()
    fig.text(0.1, 0.1, text, size=8, **look)
    with rc_context({"text.hinting": "no_hinting"}):
        canvas = FigureCanvasAgg(fig)
        canvas.draw()
    usual, ours = (255.0 - np.array(p)[..., :3] for p in (canvas.buffer_rgba(), pixels_of(fig)))
    assert ours.sum(axis=(0, 1)) == pytest.approx(usual.sum(axis=(0, 1)), rel=0.03)
    assert center_of_mass(ours) == pytest.approx(center_of_mass(usual), abs=1)


def lettered(text="owl"):
    fig = blank()
    fig.text(0.1, 0.1, text)
    return fig


@pytest.mark.parametrize("method", ["draw_text", "get_text_width_height_descent"])
def test_plain_matplotlib_draws_when_a_renderers_method_has_changed(monkeypatch, method):
    monkeypatch.setattr(raster.Stamper, method, lambda self: None)
    canvas = FigureCanvasAgg(lettered())
    canvas.draw()
    assert np.array_equal(pixels_of(lettered()), canvas.buffer_rgba())


def test_a_fault_in_the_figure_is_still_raised():
    with pytest.raises(ValueError, match="oops"):
        png(lettered(r"$\oops$"))


def test_a_stamp_is_not_reused_when_the_family_means_another_font():
    usual = pixels_of(lettered())
    with rc_context({"font.sans-serif": ["DejaVu Serif"]}):
        assert not np.array_equal(pixels_of(lettered()), usual)


def test_a_space_leaves_no_ink():
    assert (pixels_of(lettered(" ")) == 255).all()


def test_a_png_keeps_white_and_the_colours():
    fig = blank()
    assert (np.array(Image.open(BytesIO(png(fig))).convert("RGB")) == 255).all()
    fig = ui.plot_heatmap(pd.DataFrame([[1, 2], [3, 4]]))
    png(fig)  # the layout settles
    small, full = np.array(Image.open(BytesIO(png(fig))).convert("RGB")), pixels_of(fig)[..., :3]
    assert np.abs(small.astype(int) - full).mean() < 2
