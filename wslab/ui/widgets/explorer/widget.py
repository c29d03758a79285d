"""The explorer's controls, and what moves when they do."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab.clustering.cluster import TooFewWords
from wslab.corpus.corpus import check_corpus
from wslab.model import Model
from wslab.recipe import Recipe
from wslab.scoring.datasets.catalogue import TASKS
from wslab.scoring.kinds import KINDS
from wslab.spaces.space import Space
from wslab.ui.plots.look import CSS_DPI, number
from wslab.ui.widgets.concordances import side_by_side
from wslab.ui.widgets.controls import STEPS, TABLES, caption_of, choice, with_step
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.explorer.of_space import explore_space
from wslab.ui.widgets.explorer.setting import Scores, Setting, Source, program
from wslab.ui.widgets.explorer.tabs import Tab, tabs_of
from wslab.ui.widgets.live import Live, Page, View, control_box

VIEWS = list(dict.fromkeys(view for kind in KINDS.values() for view in kind.views))
OUTDATED = "wslab-outdated"
CONTROL_ORDER = ("window", "dims", "size", "side", "weighting", "metric", "shape")


class Explorer(Live):
    """The widget that `explore` returns. Its `result` is the result on show."""

    def __init__(self, corpus: Any, task: Any, recipe: Model) -> None:
        source = Source.of(task)
        self.scores = Scores(corpus)
        self.setting = Setting(source, recipe, ways=_ways(source.task)[1])
        self._initial = self.setting  # so that a method which gave way to a metric comes back
        self.pinned: Setting | None = None
        self._sources = {source.task.name: source}
        self._adjusting = False
        self.parts: Live | None = None  # above the rest, where the task's words are lacking

        self.controls = self._setting_controls()
        self._of_setting = {name: self.controls[name] for name in self.setting.values()}
        top = control_box(list(self.controls.values()))
        for control in self.controls.values():
            control.observe(lambda change: self.guarded(partial(self._moved, change))(), "value")
        self.tabs = tabs_of(self)
        self._tab_box = widgets.Tab(list(self.tabs), titles=[tab.title for tab in self.tabs])
        self._tab_box.observe(self.guarded(self._refresh_tab), "selected_index")
        super().__init__([top, *self._result_rows(), self._tab_box], self.controls)
        for tab in self.tabs:
            self.controls |= tab.controls
        for name in ("word", "why word", "why other"):
            self.controls[name].observe(self.guarded(self._refresh_tab), "value")
        self.controls["tab"] = self._tab_box
        self._show()
        self.settle()
        self._open_on_own_words()
        self.settle()

    @property
    def corpus(self) -> Any:
        """The whole corpus, in the model's unit."""
        return self._initial.recipe.in_units(self.scores.whole)

    @property
    def result(self) -> Any:
        return self.scores.result(self.setting)

    def python(self) -> str:
        """The program that gives the result and the picture on show."""
        view = self.controls["view"].value
        with suppress(WslabError):  # the program of an impossible setting fails as it does
            view = pages.possible_view(self.result, view)
        return program(self.setting, self.scores.corpus(self.setting.size), view)

    def offer_task(self, source: Source) -> None:
        """Add a task to the dropdown, and turn to it."""
        self._sources[source.task.name] = source
        with self._unobserved():
            self.controls["task"].offer(self._task_names(), source.task.name)
        self._turn_to(self._read_controls())

    def settle(self) -> None:
        for view in (self.picture, *self._followers()):
            view.settle()

    def snapshot(self) -> Page:
        self.settle()
        values = self.setting.shown()
        words = ", ".join(f"{caption_of(name)} {number(value)}" for name, value in values.items())
        above = f"<p>{escape(f'{self.setting.source.task.name}: {words}')}</p>{self.headline.value}"
        first = self.parts.snapshot().above if self.parts else ""
        page = self.picture.page
        return replace(page, above=first + self.notice.page.above + above + page.above)

    def _open_on_own_words(self) -> None:
        """For a corpus that lacks most of a named task's words, as one in another language does."""
        task, corpus = self.setting.source.task, self.corpus
        known = sum(corpus.view.find(word) is not None for word in task.words)
        if task.name not in TASKS or 2 * known >= len(task.words):
            return
        note = f"This corpus has {known} of the {len(task.words):,} words of “{task.name}”"
        try:
            self.scores.result(self.setting)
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

    def _task_names(self) -> list[str]:
        return list(dict.fromkeys([*TASKS, *self._sources]))

    def _setting_controls(self) -> dict[str, Any]:
        values, task = self.setting.values(), self.setting.source.task
        controls = {}
        for name, labelled in self.setting.choices().items():
            controls[name] = choice(caption_of(name), labelled, values[name])
        for name in (name for name in CONTROL_ORDER if name in values and name not in controls):
            steps = self.scores.sizes() if name == "size" else STEPS.get(name)
            options = with_step(steps or list(TABLES[name]), values[name])
            slider = steps is not None and len(options) > 1
            controls[name] = choice(caption_of(name), options, values[name], slider)
        controls["task"] = choice("task", self._task_names(), task.name)
        controls["ways"] = choice("clusters", *_ways(task))
        return controls

    def _result_rows(self) -> list[widgets.Widget]:
        """The score and the buttons, above the picture and the curve."""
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
        save = widgets.Button(description="Save", icon="download", layout=narrow)
        save.tooltip = "Write the picture, the table and the Python beside this notebook"
        view.observe(self.guarded(self._show), "value")
        along.observe(self.guarded(self._refresh_curve), "value")
        pin.observe(self.guarded(self._pin), "value")
        save.on_click(self.guarded(lambda: self.notice.update(self._save, at_once=True)))
        self.controls |= {"view": view, "along": along, "pin": pin, "save": save}

        width, height = (round(inches * CSS_DPI) for inches in pages.PICTURE_SIZE)
        self.headline = widgets.HTML(layout={"flex": "1 1 0", "min_height": "54px"})
        self.picture = View(height=f"{height}px", flex=f"0 1 {width}px", min_width="0")
        self.picture.add_class("wslab-picture")
        self.curve, self.notice = View(), View()
        side = widgets.VBox(
            [along, self.curve],
            layout={"flex": f"0 1 {pages.CURVE_SIZE[0] * CSS_DPI:.0f}px", "height": f"{height}px"},
        )
        score = widgets.HBox([self.headline, view, pin, save])
        return [score, self.notice, widgets.HBox([self.picture, side])]

    def _moved(self, change: Any) -> None:
        if self._adjusting:
            return
        try:
            setting = self._read_controls()
        except (WslabError, KeyboardInterrupt) as error:
            with self._unobserved():
                change.owner.value = change.old
            self.notice.show(Page.problem(f"{error} The control is back where it was."))
        else:
            self._turn_to(setting)

    def _read_controls(self) -> Setting:
        name, ways = self.controls["task"].chosen, self.controls["ways"].chosen
        if name not in self._sources:
            self._sources[name] = Source.of(name)
        source, initial = self._sources[name], self._initial.values()
        if source is not self.setting.source:
            ways = _ways(source.task)[1]
        moved = {k: c.chosen for k, c in self._of_setting.items() if c.chosen != initial[k]}
        return self._initial.vary(source=source, ways=ways, **moved)

    def _turn_to(self, setting: Setting) -> None:
        before, self.setting = self.setting, setting
        if setting.source is not before.source:
            with self._unobserved():
                self.controls["ways"].offer(*_ways(setting.source.task))
            self.controls["why word"].value = self.controls["why other"].value = ""
        self._show()

    @contextmanager
    def _unobserved(self) -> Iterator[None]:
        """Set controls without answering their moves."""
        self._adjusting = True
        yield
        self._adjusting = False

    @cached
    def _picture(self, setting: Setting, view: str) -> Page:
        return Page.of(pages.shown(self.scores.result(setting), view))

    def _followers(self) -> list[View]:
        return [self.curve, *(tab.view for tab in self.tabs)]

    def _show(self) -> None:
        """The score and the picture first; the tab and the curve after them."""
        setting, view, pinned = self.setting, self.controls["view"].value, self._comparable()
        self.picture.outdate()
        self.controls["view"].disabled = not setting.source.task.scorer.views
        self.controls["ways"].disabled = setting.ways is None
        self.notice.show(Page())
        self.headline.add_class(OUTDATED)
        self.curve.outdate()
        self._open_tab().view.outdate()
        headline = ""

        def picture() -> Page:
            nonlocal headline
            score = self.scores.score(pinned) if pinned else None
            headline = pages.headline(self.scores.result(setting), score)
            return self._picture(setting, view)

        def then(ended_well: bool) -> None:
            self.headline.value = headline
            self.headline.remove_class(OUTDATED)
            if ended_well:
                self._refresh_tab()
                self._refresh_curve()
            else:  # a fault or an interruption, which the picture's place tells of
                for follower in self._followers():
                    follower.update(Page, at_once=True)

        self.picture.update(picture, then)

    def _comparable(self) -> Setting | None:
        """The pinned setting, if its score is against the same answers."""
        if self.pinned is None or not self.pinned.same_key(self.setting):
            return None
        return replace(self.pinned, source=self.setting.source)

    def _refresh_curve(self) -> None:
        along = self.controls["along"].chosen
        self.curve.update(partial(self._curve, self.setting, along, self._comparable()))

    def _curve(self, setting: Setting, along: str | None, pinned: Setting | None) -> Page:
        if along is None or np.isnan(self.scores.score(setting)):
            return Page()
        steps = self.controls[along].choices
        current, bases = setting.values()[along], {"this setting": setting}
        # Along the one control in which they differ, the two curves would be the same.
        if pinned and pinned.vary(**{along: current}) != setting:
            bases["pinned"] = pinned
        lines = {
            name: [self.scores.score(base, **{along: step}) for step in steps]
            for name, base in bases.items()
        }
        result = self.scores.result(setting)
        chance = result.chance().get(result.measure, np.nan)
        if labelled := self._initial.choices().get(along):
            steps, current = list(labelled), list(labelled)[steps.index(current)]
        return Page.of(pages.curve(lines, along, steps, current, result.measure, chance))

    def _open_tab(self) -> Tab:
        return self.tabs[self._tab_box.selected_index or 0]

    def _refresh_tab(self) -> None:
        self._open_tab().refresh()

    def _pin(self) -> None:
        self.pinned = self.setting if self.controls["pin"].value else None
        self._show()

    def _save(self) -> Page:
        self.picture.settle()  # so that what is written is what is on show
        _, fig = pages.shown(self.result, self.controls["view"].value)
        paths = pages.save(fig, pages.items(self.result), self.python(), Path())
        return Page.of(f"Saved {', '.join(path.name for path in paths)}.")


