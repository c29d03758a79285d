"""Pictures of a set of words: the map and the tree."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon, Rectangle
from scipy.cluster.hierarchy import cophenet, dendrogram, linkage
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist, squareform
from scipy.stats import rankdata

from wslab._base.errors import WslabError
from wslab._base.spelling import as_list
from wslab.scoring.kinds.pictures import Words
from wslab.spaces.space import Space
from wslab.ui.plots.labels import Labels, shrink_to_fit
from wslab.ui.plots.look import (
    GREY,
    UNCLASSED,
    Style,
    axes_for,
    check_table,
    finish,
    floats,
    fonts,
    key_beside,
    plain,
    rc,
    scale,
    styles,
)

MOST_WORDS = 600
_SHADE, _OUTLINE = "#8C96A524", "#8C96A5"

ByWord: TypeAlias = Mapping[str, Any] | pd.Series | None


class _Words(NamedTuple):
    """What both pictures show, in the order of the distances."""

    names: list[str]
    distances: np.ndarray
    classes: np.ndarray
    clusters: np.ndarray  # -1 for none
    misplaced: np.ndarray
    styles: dict[Hashable, Style]

    def style(self, i: int) -> Style:
        return self.styles.get(self.classes[i], UNCLASSED)


def _gather(source: Any, classes: ByWord, clusters: ByWord) -> _Words:
    wrong: Iterable[str] = ()
    source = source.picture() if hasattr(source, "picture") else source
    if isinstance(source, Space):
        _check_size(len(source.rows))
        distances = source.distances(source.rows)
    elif isinstance(source, pd.DataFrame):
        distances = source
    elif isinstance(source, Words):
        distances = source.distances
        if classes is None and clusters is None:
            wrong = source.misplaced
        classes = source.classes if classes is None else classes
        clusters = source.clusters if clusters is None else clusters
    else:
        raise WslabError(
            "A map or tree needs the result of a clustering task, a space, or a square table of "
            "distances; for other results use plot_result."
        )
    if distances.shape[0] != distances.shape[1]:
        raise WslabError("A table of distances must be square, with a row and a column per word.")
    _check_size(len(distances))
    values = floats(distances, "A table of distances")
    if not np.isfinite(values).all():
        raise WslabError("Some distances are missing; leave out the words that have no vector.")
    values = (values + values.T) / 2
    np.fill_diagonal(values, 0)
    class_of = _by_word(classes, "classes")
    class_of = class_of[class_of != ""]
    cluster_of = _by_word(clusters, "clusters")
    return _Words(
        names=list(distances.index),
        distances=values,
        classes=class_of.reindex(distances.index).to_numpy(),
        clusters=pd.factorize(cluster_of.reindex(distances.index))[0],
        misplaced=distances.index.isin(wrong),
        styles=styles(class_of),
    )


def _check_size(words: int) -> None:
    if not 2 <= words <= MOST_WORDS:
        raise WslabError(
            f"A map or tree shows 2 to {MOST_WORDS} words, not {words}; "
            "change the list of words, as with space.select(words)."
        )


def _by_word(given: ByWord, what: str) -> pd.Series:
    if isinstance(given, Mapping | pd.Series | None) or (isinstance(given, list) and not given):
        series = pd.Series({} if given is None else given, dtype=object)
        if series.index.is_unique and all(map(pd.api.types.is_hashable, series)):
            return series
    raise WslabError(f"Give the {what} as a dict with one for each word, as in {{'owl': 'bird'}}.")


def layout(
    distances: np.ndarray, groups: np.ndarray, clusters: np.ndarray | None = None
) -> np.ndarray:
    """Points within the unit square that keep each word's near neighbours near.

    Scaling uses neighbour ranks, so that every metric fills the picture and no outlier squeezes
    it, and moves different `clusters` further apart. The result is turned so that the numbered
    `groups` (-1 for none) lie clockwise from the left as far as they can, which keeps the map
    from spinning between settings.
    """
    n = len(distances)
    ranks = rankdata(distances - np.eye(n), axis=1) - 1
    apart = ((ranks + ranks.T) / 2) ** 0.75
    if clusters is not None:
        apart += 0.65 * apart.mean() * (clusters[:, None] != clusters)
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-centring @ apart**2 @ centring / 2)
    start = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    points = _majorised(apart, start)
    points -= points.mean(axis=0)
    if groups.max() < 2:  # too few groups to fix a turn and a reflection: use the words' order
        groups = np.arange(n)
    angles = np.pi - 2 * np.pi * groups / (groups.max() + 1)
    anchors = np.column_stack([np.cos(angles), np.sin(angles)]) * (groups >= 0)[:, None]
    points = points @ orthogonal_procrustes(points, anchors)[0]
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return points / np.abs(points).max()


def _majorised(apart: np.ndarray, points: np.ndarray) -> np.ndarray:
    """SMACOF. scikit-learn's checks its input at each step, which costs ten times the step."""
    for _ in range(40):
        pull = apart / np.maximum(cdist(points, points), 1e-5)
        np.fill_diagonal(pull, 0)
        points = (pull.sum(axis=1)[:, None] * points - pull @ points) / len(points)
    return points


