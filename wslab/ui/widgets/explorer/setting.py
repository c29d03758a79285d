"""What the explorer's controls stand for, and what can be worked out from it, without widgets."""

import re
from dataclasses import dataclass, replace
from pprint import pformat
from typing import Any

import pandas as pd

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab.models.model import Model
from wslab.scoring.datasets.catalogue import TASKS, load_task
from wslab.ui.plots.look import number

USUAL_CONTROLS = ("window", "side", "shape", "dims", "weighting", "metric")


@dataclass(frozen=True, eq=False)
class Source:
    """A task, and the Python that loads it."""

    task: Any
    code: str

    @classmethod
    def of(cls, given: Any) -> "Source":
        """From anything that `load_task` takes."""
        task = load_task(given)
        if isinstance(given, str):
            return cls(task, repr(given) if given in TASKS else f"ws.load_task({given!r})")
        if task.name in TASKS and task.table.equals(load_task(task.name).table):
            return cls(task, repr(task.name))
        cells = task.table.astype(object).where(task.table.notna(), None).to_dict("list")
        table = pformat(cells, compact=True, sort_dicts=False, width=96)
        return cls(task, f"ws.load_task(pd.DataFrame(\n{table}\n))")


def typed_task(text: str, beside: Any = None) -> Source:
    """A clustering task from lines such as ``bird: owl, eagle`` or, without a class, ``owl``.

    The words of the task `beside` are kept too; one that is typed again takes its typed class.
    """
    task_classes: dict[str, str] = {}
    if beside is not None:
        if beside.scorer.columns != ("word", "class"):
            raise WslabError(
                f"Words cannot be added to {beside.name}, which is not a clustering task; "
                "choose another task, or untick the box."
            )
        task_classes = dict(zip(beside.table["word"], beside.table["class"], strict=True))
    spelling = {name.casefold(): name for name in task_classes.values()}
    typed: dict[str, str] = {}
    for line in text.replace("：", ":").splitlines():
        head, _, rest = line.rpartition(":")
        if ":" in head:
            raise WslabError(f"The line {line.strip()!r} has two colons; give each class a line.")
        name = spelling.setdefault(head.strip().casefold(), head.strip())
        for word in re.findall(r"[^\s,;]+", rest):
            if name and typed.get(word, "") not in ("", name):
                raise WslabError(f"{word!r} is in both {typed[word]} and {name}; keep it in one.")
            typed[word] = name or typed.get(word) or task_classes.get(word, "")
    words = task_classes | typed
    if not typed or len(words) < 3:
        raise WslabError("There are too few words to cluster; type three or more.")
    return Source.of(pd.DataFrame({"word": list(words), "class": list(words.values())}))


@dataclass(frozen=True)
class Setting:
    """A position of all the controls."""

    source: Source
    recipe: Model
    size: int | None = None
    ways: int | None = None

    def values(self) -> dict[str, Any]:
        """The value of each control. A setting in which a model's parts differ gets none."""
        settings = self.recipe.settings()
        names = (name for name in [*self.choices(), *USUAL_CONTROLS] if name in settings)
        values = {name: settings[name] for name in names if settings[name] is not ...}
        return values | {"size": self.size}

    def shown(self) -> dict[str, Any]:
        """As `values`, with a model's own choices by their labels."""
        values = self.values()
        for name, options in self.choices().items():
            values[name] = next(label for label, v in options.items() if v == values[name])
        return values

    def choices(self) -> dict[str, dict[str, Any]]:
        """The controls that this model brings, each with its values by label."""
        values, choices = self.recipe.settings(), {}
        for name, options in self.recipe.choices().items():
            if (value := values[name]) is not ...:
                label = ", ".join(map(str, value)) if isinstance(value, tuple) else number(value)
                choices[name] = options if value in options.values() else {label: value, **options}
        return choices

    def vary(self, **changes: Any) -> "Setting":
        """The setting with some controls moved."""
        fields = {name: changes.pop(name) for name in ("source", "size", "ways") if name in changes}
        return replace(self, recipe=self.recipe.vary(**changes), **fields)

    def python(self, corpus: Any) -> str:
        """A program that gives this setting's result on `corpus`, which is of its size."""
        ways = "" if self.ways is None else f", ways={self.ways}"
        imports = "import pandas as pd\n" if "pd.DataFrame" in self.source.code else ""
        return (
            f"{imports}import wslab as ws\nfrom wslab import ui\n\n"
            f"corpus = {corpus.code}\n"
            f"task = {self.source.code}\n"
            f"recipe = {self.recipe!r}\n"
            f"result = recipe.score(corpus, task{ways})\n"
            "ui.plot_result(result)\n"
        )


class Scores:
    """Scores settings on one corpus, and remembers the answers."""

    def __init__(self, corpus: Any) -> None:
        self.whole = corpus

    def sizes(self) -> list[int | None]:
        """Steps for the corpus size, from about a hundredth of it up to all."""
        steps = [digit * 10**power for power in range(4, 11) for digit in (1, 3)]
        return [*[step for step in steps if step < 0.8 * self.whole.size][-5:], None]

    def corpus(self, size: int | None) -> Any:
        return self.whole if size is None else self.whole.subset(size=size)

    @cached
    def result(self, setting: Setting) -> Any:
        corpus = self.corpus(setting.size)
        return setting.recipe.score(corpus, setting.source.task, ways=setting.ways)

    @cached
    def neighbours(self, recipe: Model, size: int | None, word: str) -> pd.DataFrame:
        return recipe.neighbours(self.corpus(size), word, n=10)

    @cached
    def score(self, setting: Setting, **changes: Any) -> float:
        """The headline measure, after any `changes`; NaN for an impossible setting."""
        try:
            result = self.result(setting.vary(**changes))
        except WslabError:
            return float("nan")
        return float(result.summary[result.measure])
