"""Pictures of a set of words: the map and the tree."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from scipy.cluster.hierarchy import cophenet, dendrogram, linkage
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import ConvexHull
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from wslab._base.errors import WslabError
from wslab._base.spelling import as_list
from wslab.scoring.kinds.pictures import Words
from wslab.spaces.space import Space
from wslab.ui.plots import look
from wslab.ui.plots.look import GREY, finish, house_style, plain, scale

MOST_WORDS = 600
_CLUSTER: dict[str, Any] = {"fc": "#8C96A524", "ec": "#8C96A5", "lw": 0.6, "zorder": 0.5}

ByWord: TypeAlias = Mapping[str, Any] | pd.Series | None


def gather(
    source: Any, classes: ByWord, clusters: ByWord, most: int = MOST_WORDS
) -> tuple[np.ndarray, pd.DataFrame]:
    """The distances between some words, and the table of `_describe`."""
    misplaced: Iterable[str] = ()
    source = source.picture() if hasattr(source, "picture") else source
    if isinstance(source, Space):
        _check_size(len(source.rows), most)
        source = source.distances(source.rows)
    elif isinstance(source, Words):
        misplaced = source.misplaced if classes is None and clusters is None else ()
        classes = source.classes if classes is None else classes
        clusters = source.clusters if clusters is None else clusters
        source = source.distances
    if not isinstance(source, pd.DataFrame) or source.shape[0] != source.shape[1]:
        raise WslabError(
            "A map or tree needs the result of a clustering task, a space, or a square table of "
            "distances; for other results use plot_result."
        )
    _check_size(len(source), most)
    distances = look.floats(source, "A table of distances")
    if not np.isfinite(distances).all():
        raise WslabError("Some distances are missing; leave out the words that have no vector.")
    distances = (distances + distances.T) / 2
    np.fill_diagonal(distances, 0)
    return distances, _describe(source.index, classes, clusters, misplaced)


def _describe(
    words: pd.Index, classes: ByWord, clusters: ByWord, ringed: Iterable[str]
) -> pd.DataFrame:
    """Each word's class and style, the numbers of its class and cluster (or -1), and its ring."""
    class_of, cluster_of = pd.Series(classes, dtype=object), pd.Series(clusters, dtype=object)
    styles = look.styles(class_of[class_of != ""])
    own = class_of.reindex(words)
    columns = {
        "class": own,
        "style": [styles.get(name, look.UNCLASSED) for name in own],
        "group": pd.Index(list(styles), dtype=object).get_indexer(own),
        "cluster": pd.factorize(cluster_of.reindex(words))[0],
        "ringed": words.isin(ringed),
    }
    return pd.DataFrame(columns, words)


def _check_size(words: int, most: int = MOST_WORDS) -> None:
    if not 2 <= words <= most:
        raise WslabError(
            f"A map or tree shows 2 to {most} words, not {words}; "
            "change the list of words, as with space.select(words)."
        )


def layout(
    distances: np.ndarray, groups: np.ndarray, clusters: np.ndarray | None = None
) -> np.ndarray:
    """Points within the unit square that keep each word's near neighbours near.

    Scaling uses neighbour ranks, so that every metric fills the picture and no outlier squeezes
    it, and moves different `clusters` further apart. The result is turned so that the numbered
    `groups` (-1 for none) lie clockwise from the left as far as they can, which keeps the map
    from spinning between settings.
    """
    from sklearn import decomposition, manifold  # slow to import, and only maps need it

    n = len(distances)
    ranks = rankdata(distances - np.eye(n), axis=1) - 1
    apart = ((ranks + ranks.T) / 2) ** 0.75
    if clusters is not None:
        apart += 0.65 * apart.mean() * (clusters[:, None] != clusters)
    start = decomposition.PCA(2, random_state=0).fit_transform(apart)
    points, _ = manifold.smacof(apart, init=start, n_init=1, max_iter=60)
    points -= points.mean(axis=0)
    if groups.max() < 2:  # too few groups to fix a turn and a reflection: use the words' order
        groups = np.arange(n)
    angles = np.pi - 2 * np.pi * groups / (groups.max() + 1)
    anchors = np.column_stack([np.cos(angles), np.sin(angles)]) * (groups >= 0)[:, None]
    points = points @ orthogonal_procrustes(points, anchors)[0]
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return points / np.abs(points).max()


