"""The tabs under the explorer's picture."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from wslab._base.errors import WslabError
from wslab.scoring.task import Task
from wslab.ui.widgets.controls import Button, text_box
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.live import Html, Page, View, alert
from wslab.ui.widgets.typed import typed_task
from wslab.ui.widgets.upload import HINT, Upload

# Past this many tokens, finding neighbours at each move of a control would hold up the next move.
LARGE = 20_000_000


class Tab(widgets.VBox):
    """Some controls above a view of `output`, which is redrawn only while the tab is open."""

    def __init__(
        self,
        title: str,
        output: Callable[[], Any],
        height: int = 300,
        controls: dict[str, Any] | None = None,
    ) -> None:
        self.title, self.output, self.controls = title, output, controls or {}
        self.view = View(overflow="auto", flex="1 1 0")
        row = {"flex": "none", "flex_flow": "row wrap"}
        bar = widgets.HBox(list(self.controls.values()), layout=row)
        super().__init__([bar, self.view], layout={"height": f"{height}px"})

    def refresh(self) -> None:
        """Show the output."""
        self.view.update(lambda: Page.made_by(self.output))


def tabs_of(explorer: Any) -> list[Tab]:
    """All the tabs. Their outputs are what a panel's function would return."""
    word = text_box("why is", hint="a misplaced word")
    other = text_box("near", hint="the rest of its cluster")

    def table() -> Any:
        result = explorer.result
        return (
            result.task.note or None,
            result.task.scorer.overview(result.items),
            pages.items(result),
        )

    def why() -> Any:
        return pages.why(explorer.setting, word.value, other.value)

    def pinned() -> Any:
        if explorer.pinned is None:
            return "Press Pin to keep a setting here, and to compare the next ones with it."
        view = explorer.controls["view"].value
        return pages.comparison(explorer.pinned, explorer.setting, view)

    return [
        Tab("Curve", explorer.draw_curve, controls={"along": explorer.controls["along"]}),
        Tab("Table", table),
        Tab("Why is it here?", why, 480, {"why word": word, "why other": other}),
        LookUp(explorer),
        OwnWords(explorer),
        Tab("Pinned", pinned, 520),
        Tab("Python", lambda: Html(f"<pre>{escape(explorer.python())}</pre>")),
    ]


class LookUp(Tab):
    """A word's neighbours, contexts and lines."""

    def __init__(self, explorer: Any) -> None:
        self.explorer, self._asked_at = explorer, None  # the setting at the button's last press
        corpus, task = explorer.corpus, explorer.setting.task
        known = (word for word in task.words if corpus.view.find(word) is not None)
        first = next(known, None) or pages.common(corpus.vocabulary.index)[0]
        controls = {"word": text_box("word", first)}
        if explorer.setting.whole.size > LARGE:
            controls["find neighbours"] = Button(description="Find neighbours", action=self._find)
        super().__init__("Look up a word", self._report, controls=controls)

    def _report(self) -> Any:
        setting = self.explorer.setting
        wanted = setting == self._asked_at or setting.corpus.size <= LARGE
        return pages.word_report(setting, self.controls["word"].value, wanted)

    def _find(self) -> None:
        self._asked_at = self.explorer.setting
        self.refresh()


class OwnWords(Tab):
    """A task that is typed or uploaded."""

    _typed: Any = None  # the task that the box last made
    _before: Task | None = None  # the task on show until then

    def __init__(self, explorer: Any) -> None:
        self.explorer, upload = explorer, Upload()
        words = widgets.Textarea(
            "colour: red, green, blue, yellow\nkin: mother, father, sister, uncle\n"
            "drink: tea, coffee, wine, beer\norange",
            rows=7,
            layout={"width": "99%"},
        )
        add = widgets.Checkbox(
            description="add them to the task's words", indent=False, layout={"width": "auto"}
        )
        use = Button(
            description="Cluster these words",
            action=lambda: self._offer(self._read_box),
            button_style="primary",
            layout={"width": "auto"},
        )
        upload.observe(lambda: self._offer(upload.task))
        controls = {"words": words, "use words": use, "add words": add, **upload.controls}
        controls["added"] = text_box("added words")
        super().__init__("Your words", self._advice, 340, controls)

    def _advice(self) -> tuple[Html | None, str]:
        note = self.explorer.given.note if self.explorer.given is self._typed else ""
        return alert(note) if note else None, (
            "One class a line, as in “bird: owl, eagle”. Words on a line without a class are "
            f"drawn in a cluster, but not scored. {HINT}"
        )

    def _read_box(self) -> Task:
        # Words are added to the task as it was without them, so that one taken out is gone.
        if self.explorer.given is not self._typed:
            self._before = self.explorer.given
        beside = self._before if self.controls["add words"].value else None
        self._typed = typed_task(self.controls["words"].value, self.explorer.corpus, beside)
        return self._typed

    def _offer(self, read: Callable[[], Task | None]) -> None:
        try:
            if task := read():
                self.explorer.offer_task(task)
                self.refresh()
        except WslabError as error:
            name = self.explorer.setting.task.name
            problem = Page.problem(f"{error} The task on show is still {name}.")
            self.view.update(lambda: problem, at_once=True)
