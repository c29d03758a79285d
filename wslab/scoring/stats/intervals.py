"""How far a score could have come out otherwise."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from wslab._base.errors import WslabError, whole_number
from wslab.scoring.kinds.kind import Columns, Kind
from wslab.scoring.stats.estimate import RESAMPLES, middle

RECLUSTERINGS = 30
MOST_RESAMPLES, MOST_RECLUSTERINGS = 1_000_000, 10_000


def resamples(n: int | None, over: str) -> int:
    """`n`, checked, or else the usual number of resamples."""
    usual = RESAMPLES if over == "items" else RECLUSTERINGS
    most = MOST_RESAMPLES if over == "items" else MOST_RECLUSTERINGS
    n = whole_number(usual if n is None else n, "The number of resamples", 2)
    if n > most:
        raise WslabError(f"The limit is {most:,} resamples of {over}, not {n:,}; ask for fewer.")
    return n


def as_columns(items: pd.DataFrame) -> Columns:
    return {name: items[name].to_numpy() for name in items}


def central(scores: Iterable[dict[str, float]], level: float, method: str) -> pd.DataFrame:
    """The range that holds the middle `level` of some scores."""
    ends = {name: middle(values, level) for name, values in pd.DataFrame(scores).items()}
    table = pd.DataFrame(ends, ["low", "high"]).T
    table.attrs["method"] = f"{level:.0%} {method}"
    return table


def over_items(kind: Kind, items: pd.DataFrame, level: float, n: int, seed: int) -> pd.DataFrame:
    """Wilson's interval for right-or-wrong items, which stays honest at 100%; else a bootstrap."""
    columns, random = as_columns(items), np.random.default_rng(seed)
    hits = kind.hits(columns, kind.measure)
    if hits is not None and len(hits) and len(kind.measures(columns)) == 1:
        from scipy.stats import binomtest

        ends = binomtest(int(hits.sum()), len(hits)).proportion_ci(level, "wilson")
        table = pd.DataFrame([ends], [kind.measure], ["low", "high"])
        table.attrs["method"] = f"{level:.0%} Wilson interval over {len(hits):,} items"
        return table
    draws = (random.integers(max(len(items), 1), size=len(items)) for _ in range(n))
    scores = (kind.measures({name: c[draw] for name, c in columns.items()}) for draw in draws)
    return central(scores, level, f"percentile bootstrap, {n:,} resamples of {len(items):,} items")
