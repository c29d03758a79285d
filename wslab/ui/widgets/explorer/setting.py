"""What the explorer's controls stand for, and what can be worked out from it, without widgets."""

import ast
from dataclasses import dataclass, replace
from pprint import pformat
from typing import Any

import pandas as pd

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.parallel import stop_if_dropped
from wslab.model import Model
from wslab.scoring.datasets.catalogue import TASKS, load_task
from wslab.scoring.task import Task
from wslab.ui.plots.look import number

USUAL_CONTROLS = ("window", "side", "shape", "dims", "weighting", "metric")
_ENDING = """\
if "__file__" in globals():  # a script has no cell to draw in
    fig.savefig(f"{__file__}.png")
    print(f"The picture is in {__file__}.png")
fig
"""


@dataclass(frozen=True)
class Setting:
    """A position of all the controls, on the `whole` corpus. Its answers are remembered."""

    whole: Any
    task: Task
    recipe: Model
    size: int | None = None
    ways: int | None = None

    @property
    def corpus(self) -> Any:
        """As much of the corpus as the setting uses."""
        return self.whole if self.size is None else self.whole.subset(size=self.size)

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
        fields = {name: changes.pop(name) for name in ("task", "size", "ways") if name in changes}
        return replace(self, recipe=self.recipe.vary(**changes), **fields)

    def same_key(self, other: "Setting") -> bool:
        """Whether both are scored against the same answers, so that their scores compare."""
        return self.task.fingerprint == other.task.fingerprint and self.ways == other.ways

    @cached
    def result(self) -> Any:
        return self.recipe.score(self.corpus, self.task, ways=self.ways)

    @cached
    def neighbours(self, word: str) -> pd.DataFrame:
        return self.recipe.neighbours(self.corpus, word, n=10)

    @cached
    def score(self, **changes: Any) -> float:
        """The headline measure, after any `changes`; NaN for an impossible setting."""
        stop_if_dropped()
        try:
            result = self.vary(**changes).result()
        except WslabError:
            return float("nan")
        return float(result.summary[result.measure])


def program(setting: Setting, view: str | None, source: str | None) -> str:
    """The Python that gives a setting's score and, with a `view`, its picture.

    `source` is the name or path that its task was loaded by, if there is one.
    """
    ways = "" if setting.ways is None else f", ways={setting.ways}"
    task = _task_code(setting.task, source)
    given = (  # under names that the notebook's own cells do not need
        f"my_corpus = {setting.corpus.code}\nmy_task = {task}\nmy_recipe = {setting.recipe!r}\n"
    )
    plot = view if view in setting.task.scorer.views else "result"
    return (
        _to_define(given)
        + ("import pandas as pd\n" if "pd.DataFrame" in task else "")
        + f"import wslab as ws\nfrom wslab import ui\n\n{given}"
        + f"result = my_recipe.score(my_corpus, my_task{ways})\nprint(result)\n"
        + ("" if view is None else f"fig = ui.plot_{plot}(result)\n{_ENDING}")
    )


def _task_code(task: Task, source: str | None) -> str:
    if task.name in TASKS and task.table.equals(load_task(task.name).table):
        return repr(task.name)
    if source:
        return f"ws.load_task({source!r})"
    cells = task.table.astype(object).where(task.table.notna(), None).to_dict("list")
    table = pformat(cells, compact=True, sort_dicts=False, width=96)
    return f"ws.load_task(pd.DataFrame(\n{table}\n))"


def _to_define(code: str) -> str:
    """A comment on what exists only in the notebook, such as a list of texts or a function."""
    try:
        nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    except SyntaxError:  # a function with no name
        return "# First put your own function in place of its description below.\n"
    names = sorted({node.id for node in nodes if isinstance(node.ctx, ast.Load)} - {"pd", "ws"})
    return f"# First define {', '.join(names)}, as in your notebook.\n" if names else ""
