"""Printed figures beside ours: those of one paper, and those of the whole shared task."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.errors import WslabError, check_name
from wslab._base.spelling import as_list
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import Estimate
from wslab.ui.plots import look
from wslab.ui.plots.charts import dots, intervals, legend, name_rows, print_values
from wslab.ui.plots.look import finish, house_style, plain, scale

KEYS = ("system", "task", "ways", "window", "setting", "measure", "corpus", "table", "paper")
PANELS_IN_A_ROW = 7
_WORDING = {"ways": "{}-way", "window": "window {}"}


@house_style()
def plot_published(
    ours: pd.DataFrame | Mapping[Any, Result | Estimate | float],
    theirs: pd.DataFrame,
    *,
    by: str | list[str] | None = None,
    measure: str | None = None,
    chance: float | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A line for each setting: the paper's figure, and ours with its interval and chance.

    `theirs` is rows of `wslab.replication.published`, of which `measure` is drawn (by default
    our headline). `ours` is a tidy table with that measure or `value`, and perhaps `low`, `high`
    and `chance`; or a dict of results, estimates or numbers, such as ``{("nouns", 6): result}``.
    `by` names the columns that pair the two: by default those that both tables have, or for a
    dict those that vary, in the order system, task, ways, window, setting.
    """
    if not isinstance(theirs, pd.DataFrame) or not {"measure", "value"} <= set(theirs):
        raise WslabError("The paper's figures come second; get them from published('author').")
    if not len(ours) or theirs.empty:
        raise WslabError("There are no rows to draw; check how they were filtered.")
    measure = measure or _headline(ours, list(theirs["measure"].unique()))
    check_name(measure, theirs["measure"].unique(), "published measure")
    theirs = theirs[theirs["measure"] == measure]
    keys = _keys(ours, theirs, by)
    if not isinstance(ours, pd.DataFrame):
        ours = pd.DataFrame([_row(key, keys, score, measure) for key, score in ours.items()])
    paper, own = _named(theirs, keys)[["value"]], _named(_scores(ours, measure), keys)
    if chance is not None:
        own["chance"] = chance
    lines = list(dict.fromkeys([*own.index, *paper.index]))
    own, paper, at = own.reindex(lines), paper.reindex(lines), np.arange(len(lines))

    ax = look.axes_for(ax, (8, 1.2 + 0.55 * len(lines)))
    corpora = ", ".join(filter(None, theirs["corpus"].unique())) if "corpus" in theirs else ""
    source = f"paper ({corpora})" if 0 < len(corpora) <= 28 else "paper"
    spread = "ours, with its interval" if own["low"].notna().any() else "ours"
    colours, width = look.palette(), scale("lines.linewidth")
    paper, own = paper.assign(at=at - 0.09), own.assign(at=at + 0.09)
    for rows, name, marker, colour, rise in (
        (paper, source, "D", colours[1], 0.95),
        (own, spread, "o", colours[0], -1.05),
    ):
        dots(ax, rows, name, color=colour, marker=marker, markersize=5 * scale("lines.markersize"))
        print_values(ax, rows["value"], rows["value"], rows["at"], whole=False, rise=rise)
    intervals(ax, own, colours[0])
    if own["chance"].notna().any():
        dotted: dict[str, Any] = {"color": look.GREY, "ls": ":", "lw": 1.3 * width}
        ax.vlines(own["chance"], at - 0.17, at + 0.17, label="chance", **dotted)
    across = ax.get_yaxis_transform()
    ax.hlines(at[1:] - 0.5, 0, 1, color=rcParams["grid.color"], lw=0.8 * width, transform=across)
    ax.grid(False, axis="y")
    name_rows(ax, lines, plain(measure))
    ax.set_xmargin(0.12)
    legend([ax], None, beside=len(ax.figure.axes) == 1)
    return finish(ax, title)


def _headline(ours: Any, printed: list[str]) -> str:
    if isinstance(ours, pd.DataFrame):
        named = [ours.attrs.get("measure"), *ours.columns]
    else:
        named = [score.measure for score in ours.values() if isinstance(score, Result)]
    shared = printed if len(printed) == 1 else [name for name in named if name in printed]
    if not shared:
        raise WslabError(f"The paper gives {', '.join(printed)}; choose one with measure=.")
    return str(shared[0])


