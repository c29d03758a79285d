"""Do several models differ? Friedman's test, and which pairs of them do."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy

from wslab._base import display
from wslab._base.errors import WslabError
from wslab.scoring.paired import check_comparable
from wslab.scoring.result import Result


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
