"""Operate widgets without a browser. Executing a notebook alone never runs their callbacks."""

from collections.abc import Iterator

import ipywidgets as widgets

from wslab.ui.widgets.controls import Choice, Ticks
from wslab.ui.widgets.live import Live
from wslab.ui.widgets.panels import Panel


def operate_all() -> int:
    """Move each control of each open widget of this kernel once, and return how many moved.

    It raises `AssertionError` if a callback fails with anything other than a `WslabError`.
    """
    return sum(map(operate, open_widgets()))


def open_widgets() -> list[Live]:
    """The panels, explorers and other widgets of this kernel."""
    return [live for live in list(Live.instances.values()) if live.comm is not None]


def operate(live: Live) -> int:
    """Move each control of one widget a step and back, and press its buttons."""
    for name, control in live.controls.items():
        try:
            _move(control)
        except Exception as failure:
            title = getattr(getattr(live, "function", None), "__name__", type(live).__name__)
            raise AssertionError(f"In {title}, moving {name!r} raised {failure!r}") from failure
    live.settle()
    return len(live.controls)


def visit_all() -> None:
    """Give every panel its `each_setting`, for the fits and parses that this leaves on disk."""
    for live in open_widgets():
        if isinstance(live, Panel):
            list(each_setting(live))


def each_setting(live: Live) -> Iterator[tuple[str, str]]:
    """Turn each slider and dropdown to each of its values and back, yielding name and label."""
    for name, control in live.controls.items():
        if isinstance(control, Choice) and name != "along":
            first = control.value
            for label, position in control.options:
                if position != first:
                    control.value = position
                    yield name, label
            control.value = first


def _move(control: widgets.Widget) -> None:
    if isinstance(control, widgets.Button):
        control.click()
    elif isinstance(control, Ticks):
        _move(next(iter(control.boxes.values())))
    elif isinstance(control, widgets.Tab):
        for tab in [*range(len(control.children)), control.selected_index]:
            control.selected_index = tab
    else:
        trait = "index" if control.has_trait("index") else "value"
        before = getattr(control, trait)
        setattr(control, trait, _next(control, before))
        setattr(control, trait, before)


def _next(control: widgets.Widget, value: object) -> object:
    """A neighbouring value; the one below where there is one, as it is seldom slower."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return f"{value}zq"  # an unknown word, as every class will type
    if control.has_trait("index"):
        if isinstance(value, tuple):
            return value[:-1] if len(value) > 2 else (0, 0)
        return value - 1 if isinstance(value, int) and value else min(1, len(control.options) - 1)
    if isinstance(value, int | float):
        step = getattr(control, "step", None) or 1
        return value - step if value - step >= getattr(control, "min", 0) else value + step
    return value
