"""The tabs under the explorer's picture."""

from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets

from wslab._base.errors import WslabError
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.explorer.setting import Source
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
    scores = explorer.scores
    word = _box("why is", placeholder="a misplaced word")
    other = _box("near", placeholder="the rest of its cluster")

    def table() -> Any:
        result = explorer.result
        return (
            result.task.note or None,
            result.task.scorer.overview(result.items),
            pages.items(result),
        )

    def why() -> Any:
        return pages.why(scores, explorer.setting, word.value, other.value)

    def pinned() -> Any:
        if explorer.pinned is None:
            return "Press Pin to keep a setting here, and to compare the next ones with it."
        view = explorer.controls["view"].value
        return pages.comparison(scores, explorer.pinned, explorer.setting, view)

    return [
        Tab("Curve", explorer.draw_curve, controls={"along": explorer.controls["along"]}),
        Tab("Table", table),
        Tab("Why is it here?", why, 480, {"why word": word, "why other": other}),
        LookUp(explorer),
        OwnWords(explorer),
        Tab("Pinned", pinned, 520),
        Tab("Python", lambda: Html(f"<pre>{escape(explorer.python())}</pre>")),
    ]


def _box(caption: str, **options: str) -> widgets.Text:
    return widgets.Text(description=caption, continuous_update=False, **options)


class LookUp(Tab):
    """A word's neighbours, contexts and lines."""

    def __init__(self, explorer: Any) -> None:
        self.explorer, self._asked_at = explorer, None  # the setting at the button's last press
        corpus, task = explorer.corpus, explorer.setting.source.task
        known = (word for word in task.words if corpus.view.find(word) is not None)
        first = next(known, None) or pages.common(corpus.vocabulary.index)[0]
        controls = {"word": _box("word", value=first)}
        if explorer.scores.whole.size > LARGE:
            controls["find neighbours"] = widgets.Button(description="Find neighbours")
            controls["find neighbours"].on_click(explorer.guarded(self._find))
        super().__init__("Look up a word", self._report, controls=controls)

    def _report(self) -> Any:
        scores, setting = self.explorer.scores, self.explorer.setting
        wanted = setting == self._asked_at or scores.corpus(setting.size).size <= LARGE
        return pages.word_report(scores, setting, self.controls["word"].value, wanted)

    def _find(self) -> None:
        self._asked_at = self.explorer.setting
        self.refresh()


class OwnWords(Tab):
    """A task that is typed or uploaded."""

    _typed: Source | None = None  # the task that the box last made
    _before: Any = None  # the task on show until then

    def __init__(self, explorer: Any) -> None:
        self.explorer, self._upload = explorer, Upload()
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
        use.on_click(explorer.guarded(lambda: self._offer(self._read_box)))
        self._upload.observe(explorer.guarded(lambda: self._offer(self._read_file)))
        controls = {"words": words, "use words": use, "add words": add, **self._upload.controls}
        controls["added"] = explorer.controls["added"]
        super().__init__("Your words", self._advice, 340, controls)

    def _advice(self) -> tuple[Html | None, str]:
        source = self.explorer.given
        note = source.task.note if source and source is self._typed else ""
        return alert(note) if note else None, (
            "One class a line, as in “bird: owl, eagle”. Words on a line without a class are "
            f"drawn in a cluster, but not scored. {HINT}"
        )

    def _read_file(self) -> Source | None:
        task = self._upload.task()
        return None if task is None else Source.of(task)

    def _read_box(self) -> Source:
        # Words are added to the task as it was without them, so that one taken out is gone.
        if self.explorer.given is not self._typed:
            self._before = self.explorer.given.task
        beside = self._before if self.controls["add words"].value else None
        task = typed_task(self.controls["words"].value, self.explorer.corpus, beside)
        self._typed = Source.of(task)
        return self._typed

    def _offer(self, read: Callable[[], Source | None]) -> None:
        try:
            if source := read():
                self.explorer.offer_task(source)
                self.refresh()
        except WslabError as error:
            name = self.explorer.setting.source.task.name
            problem = Page.problem(f"{error} The task on show is still {name}.")
            self.view.update(lambda: problem, at_once=True)
