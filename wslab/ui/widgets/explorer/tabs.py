"""The tabs under the explorer's picture. A new one is a subclass of `Tab`, listed in `TABS`."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from wslab._base.errors import WslabError
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.explorer.setting import Setting, Source
from wslab.ui.widgets.live import Html, Page, View, alert
from wslab.ui.widgets.typed import typed_task
from wslab.ui.widgets.upload import HINT, Upload

# Past this many tokens, finding neighbours at each move of a control would hold up the next move.
LARGE = 20_000_000


class Tab(widgets.VBox):
    """Some controls above a view, which is redrawn only while the tab is open."""

    title, height = "", "300px"

    def __init__(self, explorer: Any) -> None:
        self.explorer, self.view = explorer, View(overflow="auto", flex="1 1 0")
        self.controls = self.make_controls()
        rows = list(self.controls.values())
        bar = widgets.HBox(rows, layout={"flex": "none", "flex_flow": "row wrap"})
        super().__init__([bar, self.view], layout={"height": self.height})

    def make_controls(self) -> dict[str, widgets.Widget]:
        """The tab's own controls, already observed."""
        return {}

    def text_box(self, caption: str, **options: str) -> widgets.Text:
        """A box in which Enter refreshes the tab."""
        box = widgets.Text(description=caption, continuous_update=False, **options)
        box.observe(self.explorer.guarded(self.refresh), "value")
        return box

    def task_changed(self) -> None:
        """Forget what belonged to the last task."""

    def output(self) -> Any:
        """What to show for the explorer's setting, as a panel's function would return it."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Show the output."""
        self.view.update(lambda: Page.of(self.output()))


class Table(Tab):
    title = "Table"

    def output(self) -> Any:
        result = self.explorer.scores.result(self.explorer.setting)
        overview = result.task.scorer.overview(result.items)
        return result.task.note or None, overview, pages.items(result)


class Word(Tab):
    title = "Look up a word"
    _neighbours_asked_for: Setting | None = None

    def make_controls(self) -> dict[str, widgets.Widget]:
        corpus, task = self.explorer.corpus, self.explorer.setting.source.task
        known = (word for word in task.words if corpus.view.find(word) is not None)
        box = self.text_box(
            "word", value=next(known, None) or pages.common(corpus.vocabulary.index)[0]
        )
        if self.explorer.scores.whole.size <= LARGE:
            return {"word": box}
        find = widgets.Button(description="Find neighbours")
        find.on_click(self.explorer.guarded(self._find))
        return {"word": box, "find neighbours": find}

    def output(self) -> Any:
        scores, setting = self.explorer.scores, self.explorer.setting
        wanted = setting == self._neighbours_asked_for or scores.corpus(setting.size).size <= LARGE
        return pages.word_report(scores, setting, self.controls["word"].value, wanted)

    def _find(self) -> None:
        self._neighbours_asked_for = self.explorer.setting
        self.refresh()


class Why(Tab):
    title, height = "Why is it here?", "480px"

    def make_controls(self) -> dict[str, widgets.Widget]:
        return {
            "why word": self.text_box("why is", placeholder="a misplaced word"),
            "why other": self.text_box("near", placeholder="the rest of its cluster"),
        }

    def task_changed(self) -> None:
        for box in self.controls.values():
            box.value = ""

    def output(self) -> Any:
        word, other = (box.value for box in self.controls.values())
        return pages.why(self.explorer.scores, self.explorer.setting, word, other)


class OwnWords(Tab):
    title, height = "Your words", "340px"
    typed: Source | None = None  # the task that the box last made
    _before: Source | None = None  # the task on show until then

    def make_controls(self) -> dict[str, widgets.Widget]:
        words = widgets.Textarea(
            "colour: red, green, blue, yellow\nkin: mother, father, sister, uncle\n"
            "drink: tea, coffee, wine, beer\norange",
            rows=7,
            layout={"width": "99%"},
        )
        add = widgets.Checkbox(
            description="add them to the task's words", indent=False, layout={"width": "auto"}
        )
        use = widgets.Button(
            description="Cluster these words", button_style="primary", layout={"width": "auto"}
        )
        use.on_click(self.explorer.guarded(lambda: self._offer(self._read_box)))
        self._upload = Upload()
        self._upload.observe(self.explorer.guarded(lambda: self._offer(self._read_file)))
        return {"words": words, "use words": use, "add words": add, **self._upload.controls}

    def output(self) -> tuple[Html | None, str]:
        source = self.explorer.setting.source
        note = source.task.note if source and source is self.typed else ""
        return alert(note) if note else None, (
            "One class a line, as in “bird: owl, eagle”. Words on a line without a class are "
            f"drawn in a cluster, but not scored. {HINT}"
        )

    def _read_file(self) -> Source | None:
        task = self._upload.task()
        return None if task is None else Source.of(task)

    def _read_box(self) -> Source:
        # Words are added to the task as it was without them, so that one taken out is gone.
        if self.explorer.setting.source is not self.typed:
            self._before = self.explorer.setting.source
        beside = self._before.task if self._before and self.controls["add words"].value else None
        task = typed_task(self.controls["words"].value, self.explorer.corpus, beside)
        self.typed = Source.of(task)
        return self.typed

    def _offer(self, read: Callable[[], Source | None]) -> None:
        def page() -> Page:
            try:
                source = read()
            except WslabError as error:
                task = self.explorer.setting.source.task
                raise WslabError(f"{error} The task on show is still {task.name}.") from None
            if source:
                self.explorer.offer_task(source)
            return Page.of(self.output())

        self.view.update(page, at_once=True)


class Pinned(Tab):
    title, height = "Pinned", "520px"

    def output(self) -> Any:
        explorer = self.explorer
        if explorer.pinned is None:
            return "Press Pin to keep a setting here, and to compare the next ones with it."
        return pages.comparison(
            explorer.scores, explorer.pinned, explorer.setting, explorer.controls["view"].value
        )


class Python(Tab):
    title = "Python"

    def output(self) -> Html:
        return Html(f"<pre>{escape(self.explorer.python())}</pre>")


TABS: list[type[Tab]] = [Table, Why, Word, OwnWords, Pinned, Python]
