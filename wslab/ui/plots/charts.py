"""Charts of tidy tables: curves, bars and heat maps."""

from collections.abc import Hashable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import Affine2D

from wslab._base.errors import WslabError, check_name
from wslab.ui.plots.labels import Uncrowded, shrink_to_fit
from wslab.ui.plots.look import (
    FAINT,
    GREY,
    Style,
    axes_for,
    check_table,
    entry,
    figure,
    finish,
    floats,
    is_number,
    number,
    numbers,
    pair,
    palette,
    plain,
    rc,
    scale,
    styles,
)

_AXIS_NAMES = {"window": "window size", "dims": "dimensions", "size": "corpus size (tokens)"}
_SLANT: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}


def plot_curves(
    frame: pd.DataFrame,
    x: str,
    y: str | None = None,
    *,
    hue: str | None = None,
    facet: str | None = None,
    chance: float | None = None,
    references: Mapping[str, float] | None = None,
    title: str | None = None,
    ax: Any = None,
) -> Figure:
    """A score against a setting, from a sweep or any tidy table.

    Columns ``low`` and ``high`` are drawn as a band round the sweep's headline measure. Rows that
    share a point (parts of a corpus, say) are drawn as their mean, in a band from least to most.
    A missing score is a gap in its line.

    Parameters
    ----------
    frame
        The table, with a row for each score.
    x, y
        Columns. `y` is the sweep's headline measure unless given.
    hue, facet
        Columns that get a line, and a panel, for each value.
    chance, references
        Level lines: chance, and others by label, such as ``{"Bullinaria 2008": 0.89}``.
    title, ax
        A heading, and axes to draw in instead of a new figure; with `facet`, one for each panel.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> scores = pd.DataFrame({"window": [1, 2, 5], "purity": [0.7, 0.8, 0.6]})
    >>> fig = plot_curves(scores, "window", "purity", chance=0.38)
    """
    y = _measure(frame, y, x, hue, facet)
    check_name(x, map(str, frame.columns), "column")
    panels = _labels(frame, facet).unique()
    if ax is None:
        columns = len(panels) if len(panels) <= 4 else 3
        fig, grid = figure(-(-len(panels) // columns), columns, sharey=True, squeeze=False)
        for spare in grid.flat[len(panels) :]:
            spare.remove()
        axes = fig.axes
    else:
        axes = [axes_for(each, (0, 0)) for each in np.ravel(ax)]
    if len(axes) != len(panels):
        raise WslabError(f"There are {len(panels)} panels to draw; give as many axes, or none.")
    look = styles(_labels(frame, hue))
    for axis, name in zip(axes, panels, strict=True):
        at = _x_axis(axis, frame[x])
        points = _points(frame, at, y, hue, within=_labels(frame, facet).to_numpy() == name)
        axis.set(xlabel=plain(_AXIS_NAMES.get(x, x)), ylabel=plain(y))
        _curves(axis, points, look)
        _levels(axis.axhline, chance, references)
        axis.grid(axis="y", color=rc("grid.color"))
        spec = axis.get_subplotspec()
        if facet and spec is not None and not spec.is_first_col():
            axis.set_ylabel("")
        finish(axis, f"{facet}: {name}" if facet else title)
    fig = finish(axes[0], None)
    if facet and title:
        fig.suptitle(plain(title), x=0.01, ha="left", wrap=True)
    legend(axes, hue, beside=ax is None)
    return fig


def plot_bars(
    data: pd.DataFrame | pd.Series,
    x: str | None = None,
    y: str | None = None,
    *,
    hue: str | None = None,
    chance: float | None = None,
    references: Mapping[str, float] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A horizontal bar of length `y` for each value of `x`, or for each entry of a Series.

    Intervals and repeated rows are treated as in `plot_curves`.

    Parameters
    ----------
    data
        A tidy table, or a Series of lengths.
    x, y
        A table's columns. `y` is the sweep's headline measure unless given.
    hue
        A column that gets a colour for each value.
    chance, references
        Level lines: chance, and others by label.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> fig = plot_bars(pd.Series({"cosine": 0.8, "euclidean": 0.6}, name="purity"))
    """
    if isinstance(data, pd.Series):
        x, y = "", str(data.name or "value")
        data = pd.DataFrame({x: list(data.index), y: data.to_numpy()})
    check_table(data)
    if x is None:
        raise WslabError("Say which column names the bars, as in plot_bars(frame, 'metric').")
    y = _measure(data, y, x, hue)
    at, names = pd.factorize(_labels(data, x))
    look = styles(_labels(data, hue))
    # Where each name has one hue, the hue only colours its bar.
    abreast = len(look) if hue and data.groupby(x)[hue].nunique().max() > 1 else 1
    beside = ax is None
    ax = axes_for(ax, (7, 1.1 + len(names) * (0.12 + 0.17 * abreast)))
    points, earlier = _points(data, at, y, hue), len(ax.containers)
    sns.barplot(
        points,
        x="y",
        y="at",
        hue="hue",
        hue_order=list(look),
        palette={name: style.colour for name, style in look.items()},
        saturation=1,
        orient="y",
        native_scale=True,
        dodge=abreast > 1,
        gap=0.08,
        errorbar=None,
        legend=False,
        ax=ax,
    )
    for name, bars in zip(look, ax.containers[earlier:], strict=False):
        bars.set_label(entry(name) if hue else "_nolegend_")
        rows = points[points["hue"] == name].dropna(subset="y")
        rows["at"] = [bar.get_center()[1] for bar in bars]
        intervals(ax, rows, rc("text.color"))
        ends = rows[["y", "high"]].max(axis=1).clip(lower=0)
        print_values(ax, rows["y"], ends, rows["at"], whole=data[y].dtype.kind in "iu")
    _levels(ax.axvline, chance, references)
    ax.set_yticks(range(len(names)), [plain(name) for name in names])
    ax.set(ylim=(len(names) - 0.4, -0.6), xmargin=0.12, ylabel=plain(_AXIS_NAMES.get(x, x)))
    ax.set_xlabel(plain(y), visible=True)  # seaborn hides that of a shared axis
    ax.grid(axis="x", color=rc("grid.color"))
    ax.tick_params(axis="y", length=0)
    legend([ax], hue, beside)
    return finish(ax, title)


def plot_heatmap(
    table: pd.DataFrame,
    *,
    label: str | None = None,
    limits: tuple[float, float] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A table of numbers as shaded cells; missing ones stay grey.

    Parameters
    ----------
    table
        The numbers, labelled by its index and columns.
    label
        What the numbers are. It names a colour bar, which a table too large to print has anyway.
    limits
        The values of the palest and darkest shade, to hold them still between plots.
    title, ax
        A heading, and axes to draw in instead of a new figure.

    Returns
    -------
    Figure
        The figure that holds the plot.

    Examples
    --------
    >>> counts = pd.DataFrame({"flies": [4, 0], "cuts": [0, 3]}, index=["owl", "knife"])
    >>> fig = plot_heatmap(counts, label="count")
    """
    check_table(table)
    values = floats(table, "The table")
    if not np.isfinite(values).any():
        raise WslabError("The table has no numbers to draw; check the words and settings.")
    rows, columns = values.shape
    ax = axes_for(ax, (min(9.5, 2.6 + 0.6 * columns), min(9, 1.5 + 0.3 * rows)))
    finite = values[np.isfinite(values)]
    low, high = pair(limits, "The limits") if limits else (finite.min(), finite.max())
    if low < 0 < high and not limits:
        low, high = -max(-low, high), max(-low, high)
    printed, whole = columns <= 16 and rows <= 30, bool((finite == finite.round()).all())
    shade(
        ax,
        values,
        (low, high),
        annot=pd.DataFrame(values).map(_cell, whole=whole) if printed else False,
        cbar=bool(label) or not printed,
        cbar_kws={"label": plain(label or ""), "fraction": 0.05, "pad": 0.02},
    )
    for text in ax.texts:
        if text.get_text() in ("0", "0.00"):
            text.set_alpha(0.4)  # so that the few counts of a sparse table stand out
    heads = [plain(number(name)) for name in table.columns]
    slant: dict[str, Any] = {}
    if columns > 24:
        slant = {"rotation": 90, "fontsize": "x-small"}
    elif max(map(len, heads)) > 5 or columns > 16:
        slant = _SLANT
    ax.set_xticks(range(columns), heads, **slant)
    ax.set_yticks(range(rows), [plain(number(name)) for name in table.index])
    shrink_to_fit(ax, ax.get_yticklabels(), "y", rows, margin=1)
    across = (1 if columns > 24 else 1.5 if slant else 0.65 * max(map(len, heads))) * columns
    shrink_to_fit(ax, ax.get_xticklabels(), "x", max(across, 1), margin=1)
    if printed:
        widest = max(len(text.get_text()) for text in ax.texts)
        shrink_to_fit(ax, list(ax.texts), "x", 0.65 * widest * columns, margin=1)
    ax.set(xlabel=plain(table.columns.name or ""), ylabel=plain(table.index.name or ""), fc=FAINT)
    return finish(ax, title)


def shade(ax: Axes, values: np.ndarray, limits: tuple[float, float], **options: Any) -> None:
    """``seaborn.heatmap`` without ticks, and with the cell of row i and column j at (j, i)."""
    # seaborn puts a cell's corner there, but notebooks draw on these axes by the centres.
    centred = Affine2D().translate(-0.5, -0.5) + ax.transData
    (low, high), (rows, columns) = limits, values.shape
    sns.heatmap(
        values,
        vmin=low,
        vmax=high,
        cmap="RdBu" if low < 0 < high else "Blues",
        fmt="",
        annot_kws={"size": "small", "transform": centred},
        transform=centred,
        xticklabels=False,
        yticklabels=False,
        rasterized=True,
        ax=ax,
        **options,
    )
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.grid(False)


def one_legend(fig: Figure) -> Figure:
    """Replace the legends of a figure's panels by one beside them all.

    Parameters
    ----------
    fig
        A figure whose panels have been drawn.

    Returns
    -------
    Figure
        The same figure.

    Examples
    --------
    >>> fig, axes = figure(1, 2)
    >>> for ax in axes:
    ...     fig = plot_bars(pd.Series({"cosine": 0.8}), chance=0.38, ax=ax)
    >>> len(one_legend(fig).legends)
    1
    """
    if not isinstance(fig, FigureBase):
        raise WslabError(f"{fig!r:.60} is not a figure; give the one that a plot returns.")
    own = [key for ax in fig.axes if (key := ax.get_legend())]
    title = own[0].get_title().get_text().replace(r"\$", "$") if own else None
    for key in own:
        key.remove()
    if not fig.legends:
        legend(fig.axes, title, beside=True)
    return fig


def dots(ax: Axes, rows: pd.DataFrame, label: str, **options: Any) -> None:
    """A marker for each row's `value`, at the height `at`."""
    sns.pointplot(
        x=rows["value"].to_numpy(float, na_value=np.nan),
        y=rows["at"].to_numpy(),
        orient="y",
        native_scale=True,
        errorbar=None,
        linestyle="none",
        markeredgewidth=scale("lines.linewidth"),
        label=entry(label),
        legend=False,
        ax=ax,
        **options,
    )


def intervals(ax: Axes, rows: pd.DataFrame, colour: str, **options: Any) -> None:
    """A line from `low` to `high` at each height `at`. seaborn draws only intervals of its own."""
    width = scale("lines.linewidth")
    ax.hlines(rows["at"], rows["low"], rows["high"], color=colour, lw=width, **options)


def print_values(
    ax: Axes, values: pd.Series, x: pd.Series, y: pd.Series, whole: bool, rise: float = 0
) -> None:
    """Print each value right of its point, or `rise` lines over it; if `whole`, as an integer."""
    beside: dict[str, Any] = {"textcoords": "offset fontsize", "va": "center", "size": "small"}
    beside["ha"], offset = ("center", (0, rise)) if rise else ("left", (0.6, 0))
    for value, *point in zip(values, x, y, strict=True):
        if np.isfinite(value):
            ax.annotate(_cell(value, whole), tuple(point), offset, **beside)


def _cell(value: float, whole: bool) -> str:
    if abs(value) >= 100 or (whole and value % 1 == 0):
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) >= 0.01 or value == 0 else f"{value:.1g}"


def _measure(frame: pd.DataFrame, y: str | None, *others: str | None) -> str:
    """The column of scores, once all the named columns are known to exist."""
    check_table(frame)
    y = y or frame.attrs.get("measure")
    if y is None:
        raise WslabError("Say which column holds the scores, as in y='purity'.")
    if frame.empty:
        raise WslabError("The table has no rows to draw; check how it was filtered.")
    for column in (y, *others):
        if column is not None:
            check_name(column, map(str, frame.columns), "column")
    return y


def _labels(frame: pd.DataFrame, column: str | None) -> pd.Series:
    """Each row's value in the column, as it is printed."""
    return pd.Series("" if column is None else numbers(frame[column]), frame.index)


def _points(
    frame: pd.DataFrame, at: np.ndarray, y: str, hue: str | None, within: Any = slice(None)
) -> pd.DataFrame:
    """y, low and high for each hue and position, from the rows `within`."""
    bounded = {"low", "high"} <= set(frame) and frame.attrs.get("measure", y) == y
    columns = [y, "low", "high"] if bounded else [y, y, y]
    values = floats(frame[columns], f"The column {y!r}")
    rows = pd.DataFrame(np.where(np.isinf(values), np.nan, values), columns=["y", "low", "high"])
    rows = rows.fillna({"low": rows["y"], "high": rows["y"]})
    groups = rows.assign(hue=_labels(frame, hue).array, at=at)[within].groupby(["hue", "at"])
    return groups.agg({"y": "mean", "low": "min", "high": "max"}).reset_index()


def _x_axis(ax: Axes, values: pd.Series) -> np.ndarray:
    """Set up the axis, and place each value on it: in even steps, unless all are numbers."""
    if values.isna().any() or values.infer_objects().dtype.kind not in "iuf":
        at, steps = pd.factorize(np.array(numbers(values)))
        inches = 0.85 * ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
        crowded = len(steps) * max(map(len, steps)) * scale("font.size") > min(32, 14 * inches)
        ax.set_xticks(range(len(steps)), map(plain, steps), **(_SLANT if crowded else {}))
        ax.set_xlim(-0.4, len(steps) - 0.6)
        return at
    ticks = np.unique(values.to_numpy(float))
    logarithmic = ticks[0] > 0 and ticks[-1] >= 16 * ticks[0] and np.ptp(np.diff(ticks)) > 0
    if logarithmic:
        ax.set_xscale("log")
        ax.minorticks_off()
    if len(ticks) <= 14:
        ax.xaxis.set_major_locator(Uncrowded(ticks))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    return values.to_numpy(float)


def _curves(ax: Axes, points: pd.DataFrame, look: dict[Hashable, Style]) -> None:
    scored = points.dropna(subset="y")
    names = [name for name in look if name in set(scored["hue"])]
    if not names:
        return
    # seaborn would bridge a missing score, so each run between two is a unit of its own.
    runs = points["y"].isna().cumsum()[scored.index]
    hues = scored["hue"].map(entry)
    sns.lineplot(
        scored,
        x="at",
        y="y",
        hue=hues,
        style=hues,
        units=runs,
        estimator=None,
        hue_order=list(map(entry, names)),
        style_order=list(map(entry, names)),
        palette=[look[name].colour for name in names],
        markers=[look[name].marker for name in names],
        markersize=rc("lines.markersize") if points["at"].nunique() <= 25 else 0,
        dashes=False,
        legend=names != [""],
        ax=ax,
    )
    if key := ax.get_legend():
        key.remove()  # `legend` makes one for all panels, with the level lines
    for name, line in points.groupby("hue"):
        if (line["high"] > line["low"]).any():
            colour = look[name].colour
            ax.fill_between(line["at"], line["low"], line["high"], color=colour, alpha=0.14, lw=0)


def _levels(draw: Any, chance: float | None, references: Mapping[str, float] | None) -> None:
    references = {} if references is None else references
    named = isinstance(references, Mapping | pd.Series)
    levels = [*dict(references).values(), chance] if named else []
    if not named or not all(is_number(x) or pd.isna(x) is True for x in levels):
        raise WslabError("chance must be a number, and references a dict such as {'HAL': 0.4}.")
    width = scale("lines.linewidth")
    looks = zip(cycle(["--", "-.", (0, (8, 2))]), cycle([rc("text.color"), palette()[7]]))
    for (name, level), (dashes, colour) in zip(references.items(), looks, strict=False):
        draw(level, color=colour, ls=dashes, lw=width, label=entry(name), gid="level")
    if chance is not None and not np.isnan(chance):
        draw(chance, color=GREY, ls=":", lw=1.3 * width, label="chance", gid="level")


def legend(axes: list[Axes], title: str | None, beside: bool) -> None:
    """One legend for all the axes, level lines last: beside the figure, or in the last axes."""
    entries = {
        name: handle
        for ax in axes
        for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    levels = {line.get_label() for ax in axes for line in ax.lines if line.get_gid() == "level"}
    names = sorted(entries, key=lambda name: name in levels)
    key = [entries[name] for name in names], [name.removeprefix(" ") for name in names]
    options: dict[str, Any] = {
        "title": title and plain(title),
        "title_fontsize": rc("legend.title_fontsize"),
        "fontsize": rc("legend.fontsize"),
        "frameon": False,
        "alignment": "left",
    }
    if beside:
        axes[0].figure.legend(*key, loc="outside right center", **options)
    else:
        axes[-1].legend(*key, ncols=1 + len(entries) // 5, **options)
