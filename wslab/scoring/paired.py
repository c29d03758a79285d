"""Is one model better than another? Paired tests on the items that both cover."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy

from wslab._base.errors import WslabError, check_name
from wslab.scoring.kinds.kind import Columns
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import Estimate, bootstrap
from wslab.scoring.stats.intervals import (
    as_columns,
    is_right_or_wrong,
    on_rows,
    over_classes,
    resamples,
)


def compare(
    a: Result, b: Result, measure: str | None = None, *, n: int | None = None, seed: int = 0
) -> Estimate:
    """`a`'s score minus `b`'s on the items that both cover, with a 95% interval and a p-value.

    Items are resampled in pairs. The p-value is McNemar's for right-or-wrong items, and otherwise
    comes from swapping the two models' answers at random. Clustered words are not independent, so
    there both models are rebuilt on the same resamples of the documents (or, with no corpus,
    reclustered with the same seeds), and there is no p-value. On a pool both meet the same drawn
    tasks, and the classes are what varies. The difference is NaN if both cover too few items.

    Parameters
    ----------
    a, b
        Two results on the same task.
    measure
        A key of the summary; by default the headline one.
    n
        The number of resamples: by default 1,000 of items, and otherwise 30. The limits are
        1,000,000 and 10,000.
    seed
        For the resamples.

    Examples
    --------
    >>> import pandas as pd
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> rows = [("owl", "bat", "cup"), ("bat", "owl", "cup")]
    >>> task = pd.DataFrame(rows, columns=["word", "answer", "distractor1"])
    >>> both = ws.Recipe(context=ws.Window(1)).score(toy, task)
    >>> left = ws.Recipe(context=ws.Window(1, side="left")).score(toy, task)
    >>> difference = ws.compare(both, left)
    >>> difference.value, difference.p  # two items prove nothing
    (1.0, 0.5)
    """
    check_comparable(a, b)
    measure = measure or a.measure
    check_name(measure, a.measures, "measure")
    over = a.shared_unit(b)
    n = resamples(n, over)
    if over == "classes":
        return between_pools([a], [b], measure)
    both = (a.items["covered"] & b.items["covered"]).to_numpy()
    if both.sum() < max(2, a.options.ways or 0, b.options.ways or 0):
        return Estimate(np.nan, np.nan, np.nan, "too few items are covered by both")
    if over == "items":
        return between_items(a, b, both, measure, n, seed)
    a, b = a.only(both), b.only(both)
    runs = [a.rerun(over, seed + i)[measure] - b.rerun(over, seed + i)[measure] for i in range(n)]
    return a.among(a.summary[measure] - b.summary[measure], runs, over)


def averaged(scores: np.ndarray) -> np.ndarray:
    return scores.mean(axis=0)


def between_pools(
    a: Sequence[Result], b: Sequence[Result], measure: str, combine: Callable[..., Any] = averaged
) -> Estimate:
    """The mean score of `a` less that of `b`, task by task, on the words that all cover."""
    results = [*a, *b]
    if len({(result.options.seed, result.options.ways) for result in results}) > 1:
        raise WslabError("These results are of different draws; give them one seed and one ways.")
    covered = np.array([result.items["covered"] for result in results])
    if (covered != covered[0]).any() or results[0].options.missing != results[-1].options.missing:
        try:
            results = [result.only(covered.all(axis=0)) for result in results]
        except WslabError:  # too few classes are left to draw from
            return Estimate(np.nan, np.nan, np.nan, "too few items are covered by both")
    draws = [result.outcome.draws for result in results if result.outcome.draws]
    scores = np.array([drawn.scores[measure] for drawn in draws])
    return over_classes(combine(scores[: len(a)]) - combine(scores[len(a) :]), draws[0].classes)


def check_comparable(*results: Result) -> None:
    if not all(isinstance(result, Result) for result in results):
        raise WslabError("Only results can be compared; score each model first.")
    if len({result.task.fingerprint for result in results}) > 1:
        raise WslabError("These results are of different items; score the models on one task.")
    if len({result.options.ranking for result in results}) > 1:
        raise WslabError("These results rank by different rules; score them with one ranking.")


def between_items(
    a: Result, b: Result, both: np.ndarray, measure: str, n: int, seed: int
) -> Estimate:
    first, second = (as_columns(result.items[both]) for result in (a, b))
    kind, size, random = a.task.scorer, int(both.sum()), np.random.default_rng(seed)

    def difference(x: Columns, y: Columns, rows: np.ndarray | slice = slice(None)) -> float:
        return on_rows(kind, x, measure, rows) - on_rows(kind, y, measure, rows)

    method = f"paired bootstrap over {size:,} items"
    found = bootstrap(lambda rows: difference(first, second, rows), size, random, method, n)
    if is_right_or_wrong(first, measure):
        wins = first["correct"][first["correct"] != second["correct"]]
        p = scipy.stats.binomtest(int(wins.sum()), len(wins)).pvalue if len(wins) else 1.0
        return replace(found, method=f"{found.method}; McNemar's exact test", p=float(p))
    if np.isnan(found.value):
        return found

    first, second = (kind.exchangeable(columns, measure) for columns in (first, second))
    as_large = 0
    for _ in range(n):
        swap = random.random(size) < 0.5
        x = {k: np.where(swap, second[k], first[k]) for k in first}
        y = {k: np.where(swap, first[k], second[k]) for k in first}
        as_large += abs(difference(x, y)) >= abs(found.value) - 1e-12
    return replace(found, method=f"{found.method}; randomisation test", p=(as_large + 1) / (n + 1))
