"""How far a score could have come out otherwise."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit

from wslab._base.errors import WslabError, whole_number
from wslab.scoring.kinds.kind import Columns, Kind
from wslab.scoring.stats.estimate import (
    RECOUNTS,
    RESAMPLES,
    Estimate,
    around,
    bootstrap,
    spread,
    wilson,
)

FEWEST_CLASSES = 9  # degrees of freedom; with fewer, an interval is a guess
SHARES = ("purity", "entropy", "accuracy")
MOST_RESAMPLES, MOST_RECLUSTERINGS = 1_000_000, 10_000


def resamples(n: int | None, over: str) -> int:
    """`n`, checked, or else the usual number of resamples."""
    usual = RESAMPLES if over == "items" else RECOUNTS
    most = MOST_RESAMPLES if over == "items" else MOST_RECLUSTERINGS
    n = whole_number(usual if n is None else n, "The number of resamples", 2)
    if n > most:
        raise WslabError(f"The limit is {most:,} resamples of {over}, not {n:,}; ask for fewer.")
    return n


def as_columns(items: pd.DataFrame) -> Columns:
    return {name: items[name].to_numpy() for name in items}


def is_right_or_wrong(items: Columns, measure: str) -> bool:
    return measure == "accuracy" and items["correct"].dtype == bool


def on_rows(kind: Kind, items: Columns, measure: str, rows: np.ndarray | slice) -> float:
    """A score of some of the items."""
    return kind.one_measure({name: column[rows] for name, column in items.items()}, measure)


def over_items(
    kind: Kind, items: Columns, measure: str, level: float, n: int, seed: int
) -> Estimate:
    """Wilson's interval for right-or-wrong items, which stays honest at 100%; else a bootstrap."""
    size, random = len(items["covered"]), np.random.default_rng(seed)
    if is_right_or_wrong(items, measure) and size and len(kind.measures(items)) == 1:
        return wilson(items["correct"], np.ones(size), "items", level)
    statistic = partial(on_rows, kind, items, measure)
    return bootstrap(statistic, size, random, f"bootstrap over {size:,} items", n, level)


def over_classes(scores: ArrayLike, classes: NDArray[np.bool_], level: float = 0.95) -> Estimate:
    """The mean of drawn tasks' scores, as it would vary with other classes in the pool.

    A score is taken as the sum of its classes' random effects and a remainder. Their two variances
    come from an analysis of variance.
    """
    y, z = np.asarray(scores, float), classes.astype(float)
    method = f"interval over {classes.any(axis=0).sum()} classes, in {len(y)} drawn tasks"
    if not len(y):
        return Estimate(np.nan, np.nan, np.nan, "too few words are covered")
    centred = z - z.mean(axis=0)
    effects, _, freedom, _ = np.linalg.lstsq(centred, y - y.mean(), rcond=1e-9)
    left = len(y) - 1 - freedom
    if min(freedom, left) < FEWEST_CLASSES:
        return spread(y.mean(), y, f"{len(y)} drawn tasks", level)
    fitted = centred @ effects
    remainder = np.square(y - y.mean() - fitted).sum() / left
    # The remainder's part in the fit is known only roughly. Less half its error, intervals cover.
    by_luck = remainder * (freedom - np.sqrt(freedom / 2))
    of_class = max(fitted @ fitted - by_luck, 0) / np.square(centred).sum()
    variance = of_class * np.square(z.mean(axis=0)).sum() + remainder / len(y)
    return around(y.mean(), np.sqrt(variance), float(freedom), method, level)


def of_pool(scores: ArrayLike, classes: NDArray[np.bool_], level: float) -> Estimate:
    """`over_classes` on the logit scale: bent away from 0 and 1, as a share's own errors are."""
    share = over_classes(scores, classes, level)
    if share.is_spread or not 0 < share.value < 1:
        return share
    half = (share.high - share.value) / (share.value * (1 - share.value))
    low, high = expit(logit(share.value) + np.array([-half, half]))
    return replace(share, low=float(low), high=float(high))


def as_table(estimates: Mapping[str, Estimate]) -> pd.DataFrame:
    """The ends of some scores' intervals, no further than each score can go."""
    table = pd.DataFrame({m: [e.low, e.high] for m, e in estimates.items()}, ["low", "high"]).T
    shares = table.index.isin(SHARES)
    table[shares] = table[shares].clip(0, 1)
    table.attrs["method"] = next(iter(estimates.values())).method
    return table
