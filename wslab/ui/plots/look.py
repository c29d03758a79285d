"""The one look of every plot: figures, colours and markers."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import count
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from wslab.counting.window import SHAPES, SIDES
from wslab.metrics import METRICS
from wslab.scoring.datasets.catalogue import load_task
from wslab.ui.plots.raster import png
from wslab.weighting import WEIGHTINGS

# Okabe and Ito's colours without the yellow, filled up from Paul Tol's muted scheme.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#332288", "#56B4E9", "#882255", "#999933", "#222222"),
)
# One more than the colours, so that a pair recurs only after 110 classes.
MARKERS = "os^DvPX<>ph"
INK, GREY, FAINT = "#222222", "#767676", "#E6E6E6"
OTHER_SCRIPTS = (
    *("Noto Sans CJK JP", "WenQuanYi Zen Hei", "Noto Sans Devanagari", "Noto Sans Thai"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)
CSS_DPI = 96
DPI = 144  # drawn larger than shown, to be sharp on a dense screen


class Style(NamedTuple):
    """How one class, or one line of a chart, is drawn."""

    colour: str
    marker: str

    @property
    def ink(self) -> str:
        """The colour darkened enough to be read as text."""
        red, green, blue = (0.8 * part for part in to_rgb(self.colour))
        return to_hex((red, green, blue))


UNCLASSED = Style(GREY, "o")


class NotebookFigure(Figure):
    """A figure that shows itself as a small PNG, and that pyplot does not keep alive."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        width, height = css_size(self)
        return png(self), {"width": width, "height": height}


def figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes in the look of the series, like ``pyplot.subplots``.

    Parameters
    ----------
    rows, columns
        The grid of axes.
    size
        Width and height in inches. A notebook is about 9.5 inches wide.
    **options
        For ``Figure.subplots``: ``sharey``, ``width_ratios`` and so on.

    Examples
    --------
    >>> fig, (left, right) = figure(1, 2)
    >>> lines = left.plot([1, 2, 5], [0.7, 0.8, 0.6])
    """
    size = size or (min(9.5, 2.5 + 3.7 * columns), 0.6 + 3.0 * rows)
    fig = NotebookFigure(figsize=size, dpi=DPI, layout="constrained", facecolor="white")
    axes = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GREY)
        ax.tick_params(color=GREY, labelcolor=INK, labelsize=9)
        ax.set_axisbelow(True)
    return fig, axes


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The caller's axes, or those of a new figure."""
    return figure(size=size)[1] if ax is None else ax


def finish(ax: Axes, title: str | None) -> Figure:
    """Give the axes their title, and return their figure."""
    if title:
        ax.set_title(plain(title), loc="left", fontsize=10.5, color=INK)
    return cast(Figure, ax.figure)


def plain(text: object) -> str:
    """Text that matplotlib will not read as mathematics."""
    return str(text).replace("$", r"\$")


@cache
def fonts() -> list[str]:
    """The usual font, and then any installed one for the scripts that it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    return ["sans-serif", *(name for name in OTHER_SCRIPTS if name in installed)]


def number(value: object) -> str:
    """A setting's value as a short label: 50k, 12M, all."""
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return "all"
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return getattr(value, "__name__", str(value))
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(float(value)) >= unit:
            return f"{float(value) / unit:.3g}{suffix}"
    return f"{value:g}"


def css_size(fig: Figure) -> tuple[int, int]:
    """Width and height on the page, in CSS pixels."""
    return round(fig.get_figwidth() * CSS_DPI), round(fig.get_figheight() * CSS_DPI)


@cache
def _usual_slots() -> dict[Hashable, int]:
    """The place in the palette of each bundled class and each named setting."""
    weightings = dict.fromkeys(["ppmi", "pmi", "ratio", "probability", *WEIGHTINGS])
    families: list[Iterable[Hashable]] = [METRICS, weightings, SIDES, SHAPES]
    for task in map(load_task, ("nouns", "verbs", "concreteness")):
        families += [filter(None, task.table[column].unique()) for column in task.levels.values()]
    slots: dict[Hashable, int] = {}
    for family in families:
        slots |= _assign(list(family), slots)
    return slots


def _assign(names: list[Hashable], usual: dict[Hashable, int]) -> dict[Hashable, int]:
    slots: dict[Hashable, int] = {}
    for name in names:
        if name in usual and usual[name] not in slots.values():
            slots[name] = usual[name]
    free = (slot for slot in count() if slot not in slots.values())
    for name in names:
        if name not in slots:
            slots[name] = next(free)
    return slots


def styles(names: Iterable[Hashable]) -> dict[Hashable, Style]:
    """A different style for each name. Bundled classes and settings keep theirs in every plot."""
    distinct = list(dict.fromkeys(name for name in names if not pd.isna(name)))
    slots = _assign(distinct, _usual_slots())
    return {
        name: Style(COLOURS[slots[name] % len(COLOURS)], MARKERS[slots[name] % len(MARKERS)])
        for name in distinct
    }
