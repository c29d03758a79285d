"""What all widgets share: pages of output, the view that shows one, and guarded callbacks."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from html import escape
from math import ceil
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import ipywidgets as widgets
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wslab._base.display import Found
from wslab._base.errors import WslabError
from wslab.ui.plots.look import css_size
from wslab.ui.plots.raster import png
from wslab.ui.widgets import still
from wslab.ui.widgets.newest import Newest

MOST_ROWS = 200
BUSY = "wslab-busy"
_LINE, _ROW, _TABLE = 24, 22, 380  # heights in CSS pixels
_NOTE_WIDTH = 42  # about the letters in a line of the note under a table
_CSS = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


class Html(str):
    """Markup of our own. Any other string is the user's text, and is escaped."""


@dataclass(frozen=True)
class Page:
    """A function's output, ready to show: text, then a picture, then tables."""

    above: str = ""
    picture: bytes = b""
    size: tuple[int, int] = (0, 0)
    below: str = ""
    height: int = 0
    text: str = ""  # all but the picture, without markup

    @property
    def nbytes(self) -> int:
        """About what it takes in memory."""
        return len(self.picture) + len(self.above) + len(self.below) + len(self.text)

    @classmethod
    def of(cls, output: Any) -> "Page":
        """The page for a figure, table, text or object with an HTML form, or a tuple of them."""
        parts = output if isinstance(output, tuple) else (output,)
        pictures: list[Any] = []
        above, below, texts = [], [], []
        lines = tables = 0
        for part in parts:
            if isinstance(part, Figure | Axes):
                pictures.append(part.figure)
            elif isinstance(part, pd.DataFrame | pd.Series):
                frame = part.shown() if isinstance(part, Found) else pd.DataFrame(part)
                frame.attrs = part.attrs
                below.append(table(frame))
                texts.append(frame.to_string(max_rows=14, float_format="{:.3f}".format))
                note = ceil(len(frame.attrs.get("among") or "") / _NOTE_WIDTH)
                tables = max(tables, _ROW * (len(frame) + 2 + note))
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
        size = css_size(pictures[0]) if pictures else (0, 0)
        cells = "".join(f"<div>{part}</div>" for part in below)
        return cls(
            above="".join(above),
            picture=png(pictures[0]) if pictures else b"",
            size=size,
            below=cells and f'<div class="wslab-tables">{cells}</div>',
            height=_LINE * lines + size[1] + min(tables, _TABLE) + 12,
            text="\n\n".join(texts),
        )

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
    if value == 0 or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.3f}" if abs(value) >= 0.001 else f"{value:.2g}"


class View(widgets.VBox):
    """A box of fixed height that shows one page at a time."""

    def __init__(self, **layout: str) -> None:
        self.above, self.below = widgets.HTML(), widgets.HTML()
        self.image = widgets.Image(format="png")
        super().__init__([self.above, self.image, self.below], layout=layout)
        self.add_class("wslab-view")
        self.show(Page())
        self._work = Newest()

    def show(self, page: Page) -> None:
        """Replace what is shown."""
        self.page = page
        if page.picture:
            self.image.value = page.picture
            self.image.layout.width = f"{page.size[0]}px"
            self.image.layout.max_height = self.layout.height
        self.above.value, self.below.value = page.above, page.below
        for widget in self.children:
            filled = page.picture if widget is self.image else widget.value
            widget.layout.display = None if filled else "none"

    def update(
        self,
        compute: Callable[[], Page],
        then: Callable[[bool], None] | None = None,
        at_once: bool = False,
    ) -> None:
        """Show the busy mark, and then a new page or a sentence, unless a later update comes first.

        `then` is told whether the work ended well, as it has with a `WslabError` too.
        """

        def job() -> Callable[[], None]:
            try:
                return partial(show, compute(), None)
            except CancelledError:
                raise
            except (Exception, KeyboardInterrupt) as error:
                return partial(show, _sentence(error), error)

        def show(page: Page, error: BaseException | None) -> None:
            fault = None if isinstance(error, WslabError) else error
            self.show(page)
            self.remove_class(BUSY)
            if then:
                then(fault is None)
            if fault:
                raise fault

        self.outdate()
        self._work.start(job, at_once)

    def outdate(self) -> None:
        """Drop any update under way, and mark what is shown as belonging to an earlier setting."""
        self._work.drop()
        self.add_class(BUSY)

    def settle(self) -> None:
        """Wait for the update under way."""
        self._work.wait()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Show the busy mark during a block, and a sentence if the block fails."""
        self.outdate()
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            self.show(_sentence(error))
            if not isinstance(error, WslabError):
                raise
        finally:
            self.remove_class(BUSY)


def _sentence(error: BaseException) -> Page:
    if isinstance(error, KeyboardInterrupt):
        return Page.problem("This was interrupted; move a control to start again.")
    return Page.problem(
        error if isinstance(error, WslabError) else f"This is a fault in the code: {error!r}"
    )


class Live(widgets.VBox):
    """A whole widget. It leaves a picture of itself in the cell's output, for readers."""

    instances: "WeakValueDictionary[str, Live]" = WeakValueDictionary()

    def __init__(self, children: list[widgets.Widget], controls: dict[str, Any]) -> None:
        sheet = widgets.HTML(layout={"display": "none"})
        super().__init__([sheet, *children])
        sheet.value = f"<style>{_CSS}{still.hiding(self.model_id)}</style>"
        self.add_class("wslab")
        self.controls = controls
        self.failures: list[Exception] = []
        Live.instances[self.model_id] = self

    def guarded(self, action: Callable[[], object]) -> Callable[..., None]:
        """A callback that records its failures, which the kernel would only log."""

        def callback(*_: object) -> None:
            try:
                action()
            except Exception as error:
                self.failures.append(error)
                raise

        return callback

    def settle(self) -> None:
        """Wait until every view shows the present setting."""

    def snapshot(self) -> Page:
        """What a reader without a kernel sees."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        data, metadata = self._repr_mimebundle_()
        view, picture = still.outputs(data)
        display(view, raw=True)
        display(picture, metadata=metadata, raw=True)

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
