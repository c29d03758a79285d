"""The picture of the shared task."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wslab._base.errors import WslabError
from wslab.ui.plots.look import FAINT, GREY, INK, figure, plain, styles

COLUMNS = 7


def plot_standings(results: pd.DataFrame, recorded: pd.DataFrame | None = None) -> Figure:
    """A panel for each test and a row for each system, from `wslab.shared_task.results`.

    A dot with its interval is our score, and a cross the paper's. `recorded` adds a second table
    of the same kind, as hollow dots, labelled by its column `corpus`.
    """
    if not {"system", "test", "value", "low", "high"} <= set(results) or results.empty:
        raise WslabError("This is no table of the shared task; get one from shared_task.results.")
    both = pd.concat([recorded, results]) if recorded is not None else results
    systems, tests = pd.Index(both["system"].unique()), results["test"].unique()
    rows, columns = -(-len(tests) // COLUMNS), min(COLUMNS, len(tests))
    size = min(9.5, 3 + 2.2 * columns), 0.5 + rows * (0.6 + 0.21 * len(systems))
    fig, axes = figure(rows, columns, size=size, sharey=True, squeeze=False)
    ours, theirs = (style.colour for style in styles(["ours", "recorded"]).values())
    layers = [(results, ours, ours, 0.0)]
    if recorded is not None:
        layers = [(results, ours, ours, -0.17), (recorded, theirs, "white", 0.17)]
    for ax, test in zip(axes.ravel(), tests, strict=False):
        for table, colour, fill, shift in layers:
            here = table[table["test"] == test]
            y = systems.get_indexer(pd.Index(here["system"])) + shift
            ax.hlines(y, here["low"], here["high"], color=colour, lw=1, clip_on=False)
            ax.plot(here["value"], y, "o", ms=3.8, color=colour, mfc=fill, clip_on=False)
        here = both[both["test"] == test].drop_duplicates("system")
        y = systems.get_indexer(pd.Index(here["system"]))
        ax.plot(here["published"], y, "x", ms=5, color=INK, clip_on=False)
        if test == "rank":
            ax.set(xlim=(105, 0), xticks=[100, 50, 1])  # so that right is better everywhere
        else:
            ax.locator_params(axis="x", nbins=3)
        ax.set_title(plain(test), fontsize=9)
        ax.set_yticks(np.arange(len(systems)), [plain(name) for name in systems], fontsize=8.5)
        ax.set_ylim(len(systems) - 0.4, -0.6)
        ax.grid(axis="y", color=FAINT)
        ax.tick_params(axis="y", length=0)
        ax.tick_params(axis="x", labelsize=8)
    for ax in axes.ravel()[len(tests) :]:
        ax.set_axis_off()
    key = {"this corpus": Line2D([], [], marker="o", ms=4, lw=1, color=ours)}
    if recorded is not None:
        name = f"recorded on {plain(recorded['corpus'].iloc[0])}"
        key[name] = Line2D([], [], marker="o", ms=4, lw=1, color=theirs, mfc="white")
    key["published"] = Line2D([], [], marker="x", ms=5, ls="", color=INK)
    fig.legend(key.values(), key, loc="outside upper center", ncols=3, frameon=False)
    fig.supxlabel("score, with its 95% interval; right is better", fontsize=9, color=GREY)
    return fig
