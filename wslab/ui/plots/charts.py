"""Charts of tidy tables: curves, bars and heat maps."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from wslab._base.errors import WslabError, check_name
from wslab.ui.plots.labels import Uncrowded
from wslab.ui.plots.look import (
    COLOURS,
    FAINT,
    GREY,
    INK,
    Style,
    axes_for,
    figure,
    finish,
    number,
    plain,
    styles,
)

SHARES = {"purity", "entropy", "accuracy", "coverage"}  # always drawn from 0 to 1
_AXIS_NAMES = {"window": "window size", "dims": "dimensions", "size": "corpus size (tokens)"}
_LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 8.5, "title_fontsize": 9}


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

    Parameters
    ----------
    x, y
        Columns. `y` is the sweep's headline measure unless given.
    hue, facet
        Columns that get a line, and a panel, for each value.
    chance, references
        Level lines: chance, and others by label, such as ``{"Bullinaria 2008": 0.89}``.
    ax
        Axes to draw in; with `facet`, one for each panel.
    """
    y = _measure(frame, y, x, hue, facet)
    panels = _groups(frame, facet)
    if ax is None:
        columns = len(panels) if len(panels) <= 4 else 3
        fig, grid = figure(-(-len(panels) // columns), columns, sharey=True, squeeze=False)
        for spare in grid.flat[len(panels) :]:
            spare.remove()
        axes = fig.axes
    else:
        axes = list(np.ravel(ax))
    if len(axes) != len(panels):
        raise WslabError(f"There are {len(panels)} panels to draw; give as many axes, or none.")
    look = styles(_groups(frame, hue))
    for axis, (name, panel) in zip(axes, panels.items(), strict=True):
        positions = _x_axis(axis, frame[x])
        for label, rows in _groups(panel, hue).items():
            at = rows[x].map(number if isinstance(positions, dict) else float)
            line = _points(rows, at.map(positions) if positions else at, y, frame)
            _curve(axis, line, look[label], plain(label) if hue else None)
        _levels(axis.axhline, chance, references)
        axis.set_xlabel(plain(_AXIS_NAMES.get(x, x)))
        axis.grid(axis="y", color=FAINT)
        if y in SHARES:
            axis.set_ylim(0, 1.03)
        spec = axis.get_subplotspec()
        if not facet or spec is None or spec.is_first_col():
            axis.set_ylabel(plain(y))
        finish(axis, f"{facet}: {name}" if facet else title)
    fig = finish(axes[0], None)
    if facet and title:
        fig.suptitle(plain(title), x=0.01, ha="left", fontsize=11)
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

    The other arguments, and the intervals, are those of `plot_curves`.
    """
    if isinstance(data, pd.Series):
        x, y = "", str(data.name or "value")
        data = pd.DataFrame({x: list(data.index), y: data.to_numpy()})
    if x is None:
        raise WslabError("Say which column names the bars, as in plot_bars(frame, 'metric').")
    y = _measure(data, y, x, hue)
    names = {name: i for i, name in enumerate(_groups(data, x))}
    groups = _groups(data, hue)
    # Where each name has one hue, the hue only colours its bar.
    abreast = len(groups) if hue and data.groupby(x)[hue].nunique().max() > 1 else 1
    beside = ax is None
    ax = axes_for(ax, (7, 1.1 + len(names) * (0.12 + 0.17 * abreast)))
    look, thickness = styles(groups), 0.78 / abreast
    counts = data[y].dtype.kind in "iu"
    for i, (label, rows) in enumerate(groups.items()):
        bars = _points(rows, rows[x].map(number).map(names), y, data).dropna(subset="y")
        at = bars.index.to_numpy(float) + (i % abreast - (abreast - 1) / 2) * thickness
        name = plain(label) if hue else None
        ax.barh(at, bars["y"], 0.92 * thickness, color=look[label].colour, label=name)
        ax.hlines(at, bars["low"], bars["high"], color=INK, lw=1)
        for place, value, end in zip(at, bars["y"], bars.max(axis=1), strict=True):
            ax.annotate(
                cell(value, counts),
                (max(end, 0), place),
                (3, 0),
                textcoords="offset points",
                va="center",
                fontsize=8,
            )
    _levels(ax.axvline, chance, references)
    ax.set_yticks(range(len(names)), [plain(name) for name in names])
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel=plain(y), ylabel=plain(_AXIS_NAMES.get(x, x)))
    ax.margins(x=0.12)
    if y in SHARES:
        ax.set_xlim(0, 1.08)
    ax.grid(axis="x", color=FAINT)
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
    label
        What the numbers are. It names a colour bar, which a table too large to print has anyway.
    limits
        The values of the palest and darkest shade, to hold them still between plots.
    """
    values = table.to_numpy(float, na_value=np.nan)
    if not np.isfinite(values).any():
        raise WslabError("The table has no numbers to draw; check the words and settings.")
    rows, columns = values.shape
    ax = axes_for(ax, (min(9.5, 2.6 + 0.6 * columns), min(9, 1.5 + 0.3 * rows)))
    finite = values[np.isfinite(values)]
    low, high = limits or (finite.min(), finite.max())
    signed = low < 0 < high
    if signed and not limits:
        low, high = -max(-low, high), max(-low, high)
    shades = "RdBu" if signed else "Blues"
    image = ax.imshow(values, shades, vmin=low, vmax=high, aspect="auto", interpolation="nearest")
    ax.set_facecolor(FAINT)
    printed = columns <= 16 and rows <= 30
    if printed:
        whole = bool((finite == finite.round()).all())
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                dark = sum(image.cmap(image.norm(value))[:3]) < 1.6
                text = cell(value, whole)
                colour = "white" if dark else INK if value else "#B0B0B0"
                ax.text(column, row, text, ha="center", va="center", fontsize=8.5, color=colour)
    if label or not printed:
        bar = ax.figure.colorbar(image, ax=ax, label=plain(label or ""), fraction=0.05, pad=0.02)
        bar.ax.tick_params(labelsize=8)
    heads = [plain(number(name)) for name in table.columns]
    slant: dict[str, Any] = {}
    if columns > 24:
        slant = {"rotation": 90, "fontsize": 7.5}
    elif max(map(len, heads)) > 5 or columns > 16:
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(columns), heads, **slant)
    ax.set_yticks(range(rows), [plain(number(name)) for name in table.index])
    ax.set(xlabel=plain(table.columns.name or ""), ylabel=plain(table.index.name or ""))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return finish(ax, title)


def one_legend(fig: Figure) -> Figure:
    """Replace the legends of a figure's panels by one beside them all, and return the figure."""
    own = [found for ax in fig.axes if (found := ax.get_legend())]
    title = own[0].get_title().get_text().replace(r"\$", "$") if own else None
    for each in own:
        each.remove()
    if not fig.legends:
        legend(fig.axes, title, beside=True)
    return fig


def cell(value: float, whole: bool) -> str:
    if abs(value) >= 100 or (whole and value == round(value)):
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) >= 0.01 or value == 0 else f"{value:.1g}"


