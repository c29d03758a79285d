"""The explorer's controls, and what moves when they do."""

from contextlib import suppress
from dataclasses import replace
from html import escape
from pathlib import Path
from threading import Lock
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.spelling import as_words
from wslab.clustering.cluster import TooFewWords
from wslab.corpus.corpus import check_corpus
from wslab.model import Model
from wslab.recipe import Recipe
from wslab.scoring.datasets.catalogue import TASKS, load_task
from wslab.scoring.kinds import KINDS
from wslab.scoring.task import Task, from_table
from wslab.spaces.space import Space
from wslab.ui.plots.look import number
from wslab.ui.widgets.concordances import side_by_side
from wslab.ui.widgets.controls import STEPS, TABLES, Button, caption_of, choice, with_step
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.explorer.of_space import explore_space
from wslab.ui.widgets.explorer.setting import Setting, program
from wslab.ui.widgets.explorer.tabs import Tab, tabs_of
from wslab.ui.widgets.live import MAP_HEIGHT, Live, Page, View, control_box
from wslab.ui.widgets.saved_text import restore
from wslab.ui.widgets.scores import headline
from wslab.ui.widgets.typed import NAME, add_word, with_words

VIEWS = list(dict.fromkeys(view for kind in KINDS.values() for view in kind.views))
CONTROL_ORDER = ("window", "dims", "size", "side", "weighting", "metric", "shape")


