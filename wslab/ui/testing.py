"""Operate widgets without a browser. Executing a notebook alone never runs their callbacks."""

import ipywidgets as widgets

from wslab.ui.widgets.controls import Ticks
from wslab.ui.widgets.live import Live


def operate_all() -> int:
    """Move each control of each open widget of this kernel once, and return how many moved.

    Returns
    -------
    int
        The number of controls, over all the widgets.

    Raises
    ------
    AssertionError
        If a callback has failed, now or earlier, with anything other than a `WslabError`.
    """
    return sum(operate(live) for live in list(Live.instances.values()) if live.comm is not None)


def operate(live: Live) -> int:
    """Move each control of one widget a step and back, and press its buttons."""
    _check(live, "earlier use")
    for name, control in live.controls.items():
        try:
            _move(control)
        except Exception:
            if not live.failures:
                raise
        _check(live, f"moving {name!r}")
    live.settle()
    return len(live.controls)


def _check(live: Live, action: str) -> None:
    # From the widget's own record, since ipywidgets swallows the failures of buttons.
    if live.failures:
        name = getattr(getattr(live, "function", None), "__name__", type(live).__name__)
        failure = live.failures[0]
        raise AssertionError(f"In {name}, {action} raised {failure!r}") from failure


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
