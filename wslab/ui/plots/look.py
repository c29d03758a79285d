"""The one look of every plot: figures, colours and markers. The user's rc settings come first."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cache
from itertools import count
from numbers import Real
from threading import RLock
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from matplotlib import rc_context, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from wslab._base.errors import WslabError, whole_number
from wslab.counting.window import SHAPES, SIDES
from wslab.metrics import METRICS
from wslab.scoring.datasets.catalogue import load_task
from wslab.ui.plots.raster import png
from wslab.weighting import WEIGHTINGS

# Okabe and Ito's colours without the yellow, filled up from Paul Tol's muted scheme.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#332288", "#56B4E9", "#882255", "#999933", "#222222"),
)
# One more than the colours, so that a pair recurs only after 110 classes.
MARKERS = "os^DvPX<>ph"
INK, GREY, FAINT = "#222222", "#767676", "#E6E6E6"
_OTHER_SCRIPTS = (
    *("Noto Sans CJK JP", "WenQuanYi Zen Hei", "Noto Sans Devanagari", "Noto Sans Thai"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI"),
)
_FALLBACK_FONTS = sorted(
    {*fontManager.get_font_names()} & {*_OTHER_SCRIPTS}, key=_OTHER_SCRIPTS.index
)
# The names in our tasks and tables that are no words.
WORDING = {
    "groundAnimal": "ground animal",
    "fruitTree": "fruit",
    "changeState": "change of state",
    "mentalState": "mental state",
    "motionManner": "manner of motion",
    "motionDirection": "direction of motion",
    "changeLocation": "change of place",
    "bodySense": "body sense",
    "bodyAction": "body action",
    "mean_rank": "mean rank",
    "stop_words": "stop words",
    "precision_10": "precision at 10",
}
CSS_DPI = 96
DPI = 144  # drawn larger than shown, to be sharp on a dense screen
# What wslab prefers, where the user has left matplotlib's default.
LOOK: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "grid.color": FAINT,
    "legend.fontsize": "small",
    "legend.title_fontsize": "small",
    "text.color": INK,
    "text.hinting": "no_hinting",  # slow, and does nothing for a picture that the browser scales
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
}
# matplotlib looks up fonts and makes ticks only when it draws.
_READ_LATE = ("font.", "mathtext.", "text.hinting", "xtick.", "ytick.", "grid.")
# Publishers refuse matplotlib's default, Type 3.
_TRUE_TYPE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}
_DRAWING = RLock()  # two threads in rc_context at once could leave the settings changed


class Style(NamedTuple):
    """How one class, or one line of a chart, is drawn."""

    colour: str
    marker: str

    @property
    def ink(self) -> str:
        """The colour moved far enough towards that of text to be read as text."""
        mixed = 0.8 * np.array(to_rgb(self.colour)) + 0.2 * np.array(to_rgb(rcParams["text.color"]))
        return to_hex(tuple(mixed))


UNCLASSED = Style(GREY, "o")


class NotebookFigure(Figure):
    """A figure that shows itself as a small PNG, and that pyplot does not keep alive.

    A notebook shows it after any ``rc_context`` has ended, so it remembers its rc settings.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._rc: Any = {key: rc(key) for key in rcParamsDefault if key.startswith(_READ_LATE)}

    def draw(self, renderer: RendererBase) -> None:
        with _DRAWING, rc_context(self._rc):
            super().draw(renderer)

    def savefig(self, *args: Any, **options: Any) -> None:
        with _DRAWING, rc_context(self._rc | _TRUE_TYPE):
            super().savefig(*args, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        width, height = css_size(self)
        return png(self), {"width": width, "height": height}


def rc(key: Any) -> Any:
    """The user's rc setting, or wslab's where the user has left matplotlib's default."""
    return LOOK.get(key, rcParams[key]) if is_default(key) else rcParams[key]


def is_default(key: Any) -> bool:
    """Whether the user has left an rc setting alone."""
    return bool(rcParams[key] == rcParamsDefault[key])


def scale(key: Any) -> float:
    """How many times matplotlib's default a size is, such as ``lines.linewidth``."""
    return float(rcParams[key] / rcParamsDefault[key])


def palette() -> list[str]:
    """The user's colour cycle, filled up from `COLOURS` so that a short one still parts classes."""
    cycle = rcParams["axes.prop_cycle"].by_key().get("color", [])
    own = [] if is_default("axes.prop_cycle") else [to_hex(colour) for colour in cycle]
    return [*own, *COLOURS[len(own) :]]


def figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes in the look of the series, like ``pyplot.subplots``.

    Parameters
    ----------
    rows, columns
        The grid of axes.
    size
        Width and height in inches. A notebook is about 9.5 inches wide.
    **options
        For ``Figure.subplots``: ``sharey``, ``width_ratios`` and so on.

    Returns
    -------
    fig, axes
        The figure, and its one axes or an array of them.

    Examples
    --------
    >>> fig, (left, right) = figure(1, 2)
    >>> lines = left.plot([1, 2, 5], [0.7, 0.8, 0.6])
    """
    rows, columns = whole_number(rows, "rows"), whole_number(columns, "columns")
    size = (min(9.5, 2.5 + 3.7 * columns), 0.6 + 3.0 * rows) if size is None else size
    if min(size := pair(size, "The size")) <= 0:
        raise WslabError(f"The size must be two positive numbers of inches, not {size}.")
    # The PNG is opaque, and some notebook front ends ask for a transparent figure.
    face = rc("figure.facecolor") if to_rgba(rc("figure.facecolor"))[3] == 1 else "white"
    fig = NotebookFigure(figsize=size, dpi=DPI, layout="constrained", facecolor=face)
    axes = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        if is_default("axes.prop_cycle"):
            ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[:].set_color(rc("axes.edgecolor"))
        ax.set_axisbelow(rc("axes.axisbelow"))
        for axis in ("x", "y"):
            ax.tick_params(axis, labelsize=rc(f"{axis}tick.labelsize"))
    return fig, axes


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The caller's axes, or those of a new figure, which grows with the font to hold its text."""
    if not isinstance(ax, Axes | None):
        raise WslabError(f"ax must be one of a figure's axes, not {ax!r:.60}; see ui.figure.")
    room = max(1, scale("font.size"))
    return figure(size=(room * size[0], room * size[1]))[1] if ax is None else ax


def key_beside(ax: Axes, handles: Sequence[Any], names: Sequence[str], **options: Any) -> None:
    """A legend outside some axes, by default on their right. The layout makes room for it."""
    font = {"family": fonts(), "size": rc("legend.fontsize")}
    tight = {"handlelength": 1, "handletextpad": 0.4, "labelspacing": 0.3, "columnspacing": 0.8}
    options = {"loc": "center left", "bbox_to_anchor": (1, 0.5), **tight, **options}
    ax.legend(handles, names, frameon=False, prop=font, borderaxespad=0, **options)


def finish(ax: Axes, title: str | None, pad: float | None = None) -> Figure:
    """Give the axes their title, and return their figure."""
    if title:
        look = {"loc": rc("axes.titlelocation"), "size": rc("axes.titlesize")}
        ax.set_title(plain(title), pad=pad, wrap=True, **look)
    return cast(Figure, ax.figure)


def floats(values: Any, what: str) -> np.ndarray:
    """Some numbers to draw, with NaN for a missing one."""
    try:
        if isinstance(values, pd.DataFrame | pd.Series):
            return values.to_numpy(float, na_value=np.nan)
        return np.asarray(values, float)
    except (TypeError, ValueError):
        raise WslabError(f"{what} must hold only numbers; put any words in the index.") from None


def pair(values: Any, what: str) -> tuple[float, float]:
    """Two finite numbers."""
    if not np.iterable(values) or len(both := list(values)) != 2 or not all(map(is_number, both)):
        raise WslabError(f"{what} must be two numbers, not {values!r:.60}.")
    return both[0], both[1]


def is_number(value: Any) -> bool:
    """Whether it is one finite number."""
    return isinstance(value, Real) and bool(np.isfinite(float(value)))


def check_table(table: object) -> None:
    """Refuse what is no DataFrame."""
    if not isinstance(table, pd.DataFrame):
        raise WslabError(f"This plot needs a DataFrame, not a {type(table).__name__}; make one.")


def plain(text: object) -> str:
    """A label in words, as text that matplotlib will not read as mathematics."""
    return WORDING.get(str(text), str(text)).replace("$", r"\$")


def entry(text: object) -> str:
    """As `plain`, for an artist's label: legends pass over one that starts with an underscore."""
    return " " * str(text).startswith("_") + plain(text)


def fonts() -> list[str]:
    """The user's font, and then any installed one for the scripts that it lacks."""
    return [*rcParams["font.family"], *_FALLBACK_FONTS]


def number(value: object) -> str:
    """A setting's value as a short label: 50k, 12M, all."""
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return "all"
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return getattr(value, "__name__", str(value))
    if abs(float(value)) < 10_000 and float(value) % 100:  # a year is not 1.99k
        return f"{value:g}"
    for unit, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(float(value)) >= unit:
            return f"{float(value) / unit:.3g}{suffix}"
    return f"{value:g}"


def numbers(values: Collection[object]) -> list[str]:
    """Short labels, or full ones where two values would share one, and so be averaged."""
    short, full = list(map(number, values)), list(map(str, values))
    return short if len(set(short)) == len(set(full)) else full


def css_size(fig: Figure) -> tuple[int, int]:
    """Width and height on the page, in CSS pixels."""
    return round(fig.get_figwidth() * CSS_DPI), round(fig.get_figheight() * CSS_DPI)


@cache
def _usual_slots() -> dict[Hashable, int]:
    """The place in the palette of each bundled class and each named setting."""
    weightings = dict.fromkeys(["ppmi", "pmi", "ratio", "probability", *WEIGHTINGS])
    families: list[Iterable[Hashable]] = [METRICS, weightings, SIDES, SHAPES]
    for task in map(load_task, ("nouns", "verbs", "concreteness")):
        families += [filter(None, task.table[column].unique()) for column in task.levels.values()]
    slots: dict[Hashable, int] = {}
    for family in families:
        slots |= _assign(list(family), slots)
    return slots


def _assign(names: list[Hashable], usual: dict[Hashable, int]) -> dict[Hashable, int]:
    """Each name's usual slot, unless an earlier name has it; otherwise the first free one."""
    owners = {usual[name]: name for name in reversed(names) if name in usual}
    free = (slot for slot in count() if slot not in owners)
    return {name: usual[name] if name in owners.values() else next(free) for name in names}


def styles(names: Iterable[Hashable]) -> dict[Hashable, Style]:
    """A different style for each name. Bundled classes and settings keep theirs in every plot."""
    distinct = list(dict.fromkeys(name for name in names if not pd.isna(name)))
    slots, colours = _assign(distinct, _usual_slots()), palette()
    return {
        name: Style(colours[slots[name] % len(colours)], MARKERS[slots[name] % len(MARKERS)])
        for name in distinct
    }