def plot_map(
    source: Any,
    *,
    classes: ByWord = None,
    clusters: ByWord = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A map of words: colour for the class, an outline round each cluster.

    The map is a multidimensional scaling of neighbour ranks, so its axes have no meaning.
    Clusters are drawn apart, so the gaps between them are no evidence that they are good; for
    the distances alone, pass ``clusters={}``. Classes only turn the map. A word whose cluster
    belongs to another class is ringed. In a small figure the labels shrink;
    one that still has no room is left out.

    Parameters
    ----------
    source
        The result of a clustering task, a space such as `space.select(words)`, or a square
        DataFrame of distances between words.
    classes, clusters
        Each word's class and cluster, as a dict or Series. A result brings its own.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> words = ["owl", "hen", "cup"]
    >>> distances = pd.DataFrame([[0, 1, 4], [1, 0, 3], [4, 3, 0]], words, words)
    >>> fig = plot_map(distances, classes={"owl": "bird", "hen": "bird", "cup": "tool"})
    """
    words = _gather(source, classes, clusters)
    ax = axes_for(ax, (8, 5.2))
    order = {name: i for i, name in enumerate(words.styles)}
    groups = np.array([order.get(name, -1) for name in words.classes])
    points = layout(words.distances, groups, words.clusters)
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    halo = np.column_stack([0.05 * np.cos(turn), 0.075 * np.sin(turn)])
    for cluster in range(words.clusters.max() + 1):
        cloud = (points[words.clusters == cluster, None] + halo).reshape(-1, 2)
        outline = cloud[ConvexHull(cloud).vertices]
        ax.add_artist(Polygon(outline, zorder=0.5, **_cluster_look()))
    _labelled(ax, words, points)
    reach = np.maximum(np.abs(points).max(axis=0), 0.8)
    ax.set(xlim=(-1.2 * reach[0], 1.2 * reach[0]), ylim=(-1.15 * reach[1], 1.15 * reach[1]))
    ax.set_axis_off()
    _legend(ax, words)
    return finish(ax, title)


def plot_words(
    points: pd.DataFrame,
    classes: ByWord = None,
    *,
    marked: Iterable[str] = (),
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Words at given places.

    Parameters
    ----------
    points
        A row for each word and two columns, whose names label the axes.
    classes
        Each word's class, as a dict or Series, which colours it.
    marked
        Words to draw bold and ringed.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> points = pd.DataFrame({"flies": [4, 0], "cuts": [0, 3]}, index=["owl", "knife"])
    >>> fig = plot_words(points, marked=["owl"])
    """
    check_table(points)
    if points.shape[1] != 2 or not np.isfinite(places := floats(points, "The table")).all():
        raise WslabError("Give a table with a word in each row, and two columns of numbers.")
    words = _gather(pd.DataFrame(cdist(places, places), points.index), classes, None)
    ax = axes_for(ax, (8, 6))
    _legend(ax, words)
    words = words._replace(misplaced=points.index.isin(as_list(marked)))
    _labelled(ax, words, places)
    for line in (ax.axhline, ax.axvline):
        line(0, color=_OUTLINE, lw=0.6 * scale("lines.linewidth"), zorder=0.5)
    ax.margins(0.08)
    ax.set(xlabel=plain(points.columns[0]), ylabel=plain(points.columns[1]))
    return finish(ax, title)


def _labelled(ax: Axes, words: _Words, points: np.ndarray) -> None:
    marks = _marks(ax, words, points, np.arange(len(points)))
    texts = [
        ax.text(x, y, plain(words.names[i]), ha="center", va="center", **_lettering(words, i))
        for i, (x, y) in enumerate(points)
    ]
    Labels(ax, points, texts, marks)


def tree(distances: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """An average-link tree, as SciPy's linkage, that completes each cluster before joining two."""
    shifted = distances - min(0, distances.min())
    penalty = 2 * shifted.max() + 1
    condensed = squareform(shifted + penalty * (clusters[:, None] != clusters), checks=False)
    merges = linkage(condensed, "average")
    heights = merges[:, 2]
    heights[heights > 0.75 * penalty] -= penalty
    for i, children in enumerate(merges[:, :2].astype(int) - len(distances)):
        heights[i] = max([heights[i], *heights[children[children >= 0]]])
    return merges


def plot_tree(
    source: Any,
    *,
    classes: ByWord = None,
    clusters: ByWord = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A tree of words: leaves coloured by class, and a box round each cluster.

    Words are joined by average distance, first within the clusters and then between them, so
    the tree shows the clusters that were scored.

    Parameters
    ----------
    source
        The result of a clustering task, a space such as `space.select(words)`, or a square
        DataFrame of distances between words.
    classes, clusters
        Each word's class and cluster, as a dict or Series. A result brings its own.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> words = ["owl", "hen", "cup"]
    >>> distances = pd.DataFrame([[0, 1, 4], [1, 0, 3], [4, 3, 0]], words, words)
    >>> fig = plot_tree(distances, classes={"owl": "bird", "hen": "bird", "cup": "tool"})
    """
    words = _gather(source, classes, clusters)
    n = len(words.names)
    ax = axes_for(ax, (float(np.clip(1.5 + 0.18 * n, 5, 9.5)), 4.4))
    merges = tree(words.distances, words.clusters)
    branches = dendrogram(merges, no_plot=True)
    order = np.array(branches["leaves"])
    low, high = merges[:, 2].min(), merges[:, 2].max()
    span = (high - low) or high or 1
    floor = max(0, low - 0.12 * span)
    # SciPy puts the leaves at 5, 15, 25 and so on.
    links = np.dstack([np.divide(branches["icoord"], 10) - 0.5, np.fmax(branches["dcoord"], floor)])
    joined = squareform(cophenet(merges))  # the height at which each two words meet
    ax.add_collection(LineCollection(list(links), colors=GREY, linewidths=scale("lines.linewidth")))
    for cluster in range(words.clusters.max() + 1):
        run = np.flatnonzero(words.clusters[order] == cluster)
        # A box up to the cluster's own root, as R's rect.hclust draws.
        top = joined[order[run[0]], order[run]].max(initial=floor)
        corner = (run[0] - 0.32, floor - 0.03 * span)
        width, height = len(run) - 0.36, top - floor + 0.05 * span
        ax.add_artist(Rectangle(corner, width, height, zorder=0.5, **_cluster_look()))
    marks = _marks(ax, words, np.column_stack([np.arange(n), np.full(n, floor)]), order)
    below: dict[str, Any] = {"rotation": 90, "ha": "center", "va": "top"}
    below |= {"transform": ax.get_xaxis_transform(), "fontsize": 9 * scale("font.size")}
    texts = [
        ax.text(at, -0.01, plain(words.names[i]), **_lettering(words, i) | below)
        for at, i in enumerate(order)
    ]
    shrink_to_fit(ax, texts, "x", 1.1 * n, margin=0.7, marks=marks)
    ax.set(xlim=(-0.8, n - 0.2), ylim=(floor - 0.035 * span, high + 0.05 * span), xticks=[])
    ax.set_ylabel("average distance")
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.locator_params(axis="y", nbins=4)
    ax.spines["bottom"].set_visible(False)
    # The leaves need all the width, and four columns fit a narrow figure.
    entries = _legend(ax, words, loc="lower right", bbox_to_anchor=(1, 1), ncols=4)
    return finish(ax, title, pad=(10 + 11 * -(-entries // 4)) * scale("font.size"))


def _cluster_look() -> dict[str, Any]:
    return {"fc": _SHADE, "ec": _OUTLINE, "lw": 0.6 * scale("lines.linewidth")}


def _mark_look(style: Style) -> dict[str, Any]:
    size = 5.5 * scale("lines.markersize")
    return {"ls": "", "marker": style.marker, "color": style.colour, "ms": size, "mew": 0}


def _ring_look() -> dict[str, Any]:
    size, ink = 9.5 * scale("lines.markersize"), rc("text.color")
    return {"ls": "", "marker": "o", "ms": size, "mfc": "none", "mec": ink, "mew": 0.7}


def _lettering(words: _Words, i: int) -> dict[str, Any]:
    return {
        "color": words.style(i).ink,
        "family": fonts(),
        "fontsize": scale("font.size") * (9 if len(words.names) <= 70 else 7),
        "fontweight": "bold" if words.misplaced[i] else "normal",
    }


def _marks(ax: Axes, words: _Words, points: np.ndarray, order: np.ndarray) -> list[Line2D]:
    """A marker at each point for the word ``order[i]``, ringed if it is misplaced."""
    each = [words.style(i) for i in order]
    marks = []
    for style in dict.fromkeys(each):
        x, y = points[[other == style for other in each]].T
        marks += ax.plot(x, y, **_mark_look(style))
    x, y = points[words.misplaced[order]].T
    return marks + ax.plot(x, y, **_ring_look())


def _legend(ax: Axes, words: _Words, **options: Any) -> int:
    """Draw the legend, and return its number of entries."""
    entries: list[tuple[Any, str]] = [
        (Line2D([], [], **_mark_look(style)), plain(name)) for name, style in words.styles.items()
    ]
    if len(entries) > 22:  # a key to so many would be larger than the picture
        entries = []
    if entries and pd.isna(words.classes).any():
        entries.append((Line2D([], [], **_mark_look(UNCLASSED)), "no class"))
    if words.clusters.max() >= 0:
        entries.append((Patch(**_cluster_look()), "cluster"))
    if words.misplaced.any():
        entries.append((Line2D([], [], **_ring_look()), "misplaced"))
    if entries:
        key_beside(ax, [mark for mark, _ in entries], [name for _, name in entries], **options)
    return len(entries)