@house_style()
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
    belongs to another class is ringed. It shows 2 to 600 words. The labels are placed for the
    figure's present size, and one that has no room is left out.

    Parameters
    ----------
    source
        The result of a clustering task, a space such as `space.select(words)`, or a square
        DataFrame of distances between words.
    classes, clusters
        Each word's class and cluster, as a dict or Series. A result brings its own.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Examples
    --------
    >>> words = ["owl", "hen", "cup"]
    >>> distances = pd.DataFrame([[0, 1, 4], [1, 0, 3], [4, 3, 0]], words, words)
    >>> fig = plot_map(distances, classes={"owl": "bird", "hen": "bird", "cup": "tool"})
    """
    distances, words = gather(source, classes, clusters)
    options, ax = (classes, clusters, title, ax), look.axes_for(ax, (8, 5.2))
    points = layout(distances, words["group"].to_numpy(), words["cluster"].to_numpy())
    turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    halo = np.column_stack([0.05 * np.cos(turn), 0.075 * np.sin(turn)])
    for cluster in range(words["cluster"].max() + 1):
        cloud = (points[words["cluster"] == cluster, None] + halo).reshape(-1, 2)
        ax.add_artist(
            Polygon(cloud[ConvexHull(cloud).vertices], label="cluster", gid="cluster", **_CLUSTER)
        )
    reach = np.maximum(np.abs(points).max(axis=0), 0.8)
    ax.set(xlim=(-1.2 * reach[0], 1.2 * reach[0]), ylim=(-1.15 * reach[1], 1.15 * reach[1]))
    ax.set_axis_off()
    return look.showing(_labelled(ax, words, points, title, ring="misplaced"), source, *options)


@house_style()
def plot_words(
    points: pd.DataFrame,
    classes: ByWord = None,
    *,
    marked: Iterable[str] = (),
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Words at the places that a table's two columns give.

    `classes`, a dict or Series, colours the words. Those in `marked` are bold and ringed.
    """
    look.check_table(points)
    places = look.floats(points, "The table")
    if places.shape[1] != 2 or not np.isfinite(places).all():
        raise WslabError("Give a table with a word in each row, and two columns of numbers.")
    _check_size(len(places))
    ax = look.axes_for(ax, (8, 6))
    for line in (ax.axhline, ax.axvline):
        line(0, color=GREY, lw=0.5 * scale("lines.linewidth"), zorder=0.5)
    ax.margins(0.08)
    ax.set(xlabel=plain(points.columns[0]), ylabel=plain(points.columns[1]))
    return _labelled(ax, _describe(points.index, classes, None, as_list(marked)), places, title)


def _labelled(
    ax: Axes, words: pd.DataFrame, points: np.ndarray, title: str | None, ring: str = ""
) -> Figure:
    """Finish a plot with a marker for each word, and a label that covers no other."""
    import textalloc  # slow to import

    room = np.prod(look.inches(ax)) / min(len(words), 70)  # square inches for a word
    size = float(np.clip(9.5 * np.sqrt(room), 4, 9 * scale("font.size")))
    _markers(ax, words, points, size, ring)
    look.legend_outside(ax)
    fig = finish(ax, title)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())  # the lines to the labels must not move them
    x, y = points.T
    textalloc.allocate(
        ax,
        x,
        y,
        [plain(word) for word in words.index],
        x_scatter=x,
        y_scatter=y,
        textsize=size,
        textcolor=[style.ink for style in words["style"]],
        fontweight=["bold" if ringed else "normal" for ringed in words["ringed"]],
        linecolor=GREY,
        linewidth=0.5,
        margin=0.004,
        min_distance=0.01,
        max_distance=0.25,
        nbr_candidates=600,
        draw_all=False,
        va="center",
    )
    return fig