class Explorer(Live):
    """The widget that `explore` returns. Its `result` is the result on show."""

    def __init__(self, corpus: Any, source: Any, recipe: Model) -> None:
        self.given = task = load_task(source)  # the task on show, without any added words
        self.corpus = recipe.in_units(corpus)
        # Every setting is made from the first, so that a method which gave way to a metric returns.
        self.setting = self._initial = Setting(corpus, task, recipe, ways=_ways(task)[1])
        self.pinned: Setting | None = None
        self._tasks: dict[str, Any] = {name: name for name in TASKS} | {task.name: task}
        self._sources = {task: source} if isinstance(source, str) else {}
        self._adjusting = Lock()  # held while we move controls ourselves
        self._saved: dict[object, list[Path]] = {}
        self.parts: Live | None = None  # above the rest, where the task's words are lacking

        self.controls = self._setting_controls()
        of_setting = list(self.controls.values())
        rows, self.tabs = self._result_rows(), tabs_of(self)
        self._tab_box = widgets.Tab(list(self.tabs), titles=[tab.title for tab in self.tabs])
        views = [self.picture, *(tab.view for tab in self.tabs)]
        super().__init__([control_box(of_setting), *rows, self._tab_box], self.controls, views)
        for tab in self.tabs:
            self.controls |= tab.controls
        self.controls["tab"] = self._tab_box
        restore(f"explorer {corpus.name} {task.name}", self.controls)

        for control in (*of_setting, self.controls["added"]):
            control.observe(self._moved, "value")
        for name in ("along", "word", "why word", "why other", "tab"):
            self.controls[name].observe(self._refresh_tab, ["value", "selected_index"])
        self._turn_to(self._read_controls())
        self.settle()
        self._open_on_own_words()
        self.settle()

    @property
    def result(self) -> Any:
        return self.setting.result()

    def python(self) -> str:
        """The program that gives the result and the picture on show."""
        view = self.controls["view"].value
        with suppress(WslabError):  # the program of an impossible setting fails as it does
            view = pages.possible_view(self.result, view)
        return program(self.setting, view, self._sources.get(self.setting.task))

    def offer_task(self, task: Task) -> None:
        """Add a task to the dropdown, and turn to it."""
        self._tasks[task.name] = task
        with self._adjusting:
            self.controls["task"].offer(list(self._tasks), task.name)
        self._turn_to(self._read_controls())

    def snapshot(self) -> Page:
        self.settle()
        values = self.setting.shown()
        words = ", ".join(f"{caption_of(name)} {number(value)}" for name, value in values.items())
        above = f"<p>{escape(f'{self.setting.task.name}: {words}')}</p>{self.headline.value}"
        first = self.parts.snapshot().above if self.parts else ""
        page = self.picture.page.printed()
        return replace(page, above=first + self.notice.page.above + above + page.above)

    def _open_on_own_words(self) -> None:
        """For a corpus that lacks most of a named task's words, as one in another language does."""
        task, corpus = self.setting.task, self.corpus
        known = sum(corpus.view.find(word) is not None for word in task.words)
        if task.name not in TASKS or 2 * known >= len(task.words):
            return
        note = f"This corpus has {known} of the {len(task.words):,} words of “{task.name}”"
        try:
            self.setting.result()
        except TooFewWords:
            if len(words := pages.common(corpus.vocabulary.index)) >= 3:
                self.controls["words"].value = ", ".join(words)
                self.controls["use words"].click()
                note += ", so here are some of its own"
        except WslabError:
            return
        self._tab_box.selected_index = self._tab_box.titles.index("Look up a word")
        advice = "Look up a word, or make a task under “Your words”."
        self.notice.show(Page.problem(f"{note}. {advice}"))
        self.parts = side_by_side(corpus)
        sheet, *rest = self.trait_values()["children"]
        self.children = (sheet, self.parts, *rest)

    def _setting_controls(self) -> dict[str, Any]:
        values, task = self.setting.values(), self.setting.task
        controls = {}
        for name, labelled in self.setting.choices().items():
            controls[name] = choice(caption_of(name), labelled, values[name])
        for name in (name for name in CONTROL_ORDER if name in values and name not in controls):
            steps = _sizes(self.setting.whole.size) if name == "size" else STEPS.get(name)
            options = with_step(steps or list(TABLES[name]), values[name])
            slider = steps is not None and len(options) > 1
            controls[name] = choice(caption_of(name), options, values[name], slider)
        controls["task"] = choice("task", list(self._tasks), task.name)
        controls["ways"] = choice("clusters", *_ways(task))
        return controls

    def _result_rows(self) -> list[widgets.Widget]:
        """The score and the buttons, above the picture."""
        captions = {
            caption_of(name): name for name in self.controls if name in self.setting.values()
        }
        view = widgets.ToggleButtons(options=VIEWS, style={"button_width": "auto"})
        # Each step of the curve would be a new fit, so for such a model it waits to be asked for.
        first = None if self.setting.recipe.is_fitted else next(iter(captions.values()))
        along = choice("score along", captions | {"nothing": None}, first)
        along.layout.width = "auto"
        narrow = {"width": "75px"}
        pin = widgets.ToggleButton(description="Pin", icon="thumb-tack", layout=narrow)
        pin.tooltip = "Keep this setting, to compare the next ones with"
        save = Button(description="Save", icon="download", layout=narrow)
        save.tooltip = "Write the picture, the table and the Python beside this notebook"
        save.action = lambda: self.notice.update(self._save, at_once=True)
        view.observe(self._show, "value")
        pin.observe(self._pin, "value")
        self.controls |= {"view": view, "along": along, "pin": pin, "save": save}

        self.headline = widgets.HTML(layout={"flex": "1 1 0", "min_height": "54px"})
        self.headline.add_class("wslab-headline")
        self.picture = View(
            lambda text: add_word(text, self.controls["added"], self.setting.task, self.corpus),
            height=f"{MAP_HEIGHT + 4}px",
        ).add_class("wslab-picture")
        self.notice = View()
        return [widgets.HBox([self.headline, view, pin, save]), self.notice, self.picture]

    def _moved(self, change: Any) -> None:
        if self._adjusting.locked():
            return
        try:
            setting = self._read_controls()
        except (WslabError, KeyboardInterrupt) as error:
            with self._adjusting:
                change.owner.value = change.old
            self.notice.show(Page.problem(f"{error} The control is back where it was."))
        else:
            self._turn_to(setting)

    def _read_controls(self) -> Setting:
        name, ways = self.controls["task"].chosen, self.controls["ways"].chosen
        task = self._tasks[name] = load_task(self._tasks[name])
        if task is not self.given:
            ways = _ways(task)[1]
        self.given, task = task, with_words(task, self.controls["added"].value, self.corpus)
        initial = self._initial.values()
        chosen = {name: self.controls[name].chosen for name in initial}
        moved = {name: value for name, value in chosen.items() if value != initial[name]}
        return self._initial.vary(task=task, ways=ways, **moved)

    def _turn_to(self, setting: Setting) -> None:
        before, self.setting = self.setting, setting
        if setting.task is not before.task:
            with self._adjusting:
                self.controls["ways"].offer(_ways(setting.task)[0], setting.ways)
            self.controls["why word"].value = self.controls["why other"].value = ""
        self._show()

    @cached
    def _picture(self, setting: Setting, view: str) -> Page:
        return Page.of(pages.live(setting.result(), view))

    def _show(self, *_: object) -> None:
        """The score and the picture first; the open tab after them."""
        setting, view, pinned = self.setting, self.controls["view"].value, self._comparable()
        self.picture.outdate()
        self.controls["view"].disabled = not setting.task.scorer.views
        self.controls["ways"].disabled = setting.ways is None
        self.notice.show(Page())
        self._open_tab().view.outdate()
        scores = ""

        def picture() -> Page:
            nonlocal scores
            scores = headline(setting.result(), pinned.score() if pinned else None)
            return self._picture(setting, view)

        def then(ended_well: bool) -> None:
            self.headline.value = scores
            if ended_well:
                self._refresh_tab()
            else:  # a fault or an interruption, which the picture's place tells of
                self._open_tab().view.update(Page, at_once=True)

        self.picture.update(picture, then)

    def _comparable(self) -> Setting | None:
        """The pinned setting, if its score is against the same answers."""
        if self.pinned is None or not self.pinned.same_key(self.setting):
            return None
        return replace(self.pinned, task=self.setting.task)

    def draw_curve(self) -> Figure | None:
        """The score at every step of one control."""
        setting, along, pinned = self.setting, self.controls["along"].chosen, self._comparable()
        if along is None or np.isnan(setting.score()):
            return None
        steps = self.controls[along].choices
        current, bases = setting.values()[along], {"this setting": setting}
        # Along the one control in which they differ, the two curves would be the same.
        if pinned and pinned.vary(**{along: current}) != setting:
            bases["pinned"] = pinned
        lines = {
            name: [base.score(**{along: step}) for step in steps] for name, base in bases.items()
        }
        result = setting.result()
        chance = result.chance().get(result.measure, np.nan)
        if labelled := self._initial.choices().get(along):
            steps, current = list(labelled), list(labelled)[steps.index(current)]
        return pages.curve(lines, along, steps, current, result.measure, chance)

    def _open_tab(self) -> Tab:
        return self.tabs[self._tab_box.selected_index or 0]

    def _refresh_tab(self, *_: object) -> None:
        self._open_tab().refresh()

    def _pin(self, *_: object) -> None:
        self.pinned = self.setting if self.controls["pin"].value else None
        self._show()

    def _save(self) -> Page:
        self.picture.settle()  # so that what is written is what is on show
        key = self.setting, self.controls["view"].value
        if not (key in self._saved and all(map(Path.exists, self._saved[key]))):  # a double click
            view = pages.possible_view(self.result, key[1])
            fig = pages.picture(self.result, view) if view else None
            self._saved[key] = pages.save(fig, pages.items(self.result), self.python(), Path())
        return Page.of(f"Saved {', '.join(path.name for path in self._saved[key])}.")