def _keys(ours: Any, theirs: pd.DataFrame, by: str | list[str] | None) -> list[str]:
    present = [key for key in KEYS if key in theirs and key != "measure"]
    if by is not None:
        keys = as_list(by)
    elif isinstance(ours, pd.DataFrame):
        keys = [key for key in present if key in ours]
    else:
        first = next(iter(ours))
        varying = [key for key in present if theirs[key].nunique(dropna=False) > 1]
        keys = (varying or ["task"])[: len(first) if isinstance(first, tuple) else 1]
    if not keys:
        raise WslabError(
            f"Nothing pairs our rows with the paper's; add one of {', '.join(present)}."
        )
    return keys


def _row(key: Any, keys: list[str], score: Any, measure: str) -> dict[str, Any]:
    values = key if isinstance(key, tuple) else (key,)
    if len(values) != len(keys):
        raise WslabError(f"The key {key!r} does not fit the columns {keys}; name them with by=.")
    row = dict(zip(keys, values, strict=True))
    if isinstance(score, Result):
        # Papers have their own names for a task's one score.
        name = measure if measure in score.summary else score.measure
        row |= {"value": score.summary[name], "chance": score.chance().get(name)}
        return row | score.interval().reindex([name]).iloc[0].to_dict()
    if isinstance(score, Estimate):
        return row | {"value": score.value, "low": score.low, "high": score.high}
    return row | {"value": score}


def _scores(ours: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Our table with the columns value, low, high and chance."""
    if "measure" in ours:
        ours = ours[ours["measure"] == measure]
    column = measure if measure in ours or "value" not in ours else "value"
    check_name(column, map(str, ours.columns), "column")
    # A sweep's interval is its headline measure's.
    own = column == "value" or ours.attrs.get("measure", measure) == measure
    extras = {k: ours[k] if own and k in ours else np.nan for k in ("low", "high", "chance")}
    return ours.assign(value=ours[column], **extras).astype(dict.fromkeys(extras, float))


def _named(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The table with each line's label as its index."""
    for key in keys:
        check_name(key, map(str, table.columns), "column")
    names = pd.Index(
        ", ".join(
            _WORDING.get(key, "{}").format(look.number(value))
            for key, value in zip(keys, values, strict=True)
            if not pd.isna(value) and value != ""
        )
        for values in table[keys].itertuples(index=False)
    )
    if names.has_duplicates:
        raise WslabError(
            f"Several rows would share the line {names[names.duplicated()][0]!r}; "
            "filter them, or name more columns with by=."
        )
    return table.set_axis(names)


@house_style()
def plot_standings(results: pd.DataFrame, recorded: pd.DataFrame | None = None) -> Figure:
    """A panel for each test and a row for each system, from `wslab.shared_task.results`.

    A dot with its interval is our score, and a cross the paper's. `recorded` is a second table of
    the same kind, drawn as hollow dots and labelled by its column `corpus`.
    """
    look.check_table(results)
    if not {"system", "test", "value", "low", "high"} <= set(results) or results.empty:
        raise WslabError("This is no table of the shared task; get one from shared_task.results.")
    both = pd.concat([recorded, results])
    systems, tests = pd.Index(both["system"].unique()), results["test"].unique()
    rows, columns = -(-len(tests) // PANELS_IN_A_ROW), min(PANELS_IN_A_ROW, len(tests))
    room = max(1, scale("font.size"))
    size = room * min(9.5, 3 + 2.2 * columns), room * (0.5 + rows * (0.6 + 0.21 * len(systems)))
    fig, axes = look.figure(rows, columns, size=size, sharey=True, squeeze=False)
    ours, theirs, *_ = look.palette()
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
        dots(
            ax,
            printed.assign(value=printed["published"]),
            "published",
            color=rcParams["text.color"],
            marker="x",
            **marks,
        )
        for mark in [*ax.lines, *ax.collections]:
            mark.set_in_layout(False)  # an unclipped mark with no points would claim the origin
        ax.locator_params(axis="x", nbins=3)
        if test == "rank":
            ax.set(xlim=(105, 0), xticks=[100, 50, 1])  # so that right is better everywhere
        ax.set_title(plain(test), fontsize="small", loc="center")
        name_rows(ax, systems)
        ax.grid(True, axis="y")
    for ax in axes.ravel()[len(tests) :]:
        ax.set_axis_off()
    fig.legend(*look.legend_entries(fig.axes), loc="outside upper center", ncols=3)
    fig.supxlabel(
        "score, with its interval or range; right is better", fontsize="small", color=look.GREY
    )
    return fig


def _placed(scores: pd.DataFrame, systems: pd.Index, shift: float) -> pd.DataFrame:
    return scores.assign(at=systems.get_indexer(pd.Index(scores["system"])) + shift)
