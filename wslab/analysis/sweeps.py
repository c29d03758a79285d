"""Scoring a grid of settings."""

import math
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from itertools import groupby, islice, product
from typing import Any

import numpy as np
import pandas as pd

from wslab._base import memory
from wslab._base.display import Table
from wslab._base.errors import WslabError
from wslab._base.parallel import Executor, cores, in_order, progress, when_done
from wslab._base.settings import Setting, has_function, name_of
from wslab._base.version import __version__
from wslab.clustering.cluster import choose_method
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.io.sweep_file import SweepFile
from wslab.model import Model
from wslab.recipe import Recipe
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.task import Task
from wslab.spaces import reduction

OF_CORPUS = ("size", "part", "genre")
OF_SCORING = ("ways", "seed", "missing", "ranking")
MOST_SETTINGS = 100_000
BYTES_PER_THREAD = 1_000_000_000
OF_REDUCTION = ("reduction", "rank", "power", "skip")
AFTER_COUNTING = ("weighting", "metric", "method", *OF_REDUCTION, *OF_SCORING)


def sweep(
    corpus: Corpus,
    task: TaskSource,
    recipe: Model | None = None,
    *,
    interval: bool | str = False,
    choose_on: TaskSource | list[TaskSource] | None = None,
    results: str | os.PathLike[str] | None = None,
    executor: Executor = None,
    **grid: Any,
) -> pd.DataFrame:
    """Score every combination of some settings, in threads that share their counts.

    Parameters
    ----------
    corpus, task
        The text to learn from, and anything that `load_task` takes.
    recipe
        The settings that do not vary: any model, by default `Recipe()`.
    interval
        Add the headline score's interval, as `low` and `high`: True, or what it is to be over.
    choose_on
        A development task, a list of them, or `"training"` for this task's training part. Their
        mean headline score becomes the column `development`, and `chosen` marks its best row. That
        row's score is the one to report: the best of the grid has been tuned on the test.
    results
        A file to which each setting's scores are added as they come, as a line of JSON. Settings
        that it holds already are not scored again, unless they have a function of your own. After
        Ctrl-C, those under way are finished and added; a second Ctrl-C drops them.
    executor
        A Dask `Client`, or a `concurrent.futures` executor. Settings with the same counts go to one
        worker.
    **grid
        Lists of values for anything that the model's `vary` takes, for `size`, `part` and `genre`
        of the corpus, and for `ways`, `seed`, `missing` and `ranking`. A dict gives its values
        labels. The limit is 100,000 combinations.

    Returns
    -------
    pandas.DataFrame
        One row for each combination, with a column for each name in the grid, each score and
        `coverage`. An impossible one has NaN scores, and its reason in a column `problem`. `attrs`
        holds the headline `measure` and the `record` of the run; with `choose_on`, also the
        `chosen` row's recipe.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> ws.sweep(toy, {"animal": ["owl", "bat"], "thing": ["cup"]}, window=[1, 2])
       window  purity  entropy  coverage
    0       1     1.0      0.0       1.0
    1       2     1.0      0.0       1.0
    """
    check_corpus(corpus)
    task, recipe = load_task(task), recipe or Recipe()
    choices = {name: _labelled(name, values) for name, values in grid.items()}
    _check(recipe, choices)
    development = _development(task, choose_on)
    # A point of the grid is the number of each setting's value.
    points = list(product(*(range(len(values)) for values in choices.values())))
    settings = {
        p: {name: choices[name][i][1] for name, i in zip(choices, p, strict=True)} for p in points
    }
    common = corpus, task, development, recipe, interval
    file = None if results is None else SweepFile(results)
    keys = {p: _key(*common, settings[p]) for p in points} if file else {}
    scores = {p: saved for p, key in keys.items() if file and key and (saved := file.get(key))}

    # Settings with the same counts run one after another, so that they share them.
    def counts_of(point: tuple[int, ...]) -> list[int]:
        return [i for i, name in zip(point, choices, strict=True) if name not in AFTER_COUNTING]

    unscored = sorted((p for p in points if p not in scores), key=counts_of)
    groups = [list(g) for _, g in groupby(unscored, None if executor is None else counts_of)]
    jobs = ((*common, [settings[p] for p in group]) for group in groups)
    threads = max(1, min(cores(), memory.budget() // BYTES_PER_THREAD))

    def keep(number: int, rows: list[dict[str, Any]]) -> None:
        for point, row in zip(groups[number], rows, strict=True):
            if file and point not in scores and (key := keys[point]) and "problem" not in row:
                file.add(key, row)
            scores[point] = row

    def keep_begun(begun: dict[Future[Any], int]) -> None:
        if file is None:  # with nowhere to keep them, they are not worth waiting for
            return
        if not all(future.done() for future in begun):
            print("Finishing the settings under way; interrupt to drop them.", file=sys.stderr)
        for future, number in begun.items():
            if when_done(future).exception() is None:
                keep(number, future.result())

    with closing(in_order(_all_scores, jobs, threads, executor, keep_begun)) as finished:
        numbers = progress(range(len(groups)), doing="Sweeping")
        for number, rows in zip(numbers, finished, strict=True):
            keep(number, rows)
    table = Table([scores[point] for point in points])
    if "problem" in table:
        if table["problem"].notna().all():
            raise WslabError(table["problem"].iloc[0])
        table["problem"] = table.pop("problem").fillna("")
    for place, (name, values) in enumerate(choices.items()):
        labels = [values[point[place]][0] for point in points]
        has_none = any(label is None for label in labels)  # pandas would make these NaN
        table.insert(place, name, pd.Series(labels, dtype=object if has_none else None))
    if development:
        if table["development"].isna().all():
            raise WslabError("No setting has a score on the development items; check their words.")
        sign = -1 if development[0].scorer.lower_is_better else 1
        best = int((sign * table["development"]).idxmax())
        table["chosen"] = table.index == best
        table.attrs["chosen"] = repr(_parts(corpus, recipe, settings[points[best]])[1])
    table.attrs["measure"] = task.scorer.measure
    table.attrs["record"] = {
        "version": __version__,
        "corpus": corpus.record(),
        "recipe": recipe.description(),
        "task": {"name": task.name, "fingerprint": task.fingerprint},
        "seed": [label for label, _ in choices.get("seed", [(0, 0)])],
    }
    return table


def _labelled(name: str, values: Any) -> list[tuple[Any, Any]]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    if isinstance(values, Mapping):
        labelled = list(values.items())
    else:  # an iterator may have no end
        labelled = [(_label(value), value) for value in islice(values, MOST_SETTINGS + 1)]
    if not labelled:
        raise WslabError(f"There are no values for {name}; give at least one.")
    return labelled


def _label(value: Any) -> Any:
    if isinstance(value, Setting):
        return repr(value).removeprefix("ws.")
    return name_of(value) if callable(value) else value


def _check(recipe: Model, choices: Mapping[str, list[tuple[Any, Any]]]) -> None:
    """A misspelt name should stop the sweep now, not leave a hole in it."""
    if not isinstance(recipe, Model):
        raise WslabError(f"{recipe!r:.60} is not a model; give one like ws.Recipe().")
    if math.prod(map(len, choices.values())) > MOST_SETTINGS:
        raise WslabError(f"A sweep has a limit of {MOST_SETTINGS:,} settings; give fewer values.")
    for _, method in choices.get("method", []):
        choose_method(method, "cosine")
    for name in choices.keys() - {*OF_CORPUS, *OF_SCORING, "method"}:
        base = recipe.vary(context=choices["context"][0][1]) if "context" in choices else recipe
        for _, value in choices[name]:
            base.vary(**{name: value})


def _development(task: Task, given: Any) -> list[Task]:
    sources = given if isinstance(given, list | tuple) else [] if given is None else [given]
    tasks = [
        task.training() if isinstance(source, str) and source == "training" else load_task(source)
        for source in sources
    ]
    if any(other.fingerprint == task.fingerprint for other in tasks):
        raise WslabError(f"{task.name} is the test itself; choose on other items.")
    if len({other.scorer.lower_is_better for other in tasks}) > 1:
        raise WslabError("A rank cannot be averaged with other scores; choose on one kind of task.")
    return tasks


def _parts(
    corpus: Corpus, recipe: Model, setting: Mapping[str, Any]
) -> tuple[Corpus, Model, dict[str, Any]]:
    """The corpus, the recipe and the options of scoring that a setting stands for."""
    of_corpus = {k: v for k, v in setting.items() if k in OF_CORPUS}
    options = {k: v for k, v in setting.items() if k in OF_SCORING}
    changes = {k: v for k, v in setting.items() if k not in OF_CORPUS + OF_SCORING}
    return corpus.subset(**of_corpus), recipe.vary(**changes), options


def _key(
    corpus: Corpus,
    task: Task,
    development: Sequence[Task],
    recipe: Model,
    interval: bool | str,
    setting: Mapping[str, Any],
) -> dict[str, Any] | None:
    """All that a setting's scores depend on; None if that cannot be written down."""
    try:
        part, varied, options = _parts(corpus, recipe, setting)
    except WslabError:
        return None
    if has_function(varied):
        return None
    is_iterated = "'svd'" in repr(varied) and len(part.vocabulary) > reduction.EXACT_UP_TO
    return ({"svd": reduction.EDITION} if is_iterated else {}) | {
        "version": __version__,
        "corpus": [part.name, part.fingerprint, corpus.parser, *corpus.store.fully_parsed_by()],
        "recipe": repr(varied),
        "tasks": [[each.name, each.fingerprint] for each in (task, *development)],
        "options": dict(sorted(options.items())) | {"interval": interval},
    }


def _all_scores(
    corpus: Corpus,
    task: Task,
    development: Sequence[Task],
    recipe: Model,
    interval: bool | str,
    settings: Sequence[Mapping[str, Any]],
) -> list[dict[str, Any]]:
    rows = []
    for setting in settings:
        try:
            part, varied, options = _parts(corpus, recipe, setting)
            result = varied.score(part, task, **options)
            row: dict[str, Any] = dict(result.summary)
            if interval:
                ends = result.interval(interval if isinstance(interval, str) else None)
                row |= ends.loc[result.measure].to_dict()
            if development:
                shared = {name: value for name, value in options.items() if name != "ways"}
                tried = [
                    varied.score(part, t, **shared if t.kind == task.kind else {})
                    for t in development
                ]
                row["development"] = float(np.mean([r.summary[r.measure] for r in tried]))
        except WslabError as error:
            row = {"problem": str(error)}
        rows.append(row)
    return rows