def _sizes(tokens: int) -> list[int | None]:
    """Steps for the corpus size, from about a hundredth of it up to all."""
    steps = [digit * 10**power for power in range(4, 11) for digit in (1, 3)]
    return [*[step for step in steps if step < 0.8 * tokens][-5:], None]


def _ways(task: Any) -> tuple[dict[str, int | None], int | None]:
    """The numbers of clusters to offer, by label, and the usual one."""
    ways = [n for n in task.scorer.ways_to_offer(task.table, list(task.levels)) if n > 1]
    return ({str(n): n for n in sorted(ways)}, ways[0]) if ways else ({"–": None}, None)


def explore(corpus: Any, task: Any = "nouns", recipe: Model | None = None) -> Live:
    """The explorer: a widget that scores and draws a task as its controls move.

    Point at a word of the map to see its neighbours, click it to see why it is there, or type a
    word to add it. The tabs draw a curve, list the items, explain a word's place, look up a word,
    take words of your own, compare with a pinned setting, and give the Python. *Save* writes
    ``explorer-N.png``, ``.csv`` and ``.py``. A map shows up to 2,000 words, and a tree 600.

    Parameters
    ----------
    corpus
        The corpus to count in. A finished space, such as loaded vectors, gets the controls
        that need no corpus.
    task
        The task to start with: a plain list of words, or anything that `load_task` takes.
    recipe
        The model to start with. Its settings that have no control stay as they are.

    Returns
    -------
    Widget
        It shows itself as the last value of a cell. For a corpus, its `result` is the result
        on show, and `python()` the program that gives it.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> ws.explore(toy, {"animal": ["owl", "bat"], "thing": ["cup"]}).result.summary["purity"]
    1.0
    """
    if isinstance(task, list | tuple | set | pd.Index | pd.Series | np.ndarray):
        words = as_words(sorted(task) if isinstance(task, set) else task)
        task = from_table(NAME, pd.DataFrame({"word": words, "class": ""}))
    if isinstance(corpus, Space):
        return explore_space(corpus, task)
    check_corpus(corpus)
    if not isinstance(recipe, Model | None):
        raise WslabError(f"{recipe!r:.60} is not a model; give one like ws.load_recipe('best').")
    return Explorer(corpus, task, recipe or Recipe())