def _ways(task: Any) -> tuple[dict[str, int | None], int | None]:
    """The numbers of clusters to offer, by label, and the usual one."""
    ways = [n for n in task.scorer.ways_to_offer(task.table, list(task.levels)) if n > 1]
    return ({str(n): n for n in sorted(ways)}, ways[0]) if ways else ({"–": None}, None)


def explore(corpus: Any, task: Any = "nouns", recipe: Model | None = None) -> Live:
    """The explorer: a widget that scores and draws a task as its controls move.

    Its tabs list the items, explain a word's place, look up a word, take words of your own,
    compare with a pinned setting, and give the Python. *Save* writes ``explorer-N.png``, ``.csv``
    and ``.py``, with the first N that is free. Past 600 words, the confusion table stands in for
    the map and the tree.

    Parameters
    ----------
    corpus
        The corpus to count in. A finished space, such as loaded vectors, gets the controls
        that need no corpus.
    task
        The task to start with: anything that `load_task` takes.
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
    if isinstance(corpus, Space):
        return explore_space(corpus, task)
    check_corpus(corpus)
    if not isinstance(recipe, Model | None):
        raise WslabError(f"{recipe!r:.60} is not a model; give one like ws.load_recipe('best').")
    return Explorer(corpus, task, recipe or Recipe())