def _markers(ax: Axes, words: pd.DataFrame, points: np.ndarray, size: float, ring: str) -> None:
    """A marker at each word's point, to go with type of `size`. `ring` names the rings."""
    in_legend = 0 <= words["group"].max() < 22  # a key to more would be larger than the picture
    for group in sorted(set(words["group"]), key=lambda group: (group < 0, group)):
        members = words["group"] == group
        name, (colour, marker) = words[members].iloc[0][["class", "style"]]
        label = look.entry("no class" if group < 0 else name) if in_legend else ""
        ax.plot(*points[members].T, marker, color=colour, ms=0.6 * size, mew=0, label=label)
    if words["ringed"].any():
        hollow: dict[str, Any] = {"mfc": "none", "mec": rcParams["text.color"], "mew": 0.7}
        ax.plot(*points[words["ringed"]].T, "o", ms=1.05 * size, label=ring, gid="ring", **hollow)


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


@house_style()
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
    the tree shows the clusters that were scored. A join that would lie below one of its branches
    is drawn level with it. The arguments are those of `plot_map`.
    """
    distances, words = gather(source, classes, clusters)
    n, cluster_of = len(words), words["cluster"].to_numpy()
    ax = look.axes_for(ax, (float(np.clip(1.5 + 0.18 * n, 5, 9.5)), 4.4))
    merges = tree(distances, cluster_of)
    branches = dendrogram(merges, no_plot=True)
    order = np.array(branches["leaves"])
    low, high = merges[:, 2].min(), merges[:, 2].max()
    span = (high - low) or high or 1
    floor = max(0, low - 0.12 * span)
    # SciPy puts the leaves at 5, 15, 25 and so on.
    links = np.dstack([np.divide(branches["icoord"], 10) - 0.5, np.fmax(branches["dcoord"], floor)])
    joined = squareform(cophenet(merges))  # the height at which each two words meet
    ax.add_collection(LineCollection(list(links), colors=GREY, linewidths=scale("lines.linewidth")))
    for cluster in range(cluster_of.max() + 1):
        run = np.flatnonzero(cluster_of[order] == cluster)
        # A box up to the cluster's own root, as R's rect.hclust draws.
        top = joined[order[run[0]], order[run]].max(initial=floor)
        corner = (run[0] - 0.32, floor - 0.03 * span)
        width, height = len(run) - 0.36, top - floor + 0.05 * span
        ax.add_artist(Rectangle(corner, width, height, label="cluster", gid="cluster", **_CLUSTER))
    leaves = words.iloc[order]
    size = look.font_to_fit(look.inches(ax)[0], 1.1 * n, 0.7, most=9 * scale("font.size"))
    _markers(ax, leaves, np.column_stack([np.arange(n), np.full(n, floor)]), size, "misplaced")
    below: dict[str, Any] = {"rotation": 90, "ha": "center", "va": "top", "size": size}
    for at, (word, style, ringed) in enumerate(leaves[["style", "ringed"]].itertuples()):
        text = ax.text(at, -0.01, plain(word), transform=ax.get_xaxis_transform(), **below)
        text.set(color=style.ink, weight="bold" if ringed else "normal")
    ax.set(xlim=(-0.8, n - 0.2), ylim=(floor - 0.035 * span, high + 0.05 * span), xticks=[])
    ax.set_ylabel("average distance")
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.locator_params(axis="y", nbins=4)
    ax.spines["bottom"].set_visible(False)
    entries = look.legend_outside(ax, above=True)  # the leaves need all the width
    return finish(ax, title, pad=(10 + 11 * -(-entries // 4)) * scale("font.size"))
