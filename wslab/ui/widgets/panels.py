"""Controls on a plain function."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any

from wslab._base.cache import in_memory
from wslab._base.settings import name_of
from wslab.ui.widgets.controls import NO_DEFAULT, control, value_of
from wslab.ui.widgets.live import Live, Page, View, control_box
from wslab.ui.widgets.saved_text import restore


class Panel(Live):
    """The widget that `panel` returns."""

    def __init__(
        self,
        function: Callable[..., Any],
        options: dict[str, Any],
        height: int = 0,
        add: Callable[[str], str] | None = None,
        name: str = "",
    ) -> None:
        defaults = {name: p.default for name, p in signature(function).parameters.items()}
        controls = {
            name: control(name, values, defaults.get(name, NO_DEFAULT))
            for name, values in options.items()
        }
        restore(name or name_of(function), controls)
        self.function, self.controls, self.view = function, controls, View(add)
        self._update(at_once=True)
        self.view.layout.height = f"{height or self.view.page.height}px"
        super().__init__([control_box(list(controls.values())), self.view], controls, [self.view])
        for widget in controls.values():
            widget.observe(lambda _: self._update(), "value")

    def _update(self, at_once: bool = False) -> None:
        key = self, repr(tuple(getattr(w, "index", w.value) for w in self.controls.values()))
        values = {name: value_of(widget) for name, widget in self.controls.items()}
        page = partial(Page.made_by, partial(self.function, **values))
        self.view.update(lambda: in_memory.get(key, page), at_once=at_once or key in in_memory)


def panel(function: Callable[..., Any], /, **controls: Any) -> Panel:
    """A widget that calls `function` with the values of some controls, and shows what it returns.

    The function runs when a control is released, once for each setting. Meanwhile the controls
    can be moved again, and only the newest setting is shown. If it raises `WslabError`, the message
    is shown, and so are wslab's warnings. The first output sets the height, and stays in the
    notebook as a picture for readers without a kernel.

    Parameters
    ----------
    function
        Returns a result, a figure, a DataFrame or text, or a tuple of them with at most one figure.
        A result is shown as its scores and coverage, with its usual picture if there is no figure.
        A map is live. Text is shown above the picture, and tables side by side below it.
    **controls
        One for each argument to vary:

        - ``window=2``, ``dims=50_000``, ``metric="cosine"``, ``weighting="ppmi"``,
          ``side="both"``, ``shape="flat"``: the usual control, starting at that value;
        - a list or range: a slider for numbers, otherwise a dropdown, starting at the
          function's default or else the first value;
        - a dict: a dropdown of its keys, which passes their values;
        - a set: tick boxes, which pass a tuple; those in the function's default, or else all,
          start ticked;
        - a string: a text box, which for one short line passes no spaces at either end;
        - a bool: one tick box; an ipywidgets control: itself.

    Examples
    --------
    >>> from wslab import ui
    >>> def span(window, both_sides):
    ...     return f"{window * (1 + both_sides)} words"
    >>> widget = ui.panel(span, window=2, both_sides=True)
    """
    return Panel(function, controls)
