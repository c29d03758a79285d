"""The picture of a result, for each kind of task."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.errors import WslabError
from wslab.scoring.kinds.association import TYPES
from wslab.ui.plots.charts import plot_bars, plot_heatmap
from wslab.ui.plots.look import COLOURS, FAINT, INK, axes_for, finish
from wslab.ui.plots.words import plot_map


def plot_confusion(source: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """How many words of each class fell in each cluster, from a result or its table of counts."""
    table = source if isinstance(source, pd.DataFrame) else source.confusion()
    if table.empty:
        raise WslabError("A confusion matrix needs classes; give the words some, or see the map.")
    return plot_heatmap(table, limits=(0, table.to_numpy().max()), title=title, ax=ax)


def plot_result(result: Any, *, title: str | None = None, ax: Axes | None = None) -> Figure:
    """The usual picture of a result.

    A map for clustering, the model against the ratings for a rating task, accuracy by category for
    categories, the controls beaten for a comparison, each type's similarities for discrimination,
    the ranks for prediction, and otherwise the numbers of right, wrong and missing items.
    """
    return PICTURES.get(result.task.kind, _outcomes)(result, title=title, ax=ax)


def _ratings(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    pairs = result.items[result.items["covered"]]
    ax = axes_for(ax, (6, 4.2))
    gold = "score" if result.task.kind == "rating" else "strength"
    ax.plot(pairs[gold], pairs["similarity"], "o", color=COLOURS[0], ms=4, mew=0, alpha=0.5)
    people = "rating in the task" if gold == "score" else "share of people who gave the response"
    ax.set(xlabel=people, ylabel="similarity in the model")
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


def _types(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    pairs = result.items[result.items["covered"]]
    ax, random = axes_for(ax, (7, 3.2)), np.random.default_rng(0)
    for row, name in enumerate(TYPES):
        found = pairs["similarity"][pairs["type"] == name]
        spread = row + random.uniform(-0.3, 0.3, len(found))
        ax.plot(found, spread, "o", color=COLOURS[row], ms=4, mew=0, alpha=0.6)
    cuts = result.details["thresholds"]
    for name, label in (("hapax", "thresholds, from the training pairs"), ("first", None)):
        ax.axvline(cuts[name], color=INK, ls="--", lw=1, label=label)
    ax.set_yticks(range(len(TYPES)), TYPES)
    ax.set(xlabel="similarity in the model", ylim=(-0.8, 2.5))
    ax.legend(loc="lower right", fontsize=8.5, edgecolor="none")
    return finish(ax, title)


def _ranks(result: Any, *, title: str | None, ax: Axes | None) -> Figure:
    covered, last = result.items["covered"], result.details["last_rank"]
    bands = ["1", "2", "3 to 5", "6 to 10", "11 to 30", f"31 to {last - 1}", f"{last} or worse"]
    ranks = pd.cut(
        result.items["rank"][covered], [0, 1, 2, 5, 10, 30, last - 1, last], labels=bands
    )
    counts = pd.Series({**ranks.value_counts()[bands], "missing": (~covered).sum()}, name="cues")
    return plot_bars(counts, title=title or "The rank of people's first response", ax=ax)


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
    "discrimination": _types,
    "correlation": _ratings,
    "prediction": _ranks,
}
