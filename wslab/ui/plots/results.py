"""The picture of a result. Its kind of task gives the numbers, and this module draws them."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.errors import WslabError
from wslab.clustering.cluster import Clusters
from wslab.scoring.kinds.pictures import Bars, Grid, Picture, Scatter, Strips, Words
from wslab.ui.plots import look
from wslab.ui.plots.charts import name_rows, plot_bars, plot_heatmap, shade
from wslab.ui.plots.look import finish, house_style, plain, scale
from wslab.ui.plots.words import plot_map, plot_tree

MOST_COLUMNS = 150


def plot_confusion(source: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """How many words of each class fell in each cluster, from a result or its table of counts."""
    if not isinstance(source, pd.DataFrame) and not hasattr(source, "confusion"):
        raise WslabError("A confusion matrix needs a clustering task's result, or its counts.")
    table = source if isinstance(source, pd.DataFrame) else source.confusion()
    if table.empty:
        raise WslabError("A confusion matrix needs classes; give the words some, or see the map.")
    return plot_heatmap(
        table, limits=(0, np.nan_to_num(look.floats(table, "The table")).max()), title=title, ax=ax
    )


def plot_result(result: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """The usual picture of a result.

    A map for clustering, the easiest and hardest classes for a pool, the model against the ratings
    for a rating task, accuracy by category for categories, the controls beaten for a comparison,
    each type's similarities for discrimination, the ranks for prediction, and otherwise the numbers
    of right, wrong and missing items.

    Parameters
    ----------
    result
        What `score` returns.
    title, ax
        A title, and axes to draw in; by default those of a new figure.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> fig = plot_result(ws.Recipe().score(toy, {"animal": ["owl", "bat"], "thing": ["cup"]}))
    """
    if not hasattr(result, "picture"):
        raise WslabError(f"{result!r:.60} is not a result; get one with recipe.score.")
    return look.showing(draw(result.picture(), title, ax), result, title, ax)


@house_style()
def draw(picture: Picture, title: str | None, ax: Axes | None) -> Figure:
    """The figure of a picture's numbers."""
    match picture:
        case Words():
            return (plot_tree if picture.as_tree else plot_map)(picture, title=title, ax=ax)
        case Grid():
            return plot_confusion(picture.counts, title=title, ax=ax)
        case Bars():
            return plot_bars(picture.values, title=title or picture.title, ax=ax)
        case Scatter(x, y):
            ax = look.axes_for(ax, (6, 4.2))
            sns.scatterplot(x=x.values, y=y.values, s=18, linewidth=0, alpha=0.5, ax=ax)
            ax.set(xlabel=x.name, ylabel=y.name)
            ax.grid(True)
            title = title or f"Spearman's ρ = {x.rank().corr(y.rank()):.2f}, on {len(x):,} pairs"
        case Strips(values, groups, order, lines, label):
            ax = look.axes_for(ax, (7, 3.2))
            # seaborn's own jitter is not seeded, and a picture should not change from run to run.
            rows = pd.Index(order).get_indexer(groups)
            rows = rows + np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))
            marks = {"s": 18, "linewidth": 0, "alpha": 0.6, "legend": False}
            colours = sns.color_palette(look.palette(), len(order))
            sns.scatterplot(
                x=values, y=rows, hue=groups, hue_order=order, palette=colours, ax=ax, **marks
            )
            for i, x in enumerate(lines):
                ax.axvline(
                    x, color=rcParams["text.color"], ls="--", lw=1, label=None if i else label
                )
            name_rows(ax, order, ax.get_xlabel())
            ax.set_ylim(bottom=len(order) - 0.2)  # room for the legend
            ax.legend(loc="lower right", frameon=True, edgecolor="none")
    return finish(ax, title)


@house_style()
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
    if columns > MOST_COLUMNS or not rows:
        raise WslabError(
            f"A feature map shows up to {MOST_COLUMNS} words, and here are {rows} features "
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
        ax.axvline(edge + 0.5, color=look.GREY, lw=0.8 * scale("lines.linewidth"))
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
    return finish(ax, title)


def _mark_classes(ax: Axes, items: Any, words: list[str]) -> None:
    classed = items[items["class"] != ""]
    of_class = look.styles(classed["class"])
    for word, label in zip(words, ax.get_xticklabels(), strict=True):
        label.set_color(of_class.get(items.loc[word, "class"], look.UNCLASSED).ink)
        if word in classed.index and not classed.loc[word, "correct"]:
            label.set_fontweight("bold")
    if len(of_class) <= 12:
        for name, style in of_class.items():
            ax.fill([], [], color=style.colour, label=look.entry(name))
        look.legend_outside(ax)
