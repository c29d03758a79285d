"""What makes each cluster, and which words fit it badly: CLUTO's diagnostics (Karypis 2003)."""

from collections.abc import Callable
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from wslab._base import arrays, display
from wslab._base.display import Table
from wslab._base.errors import WslabError, whole_number
from wslab.spaces.space import Space

MOST_FEATURES = 15  # in a summary: the sets to search double with each one
NOISE = 1e-12


class Diagnostics:
    """What `Clusters.diagnose` returns. Rows are scaled to length 1, whatever the metric was.

    `labels` has the cluster of each word that has one. Below, c is a cluster's centroid, and o that
    of all other words. A word has a feature if its weight is positive. CLUTO's manual gives no
    formulas or thresholds, so CLUTO itself may print other numbers.
    """

    def __init__(self, space: Space, labels: pd.Series) -> None:
        self.labels = labels[[word in space for word in labels.index]].dropna().astype(int)
        matrix = space.matrix_of(self.labels.index)
        used = np.flatnonzero(arrays.column_sums(abs(matrix)))
        self._units, self._features = arrays.normalise(matrix[:, used]), space.columns[used]
        self._members = {int(c): np.flatnonzero(self.labels == c) for c in np.unique(self.labels)}
        total = arrays.column_sums(self._units)
        self._centroids, self._gaps = {}, {}  # c, and c - o
        for cluster, rows in self._members.items():
            own, others = arrays.column_sums(self._units[rows]), len(self.labels) - len(rows)
            self._centroids[cluster] = own / len(rows)
            self._gaps[cluster] = own / len(rows) - (total - own) / (others or np.nan)

    def descriptive(self, n: int = 5) -> pd.DataFrame:
        """Each cluster's `n` features with the largest share of its centroid's squared length."""
        return self._largest(self._centroids, n)[["cluster", "feature", "share"]]

    def discriminating(self, n: int = 5) -> pd.DataFrame:
        """Each cluster's `n` features with the largest share of its distance from the rest.

        The share is of ‖c - o‖². `sign` is - where the cluster is marked by having less of it.
        """
        return self._largest(self._gaps, n).drop(columns="column")

    @cached_property
    def z_scores(self) -> pd.DataFrame:
        """By word: its mean cosine to the rest of its cluster (`internal`) and to all other words
        (`external`), and each standardised within the cluster (`internal_z`, `external_z`).

        An outlier has a low `internal_z` or a high `external_z`. A value is NaN where there is
        no word to compare with, and a z-score is 0 where the cluster's words do not differ.
        """
        internal, external = np.zeros((2, len(self.labels)))
        for cluster, rows in self._members.items():
            units, centroid = self._units[rows], self._centroids[cluster]
            internal[rows] = (units @ centroid * len(rows) - 1) / (len(rows) - 1 or np.nan)
            external[rows] = units @ (centroid - self._gaps[cluster])
        table = Table({"cluster": self.labels, "internal": internal, "external": external})
        by_cluster = table.groupby("cluster")
        spread = by_cluster.transform("std", ddof=0)
        z = (table[spread.columns] - by_cluster.transform("mean")) / spread
        return table.join(z.mask(spread < NOISE, 0.0).add_suffix("_z")).rename_axis("word")

    def itemsets(self, n: int = 5, support: int = 2) -> pd.DataFrame:
        """Among each cluster's `n` descriptive features, the maximal sets that `support` words
        or more have in common. `words` are those that have the whole set.

        `n` is at most 15.
        """
        support = whole_number(support, "The support")
        return self._maximal_sets(n, 1, lambda has: has.all(axis=1).sum() >= support)

    def cliques(self, n: int = 5) -> pd.DataFrame:
        """Among each cluster's `n` descriptive features, the maximal sets of two or more in which
        every pair shares more of the cluster's words than independence predicts.
        `words` are those that have the whole set, and may be none.

        `n` is at most 15. A feature that all the cluster's words have joins no clique.
        """
        return self._maximal_sets(n, 2, _is_clique)

    def table(self, n: int = 5) -> pd.DataFrame:
        """The heat map's numbers: the weights of each cluster's `n` descriptive and `n`
        discriminating features (rows) in each word's unit vector (columns).

        Words go by cluster, the most central first; features by the cluster that has most of them.
        """
        descriptive, discriminating = (self._largest(v, n) for v in (self._centroids, self._gaps))
        chosen = np.union1d(descriptive["column"], discriminating["column"]).astype(int)
        means = np.array([centroid[chosen] for centroid in self._centroids.values()])
        columns = chosen[np.lexsort((-means.max(axis=0), means.argmax(axis=0)))]
        weights = arrays.dense(self._units[:, columns]).T
        table = Table(weights, self._features[columns], self.labels.index)
        order = self.z_scores.sort_values(["cluster", "internal"], ascending=[True, False]).index
        return table[order].rename_axis(index="feature", columns="word")

    def _largest(self, vectors: dict[int, np.ndarray], n: int) -> pd.DataFrame:
        """The `n` columns of each cluster's vector with most of its squared length."""
        n, rows = whole_number(n, "The number of features"), []
        for cluster, vector in vectors.items():
            filled = np.flatnonzero(np.abs(vector) > NOISE)
            shares = pd.Series(vector[filled] ** 2 / (vector[filled] ** 2).sum(), filled)
            rows += [
                (cluster, self._features[j], shares[j], "+" if vector[j] > 0 else "-", j)
                for j in shares.round(12).sort_values(ascending=False, kind="stable").index[:n]
            ]
        return Table(rows, columns=["cluster", "feature", "share", "sign", "column"])

    def _maximal_sets(self, n: int, least: int, allowed: Callable[..., object]) -> pd.DataFrame:
        """`allowed` is given which words have each of some features. It must allow subsets too."""
        if whole_number(n, "The number of features") > MOST_FEATURES:
            raise WslabError(f"A summary takes at most {MOST_FEATURES} features; ask for fewer.")
        found = []
        for cluster, top in self._largest(self._centroids, n).groupby("cluster"):
            rows = self._members[top["cluster"].iloc[0]]
            has = arrays.dense(self._units[rows][:, top["column"].to_numpy()]) > 0
            subsets = (s for k in range(least, n + 1) for s in combinations(range(len(top)), k))
            sets = {subset for subset in subsets if allowed(has[:, subset])}
            sets -= {smaller for s in sets for smaller in combinations(s, len(s) - 1)}
            for chosen in map(list, sorted(sets)):
                words = tuple(self.labels.index[rows[has[:, chosen].all(axis=1)]])
                found.append((cluster, tuple(top["feature"].iloc[chosen]), len(words), words))
        return Table(found, columns=["cluster", "features", "support", "words"])

    def __repr__(self) -> str:
        return f"<Diagnostics of {len(self._members)} clusters of {len(self.labels)} words>"

    def _repr_html_(self) -> str:
        facts = {}
        for cluster, rows in self._members.items():
            facts[f"cluster {cluster}"] = display.some(list(self.labels.index[rows]), 30)
            for name, vectors in (("described", self._centroids), ("set apart", self._gaps)):
                facts[f"{cluster} is {name} by"] = ", ".join(
                    f"{'less ' * (row.sign == '-')}{row.feature} {row.share:.0%}"
                    for row in self._largest({cluster: vectors[cluster]}, 5).itertuples()
                )
        return display.card(repr(self).strip("<>"), facts)


def _is_clique(has: np.ndarray) -> bool:
    together, alone = has.T.astype(int) @ has, has.sum(axis=0)
    return not np.triu(together * len(has) <= np.outer(alone, alone), 1).any()
