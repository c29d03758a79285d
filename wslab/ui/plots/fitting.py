"""Titles and rows of text that follow the figure's size, which may change after it is made."""

import textwrap
from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Text

USUAL_SHARE = 0.77  # of a figure, for its only axes before any layout
NARROW = 5  # inches: below this, a title is broken into lines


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
