"""The picture of the shared task."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.figure import Figure

from wslab._base.errors import WslabError
from wslab.ui.plots.charts import dots, intervals
from wslab.ui.plots.look import (
    GREY,
    check_table,
    figure,
    house_style,
    legend_entries,
    palette,
    plain,
    scale,
)

COLUMNS = 7


@house_style()
def plot_standings(results: pd.DataFrame, recorded: pd.DataFrame | None = None) -> Figure:
    """A panel for each test and a row for each system, from `wslab.shared_task.results`.

    A dot with its interval is our score, and a cross the paper's. `recorded` is a second table of
    the same kind, drawn as hollow dots and labelled by its column `corpus`.
    """
    check_table(results)
    if not {"system", "test", "value", "low", "high"} <= set(results) or results.empty:
        raise WslabError("This is no table of the shared task; get one from shared_task.results.")
    both = pd.concat([recorded, results])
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
        dots(ax, printed, "published", color=rcParams["text.color"], marker="x", **marks)
        for mark in [*ax.lines, *ax.collections]:
            mark.set_in_layout(False)  # an unclipped mark with no points would claim the origin
        ax.locator_params(axis="x", nbins=3)
        if test == "rank":
            ax.set(xlim=(105, 0), xticks=[100, 50, 1])  # so that right is better everywhere
        ax.set_title(plain(test), fontsize="small", loc="center")
        ax.set_yticks(np.arange(len(systems)), [plain(name) for name in systems])
        ax.set_ylim(len(systems) - 0.4, -0.6)
        ax.grid(True, axis="y")
        ax.tick_params(axis="y", length=0)
    for ax in axes.ravel()[len(tests) :]:
        ax.set_axis_off()
    fig.legend(*legend_entries(fig.axes), loc="outside upper center", ncols=3)
    fig.supxlabel("score, with its 95% interval; right is better", fontsize="small", color=GREY)
    return fig


def _placed(scores: pd.DataFrame, systems: pd.Index, shift: float) -> pd.DataFrame:
    return scores.assign(at=systems.get_indexer(pd.Index(scores["system"])) + shift)
