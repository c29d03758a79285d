"""What all widgets share: pages of output, the view that shows one, and the whole widget."""

import threading
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import ipywidgets as widgets
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.cache import size_of
from wslab._base.display import Found
from wslab._base.errors import WslabError, gathering_warnings
from wslab._base.parallel import droppable
from wslab.scoring.result import Result
from wslab.ui.plots.look import css_size, png
from wslab.ui.plots.results import plot_result
from wslab.ui.plots.words import MOST_WORDS, plot_map
from wslab.ui.widgets import still
from wslab.ui.widgets.live_map import LiveMap, map_of
from wslab.ui.widgets.scores import headline

MOST_ROWS = 200
BUSY, THREAD = "wslab-busy", "wslab widget"
_LINE, _ROW, _TABLE, MAP_HEIGHT = 24, 22, 380, 380  # heights in CSS pixels
_INTERRUPTED = "This was interrupted; move a control to start again."
_CSS = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


class Html(str):
    """Markup of our own. Any other string is the user's text, and is escaped."""


@dataclass(frozen=True)
class Map:
    """A result's live map, without its scores."""

    source: Result


@dataclass(frozen=True)
class Page:
    """A function's output, ready to show: text, then a live map or a picture, then tables."""

    above: str = ""
    picture: bytes = b""
    size: tuple[int, int] = (0, 0)
    below: str = ""
    height: int = 0
    text: str = ""  # all but the picture, without markup
    map: dict[str, Any] | None = None
    source: Any = field(default=None, compare=False)  # the result or space that the map shows

    @property
    def nbytes(self) -> int:
        """About what it takes in memory."""
        return (
            len(self.picture)
            + len(self.above)
            + len(self.below)
            + len(self.text)
            + size_of(self.source)
        )

    @classmethod
    def of(cls, output: Any) -> "Page":
        """The page for a result, figure, table, text or object with HTML, or a tuple of them.

        A result gives its scores and, if there is no figure, its usual picture.
        """
        parts = output if isinstance(output, tuple) else (output,)
        pictures: list[Any] = []
        above, below, texts = [], [], []
        lines = tables = 0
        source = None
        for part in parts:
            if isinstance(part, Figure | Axes):
                pictures.append(part.figure)
            elif isinstance(part, Map):
                source = part.source
            elif isinstance(part, Result):
                source, lines = part, lines + 3
                above.append(headline(part))
                texts.append(repr(part))
            elif isinstance(part, pd.DataFrame | pd.Series):
                frame = part.shown() if isinstance(part, Found) else pd.DataFrame(part)
                frame.attrs = part.attrs
                below.append(table(frame))
                texts.append(frame.to_string(max_rows=14, float_format="{:.3f}".format))
                note = len(frame.attrs.get("among") or "") / 42  # letters in a line of the note
                tables = max(tables, round(_ROW * (len(frame) + 2 + note)))
            elif hasattr(part, "_repr_html_"):
                below.append(part._repr_html_())
                texts.append(str(part))
                tables = _TABLE
            elif part is not None:
                above.append(part if isinstance(part, Html) else f"<p>{escape(str(part))}</p>")
                texts.append(str(part))
                lines += sum(1 + len(line) // 120 for line in str(part).split("\n"))
        if len(pictures) > 1:
            raise TypeError("A panel shows one figure: draw into the axes of ui.figure(1, 2).")
        source = vars(pictures[0]).get("source") if pictures else source
        if live := map_of(source):
            pictures = []
        elif source and not pictures:
            pictures = [plot_result(source)]
        size = css_size(pictures[0]) if pictures else (0, MAP_HEIGHT if live else 0)
        cells = "".join(f"<div>{part}</div>" for part in below)
        return cls(
            above="".join(above),
            picture=png(pictures[0]) if pictures else b"",
            size=size,
            below=cells and f'<div class="wslab-tables">{cells}</div>',
            height=_LINE * lines + size[1] + min(tables, _TABLE) + 12,
            text="\n\n".join(texts),
            map=live,
            source=source if live else None,
        )

    @classmethod
    def made_by(cls, function: Callable[[], Any]) -> "Page":
        """The page for a function's output, under its warnings, which would go to the log."""
        with gathering_warnings() as doubts:
            output = function()
        parts = output if isinstance(output, tuple) else (output,)
        said = [part.warning for part in parts if isinstance(getattr(part, "warning", 0), str)]
        return cls.of((*(doubt for doubt in doubts if doubt not in said), *parts))

    def printed(self) -> "Page":
        """The page with a picture in place of its live map."""
        if not self.map or (len(self.map["words"]) > MOST_WORDS and "axes" not in self.map):
            return self
        fig = (plot_result if isinstance(self.source, Result) else plot_map)(self.source)
        return replace(self, picture=png(fig), size=css_size(fig), map=None)

    @classmethod
    def problem(cls, sentence: object) -> "Page":
        """A sentence in place of the output."""
        return cls(above=alert(sentence), height=_TABLE, text=str(sentence))


def alert(sentence: object) -> Html:
    """A sentence on a problem, as an escaped paragraph that stands out."""
    return Html(f'<p class="wslab-problem">{escape(str(sentence))}</p>')


def table(frame: pd.DataFrame) -> Html:
    """A table as escaped HTML, cut short if it is long."""
    numbered = frame.index.dtype.kind == "i" and frame.index.name is None
    shown = frame.head(MOST_ROWS).astype(object)
    with pd.option_context("display.max_colwidth", None):
        html = shown.where(shown.notna(), "").to_html(
            index=not numbered, border=0, float_format=_decimal
        )
    if len(frame) > MOST_ROWS:
        html += f'<p class="wslab-quiet">The first {MOST_ROWS} of {len(frame):,} rows.</p>'
    if among := frame.attrs.get("among"):
        html += f'<p class="wslab-quiet" style="max-width:24em">{escape(among)}</p>'
    return Html(html)


def _decimal(value: float) -> str:
    if abs(value) < 1e-12 or abs(value) >= 1000:  # the first is rounding error
        return f"{value:z,.0f}"
    return f"{value:.3f}" if abs(value) >= 0.001 else f"{value:.2g}"


class View(widgets.VBox):
    """A box of fixed height that shows one page at a time. `add` is as in `LiveMap`."""

    def __init__(self, add: Callable[[str], str] | None = None, **layout: str) -> None:
        self.above, self.below, self.status = widgets.HTML(), widgets.HTML(), widgets.Label()
        self.image, self._add = widgets.Image(format="png"), add
        self.map: LiveMap | None = None  # made when it is first needed
        super().__init__([self.above, self.image, self.below, self.status], layout=layout)
        self.status.add_class("wslab-status")
        self.add_class("wslab-view")
        self.show(Page())
        self._dropped = threading.Event()  # set once the update under way is no longer wanted
        self._thread: threading.Thread | None = None
        self._turn = threading.Lock()  # a user's function need not be safe to run twice at once
        self._showing = threading.RLock()

    def show(self, page: Page) -> None:
        """Replace what is shown."""
        self.page = page
        if page.map:
            data = page.map | {"canAdd": bool(self._add) and "axes" not in page.map}
            self.map = self.map or LiveMap(self._add, page.source, data)
            self.map.source, self.map.data = page.source, data
        if page.picture:
            self.image.value = page.picture
            self.image.layout.width = f"{page.size[0]}px"
            self.image.layout.max_height = self.layout.height
        self.above.value, self.below.value, self.status.value = page.above, page.below, ""
        parts = {self.above: page.above, self.map: page.map, self.image: page.picture}
        parts |= {self.below: page.below, self.status: True}
        self.children = [widget for widget, filled in parts.items() if filled]

    def update(
        self,
        compute: Callable[[], Page],
        then: Callable[[bool], None] = lambda ended_well: None,
        at_once: bool = False,
    ) -> None:
        """Show the busy mark, and then a new page or a sentence, unless a later update comes first.

        A move in the browser is answered in a thread, so that the controls stay usable; a move
        by a program is answered before the program goes on. `then` is told whether the work ended
        without a fault in the code.
        """
        dropped = self.outdate()

        def report(bar: str) -> None:
            if bar.strip() and dropped is self._dropped:
                self.status.value = bar.strip()

        def run() -> None:
            page, ended_well = Page.problem(_INTERRUPTED), False
            try:
                with droppable(dropped, report if moved_in_browser() else None):
                    page, ended_well = compute(), True
            except WslabError as error:
                page, ended_well = Page.problem(error), True
            except CancelledError:
                pass
            except Exception as error:
                page = Page.problem(f"This is a fault in the code: {error!r}")
                raise
            finally:
                with self._showing:
                    if dropped is self._dropped:
                        self.show(page)
                        self.remove_class(BUSY)
                        then(ended_well)

        def in_turn() -> None:
            with self._turn:
                if dropped is self._dropped:
                    run()

        if at_once or not moved_in_browser():
            return run()
        self._thread = threading.Thread(target=in_turn, name=THREAD, daemon=True)
        self._thread.start()
        # Between messages the kernel would ignore Interrupt. This is the handler that it then sets.
        vars(getattr(get_ipython(), "kernel", self))["saved_sigint_handler"] = View.interrupt

    @staticmethod
    def interrupt(*_: object) -> None:
        """Stop the work of every view at its next step."""
        for view in [view for live in list(Live.instances.values()) for view in live.views]:
            view._dropped.set()  # noqa: SLF001

    def outdate(self) -> threading.Event:
        """Drop any update under way and show the busy mark. Return what will drop the next."""
        with self._showing:
            self._dropped.set()
            self._dropped, self._thread = threading.Event(), None
            self.add_class(BUSY)
            return self._dropped

    def settle(self) -> None:
        """Wait for the update under way."""
        while (thread := self._thread) and thread.is_alive():
            thread.join(0.1)


def moved_in_browser() -> bool:
    """Whether this call answers a widget's message, or follows from work that does."""
    if threading.current_thread().name == THREAD:
        return True
    kernel: Any = getattr(get_ipython(), "kernel", None)
    return bool(kernel) and kernel.get_parent().get("header", {}).get("msg_type") == "comm_msg"


class Live(widgets.VBox):
    """A whole widget. It leaves a picture of itself in the cell's output, for readers."""

    instances: "WeakValueDictionary[str, Live]" = WeakValueDictionary()

    def __init__(
        self, children: list[widgets.Widget], controls: dict[str, Any], views: list[View]
    ) -> None:
        sheet = widgets.HTML(layout={"display": "none"})
        super().__init__([sheet, *children])
        sheet.value = f"<style>{_CSS}{still.hiding(self.model_id)}</style>"
        self.add_class("wslab")
        self.controls, self.views = controls, views
        Live.instances[self.model_id] = self

    def settle(self) -> None:
        """Wait until every view shows the present setting."""
        for view in self.views:
            view.settle()

    def snapshot(self) -> Page:
        """What a reader without a kernel sees."""
        return self.views[0].page.printed()

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        display({still.WIDGET_VIEW: data.pop(still.WIDGET_VIEW), **still.NOTHING}, raw=True)
        display(data, metadata=metadata, raw=True)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        page = self.snapshot()
        data = dict(super()._repr_mimebundle_(**options))
        image, metadata = "", {}
        data["text/plain"] = still.NOTE if page.picture else f"{still.NOTE}\n\n{page.text}"
        if page.picture:
            data["image/png"], (width, height) = b64encode(page.picture).decode(), page.size
            source = f"data:image/png;base64,{data['image/png']}"
            image = f'<img src="{source}" width="{width}" alt="The widget at its first setting">'
            metadata = {"image/png": {"width": width, "height": height}}
        data["text/html"] = still.html(self.model_id, page.above + image + page.below)
        return data, metadata


def control_box(controls: list[widgets.Widget]) -> widgets.Box:
    """Controls in as many columns as fit."""
    return widgets.Box(controls).add_class("wslab-controls")
