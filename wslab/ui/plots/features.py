"""The feature-by-word heat map of a clustering."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from wslab._base.errors import WslabError
from wslab.clustering.cluster import Clusters
from wslab.ui.plots.charts import shade
from wslab.ui.plots.labels import shrink_to_fit
from wslab.ui.plots.look import (
    GREY,
    UNCLASSED,
    axes_for,
    finish,
    key_beside,
    plain,
    rc,
    scale,
    styles,
)

MOST_WORDS = 150


def plot_features(
    source: Any, n: int = 5, *, title: str | None = None, ax: Axes | None = None
) -> Figure:
    """Each cluster's descriptive and discriminating features (rows) in each word (columns).

    Lines part the clusters. A word has the colour of its class, and is bold if it is misplaced.

    Parameters
    ----------
    source
        The result of a clustering task, or what `cluster` returns.
    n
        The number of features of each kind for each cluster.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> import pandas as pd
    >>> import wslab as ws
    >>> counts = pd.DataFrame({"flies": [4, 3, 0], "cuts": [0, 1, 3]}, ["owl", "hen", "knife"])
    >>> fig = plot_features(ws.cluster(ws.Space.from_frame(counts), 2))
    """
    clusters = getattr(source, "clusters", source)
    if not isinstance(clusters, Clusters):
        raise WslabError("A feature map needs clusters; give the result of a clustering task.")
    diagnostics = clusters.diagnose()
    table = diagnostics.table(n)
    rows, columns = table.shape
    if columns > MOST_WORDS or not rows:
        raise WslabError(
            f"A feature map shows some features of up to {MOST_WORDS} words, and here are {rows} "
            f"of {columns}; change the list of words."
        )
    ax = axes_for(ax, (float(np.clip(3 + 0.2 * columns, 5, 9.5)), min(11, 2 + 0.15 * rows)))
    values = table.to_numpy()
    high = np.abs(values).max()
    shade(
        ax,
        values,
        (-high if values.min() < 0 else 0, high),
        mask=values == 0,  # blank, to tell nothing from a little
        cbar_kws={"label": "weight in unit vector", "fraction": 0.03, "pad": 0.015},
    )
    ax.set_facecolor("white")  # in any style, nothing must be paler than a little
    labels = diagnostics.labels[table.columns].to_numpy()
    for edge in np.flatnonzero(np.diff(labels)):
        ax.axvline(edge + 0.5, color=GREY, lw=0.8 * scale("lines.linewidth"))
    numbers = np.unique(labels)
    above = ax.secondary_xaxis("top")
    above.set_ticks([np.flatnonzero(labels == c).mean() for c in numbers], map(str, numbers))
    above.set_xlabel("cluster", fontsize="small")
    above.tick_params(length=0, labelsize="small")
    across, down = (scale("font.size") * min(8.3, room) for room in (450 / columns, 550 / rows))
    ax.set_xticks(range(columns), map(plain, table.columns), rotation=90, fontsize=across)
    ax.set_yticks(range(rows), map(plain, table.index), fontsize=down)
    shrink_to_fit(ax, ax.get_xticklabels(), "x", columns, margin=2.5)
    shrink_to_fit(ax, ax.get_yticklabels(), "y", rows, margin=1.9)
    ax.spines[:].set(visible=True, color=rc("axes.edgecolor"))
    if source is not clusters:
        _mark_classes(ax, source.items.set_index("word"), list(table.columns))
    return finish(ax, title)


def _mark_classes(ax: Axes, items: Any, words: list[str]) -> None:
    classed = items[items["class"] != ""]
    look = styles(classed["class"])
    for word, label in zip(words, ax.get_xticklabels(), strict=True):
        label.set_color(look.get(items.loc[word, "class"], UNCLASSED).ink)
        if word in classed.index and not classed.loc[word, "correct"]:
            label.set_fontweight("bold")
    if 0 < len(look) <= 12:
        key = [Patch(color=style.colour) for style in look.values()]
        key_beside(ax, key, [plain(name) for name in look])
