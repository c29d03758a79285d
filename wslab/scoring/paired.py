"""Do models differ? Paired tests of two, and Friedman's of several, on the items that all cover."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy

from wslab._base import display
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


@dataclass(frozen=True, eq=False)
class Friedman:
    """What `friedman` returns.

    `statistic` is chi-squared, corrected for ties, over the `n` items that every model covers.
    `places` has each model's mean place, where 1 is best. `pairs` has, for each `better` and
    `worse` model, the `difference` of their places, its `z`, and `p` with Holm's correction.
    """

    statistic: float
    p: float
    n: int
    places: pd.Series
    pairs: pd.DataFrame

    def __repr__(self) -> str:
        test = f"χ²({len(self.places) - 1}) = {self.statistic:.1f}, p = {self.p:.2g}"
        return f"<Friedman's test on {self.n:,} items: {test}>"

    def _repr_html_(self) -> str:
        places = ", ".join(f"{name} {place:.2f}" for name, place in self.places.items())
        facts = {"mean place, 1 is best": places, "pairs": "z tests, with Holm's correction"}
        shown = self.pairs.round(2).assign(p=self.pairs["p"].map("{:.2g}".format))
        return display.card(repr(self).strip("<>"), facts, shown)


def friedman(results: Mapping[Any, Result]) -> Friedman:
    """Friedman's test of some named results, on the items that all cover, and post-hoc tests.

    On each item the models are put in order: by being right, by the response's rank, or, in a
    correlation, by how near the item's rank in similarity is to its rank in the ratings.
    Clusterings are refused, since their words are not independent.
    """
    if not isinstance(results, Mapping) or len(results) < 2:
        raise WslabError(
            "Friedman's test needs two or more results; give a dict of name to result."
        )
    check_comparable(*results.values())
    if any("items" not in result.varies_over for result in results.values()):
        raise WslabError(
            "Clustered words are not independent items; use ws.compare on two results."
        )
    shared = np.all([result.items["covered"] for result in results.values()], axis=0)
    n, names = int(shared.sum()), list(results)
    if n < 2:
        raise WslabError("Fewer than two items are covered by every model; leave out the sparsest.")
    scores = np.column_stack([r.task.scorer.item_scores(r.items[shared]) for r in results.values()])
    places = scipy.stats.rankdata(-scores, axis=1)
    means = places.mean(axis=0)
    # Taken from the places themselves, the variance allows for ties. It is 0 if all are ties.
    variance = places.var(axis=1, ddof=1).mean() / n or np.inf
    statistic = float(np.square(means - means.mean()).sum() / variance)
    order = np.argsort(means, kind="stable")
    pairs = pd.DataFrame(
        [(names[a], names[b], means[b] - means[a]) for a, b in combinations(order, 2)],
        columns=["better", "worse", "difference"],
    )
    pairs["z"] = pairs["difference"] / np.sqrt(2 * variance)
    p = pd.Series(2 * scipy.stats.norm.sf(pairs["z"])).sort_values()
    pairs["p"] = (p * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
    by_name = pd.Series(means, names, name="mean place")
    return Friedman(
        statistic, float(scipy.stats.chi2.sf(statistic, len(names) - 1)), n, by_name, pairs
    )
