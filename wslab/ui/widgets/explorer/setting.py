"""What the explorer's controls stand for, and what can be worked out from it, without widgets."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pprint import pformat
from typing import Any

import pandas as pd

from wslab._base.errors import WslabError
from wslab.models.recipe import Recipe
from wslab.scoring.datasets.catalogue import TASKS, load_task

CONTEXT_SETTINGS = {"window": "size", "side": "side", "shape": "shape"}  # control: attribute
RECIPE_SETTINGS = ("dims", "weighting", "metric")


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
    known: dict[str, str] = {}
    if beside is not None:
        if beside.kind != "clustering":
            raise WslabError(
                f"Words cannot be added to {beside.name}, which is not a clustering task; "
                "choose another task, or untick the box."
            )
        known = dict(zip(beside.table["word"], beside.table["class"], strict=True))
    spelling = {name.casefold(): name for name in known.values()}
    typed: dict[str, str] = {}
    for line in text.replace("：", ":").splitlines():
        head, _, rest = line.rpartition(":")
        if ":" in head:
            raise WslabError(f"The line {line.strip()!r} has two colons; give each class a line.")
        name = spelling.setdefault(head.strip().casefold(), head.strip())
        for word in re.findall(r"[^\s,;]+", rest):
            if name and typed.get(word, "") not in ("", name):
                raise WslabError(f"{word!r} is in both {typed[word]} and {name}; keep it in one.")
            typed[word] = name or typed.get(word) or known.get(word, "")
    words = known | typed
    if not typed or len(words) < 3:
        raise WslabError("There are too few words to cluster; type three or more.")
    return Source.of(pd.DataFrame({"word": list(words), "class": list(words.values())}))


def cluster_counts(task: Any) -> list[int | None]:
    """The numbers of clusters worth offering for a task, the usual one first."""
    if task.kind != "clustering":
        return [None]
    n = len(task.words)
    classes = next(iter(task.levels), 0)
    usual = classes if classes > 1 else max(2, min(12, round((n / 2) ** 0.5)))
    return list(dict.fromkeys([usual, *task.levels, *range(2, min(12, n) + 1)]))


@dataclass(frozen=True)
class Setting:
    """A position of all the controls."""

    source: Source
    recipe: Recipe
    size: int | None = None
    ways: int | None = None

    def values(self) -> dict[str, Any]:
        """The value of each control that applies to this kind of context."""
        context = self.recipe.context
        return {
            **{k: getattr(context, a) for k, a in CONTEXT_SETTINGS.items() if hasattr(context, a)},
            **{name: getattr(context, name) for name in self.choices()},
            **{name: getattr(self.recipe, name) for name in RECIPE_SETTINGS},
            "size": self.size,
        }

    def shown(self) -> dict[str, Any]:
        """As `values`, with a context's own choices by their labels."""
        values = self.values()
        for name, options in self.choices().items():
            values[name] = next(label for label, v in options.items() if v == values[name])
        return values

    def choices(self) -> dict[str, dict[str, Any]]:
        """The controls that this kind of context brings, each with its values by label."""
        context, found = self.recipe.context, {}
        for name, options in context._choices().items():
            own = getattr(context, name)
            label = ", ".join(map(str, own)) if isinstance(own, tuple) else str(own)
            found[name] = options if own in options.values() else {label: own, **options}
        return found

    def vary(self, **changes: Any) -> "Setting":
        """The setting with some controls moved."""
        own = {name: changes.pop(name) for name in ("source", "size", "ways") if name in changes}
        if of_context := {name: changes.pop(name) for name in self.choices() if name in changes}:
            changes["context"] = replace(self.recipe.context, **of_context)
        return replace(self, recipe=self.recipe.vary(**changes), **own)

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
        self.corpus = lru_cache(maxsize=12)(self._corpus)
        # Results hold their spaces, so few are kept; scores are small.
        self.result = lru_cache(maxsize=4)(self._result)
        self.score = lru_cache(maxsize=4096)(self._score)
        self.neighbours = lru_cache(maxsize=256)(self._neighbours)

    def sizes(self) -> list[int | None]:
        """Steps for the corpus size, from about a hundredth of it up to all."""
        steps = [digit * 10**power for power in range(4, 11) for digit in (1, 3)]
        return [*[step for step in steps if step < 0.8 * self.whole.size][-5:], None]

    def chance(self, setting: Setting) -> float:
        """What guessing scores in this setting."""
        result = self.result(setting)
        return float(result.chance().get(result.measure, float("nan")))

    def parses_for(self, setting: Setting) -> bool:
        """Whether each new row has to wait for the parser."""
        words = self.whole.by("word")
        return (
            "annotation" in setting.recipe.context._described(words) and not words._annotation.full
        )

    def _corpus(self, size: int | None) -> Any:
        return self.whole if size is None else self.whole.subset(size=size)

    def _result(self, setting: Setting) -> Any:
        corpus = self.corpus(setting.size)
        return setting.recipe.score(corpus, setting.source.task, ways=setting.ways)

    def _neighbours(self, recipe: Recipe, size: int | None, word: str) -> pd.DataFrame:
        return recipe.neighbours(self.corpus(size), word, n=10)

    def _score(self, setting: Setting) -> float:
        """The headline measure; NaN for an impossible setting."""
        try:
            result = self._result(setting)
        except WslabError:
            return float("nan")
        return float(result.summary[result.measure])
