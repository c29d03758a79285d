"""Labels for points and ticks, placed so that none covers another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import Locator
from matplotlib.transforms import IdentityTransform

from wslab.ui.plots.look import GREY, number, scale

_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RINGS = np.array([0.55, 0.9, 1.4, 2, 2.8, 3.8, 5, 6.5, 8.5, 11])  # in heights of a label
SMALL_AXES = 18  # square inches; in larger ones, a label with no room is left out instead
SMALLEST_TYPE = 4  # points
USUAL_SHARE = 0.77  # of a figure, for its only axes before any layout


def place(points: np.ndarray, sizes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The centre of each label: the nearest spot that is free of points and earlier labels.

    All in pixels; `bounds` is the lower left and the upper right corner. A label for which
    there is no room gets NaN.
    """
    height, n = sizes[:, 1].max(), len(points)
    # What is taken, as centres and half sizes: the points, then the labels. NaN clashes with none.
    x, y = np.concatenate([points, np.full(points.shape, np.nan)]).T.copy()
    wide, tall = np.concatenate([np.full(points.shape, 0.4 * height), sizes / 2]).T.copy()
    beside = np.clip(2 * _DIRECTIONS, -1, 1) * sizes[:, None, None] / 2
    rings = _RINGS[:, None, None] * height * _DIRECTIONS
    every = (points[:, None, None] + beside + rings).reshape(n, -1, 2)
    halves = sizes[:, None] / 2
    inside = ((every - halves >= bounds[0]) & (every + halves <= bounds[1])).all(axis=2)
    crowding = (np.linalg.norm(points[:, None] - points, axis=2) < 4 * height).sum(axis=1)
    for i in np.argsort(-crowding, kind="stable"):
        spots = every[i][inside[i]]
        clash = np.abs(spots[:, :1] - x) < wide + wide[n + i]
        clash &= np.abs(spots[:, 1:] - y) < tall + tall[n + i]
        free = np.flatnonzero(~clash.any(axis=1))
        if len(free):
            x[n + i], y[n + i] = spots[free[0]]
    return np.column_stack([x[n:], y[n:]])


def _strays(points: np.ndarray, centres: np.ndarray, sizes: np.ndarray) -> bool:
    """Whether a label has no place, or one too far from its point to be matched with it."""
    gaps = np.maximum(np.abs(centres - points) - sizes / 2, 0)
    return not (np.linalg.norm(gaps, axis=1) < 5.5 * sizes[:, 1]).all()


def resize(texts: Sequence[Text], marks: Sequence[Line2D], factor: float) -> None:
    for text in texts:
        text.set_fontsize(max(1, factor * float(text.get_fontsize())))  # matplotlib's least
    for mark in marks:
        mark.set_markersize(factor * mark.get_markersize())


def shrink_to_fit(
    ax: Axes,
    texts: Sequence[Text],
    axis: str,
    ems: float,
    margin: float,
    marks: Sequence[Line2D] = (),
) -> None:
    """Shrink texts and markers until `ems` of the type fit along an axis, less `margin` inches."""
    share = np.minimum(1, np.divide(ax.get_position().size, USUAL_SHARE))
    inches = (share * ax.figure.bbox.size / ax.figure.dpi)["xy".index(axis)]
    room = 72 * max(inches - margin * scale("font.size"), inches / 3)
    if texts:  # an axis that is shared may have none
        resize(texts, marks, min(1, room / (ems * float(texts[0].get_fontsize()))))


class Uncrowded(Locator):
    """As many of some x ticks as have room for their labels, once the axes' width is known."""

    def __init__(self, ticks: np.ndarray) -> None:
        self._ticks = ticks

    def __call__(self) -> list[float]:
        axis: Any = self.axis
        ends = axis.get_transform().transform(np.append(axis.get_view_interval(), self._ticks))
        inches = axis.axes.bbox.width / axis.figure.dpi
        at = inches * ends[2:] / (abs(ends[1] - ends[0]) or 1)
        em = axis.get_major_ticks(1)[0].label1.get_size() / 72  # inches
        half = [em * (0.24 + 0.34 * len(number(tick))) for tick in self._ticks]
        kept: list[int] = []
        for i in (0, len(at) - 1, *range(1, len(at) - 1)):  # the ends matter most
            if all(abs(at[i] - at[j]) >= half[i] + half[j] for j in kept):
                kept.append(i)
        return list(self._ticks[sorted(kept)])


class Labels(Artist):
    """Moves the texts of some points apart at drawing time, when the axes' size is known.

    In small axes, the texts and the `marks` shrink until all have room.
    """

    zorder = 0  # before the texts are drawn

    def __init__(
        self, ax: Axes, points: np.ndarray, texts: Sequence[Text], marks: Sequence[Line2D]
    ) -> None:
        super().__init__()
        self._ax, self._points, self._texts = ax, points, texts
        self._marks, self._factor = marks, 1.0
        self._small = SMALL_AXES * max(1, scale("font.size")) ** 2
        self._leaders = LineCollection([], colors=GREY, lw=scale("lines.linewidth") / 2, zorder=1.5)
        self._leaders.set_transform(IdentityTransform())
        for artist in (self, self._leaders, *texts):
            artist.set_in_layout(False)
        ax.add_collection(self._leaders, autolim=False)
        ax.add_artist(self)

    def _shrink(self, factor: float) -> None:
        """To this share of the full size. A size that the user sets meanwhile is kept."""
        resize(self._texts, self._marks, factor / self._factor)
        self._factor = factor

    def draw(self, renderer: RendererBase) -> None:
        for text in self._texts:
            text.set_visible(True)
        self._shrink(1)
        sizes = np.array([text.get_window_extent(renderer).size for text in self._texts])
        sizes += (renderer.points_to_pixels(2), renderer.points_to_pixels(0.5))
        points = self._ax.transData.transform(self._points)
        factor, bounds = 1.0, self._ax.bbox.get_points()
        centres = place(points, sizes, bounds)
        if np.prod(self._ax.bbox.size) < self._small * self._ax.figure.dpi**2:
            least = min(1, SMALLEST_TYPE / float(self._texts[0].get_fontsize()))
            while factor > least and _strays(points, centres, factor * sizes):
                factor = max(least, 0.88 * factor)
                centres = place(points, factor * sizes, bounds)
            self._shrink(factor)
            sizes *= factor
        positions = self._ax.transData.inverted().transform(centres)
        for text, (x, y) in zip(self._texts, positions, strict=True):
            text.set_visible(not np.isnan(x))
            if not np.isnan(x):
                text.set_position((x, y))
        edges = np.clip(points, centres - sizes / 2, centres + sizes / 2)
        far = np.linalg.norm(edges - points, axis=1) > 0.8 * sizes[:, 1]
        self._leaders.set_segments(list(np.stack([points, edges], axis=1)[far]))
