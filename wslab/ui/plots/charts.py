"""Charts of tidy tables: curves, bars and heat maps."""

from collections.abc import Collection, Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from wslab._base.errors import WslabError, check_name
from wslab.ui.plots import look
from wslab.ui.plots.look import entry, finish, house_style, number, plain, scale

_AXIS_NAMES = {"window": "window size", "dims": "dimensions", "size": "corpus size (tokens)"}
_SLANT: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}


@house_style()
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

    Examples
    --------
    >>> scores = pd.DataFrame({"window": [1, 2, 5], "purity": [0.7, 0.8, 0.6]})
    >>> fig = plot_curves(scores, "window", "purity", chance=0.38)
    """
    y = _measure(frame, y, x, hue, facet)
    panels = _labels(frame, facet).unique()
    if ax is None:
        columns = len(panels) if len(panels) <= 4 else 3
        fig, _ = look.figure(-(-len(panels) // columns), columns, sharey=True)
        for spare in fig.axes[len(panels) :]:
            spare.remove()
    axes = fig.axes if ax is None else list(np.ravel(ax))
    if len(axes) != len(panels):
        raise WslabError(f"There are {len(panels)} panels to draw; give as many axes, or none.")
    styles = look.styles(_labels(frame, hue))
    size = rcParams["lines.markersize"] if frame[x].nunique() <= 25 else 0
    for axis, panel in zip(axes, panels, strict=True):
        at = _x_axis(axis, frame[x])
        points = _points(frame, at, y, hue, within=_labels(frame, facet).to_numpy() == panel)
        for name, (colour, marker) in styles.items():
            line = points[points["hue"] == name]
            if line["y"].notna().any():
                _pointplot(axis, line["at"], line["y"], name, color=colour, marker=marker, ms=size)
            if (line["high"] > line["low"]).any():
                axis.fill_between(
                    line["at"], line["low"], line["high"], color=colour, alpha=0.14, lw=0
                )
        _levels(axis.axhline, chance, references)
        axis.grid(True, axis="y")
        axis.set_xlabel(plain(_AXIS_NAMES.get(x, x)), visible=True)
        place = axis.get_subplotspec()
        axis.set_ylabel(plain(y), visible=not facet or place is None or place.is_first_col())
        fig = finish(axis, f"{facet}: {panel}" if facet else title)
    if facet and title:
        fig.suptitle(plain(title), x=0.01, ha="left", wrap=True)
    legend(axes, hue, beside=ax is None)
    return fig


@house_style()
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

    The other arguments, intervals and repeated rows are as in `plot_curves`.
    """
    if isinstance(data, pd.Series):
        x, y = "", str(data.name or "value")
        data = pd.DataFrame({x: list(data.index), y: data.to_numpy()})
    if x is None:
        raise WslabError("Say which column names the bars, as in plot_bars(frame, 'metric').")
    y = _measure(data, y, x, hue)
    at, names = pd.factorize(_labels(data, x))
    styles = look.styles(_labels(data, hue))
    # Where each name has one hue, the hue only colours its bar.
    abreast = len(styles) if hue and data.groupby(x)[hue].nunique().max() > 1 else 1
    beside = ax is None
    ax = look.axes_for(ax, (7, 1.1 + len(names) * (0.12 + 0.17 * abreast)))
    points, earlier = _points(data, at, y, hue), len(ax.containers)
    sns.barplot(
        points,
        x="y",
        y="at",
        hue="hue",
        hue_order=list(styles),
        palette={name: style.colour for name, style in styles.items()},
        saturation=1,
        orient="y",
        native_scale=True,
        dodge=abreast > 1,
        gap=0.08,
        errorbar=None,
        legend=False,
        ax=ax,
    )
    for name, bars in zip(styles, ax.containers[earlier:], strict=False):
        bars.set_label(entry(name) if hue else "_nolegend_")
        rows = points[points["hue"] == name].dropna(subset="y")
        rows["at"] = [bar.get_center()[1] for bar in bars]
        intervals(ax, rows, rcParams["text.color"])
        ends = rows[["y", "high"]].max(axis=1).clip(lower=0)
        print_values(ax, rows["y"], ends, rows["at"], whole=data[y].dtype.kind in "iu")
    _levels(ax.axvline, chance, references)
    name_rows(ax, names, plain(y))
    ax.set(xmargin=0.12, ylabel=plain(_AXIS_NAMES.get(x, x)))
    ax.grid(True, axis="x")
    legend([ax], hue, beside)
    return finish(ax, title)


