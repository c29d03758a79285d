"""Controls made from plain values. All of them report a change on release, not on the way."""

from collections.abc import Iterable, Mapping
from inspect import Parameter
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from wslab._base.errors import WslabError, check_name
from wslab.counting.window import SHAPES, SIDES
from wslab.metrics import METRICS
from wslab.ui.plots.look import number
from wslab.weighting import WEIGHTINGS

NO_DEFAULT: Any = Parameter.empty
STEPS: dict[str, list[Any]] = {
    "window": [1, 2, 3, 4, 5, 7, 10, 15, 25, 50],
    "dims": [10, 30, 100, 300, 1_000, 3_000, 10_000, 50_000, None],
}
TABLES: dict[str, Iterable[str]] = {
    "metric": METRICS,
    "weighting": WEIGHTINGS,
    "side": SIDES,
    "shape": SHAPES,
}
_CAPTIONS = {"dims": "dimensions", "side": "window type", "size": "corpus size"}


class Choice(widgets.ValueWidget):
    """One of several values. Its `value` is a position, as ipywidgets cannot offer None."""

    options: tuple[tuple[str, int], ...]

    @property
    def chosen(self) -> Any:
        return self.choices[self.value]

    def choose(self, value: Any) -> None:
        self.value = self.choices.index(value)

    def offer(self, options: Any, default: Any) -> None:
        """Replace the options, and choose `default` if it is among them, or else the first."""
        labelled = isinstance(options, Mapping)
        self.choices = list(options.values() if labelled else options)
        labels = tuple((str(o) if labelled else number(o), i) for i, o in enumerate(options))
        if labels != self.options:
            self.options = labels
        self.value = next((i for i, c in enumerate(self.choices) if _same(c, default)), 0)


def _same(option: Any, default: Any) -> bool:
    option = option.item() if isinstance(option, np.generic) else option
    return option is default or (option == default) is True  # a table's == gives a table


class _Slider(widgets.SelectionSlider, Choice):
    continuous_update = traitlets.Bool(False).tag(sync=True)


class _Dropdown(widgets.Dropdown, Choice):
    pass


class _Line(widgets.Text):
    """A box for a word or a few, in which spaces at either end mean nothing."""


class Button(widgets.Button):
    """A button that calls its `action`. With `on_click`, ipywidgets would swallow a failure."""

    action = traitlets.Callable()

    def click(self) -> None:
        self.action()


class Ticks(widgets.Box):
    """A row of tick boxes, whose value is the tuple of ticked options."""

    value = traitlets.Tuple()

    def __init__(self, options: Iterable[Any], ticked: Iterable[Any], caption: str) -> None:
        ticked = set(ticked)
        self.boxes = {
            option: widgets.Checkbox(
                option in ticked, description=str(option), indent=False, layout={"width": "auto"}
            )
            for option in options
        }
        super().__init__([widgets.Label(caption), *self.boxes.values()])
        self.add_class("wslab-ticks")
        for box in self.boxes.values():
            box.observe(self._read, "value")
        self._read()

    def _read(self, _change: object = None) -> None:
        self.value = tuple(option for option, box in self.boxes.items() if box.value)


def caption_of(name: str) -> str:
    """What a setting is called beside its control."""
    return _CAPTIONS.get(name, name.replace("_", " "))


def control(name: str, given: Any, default: Any = NO_DEFAULT) -> widgets.Widget:
    """The control for the argument `name`: see `wslab.ui.panel` for what `given` can be."""
    caption = caption_of(name)
    if isinstance(given, widgets.Widget):
        given.continuous_update = False
        return given
    if name in STEPS and (given is None or isinstance(given, Real)):
        return choice(caption, with_step(STEPS[name], given), given, slider=True)
    if name in TABLES and isinstance(given, str):
        check_name(given, TABLES[name], name)
        return choice(caption, list(TABLES[name]), given)
    if isinstance(given, bool):
        return widgets.Checkbox(given, description=caption)
    if isinstance(given, str):
        if "\n" in given or len(given) > 30:
            rows = min(8, max(3, given.count("\n") + 2))
            return widgets.Textarea(given, description=caption, continuous_update=False, rows=rows)
        kind = _Line if given == given.strip() else widgets.Text
        return kind(given, description=caption, continuous_update=False)
    if isinstance(given, set | frozenset):
        ticked = given if default is NO_DEFAULT or default is None else default
        return Ticks(sorted(given, key=str), ticked, caption)
    options = list(given) if isinstance(given, Iterable) else []
    if not options:
        raise WslabError(
            f"No control can be made from {name}={given!r}; give a list or range of its values."
        )
    if isinstance(given, Mapping):
        return choice(caption, given, default)
    numeric = all(o is None or (isinstance(o, Real) and not isinstance(o, bool)) for o in options)
    return choice(caption, options, default, slider=numeric and len(options) > 2)


def with_step(steps: list[Any], value: Any) -> list[Any]:
    """The steps of a slider, with `value` in its place among them. None, for all, comes last."""
    if value in steps:
        return steps
    if value is not None and not isinstance(value, Real):
        return [value, *steps]
    return sorted([*steps, value], key=lambda step: float("inf") if step is None else step)


def choice(caption: str, options: Any, default: Any, slider: bool = False) -> Choice:
    """A dropdown or a slider over a list of values, or over a dict of them by label."""
    kind = _Slider if slider else _Dropdown
    widget = kind(options=[""], description=caption)
    widget.offer(options, default)
    return widget


def value_of(widget: widgets.Widget) -> Any:
    """What a control is set to."""
    if isinstance(widget, _Line):
        return widget.value.strip()
    return widget.chosen if isinstance(widget, Choice) else widget.value


def text_box(caption: str, text: str = "", hint: str = "") -> widgets.Text:
    """A box for one line, which reports on Enter."""
    return widgets.Text(text, description=caption, placeholder=hint, continuous_update=False)
