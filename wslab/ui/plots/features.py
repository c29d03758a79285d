"""The feature-by-word heat map of a clustering."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.errors import WslabError
from wslab.clustering.cluster import Clusters
from wslab.ui.plots import look
from wslab.ui.plots.charts import shade
from wslab.ui.plots.look import plain

MOST_WORDS = 150


@look.house_style()
def plot_features(
    source: Any, n: int = 5, *, title: str | None = None, ax: Axes | None = None
) -> Figure:
    """Each cluster's `n` descriptive and `n` discriminating features, in each of its words.

    `source` is the result of a clustering task, or what `cluster` returns, with up to 150 words.
    A word has the colour of its class, and is bold if it is misplaced.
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
    ax = look.axes_for(ax, (float(np.clip(3 + 0.2 * columns, 5, 9.5)), min(11, 2 + 0.15 * rows)))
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
        ax.axvline(edge + 0.5, color=look.GREY, lw=0.8 * look.scale("lines.linewidth"))
    numbers = np.unique(labels)
    above = ax.secondary_xaxis("top")
    above.set_ticks([np.flatnonzero(labels == c).mean() for c in numbers], map(str, numbers))
    above.set_xlabel("cluster", fontsize="small")
    above.tick_params(length=0, labelsize="small")
    width, height = look.inches(ax)
    across, down = look.font_to_fit(width, columns, 2.5), look.font_to_fit(height, rows, 1.9)
    ax.set_xticks(range(columns), map(plain, table.columns), rotation=90, fontsize=across)
    ax.set_yticks(range(rows), map(plain, table.index), fontsize=down)
    ax.spines[:].set_visible(True)
    if source is not clusters:
        _mark_classes(ax, source.items.set_index("word"), list(table.columns))
    return look.finish(ax, title)


def _mark_classes(ax: Axes, items: Any, words: list[str]) -> None:
    classed = items[items["class"] != ""]
    styles = look.styles(classed["class"])
    for word, label in zip(words, ax.get_xticklabels(), strict=True):
        label.set_color(styles.get(items.loc[word, "class"], look.UNCLASSED).ink)
        if word in classed.index and not classed.loc[word, "correct"]:
            label.set_fontweight("bold")
    if len(styles) <= 12:
        for name, style in styles.items():
            ax.fill([], [], color=style.colour, label=look.entry(name))
        look.legend_outside(ax)
