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
import pandas as pd
from matplotlib.figure import Figure

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.spelling import as_words
from wslab.clustering.cluster import TooFewWords
from wslab.corpus.corpus import check_corpus
from wslab.model import Model
from wslab.recipe import Recipe
from wslab.scoring.datasets.catalogue import TASKS
from wslab.scoring.kinds import KINDS
from wslab.scoring.task import from_table
from wslab.spaces.space import Space
from wslab.ui.plots.look import number
from wslab.ui.widgets.concordances import side_by_side
from wslab.ui.widgets.controls import STEPS, TABLES, added_words, caption_of, choice, with_step
from wslab.ui.widgets.explorer import pages
from wslab.ui.widgets.explorer.of_space import explore_space
from wslab.ui.widgets.explorer.setting import Scores, Setting, Source, program
from wslab.ui.widgets.explorer.tabs import Tab, tabs_of
from wslab.ui.widgets.live import MAP_HEIGHT, Live, Page, View, control_box
from wslab.ui.widgets.saved_text import restore
from wslab.ui.widgets.scores import headline
from wslab.ui.widgets.typed import NAME, typed_word, with_words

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
        self.given = source  # the task on show, without any added words
        self._adjusting = False
        self._saved: dict[object, list[Path]] = {}
        self.parts: Live | None = None  # above the rest, where the task's words are lacking

        self.controls = self._setting_controls()
        self._of_setting = {name: self.controls[name] for name in self.setting.values()}
        top = control_box(list(self.controls.values()))
        for control in self.controls.values():
            control.observe(lambda change: self.guarded(partial(self._moved, change))(), "value")
        rows = self._result_rows()
        self.tabs = tabs_of(self)
        self._tab_box = widgets.Tab(list(self.tabs), titles=[tab.title for tab in self.tabs])
        self._tab_box.observe(self.guarded(self._refresh_tab), "selected_index")
        super().__init__([top, *rows, self._tab_box], self.controls)
        for tab in self.tabs:
            self.controls |= tab.controls
        restore(f"explorer {corpus.name} {source.task.name}", self.controls)
        self.controls["added"].observe(lambda c: self.guarded(partial(self._moved, c))(), "value")
        for name in ("word", "why word", "why other"):
            self.controls[name].observe(self.guarded(self._refresh_tab), "value")
        self.controls["tab"] = self._tab_box
        self._turn_to(self._read_controls())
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

    def add_word(self, text: str) -> str:
        """Put a typed word on the map, and return it as the map spells it."""
        word, box = typed_word(text, self.corpus), self.controls["added"]
        known = {self.corpus.label(each): each for each in self.setting.source.task.words}
        if word not in known:
            box.value = f"{box.value}, {word}".strip(", ")
        return known.get(word, word)

    def settle(self) -> None:
        for view in (self.picture, *self._followers()):
            view.settle()

    def snapshot(self) -> Page:
        self.settle()
        values = self.setting.shown()
        words = ", ".join(f"{caption_of(name)} {number(value)}" for name, value in values.items())
        above = f"<p>{escape(f'{self.setting.source.task.name}: {words}')}</p>{self.headline.value}"
        first = self.parts.snapshot().above if self.parts else ""
        page = self.picture.page.printed()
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
        save = widgets.Button(description="Save", icon="download", layout=narrow)
        save.tooltip = "Write the picture, the table and the Python beside this notebook"
        view.observe(self.guarded(self._show), "value")
        along.observe(self.guarded(self._refresh_tab), "value")
        pin.observe(self.guarded(self._pin), "value")
        save.on_click(self.guarded(lambda: self.notice.update(self._save, at_once=True)))
        self.controls |= {"view": view, "along": along, "pin": pin, "save": save}

        self.controls["added"] = added_words()

        self.headline = widgets.HTML(layout={"flex": "1 1 0", "min_height": "54px"})
        self.picture = View(self.add_word, height=f"{MAP_HEIGHT + 4}px").add_class("wslab-picture")
        self.notice = View()
        return [widgets.HBox([self.headline, view, pin, save]), self.notice, self.picture]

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
        if source is not self.given:
            ways = _ways(source.task)[1]
        self.given, source = source, self._with_words(source, self.controls["added"].value)
        moved = {k: c.chosen for k, c in self._of_setting.items() if c.chosen != initial[k]}
        return self._initial.vary(source=source, ways=ways, **moved)

    @cached
    def _with_words(self, source: Source, text: str) -> Source:
        task = with_words(source.task, text, self.corpus)
        return source if task is source.task else Source.of(task)

    def _turn_to(self, setting: Setting) -> None:
        before, self.setting = self.setting, setting
        if setting.source is not before.source:
            with self._unobserved():
                self.controls["ways"].offer(_ways(setting.source.task)[0], setting.ways)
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
        return Page.of(pages.live(self.scores.result(setting), view))

    def _followers(self) -> list[View]:
        return [tab.view for tab in self.tabs]

    def _show(self) -> None:
        """The score and the picture first; the open tab after them."""
        setting, view, pinned = self.setting, self.controls["view"].value, self._comparable()
        self.picture.outdate()
        self.controls["view"].disabled = not setting.source.task.scorer.views
        self.controls["ways"].disabled = setting.ways is None
        self.notice.show(Page())
        self.headline.add_class(OUTDATED)
        self._open_tab().view.outdate()
        scores = ""

        def picture() -> Page:
            nonlocal scores
            score = self.scores.score(pinned) if pinned else None
            scores = headline(self.scores.result(setting), score)
            return self._picture(setting, view)

        def then(ended_well: bool) -> None:
            self.headline.value = scores
            self.headline.remove_class(OUTDATED)
            if ended_well:
                self._refresh_tab()
            else:  # a fault or an interruption, which the picture's place tells of
                for follower in self._followers():
                    follower.update(Page, at_once=True)

        self.picture.update(picture, then)

    def _comparable(self) -> Setting | None:
        """The pinned setting, if its score is against the same answers."""
        if self.pinned is None or not self.pinned.same_key(self.setting):
            return None
        return replace(self.pinned, source=self.setting.source)

    def draw_curve(self) -> Figure | None:
        """The score at every step of one control."""
        setting, along, pinned = self.setting, self.controls["along"].chosen, self._comparable()
        if along is None or np.isnan(self.scores.score(setting)):
            return None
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
        return pages.curve(lines, along, steps, current, result.measure, chance)

    def _open_tab(self) -> Tab:
        return self.tabs[self._tab_box.selected_index or 0]

    def _refresh_tab(self) -> None:
        self._open_tab().refresh()

    def _pin(self) -> None:
        self.pinned = self.setting if self.controls["pin"].value else None
        self._show()

    def _save(self) -> Page:
        self.picture.settle()  # so that what is written is what is on show
        key = self.setting, self.controls["view"].value
        if not (key in self._saved and all(map(Path.exists, self._saved[key]))):  # a double click
            _, fig = pages.shown(self.result, key[1])
            self._saved[key] = pages.save(fig, pages.items(self.result), self.python(), Path())
        return Page.of(f"Saved {', '.join(path.name for path in self._saved[key])}.")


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
