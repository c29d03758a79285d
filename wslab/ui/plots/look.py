"""The one look of every plot: figures, colours and markers. The user's rc settings come first."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from itertools import count
from threading import RLock
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
from matplotlib import rc_context, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.rcsetup import cycler
from matplotlib.ticker import EngFormatter
from PIL import Image

from wslab._base.errors import WslabError
from wslab.counting.window import SHAPES, SIDES
from wslab.metrics import METRICS
from wslab.scoring.datasets.catalogue import load_task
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
_FALLBACK_FONTS = [name for name in _OTHER_SCRIPTS if name in fontManager.get_font_names()]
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
LOOK: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "grid.color": FAINT,
    "legend.fontsize": "small",
    "legend.frameon": False,
    "legend.title_fontsize": "small",
    "text.color": INK,
    "text.hinting": "no_hinting",  # slow, and does nothing for a picture that the browser scales
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
}
# matplotlib looks up fonts and makes ticks only when it draws.
_READ_LATE = ("font.", "mathtext.", "text.hinting", "xtick.", "ytick.", "grid.")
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


@contextmanager
def house_style() -> Iterator[None]:
    """Draw in `LOOK`, except where the user has changed an rc setting. Every plot runs in it."""
    with _DRAWING:
        look = {key: ours for key, ours in LOOK.items() if rcParams[key] == rcParamsDefault[key]}
        look["font.family"] = list(dict.fromkeys([*rcParams["font.family"], *_FALLBACK_FONTS]))
        with rc_context(look):
            yield


class NotebookFigure(Figure):
    """A figure that shows itself as a small PNG, and that pyplot does not keep alive.

    A notebook shows it after any ``rc_context`` has ended, so it remembers its rc settings.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._rc: Any = {key: rcParams[key] for key in rcParams if key.startswith(_READ_LATE)}

    def draw(self, renderer: RendererBase) -> None:
        with _DRAWING, rc_context(self._rc):
            super().draw(renderer)

    def savefig(self, *args: Any, **options: Any) -> None:
        # Publishers refuse matplotlib's default fonts, Type 3; 42 is TrueType.
        with _DRAWING, rc_context(self._rc | {"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, object]]:
        width, height = css_size(self)
        return png(self), {"width": width, "height": height, "alt": described(self)}


def described(fig: Figure) -> str:
    """A figure's titles and the labels of its axes, for a reader who cannot see it."""
    titles = [ax.get_title(side) for ax in fig.axes for side in ("left", "center")]  # type: ignore[arg-type]
    labels = [label for ax in fig.axes for label in (ax.get_xlabel(), ax.get_ylabel())]
    texts = dict.fromkeys(filter(None, [fig.get_suptitle(), *titles, *labels]))
    return " ".join(f"Figure: {'; '.join(texts) or 'untitled'}.".split())


def png(fig: Figure) -> bytes:
    """The figure as a PNG of 256 colours, a third of the size of a full-colour one."""
    pixels, size = FigureCanvasAgg(fig).print_to_buffer()
    image, file = Image.frombytes("RGBA", size, pixels).convert("RGB"), BytesIO()
    image.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png")
    return file.getvalue()


def scale(key: Any) -> float:
    """How many times matplotlib's default a size is, such as ``lines.linewidth``."""
    return float(rcParams[key] / rcParamsDefault[key])


def palette() -> list[str]:
    """The user's colour cycle, filled up from `COLOURS` so that a short one still parts classes."""
    own = [to_hex(colour) for colour in rcParams["axes.prop_cycle"].by_key().get("color", [])]
    return [*own, *COLOURS[len(own) :]]


@house_style()
def figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes in the look of the series, like ``pyplot.subplots``.

    `size` is in inches, of which a notebook has about 9.5; `options` go to ``Figure.subplots``.
    Fonts, colours and the background follow the rc settings under which the figure is made.
    For print, make it at its final size: words then shrink to fit, and a PDF has TrueType fonts.
    """
    size = (min(9.5, 2.5 + 3.7 * columns), 0.6 + 3.0 * rows) if size is None else size
    # The PNG is opaque, and some notebook front ends ask for a transparent figure.
    face = rcParams["figure.facecolor"] if to_rgba(rcParams["figure.facecolor"])[3] else "white"
    fig = NotebookFigure(figsize=size, dpi=DPI, layout="constrained", facecolor=face)
    axes = fig.subplots(rows, columns, **options)
    for ax in fig.axes:
        ax.xaxis.set_tick_params(labelsize=rcParams["xtick.labelsize"])
        ax.yaxis.set_tick_params(labelsize=rcParams["ytick.labelsize"])
    return fig, axes


def axes_for(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The caller's axes, or those of a new figure, which grows with the font to hold its text."""
    room = max(1, scale("font.size"))
    return figure(size=(room * size[0], room * size[1]))[1] if ax is None else ax


def inches(ax: Axes) -> np.ndarray:
    """About the width and height of the axes with their labels, before any layout."""
    share = np.minimum(1, np.divide(ax.get_position().size, 0.77))  # a lone axes starts at 0.77
    return share * ax.figure.bbox.size / ax.figure.dpi


def font_to_fit(length: float, ems: float, margin: float = 1, most: Any = "small") -> float:
    """The font size, up to `most`, at which `ems` of type fit in `length` less `margin` inches."""
    room = 72 * max(length - margin * scale("font.size"), length / 3)
    return min(FontProperties(size=most).get_size(), room / max(ems, 1))


def legend_entries(axes: list[Axes]) -> tuple[list[Any], list[str]]:
    """The handles and names of all that has a label, once each. Artists with a gid come last."""
    handles = {
        name: handle
        for ax in axes
        for handle, name in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    last = {each.get_label() for ax in axes for each in ax.get_children() if each.get_gid()}
    names = sorted(handles, key=lambda name: name in last)
    return [handles[name] for name in names], [name.removeprefix(" ") for name in names]


def legend_outside(ax: Axes, above: bool = False) -> int:
    """Put a compact legend right of the axes or above them, and return its number of entries."""
    handles, names = legend_entries([ax])
    place: dict[str, Any] = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    if above:
        place = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": 4}
    tight: Any = {
        "handlelength": 1,
        "handletextpad": 0.4,
        "labelspacing": 0.3,
        "columnspacing": 0.8,
    }
    if names:
        ax.legend(handles, names, borderaxespad=0, **place, **tight)
    return len(names)


def finish(ax: Axes, title: str | None, pad: float | None = None) -> Figure:
    """Give the axes their title, and return their figure."""
    if title:
        ax.set_title(plain(title), pad=pad, wrap=True)
    return cast(Figure, ax.figure)


def showing(fig: Figure, source: object, *options: object) -> Figure:
    """Note what a figure shows, if no option changed it. A widget then shows the live map."""
    if all(option is None for option in options):
        vars(fig)["source"] = source
    return fig


def floats(values: pd.DataFrame | pd.Series, what: str) -> np.ndarray:
    """Some numbers to draw, with NaN for a missing one."""
    try:
        return values.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise WslabError(f"{what} must hold only numbers; put any words in the index.") from None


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


def number(value: object) -> str:
    """A setting's value as a short label: 50k, 12M, all."""
    if value is None or (isinstance(value, float) and np.isnan(value)):
        return "all"
    if isinstance(value, bool) or not isinstance(value, int | float | np.number):
        return getattr(value, "__name__", str(value))
    if np.isinf(value) or (abs(float(value)) < 10_000 and float(value) % 100):
        return f"{value:g}"  # a year is not 1.99k
    return EngFormatter(sep="")(float(f"{value:.3g}"))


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


def styles(names: pd.Series | list[Any]) -> dict[Hashable, Style]:
    """A different style for each name. Bundled classes and settings keep theirs in every plot."""
    distinct, colours = pd.Series(names, dtype=object).dropna().unique(), palette()
    return {
        name: Style(colours[slot % len(colours)], MARKERS[slot % len(MARKERS)])
        for name, slot in _assign(list(distinct), _usual_slots()).items()
    }
