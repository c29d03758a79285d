"""What makes each cluster, and which words fit it badly: CLUTO's diagnostics (Karypis 2003)."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base import arrays, display
from wslab._base.arrays import Floats
from wslab._base.display import Table
from wslab._base.errors import WslabError, whole_number
from wslab.spaces.space import Space

MOST_FEATURES = 15  # in a summary: the sets to search double with each one
NOISE = 1e-12

Presence = NDArray[np.bool_]  # words by features
Sets = set[frozenset[int]]


class Diagnostics:
    """What `Clusters.diagnose` returns. Rows are scaled to length 1, whatever the metric was.

    Attributes
    ----------
    labels : pandas.Series
        The cluster of each word that has one.

    Examples
    --------
    >>> import pandas as pd
    >>> import wslab as ws
    >>> rows = {"owl": [2, 1, 0], "hen": [2, 1, 0], "cup": [0, 0, 1]}
    >>> frame = pd.DataFrame(rows, ["fly", "egg", "tea"]).T
    >>> diagnostics = ws.cluster(ws.Space.from_frame(frame), 2).diagnose()
    >>> diagnostics
    <Diagnostics of 2 clusters of 3 words>
    """

    def __init__(self, space: Space, labels: pd.Series) -> None:
        labels = labels.dropna().astype(int)
        self.labels = labels[[word in space for word in labels.index]]
        matrix = space.matrix_of(self.labels.index)
        used = np.flatnonzero(arrays.column_sums(arrays.apply(np.abs, matrix)))
        self._units, self._features = arrays.normalise(matrix[:, used]), space.columns[used]
        self._total = arrays.column_sums(self._units)
        self._members = {
            int(number): np.flatnonzero(self.labels == number) for number in np.unique(self.labels)
        }

    def descriptive(self, n: int = 5) -> pd.DataFrame:
        """Each cluster's `n` features with the largest share of its centroid's squared length.

        Parameters
        ----------
        n
            The most features to list for each cluster.

        Returns
        -------
        pandas.DataFrame
            The columns are `cluster`, `feature` and `share`.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> rows = {"owl": [2, 1, 0], "hen": [2, 1, 0], "cup": [0, 0, 1]}
        >>> frame = pd.DataFrame(rows, ["fly", "egg", "tea"]).T
        >>> diagnostics = ws.cluster(ws.Space.from_frame(frame), 2).diagnose()
        >>> diagnostics.descriptive()
           cluster feature  share
        0        0     fly    0.8
        1        0     egg    0.2
        2        1     tea    1.0
        """
        rows = [
            (number, self._features[column], share)
            for number in self._members
            for column, share in _largest(self._centroid(number), n)
        ]
        return Table(rows, columns=["cluster", "feature", "share"])

    def discriminating(self, n: int = 5) -> pd.DataFrame:
        """Each cluster's `n` features with the largest share of its distance from the rest.

        `sign` is + where the cluster has more of the feature than the other words, and - where
        it is marked by having less.

        Parameters
        ----------
        n
            The most features to list for each cluster.

        Returns
        -------
        pandas.DataFrame
            The columns are `cluster`, `feature`, `share` and `sign`.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> rows = {"owl": [2, 1, 0], "hen": [2, 1, 0], "cup": [0, 0, 1]}
        >>> frame = pd.DataFrame(rows, ["fly", "egg", "tea"]).T
        >>> diagnostics = ws.cluster(ws.Space.from_frame(frame), 2).diagnose()
        >>> diagnostics.discriminating(1)
           cluster feature  share sign
        0        0     tea    0.5    -
        1        1     tea    0.5    +
        """
        rows = []
        for number in self._members:
            gap = self._gap(number)
            rows += [
                (number, self._features[column], share, "+" if gap[column] > 0 else "-")
                for column, share in _largest(gap, n)
            ]
        return Table(rows, columns=["cluster", "feature", "share", "sign"])

    @cached_property
    def z_scores(self) -> pd.DataFrame:
        """By word: its mean cosine to the rest of its cluster (`internal`) and to all other words
        (`external`), and each standardised within the cluster (`internal_z`, `external_z`).

        An outlier has a low `internal_z` or a high `external_z`. A value is NaN where there is
        no word to compare with, and a z-score is 0 where the cluster's words do not differ.
        """
        internal, external = np.full((2, len(self.labels)), np.nan)
        for rows in self._members.values():
            units, others = self._units[rows], len(self.labels) - len(rows)
            cluster_sum = arrays.column_sums(units)
            if len(rows) > 1:
                internal[rows] = (units @ cluster_sum - 1) / (len(rows) - 1)
            if others:
                external[rows] = units @ (self._total - cluster_sum) / others
        table = Table(self.labels.to_frame("cluster")).rename_axis("word")
        table = table.assign(internal=internal, external=external)
        for side in ("internal", "external"):
            by_cluster = table.groupby("cluster")[side]
            spread = by_cluster.transform("std", ddof=0)
            deviation = table[side] - by_cluster.transform("mean")
            table[f"{side}_z"] = (deviation / spread).mask(spread < NOISE, 0.0)
        return table

    def itemsets(self, n: int = 5, support: int = 2) -> pd.DataFrame:
        """Among each cluster's `n` descriptive features, the maximal sets that `support` words
        or more have in common. `words` are those that have the whole set.

        Parameters
        ----------
        n
            How many descriptive features to search, at most 15.
        support
            The fewest words that must have a set.

        Returns
        -------
        pandas.DataFrame
            A row for each set. The columns are `cluster`, `features`, `support` (the number of its
            words) and `words`.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> rows = {"owl": [2, 1, 0], "hen": [2, 1, 0], "cup": [0, 0, 1]}
        >>> frame = pd.DataFrame(rows, ["fly", "egg", "tea"]).T
        >>> diagnostics = ws.cluster(ws.Space.from_frame(frame), 2).diagnose()
        >>> diagnostics.itemsets()
           cluster    features  support       words
        0        0  (fly, egg)        2  (owl, hen)
        """
        support = whole_number(support, "The support")
        return self._summary(n, lambda presence: _frequent_sets(presence, support))

    def cliques(self, n: int = 5) -> pd.DataFrame:
        """Among each cluster's `n` descriptive features, the maximal sets of two or more in which
        every pair shares more of the cluster's words than independence predicts.
        `words` are those that have the whole set, and may be none.

        Parameters
        ----------
        n
            How many descriptive features to search, at most 15.

        Returns
        -------
        pandas.DataFrame
            A row for each set. The columns are `cluster`, `features`, `support` (the number of its
            words) and `words`.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> rows = {"owl": [2, 1, 0], "hen": [2, 1, 0], "cup": [0, 0, 1]}
        >>> frame = pd.DataFrame(rows, ["fly", "egg", "tea"]).T
        >>> ws.cluster(ws.Space.from_frame(frame), 1).diagnose().cliques()
           cluster    features  support       words
        0        0  (fly, egg)        2  (owl, hen)
        """
        return self._summary(n, _cliques)

    def table(self, n: int = 5) -> pd.DataFrame:
        """The heat map's numbers: the weights of each cluster's `n` descriptive and `n`
        discriminating features (rows) in each word's unit vector (columns).

        Words go by cluster, the most central first; features by the cluster that has most of them.

        Parameters
        ----------
        n
            How many features of each sort to take from each cluster.

        Returns
        -------
        pandas.DataFrame
            A row for each feature, and a column for each word.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> rows = {"owl": [2, 1, 0], "hen": [2, 1, 0], "cup": [0, 0, 1]}
        >>> frame = pd.DataFrame(rows, ["fly", "egg", "tea"]).T
        >>> diagnostics = ws.cluster(ws.Space.from_frame(frame), 2).diagnose()
        >>> diagnostics.table(1).round(2)  # doctest: +NORMALIZE_WHITESPACE
        word      owl   hen  cup
        feature
        fly      0.89  0.89  0.0
        tea      0.00  0.00  1.0
        """
        centroids = np.array([self._centroid(number) for number in self._members])
        vectors = [*centroids, *map(self._gap, self._members)]
        chosen = sorted({column for vector in vectors for column, _ in _largest(vector, n)})
        means = centroids[:, chosen]
        columns = np.array(chosen, int)[np.lexsort((-means.max(axis=0), means.argmax(axis=0)))]
        weights = arrays.dense(self._units[:, columns]).T
        table = pd.DataFrame(weights, self._features[columns], self.labels.index)
        order = self.z_scores.sort_values(["cluster", "internal"], ascending=[True, False]).index
        return Table(table[order]).rename_axis(index="feature", columns="word")

    def _centroid(self, number: int) -> Floats:
        rows = self._members[number]
        return arrays.column_sums(self._units[rows]) / len(rows)

    def _gap(self, number: int) -> Floats:
        """The centroid less that of all other words; zeros if there are none."""
        centroid, size = self._centroid(number), len(self._members[number])
        others = len(self.labels) - size
        return centroid - (self._total - size * centroid) / others if others else 0 * centroid

    def _summary(self, n: int, find: Callable[[Presence], Sets]) -> pd.DataFrame:
        if whole_number(n, "The number of features") > MOST_FEATURES:
            raise WslabError(f"A summary takes at most {MOST_FEATURES} features; ask for fewer.")
        feature_sets = []
        for number, rows in self._members.items():
            columns = [column for column, _ in _largest(self._centroid(number), n)]
            presence = arrays.dense(self._units[rows][:, columns]) > 0
            for chosen in sorted(map(sorted, find(presence))):
                words = self.labels.index[rows[presence[:, chosen].all(axis=1)]]
                features = tuple(self._features[columns][chosen])
                feature_sets.append((number, features, len(words), tuple(words)))
        return Table(feature_sets, columns=["cluster", "features", "support", "words"])

    def __repr__(self) -> str:
        return f"<Diagnostics of {len(self._members)} clusters of {len(self.labels)} words>"

    def _repr_html_(self) -> str:
        facts = {}
        for number, rows in self._members.items():
            facts[f"cluster {number}"] = display.some(list(self.labels.index[rows]), 30)
            for name, vector in (("described", self._centroid), ("set apart", self._gap)):
                values = vector(number)
                facts[f"{number} is {name} by"] = ", ".join(
                    f"{'less ' * int(values[column] < 0)}{self._features[column]} {share:.0%}"
                    for column, share in _largest(values, 5)
                )
        return display.card(repr(self).strip("<>"), facts)


def _largest(vector: Floats, n: int) -> list[tuple[int, float]]:
    """The `n` columns with the largest shares of the squared length, and those shares."""
    n = whole_number(n, "The number of features")
    nonzero = np.flatnonzero(np.abs(vector) > NOISE)
    proportions = vector[nonzero] ** 2 / (vector[nonzero] ** 2).sum()
    top = np.argsort(-proportions.round(12), kind="stable")[:n]
    return [(int(nonzero[i]), float(proportions[i])) for i in top]


def _frequent_sets(presence: Presence, support: int) -> Sets:
    return _maximal(
        presence.shape[1], lambda chosen: presence[:, chosen].all(axis=1).sum() >= support
    )


def _cliques(presence: Presence) -> Sets:
    cooccurrences = presence.T.astype(int) @ presence
    frequencies = np.diag(cooccurrences)
    linked = cooccurrences * len(presence) > np.outer(frequencies, frequencies)
    np.fill_diagonal(linked, True)
    cliques = _maximal(len(frequencies), lambda chosen: linked[chosen[-1], chosen].all())
    return {clique for clique in cliques if len(clique) > 1}


def _maximal(n: int, allowed: Callable[[list[int]], bool | np.bool_]) -> Sets:
    """The maximal allowed subsets of range(n), where a subset of an allowed set is allowed too."""

    def grown(chosen: list[int], start: int) -> Iterable[frozenset[int]]:
        for item in range(start, n):
            if allowed(larger := [*chosen, item]):
                yield frozenset(larger)
                yield from grown(larger, item + 1)

    subsets = set(grown([], 0))
    return subsets - {subset - {item} for subset in subsets for item in subset}
