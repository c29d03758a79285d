"""Labels for points, placed so that none covers another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from wslab.ui.look import GREY

_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RINGS = np.array([0.55, 0.9, 1.4, 2, 2.8, 3.8, 5, 6.5, 8.5, 11])  # in heights of a label


def place(points: np.ndarray, sizes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The centre of each label: the nearest spot that is free of points and earlier labels.

    All in pixels; `bounds` is the lower left and the upper right corner. A label for which
    there is no room gets NaN.
    """
    height = sizes[:, 1].max()
    centres, halves = list(points), [np.full(2, 0.4 * height)] * len(points)
    placed = np.full(points.shape, np.nan)
    crowding = (np.linalg.norm(points[:, None] - points, axis=2) < 4 * height).sum(axis=1)
    for i in np.argsort(-crowding, kind="stable"):
        half = sizes[i] / 2
        beside = np.clip(2 * _DIRECTIONS, -1, 1) * half
        spots = (points[i] + beside + _RINGS[:, None, None] * height * _DIRECTIONS).reshape(-1, 2)
        gaps, room = np.abs(spots[:, :, None] - np.transpose(centres)), (half + halves).T
        clash = ((gaps[:, 0] < room[0]) & (gaps[:, 1] < room[1])).any(axis=1)
        inside = ((spots - half >= bounds[0]) & (spots + half <= bounds[1])).all(axis=1)
        free = np.flatnonzero(inside & ~clash)
        if len(free):
            placed[i] = spots[free[0]]
            centres.append(placed[i])
            halves.append(half)
    return placed


class Labels(Artist):
    """Moves the texts of some points apart at drawing time, when the axes' size is known."""

    zorder = 0  # before the texts are drawn

    def __init__(self, ax: Axes, points: np.ndarray, texts: Sequence[Text]) -> None:
        super().__init__()
        self._ax, self._points, self._texts = ax, points, texts
        self._leaders = LineCollection([], colors=GREY, linewidths=0.5, zorder=1.5)
        self._leaders.set_transform(IdentityTransform())
        for artist in (self, self._leaders, *texts):
            artist.set_in_layout(False)
        ax.add_collection(self._leaders, autolim=False)
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        for text in self._texts:
            text.set_visible(True)
        sizes = np.array([text.get_window_extent(renderer).size for text in self._texts])
        sizes += (renderer.points_to_pixels(2), renderer.points_to_pixels(0.5))
        points = self._ax.transData.transform(self._points)
        centres = place(points, sizes, self._ax.bbox.get_points())
        positions = self._ax.transData.inverted().transform(centres)
        for text, (x, y) in zip(self._texts, positions, strict=True):
            text.set_visible(not np.isnan(x))
            if not np.isnan(x):
                text.set_position((x, y))
        edges = np.clip(points, centres - sizes / 2, centres + sizes / 2)
        far = np.linalg.norm(edges - points, axis=1) > 0.8 * sizes[:, 1]
        self._leaders.set_segments(list(np.stack([points, edges], axis=1)[far]))
