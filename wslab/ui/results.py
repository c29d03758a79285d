"""The picture of a result, for each kind of task."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab.errors import WslabError
from wslab.ui.charts import plot_bars, plot_heatmap
from wslab.ui.look import COLOURS, FAINT, axes_for, finish
from wslab.ui.words import plot_map


def plot_confusion(source: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """How many words of each class fell in each cluster, from a result or its table of counts."""
    table = source if isinstance(source, pd.DataFrame) else source.confusion()
    if table.empty:
        raise WslabError("A confusion matrix needs classes; give the words some, or see the map.")
    return plot_heatmap(table, limits=(0, table.to_numpy().max()), title=title, ax=ax)


def plot_result(result: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """The usual picture of a result.

    A map for clustering, the model against the ratings for a rating task, accuracy by category for
    categories, the controls beaten for a comparison, and otherwise the numbers of right, wrong and
    missing items.
    """
    return PICTURES.get(result.task.kind, _outcomes)(result, title=title, ax=ax)


def _ratings(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    pairs = result.items[result.items["covered"]]
    ax = axes_for(ax, (6, 4.2))
    ax.plot(pairs["score"], pairs["similarity"], "o", color=COLOURS[0], ms=4, mew=0, alpha=0.5)
    ax.set(xlabel="rating in the task", ylabel="similarity in the model")
    ax.grid(color=FAINT)
    return finish(ax, title)


def _categories(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    right = result.items["correct"].astype(float)
    accuracy = right.groupby(result.items["category"]).mean().sort_values(ascending=False)
    if len(accuracy) > 20:
        title = title or f"The ten best and ten worst of {len(accuracy)} categories"
        accuracy = pd.concat([accuracy.head(10), accuracy.tail(10)])
    return plot_bars(accuracy.rename("accuracy"), title=title, ax=ax)


def _comparisons(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    covered = result.items["covered"]
    shares = result.items["correct"][covered]
    bands = ["under half", "half or more", "80% or more", "all"]
    counts = pd.cut(shares, [0, 0.5, 0.8, 1, 2], right=False, labels=bands).value_counts()
    counts = pd.Series({**counts[bands[::-1]], "missing": (~covered).sum()}, name="pairs")
    title = title or "How many of its controls each related word beats"
    return plot_bars(counts, title=title, ax=ax)


def _outcomes(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    covered = result.items["covered"]
    counts = {"covered": covered.sum()}
    if "correct" in result.items:
        right = result.items["correct"] == 1
        counts = {"right": right.sum(), "wrong": (covered & ~right).sum()}
    counts["missing"] = (~covered).sum()
    return plot_bars(pd.Series(counts, name="items"), title=title, ax=ax)


PICTURES: dict[str, Callable[..., Figure]] = {
    "clustering": plot_map,
    "rating": _ratings,
    "categories": _categories,
    "comparison": _comparisons,
}
