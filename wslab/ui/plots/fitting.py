"""Legends and rows of text that follow the figure's size, which may change after it is made."""

import textwrap
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import offset_copy

USUAL_SHARE = 0.77  # of a figure, for its only axes before any layout
NARROW = 5  # inches: below this, a legend beside a chart leaves the chart no room


class Fitting(Artist):
    """Adjusts other artists when the figure has a new size.

    wslab's own figures call `update_fit` before their layout; any other does as it draws the axes.
    """

    zorder = -1  # before what it adjusts is drawn

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax, self._fitted_to = ax, (0.0, 0.0)
        self._share = np.minimum(1, np.divide(ax.get_position().size, USUAL_SHARE))
        self.set_in_layout(False)
        ax.add_artist(self)

    @property
    def inches(self) -> np.ndarray:
        """The width and height that the axes have, with their labels."""
        return self._share * self.ax.figure.bbox.size / self.ax.figure.dpi

    @abstractmethod
    def fit(self, renderer: RendererBase) -> None:
        """Make the adjustment."""

    def update_fit(self, renderer: RendererBase) -> None:
        if (size := tuple(self.inches.round(2))) != self._fitted_to:
            self._fitted_to = size
            self.fit(renderer)

    def draw(self, renderer: RendererBase) -> None:
        self.update_fit(renderer)


class Lettering:
    """Texts and markers that shrink together. A size that the user sets meanwhile is kept."""

    def __init__(self, texts: Sequence[Text], marks: Sequence[Line2D] = ()) -> None:
        self.texts, self._marks, self._factor = texts, marks, 1.0

    @property
    def size(self) -> float:
        """The full size of the type, in points. An axis that is shared may have no texts."""
        points = self.texts[0].get_fontsize() if self.texts else rcParams["font.size"]
        return float(points) / self._factor

    def shrink(self, factor: float) -> None:
        """Set all to this share of their full size."""
        factor = min(1, max(factor, 1 / self.size))  # matplotlib sets no type under a point
        change, self._factor = factor / self._factor, factor
        if change != 1:
            for text in self.texts:
                text.set_fontsize(max(1, change * float(text.get_fontsize())))
            for mark in self._marks:
                mark.set_markersize(change * mark.get_markersize())


class Abreast(Fitting):
    """Shrinks some lettering until `ems` of it fit along an axis, beside a `margin` in inches."""

    def __init__(self, ax: Axes, lettering: Lettering, axis: str, ems: float, margin: float):
        super().__init__(ax)
        self._lettering, self._along, self._ems = lettering, "xy".index(axis), ems
        self._margin = margin * rcParams["font.size"] / 10
        self.fit()

    def fit(self, renderer: RendererBase | None = None) -> None:
        whole = self.inches[self._along]
        room = 72 * max(whole - self._margin, whole / 3)
        self._lettering.shrink(room / (self._ems * self._lettering.size))


class Heading(Fitting):
    """Breaks a title into lines in a narrow figure.

    matplotlib's own `wrap` gives a word to a line if the title starts outside, before the layout.
    """

    def __init__(self, ax: Axes, title: Text) -> None:
        super().__init__(ax)
        self._title = title
        self._whole = self._broken = title.get_text()

    def fit(self, renderer: RendererBase) -> None:
        if self._title.get_text() != self._broken:  # the user has set another
            self._whole = self._title.get_text()
        self._title.set_text(self._whole)
        dpi, lines = self.ax.figure.dpi, self._whole.split("\n")
        if self.ax.figure.bbox.width < NARROW * dpi:
            room = 0.8 * dpi * self.inches[0] / (self._title.get_window_extent(renderer).width or 1)
            letters = max(12, int(room * max(map(len, lines))))
            lines = [textwrap.fill(line, letters, break_long_words=False) for line in lines]
        self._broken = "\n".join(lines)
        self._title.set_text(self._broken)


class Key(Fitting):
    """A legend above or below some axes, with as many of its `ncols` as `margin` inches leave."""

    def __init__(
        self, ax: Axes, handles: Sequence[Any], names: Sequence[str], margin: float, **options: Any
    ) -> None:
        super().__init__(ax)
        self._entries, self._margin, self._options = (handles, names), margin, options
        self.legend: Legend = self.make(**options)
        self._made_with = options

    def make(self, **options: Any) -> Legend:
        return self.ax.legend(*self._entries, **options)

    def is_shown(self) -> bool:
        """Whether the user has left the legend in its place."""
        return self.ax.get_legend() is self.legend and self.legend.get_visible()

    def fit(self, renderer: RendererBase) -> None:
        if not self.is_shown():
            return
        box = self.wrap(renderer, self._options, self.inches[0] - self._margin)
        if self._options["loc"].startswith("lower"):  # it stands on the axes, under the title
            gap = self.legend.borderaxespad * self.legend.prop.get_size_in_points()
            lift = 72 * box.height / self.ax.figure.dpi + gap + 4
            above = offset_copy(self.ax.transAxes, self.ax.figure.figure, y=lift, units="points")
            for child in self.ax.get_children():
                if isinstance(child, Text) and child not in self.ax.texts:
                    child.set_transform(above)

    def wrap(self, renderer: RendererBase, options: dict[str, Any], inches: float) -> Any:
        """Give the legend fewer columns until it is no wider than `inches`, and return its box."""
        for columns in range(options["ncols"], 0, -1):
            self.remake(options | {"ncols": columns})
            box = self.legend.get_window_extent(renderer)
            if box.width <= inches * self.ax.figure.dpi:
                break
        return box

    def remake(self, options: dict[str, Any]) -> None:
        """matplotlib lays out a legend only once, so another shape takes a new one."""
        if options == self._made_with:
            return
        old, self._made_with = self.legend, options
        old.remove()
        self.legend = self.make(**options | {"prop": old.prop})
        self.legend.set_title(old.get_title().get_text())
        for new, was in zip(*([k.get_title(), *k.texts] for k in (self.legend, old)), strict=True):
            new.set(text=was.get_text(), color=was.get_color(), font=was.get_fontproperties())


class FigureKey(Key):
    """A legend beside all the axes, which goes below them if the figure is made narrow."""

    def __init__(self, ax: Axes, handles: Sequence[Any], names: Sequence[str], **options: Any):
        super().__init__(ax, handles, names, 0.1, **options)
        self._made_wide = ax.figure.bbox.width / ax.figure.dpi

    def make(self, **options: Any) -> Legend:
        return self.ax.figure.legend(*self._entries, **options)

    def is_shown(self) -> bool:
        return self.legend in self.ax.figure.legends and self.legend.get_visible()

    def fit(self, renderer: RendererBase) -> None:
        if not self.is_shown():
            return
        wide, options = self.ax.figure.bbox.width / self.ax.figure.dpi, self._options
        if "right" in options["loc"] and wide < min(NARROW, self._made_wide - 0.01):
            options = options | {"loc": "outside lower center", "ncols": 4, "columnspacing": 1.1}
        self.wrap(renderer, options, wide - self._margin)
