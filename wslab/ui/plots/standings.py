"""The picture of the shared task."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wslab._base.errors import WslabError
from wslab.ui.plots.charts import dots, intervals
from wslab.ui.plots.look import GREY, check_table, figure, palette, plain, rc, scale

COLUMNS = 7


def plot_standings(results: pd.DataFrame, recorded: pd.DataFrame | None = None) -> Figure:
    """A panel for each test and a row for each system, from `wslab.shared_task.results`.

    A dot with its interval is our score, and a cross the paper's.

    Parameters
    ----------
    results
        The table of scores.
    recorded
        A second table of the same kind, drawn as hollow dots and labelled by its column `corpus`.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> row = {"value": 0.8, "low": 0.7, "high": 0.9, "published": 0.89}
    >>> fig = plot_standings(pd.DataFrame([{"system": "bullinaria", "test": "nouns", **row}]))
    """
    for table in [results] if recorded is None else [results, recorded]:
        check_table(table)
    if not {"system", "test", "value", "low", "high"} <= set(results) or results.empty:
        raise WslabError("This is no table of the shared task; get one from shared_task.results.")
    both = pd.concat([recorded, results]) if recorded is not None else results
    systems, tests = pd.Index(both["system"].unique()), results["test"].unique()
    rows, columns = -(-len(tests) // COLUMNS), min(COLUMNS, len(tests))
    room = max(1, scale("font.size"))
    size = room * min(9.5, 3 + 2.2 * columns), room * (0.5 + rows * (0.6 + 0.21 * len(systems)))
    fig, axes = figure(rows, columns, size=size, sharey=True, squeeze=False)
    ours, theirs, *_ = palette()
    layers = [("this corpus", results, ours, "full", 0.0 if recorded is None else -0.17)]
    if recorded is not None:
        layers.append((f"recorded on {recorded['corpus'].iloc[0]}", recorded, theirs, "none", 0.17))
    marks: dict[str, Any] = {"markersize": 4.2 * scale("lines.markersize"), "clip_on": False}
    for ax, test in zip(axes.ravel(), tests, strict=False):
        for name, table, colour, fill, shift in layers:
            scores = _placed(table[table["test"] == test], systems, shift)
            intervals(ax, scores, colour, clip_on=False)
            dots(ax, scores, name, color=colour, fillstyle=fill, **marks)
        printed = _placed(both[both["test"] == test].drop_duplicates("system"), systems, 0)
        printed["value"] = printed["published"]
        dots(ax, printed, "published", color=rc("text.color"), marker="x", **marks)
        for mark in [*ax.lines, *ax.collections]:
            mark.set_in_layout(False)  # an unclipped mark with no points would claim the origin
        if test == "rank":
            ax.set(xlim=(105, 0), xticks=[100, 50, 1])  # so that right is better everywhere
        else:
            ax.locator_params(axis="x", nbins=3)
        ax.set_title(plain(test), fontsize="small")
        ax.set_yticks(np.arange(len(systems)), [plain(name) for name in systems])
        ax.set_ylim(len(systems) - 0.4, -0.6)
        ax.grid(axis="y", color=rc("grid.color"))
        ax.tick_params(axis="y", length=0)
    for ax in axes.ravel()[len(tests) :]:
        ax.set_axis_off()
    key = {str(line.get_label()): line for ax in fig.axes for line in ax.lines}
    fig.legend([*key.values()], [*key], loc="outside upper center", ncols=3, frameon=False)
    fig.supxlabel("score, with its 95% interval; right is better", fontsize="small", color=GREY)
    return fig


def _placed(scores: pd.DataFrame, systems: pd.Index, shift: float) -> pd.DataFrame:
    return scores.assign(at=systems.get_indexer(pd.Index(scores["system"])) + shift)