def _measure(frame: pd.DataFrame, y: str | None, *others: str | None) -> str:
    """The column of scores, once all the named columns are known to exist."""
    y = y or frame.attrs.get("measure")
    if y is None:
        raise WslabError("Say which column holds the scores, as in y='purity'.")
    if frame.empty:
        raise WslabError("The table has no rows to draw; check how it was filtered.")
    for column in (y, *others):
        if column is not None:
            check_name(column, map(str, frame.columns), "column")
    return y


def _groups(frame: pd.DataFrame, column: str | None) -> dict[Any, pd.DataFrame]:
    if column is None:
        return {"": frame}
    return dict(list(frame.groupby(frame[column].map(number).to_numpy(), sort=False)))


def _points(rows: pd.DataFrame, at: pd.Series, y: str, frame: pd.DataFrame) -> pd.DataFrame:
    """y, low and high at each position."""
    scores = rows[y].astype(float).groupby(at.to_numpy())
    points = scores.agg(y="mean", low="min", high="max")
    if {"low", "high"} <= set(rows) and frame.attrs.get("measure", y) == y:
        bounds = rows[["low", "high"]].astype(float).groupby(at.to_numpy())
        points.update(bounds.agg({"low": "min", "high": "max"}))
    return points


def _x_axis(ax: Axes, values: pd.Series) -> dict[str, int] | None:
    """Set up the axis. Values that are not all numbers get even steps, which are returned."""
    if values.isna().any() or values.infer_objects().dtype.kind not in "iuf":
        steps = {name: i for i, name in enumerate(dict.fromkeys(values.map(number)))}
        slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        inches = 0.85 * ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
        crowded = len(steps) * max(map(len, steps)) > min(32, 14 * inches)
        ax.set_xticks(range(len(steps)), map(plain, steps), **(slant if crowded else {}))
        ax.set_xlim(-0.4, len(steps) - 0.6)
        return steps
    ticks = np.unique(values.to_numpy(float))
    logarithmic = ticks[0] > 0 and ticks[-1] >= 16 * ticks[0] and np.ptp(np.diff(ticks)) > 0
    if logarithmic:
        ax.set_xscale("log")
        ax.minorticks_off()
    if len(ticks) <= 14:
        ax.xaxis.set_major_locator(Uncrowded(ticks))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: number(value)))
    return None


def _curve(ax: Axes, line: pd.DataFrame, style: Style, label: str | None) -> None:
    if line["y"].isna().all():
        return
    size = 4.5 if len(line) <= 25 else 0
    ax.plot(line.index, line["y"], color=style.colour, marker=style.marker, ms=size, label=label)
    if (line["high"] > line["low"]).any():
        ax.fill_between(line.index, line["low"], line["high"], color=style.colour, alpha=0.14, lw=0)


def _levels(draw: Any, chance: float | None, references: Mapping[str, float] | None) -> None:
    looks = zip(cycle(["--", "-.", (0, (8, 2))]), cycle([INK, COLOURS[7]]))
    for (name, level), (dashes, colour) in zip((references or {}).items(), looks, strict=False):
        draw(level, color=colour, ls=dashes, lw=1, label=plain(name), gid="level")
    if chance is not None and not np.isnan(chance):
        draw(chance, color=GREY, ls=":", lw=1.3, label="chance", gid="level")


def legend(axes: list[Axes], title: str | None, beside: bool) -> None:
    entries = {
        name: handle
        for ax in axes
        for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if not entries:
        return
    levels = {line.get_label() for ax in axes for line in ax.lines if line.get_gid() == "level"}
    names = sorted(entries, key=lambda name: name in levels)
    key = ([entries[name] for name in names], names)
    options: dict[str, Any] = _LEGEND | {"title": title and plain(title), "alignment": "left"}
    if beside:
        axes[0].figure.legend(*key, loc="outside right center", **options)
    else:
        axes[-1].legend(*key, ncols=1 + len(entries) // 5, **options)
