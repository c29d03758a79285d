"""Scoring a grid of settings."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from wslab.clustering.cluster import choose_method
from wslab.corpus.corpus import Corpus
from wslab.counting.count import check_corpus
from wslab.errors import WslabError
from wslab.parallel import progress
from wslab.recipe import Recipe
from wslab.scoring.catalogue import TaskSource, load_task
from wslab.scoring.task import KINDS, Task
from wslab.settings import Setting, name_of
from wslab.system import System
from wslab.version import __version__

OF_CORPUS = ("size", "part", "genre")
OF_SCORING = ("ways", "seed", "missing", "ranking")
AFTER_COUNTING = (
    "weighting",
    "reduction",
    "rank",
    "power",
    "skip",
    "metric",
    "method",
    *OF_SCORING,
)


def sweep(
    corpus: Corpus,
    task: TaskSource,
    recipe: System | None = None,
    *,
    interval: bool | str = False,
    **grid: Any,
) -> pd.DataFrame:
    """Score every combination of some settings.

    Parameters
    ----------
    recipe
        The settings that do not vary.
    interval
        Add the headline score's interval, as `low` and `high`: True, or what it is to be over.
    **grid
        Lists of values for anything that `Recipe.vary` takes, for `size`, `part` and `genre` of
        the corpus, and for `ways`, `seed`, `missing` and `ranking`. A dict gives its values
        labels.

    Returns
    -------
    pandas.DataFrame
        One row for each combination. An impossible one has NaN scores, and its reason in a column
        `problem`. `attrs` holds the headline `measure` and the `record` of the run.
    """
    check_corpus(corpus)
    task, recipe = load_task(task), recipe or Recipe()
    choices = {name: _labelled(name, values) for name, values in grid.items()}
    _check(recipe, choices)
    points = list(product(*(range(len(values)) for values in choices.values())))
    # Settings with the same counts run one after another, so that they share them.
    early = [i for i, name in enumerate(choices) if name not in AFTER_COUNTING]
    rows = {}
    for point in progress(sorted(points, key=lambda p: [p[i] for i in early]), doing="Sweeping"):
        chosen = {name: choices[name][i] for name, i in zip(choices, point, strict=True)}
        setting = {name: value for name, (_, value) in chosen.items()}
        labels = {name: label for name, (label, _) in chosen.items()}
        rows[point] = labels | _scores(corpus, task, recipe, setting, interval)
    table = pd.DataFrame([rows[point] for point in points])
    if "problem" in table:
        if table["problem"].notna().all():
            raise WslabError(table["problem"].iloc[0])
        table["problem"] = table.pop("problem").fillna("")
    for name, values in choices.items():
        if any(label is None for label, _ in values):  # pandas would make these NaN
            table[name] = np.array([rows[point][name] for point in points], object)
    table.attrs["measure"] = KINDS[task.kind].measure
    table.attrs["record"] = {
        "version": __version__,
        "corpus": corpus._record(),
        "recipe": recipe._described(),
        "task": {"name": task.name, "fingerprint": task._fingerprint},
        "seed": [label for label, _ in choices.get("seed", [(0, 0)])],
    }
    return table


def _labelled(name: str, values: Any) -> list[tuple[Any, Any]]:
    if isinstance(values, Mapping):
        found = list(values.items())
    else:
        several = isinstance(values, Iterable) and not isinstance(values, str)
        found = [(_label(value), value) for value in (values if several else [values])]
    if not found:
        raise WslabError(f"There are no values for {name}; give at least one.")
    return found


def _label(value: Any) -> Any:
    if isinstance(value, Setting):
        return repr(value).removeprefix("ws.")
    return name_of(value) if callable(value) else value


def _check(recipe: System, choices: Mapping[str, list[tuple[Any, Any]]]) -> None:
    """A misspelt name should stop the sweep now, not leave a hole in it."""
    if not isinstance(recipe, System):
        raise WslabError(f"{recipe!r:.60} is not a recipe; give one like ws.Recipe().")
    for _, method in choices.get("method", []):
        choose_method(method, "cosine")
    for name in choices.keys() - {*OF_CORPUS, *OF_SCORING, "method"}:
        base = recipe.vary(context=choices["context"][0][1]) if "context" in choices else recipe
        for _, value in choices[name]:
            base.vary(**{name: value})


def _scores(
    corpus: Corpus, task: Task, recipe: System, setting: Mapping[str, Any], interval: bool | str
) -> dict[str, Any]:
    of_corpus = {k: v for k, v in setting.items() if k in OF_CORPUS}
    options = {k: v for k, v in setting.items() if k in OF_SCORING}
    changes = {k: v for k, v in setting.items() if k not in OF_CORPUS + OF_SCORING}
    try:
        result = recipe.vary(**changes).score(corpus.subset(**of_corpus), task, **options)
        if not interval:
            return result.summary
        ends = result.interval(interval if isinstance(interval, str) else None)
        return result.summary | ends.loc[result.measure].to_dict()
    except WslabError as error:
        return {"problem": str(error)}