@house_style()
def plot_heatmap(
    table: pd.DataFrame,
    *,
    label: str | None = None,
    limits: tuple[float, float] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Figure:
    """A table of numbers as shaded cells; missing ones stay grey.

    `label` says what the numbers are, on a colour bar. `limits` are the values of the palest and
    the darkest shade. The cell of row i and column j is centred on (j, i).
    """
    look.check_table(table)
    values = look.floats(table, "The table")
    finite, (rows, columns) = values[np.isfinite(values)], values.shape
    if not len(finite):
        raise WslabError("The table has no numbers to draw; check the words and settings.")
    ax = look.axes_for(ax, (min(9.5, 2.6 + 0.6 * columns), min(9, 1.5 + 0.3 * rows)))
    width, height = look.inches(ax)
    low, high = limits or (finite.min(), finite.max())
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
    longest = max((len(text.get_text()) for text in ax.texts), default=1)
    for text in ax.texts:
        text.set_fontsize(look.font_to_fit(width, 0.65 * longest * columns))
        text.set_alpha(0.4 if text.get_text() in ("0", "0.00") else 1)  # so that counts stand out
    heads = [plain(number(name)) for name in table.columns]
    slant: dict[str, Any] = {}
    ems = 0.65 * max(map(len, heads))
    if max(map(len, heads)) > 5 or columns > 16:
        slant, ems = ({"rotation": 90}, 1.1) if columns > 24 else (_SLANT, 1.5)
    ax.set_xticks(range(columns), heads, size=look.font_to_fit(width, ems * columns), **slant)
    names = [plain(number(name)) for name in table.index]
    ax.set_yticks(range(rows), names, size=look.font_to_fit(height, rows))
    ax.set(xlabel=plain(table.columns.name or ""), ylabel=plain(table.index.name or ""))
    ax.set_facecolor(look.FAINT)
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
        annot_kws={"transform": centred},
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


@house_style()
def one_legend(fig: Figure) -> Figure:
    """Replace the legends of a figure's panels by one beside them all, and return the figure."""
    own = [key for ax in fig.axes if (key := ax.get_legend())]
    title = own[0].get_title().get_text().replace(r"\$", "$") if own else None
    for key in own:
        key.remove()
    if not fig.legends:
        legend(fig.axes, title, beside=True)
    return fig


def _pointplot(ax: Axes, x: pd.Series, y: pd.Series, label: object, **options: Any) -> None:
    """Points joined by a line, which has a gap at each missing one."""
    sns.pointplot(
        x=x.to_numpy(float, na_value=np.nan),
        y=y.to_numpy(float, na_value=np.nan),
        native_scale=True,
        errorbar=None,
        linewidth=rcParams["lines.linewidth"],
        markeredgewidth=scale("lines.linewidth"),
        label=entry(label),
        legend=False,
        ax=ax,
        **options,
    )


def dots(ax: Axes, rows: pd.DataFrame, label: str, **options: Any) -> None:
    """A marker for each row's `value`, at the height `at`."""
    _pointplot(ax, rows["value"], rows["at"], label, orient="y", linestyle="none", **options)


def name_rows(ax: Axes, names: Collection[object], measure: str = "") -> None:
    """Name the heights 0, 1, 2 and so on from the top down, and the measure along the x axis."""
    ax.set_yticks(range(len(names)), map(plain, names))
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.set_xlabel(measure, visible=True)  # seaborn hides that of a shared axis


def intervals(ax: Axes, rows: pd.DataFrame, colour: str, **options: Any) -> None:
    """A line from `low` to `high` at each height `at`. seaborn draws only intervals of its own."""
    ax.hlines(
        rows["at"], rows["low"], rows["high"], color=colour, lw=scale("lines.linewidth"), **options
    )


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
    look.check_table(frame)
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
    return pd.Series("" if column is None else look.numbers(frame[column]), frame.index)


def _points(
    frame: pd.DataFrame, at: np.ndarray, y: str, hue: str | None, within: Any = slice(None)
) -> pd.DataFrame:
    """y, low and high for each hue and position, from the rows `within`."""
    bounded = {"low", "high"} <= set(frame) and frame.attrs.get("measure", y) == y
    columns = [y, "low", "high"] if bounded else [y, y, y]
    values = look.floats(frame[columns], f"The column {y!r}")
    rows = pd.DataFrame(np.where(np.isinf(values), np.nan, values), columns=["y", "low", "high"])
    rows = rows.fillna({"low": rows["y"], "high": rows["y"]})
    groups = rows.assign(hue=_labels(frame, hue).array, at=at)[within].groupby(["hue", "at"])
    return groups.agg({"y": "mean", "low": "min", "high": "max"}).reset_index()


def _x_axis(ax: Axes, values: pd.Series) -> np.ndarray:
    """Set up the axis, and place each value on it: in even steps, unless all are numbers."""
    if values.isna().any() or values.infer_objects().dtype.kind not in "iuf":
        at, names = pd.factorize(np.array(look.numbers(values)))
        ax.set_xlim(-0.4, len(names) - 0.6)
        _ticks(ax, np.arange(len(names)), list(names))
        return at
    ticks = np.unique(values.to_numpy(float))
    if ticks[0] > 0 and ticks[-1] >= 16 * ticks[0] and np.ptp(np.diff(ticks)) > 0:
        ax.set_xscale("log")
        ax.minorticks_off()
    ax.xaxis.set_major_formatter(lambda value, _: number(value))
    gaps = np.diff(ax.xaxis.get_transform().transform(ticks))
    if len(ticks) <= 14 and (gaps > gaps.sum() / 25).all():  # otherwise matplotlib chooses
        _ticks(ax, ticks, list(map(number, ticks)))
    return values.to_numpy(float)


def _ticks(ax: Axes, at: np.ndarray, names: list[str]) -> None:
    letters = len(names) * max(map(len, names)) * scale("font.size")
    crowded = letters > min(32, 9 * look.inches(ax)[0])
    ax.set_xticks(at, map(plain, names), **(_SLANT if crowded else {}))


def _levels(draw: Any, chance: float | None, references: Mapping[str, float] | None) -> None:
    width = scale("lines.linewidth")
    dashes, colours = (
        cycle(["--", "-.", (0, (8, 2))]),
        cycle([rcParams["text.color"], look.COLOURS[7]]),
    )
    for name, level in ({} if references is None else references).items():
        draw(level, color=next(colours), ls=next(dashes), lw=width, label=entry(name), gid="level")
    if chance is not None and not np.isnan(chance):
        draw(chance, color=look.GREY, ls=":", lw=1.3 * width, label="chance", gid="level")


def legend(axes: list[Axes], title: str | None, beside: bool) -> None:
    """One legend for all the axes: beside the figure, or in the last axes."""
    handles, names = look.legend_entries(axes)
    options: dict[str, Any] = {"title": title and plain(title), "alignment": "left"}
    if names and beside:
        axes[0].figure.legend(handles, names, loc="outside right center", **options)
    elif names:
        axes[-1].legend(handles, names, ncols=1 + len(names) // 5, **options)
