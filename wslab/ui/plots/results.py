"""The picture of a result. Its kind of task gives the numbers, and this module draws them."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.errors import WslabError
from wslab.scoring.kinds.pictures import Bars, Grid, Picture, Scatter, Strips, Words
from wslab.ui.plots.charts import plot_bars, plot_heatmap
from wslab.ui.plots.look import axes_for, finish, floats, house_style, palette, plain
from wslab.ui.plots.words import plot_map, plot_tree


def plot_confusion(source: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """How many words of each class fell in each cluster, from a result or its table of counts."""
    if not isinstance(source, pd.DataFrame) and not hasattr(source, "confusion"):
        raise WslabError("A confusion matrix needs a clustering task's result, or its counts.")
    table = source if isinstance(source, pd.DataFrame) else source.confusion()
    if table.empty:
        raise WslabError("A confusion matrix needs classes; give the words some, or see the map.")
    return plot_heatmap(
        table, limits=(0, np.nan_to_num(floats(table, "The table")).max()), title=title, ax=ax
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
    return draw(result.picture(), title, ax)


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
            ax = axes_for(ax, (6, 4.2))
            sns.scatterplot(x=x, y=y, s=18, linewidth=0, alpha=0.5, ax=ax)
            ax.grid(True)
        case Strips(values, groups, order, lines, label):
            ax = axes_for(ax, (7, 3.2))
            # seaborn's own jitter is not seeded, and a picture should not change from run to run.
            rows = pd.Index(order).get_indexer(groups)
            rows = rows + np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))
            look = {"s": 18, "linewidth": 0, "alpha": 0.6, "legend": False}
            colours = sns.color_palette(palette(), len(order))
            sns.scatterplot(
                x=values, y=rows, hue=groups, hue_order=order, palette=colours, ax=ax, **look
            )
            for i, x in enumerate(lines):
                ax.axvline(
                    x, color=rcParams["text.color"], ls="--", lw=1, label=None if i else label
                )
            ax.set_yticks(range(len(order)), map(plain, order))
            ax.set_ylim(len(order) - 0.2, -0.5)
            ax.legend(loc="lower right", frameon=True, edgecolor="none")
    return finish(ax, title)
