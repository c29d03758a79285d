"""`cluster`: from a space to k clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import scipy

from wslab._base import arrays, display
from wslab._base.arrays import Floats
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.settings import name_of
from wslab.clustering import partition
from wslab.clustering.diagnostics import Diagnostics
from wslab.metrics import Metric
from wslab.spaces.space import Space, check_space

PARTITIONAL = {
    "rbr": partition.refined_bisection,
    "rb": partition.repeated_bisection,
    "direct": partition.direct,
}
METHODS = (*PARTITIONAL, "agglo")
MOST_WORDS = 10_000


@dataclass(frozen=True, eq=False)
class Clusters:
    """The outcome of `cluster`.

    `labels` has each word's cluster, numbered from 0 in order of appearance, or NA for a missing
    word. `criterion` is I2, or NaN under a metric other than cosine. `method` is the one that ran,
    `distances` are those between the words, and `record` has the settings as plain JSON.
    """

    labels: pd.Series
    criterion: float
    method: str
    distances: pd.DataFrame = field(repr=False)
    record: dict[str, Any] = field(repr=False)
    model: Any = field(default=None, repr=False)  # as it was clustered, after any preprocessing

    def diagnose(self) -> Diagnostics:
        """CLUTO's diagnostics: the features that make each cluster, and how well each word fits."""
        if not isinstance(self.model, Space):
            raise WslabError("These clusters have no features behind them; cluster a space.")
        return Diagnostics(self.model, self.labels)

    def _repr_html_(self) -> str:
        groups = self.labels.index.groupby(self.labels.fillna(-1))
        facts = {
            f"cluster {number}" if number >= 0 else "missing": display.some(list(words), 30)
            for number, words in sorted(groups.items())
        }
        criterion = "" if np.isnan(self.criterion) else f", I2 = {self.criterion:.2f}"
        return display.card(f"Clusters by {self.method}{criterion}", facts)


def cluster(
    space: Space,
    k: int,
    method: str | None = None,
    *,
    metric: str | Metric | None = None,
    seed: int = 0,
    prune: bool = False,
    idf: bool = False,
) -> Clusters:
    """Cluster the rows of a space.

    Parameters
    ----------
    space, k
        The words, and the number of clusters.
    method
        CLUTO's `direct`, `rb` or `rbr`, which maximise I2 and need the cosine; or `agglo`,
        average linkage under any metric. By default `rbr` for the cosine, and otherwise
        `agglo`. `direct` is the best of 10 trials from k random rows, each refined by up to 10
        passes; `rb` makes k - 1 bisections; and `rbr` refines those by k-way passes.
    metric
        A name or a function; by default that of the space's recipe, or else cosine.
    seed
        It draws the starting points, and breaks ties.
    prune, idf
        CLUTO's own preprocessing: drop the columns that fewer than three rows have, and
        multiply each column by log2(rows / rows that have it).

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "an eagle flies", "my cup broke"])
    >>> space = ws.count(toy, targets=["owl", "eagle", "cup"])
    >>> ws.cluster(space, 2).labels.to_dict()
    {'owl': 0, 'eagle': 0, 'cup': 1}
    """
    check_space(space)
    metric = metric or space.metric
    return cluster_words(space, list(space.rows), k, method, metric, seed, prune, idf)


class TooFewWords(WslabError):
    """There are more clusters to fill than words in the model; `present` has those words."""

    def __init__(self, message: str, present: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.present = present


def cluster_words(
    model: Any,
    words: Sequence[str],
    k: int,
    method: str | None,
    metric: str | Metric | None,
    seed: int,
    prune: bool = False,
    idf: bool = False,
) -> Clusters:
    """Cluster some words of any model that has `in` and `distances`."""
    k, seed = whole_number(k, "The number of clusters"), whole_number(seed, "The seed", 0)
    if len(words) > MOST_WORDS:
        raise WslabError(f"{len(words):,} words are over the {MOST_WORDS:,} that can be clustered.")
    method = choose_method(method, metric)
    if prune or idf:
        model = preprocessed(model, words, prune, idf)
    present = [word for word in words if word in model]
    if words and not present:
        raise TooFewWords(
            f"None of these words is in the space ({display.some(list(words), 3)}); check their "
            "spelling and language, or use more text or contexts."
        )
    if k > len(present):
        absent = len(words) - len(present)
        cause = f" ({absent} more are missing from the space)" if absent else ""
        raise TooFewWords(
            f"{k} clusters cannot be made of {len(present)} words{cause}; ask for fewer clusters, "
            "or give more words.",
            present,
        )
    distances = between(model, present, metric)
    numbers = assign(distances, k, method, seed)
    are_cosines = method in PARTITIONAL or (metric == "cosine" and isinstance(model, Space))
    criterion = partition.i2(1 - distances, numbers) if are_cosines else np.nan
    labels = pd.Series(numbers, present, dtype="Int64", name="cluster").reindex(words)
    record = {"method": method, "clusters": k, "seed": seed, "prune": prune, "idf": idf}
    table = pd.DataFrame(distances, present, present)
    return Clusters(labels, criterion, method, table, record, model)


def between(model: Any, words: Sequence[str], metric: str | Metric | None) -> Floats:
    """The distances between words, made finite and symmetric."""
    distances = np.asarray(model.distances(words, words, metric), float)
    distances = np.nan_to_num(
        distances, posinf=distances[np.isfinite(distances)].max(initial=0) + 1
    )
    distances = (distances + distances.T) / 2
    np.fill_diagonal(distances, 0)
    return distances


def choose_method(method: str | None, metric: str | Metric | None) -> str:
    if method is None:
        return "rbr" if metric == "cosine" else "agglo"
    check_name(method, METHODS, "clustering method")
    if method != "agglo" and metric != "cosine":
        raise WslabError(
            f"The method {method!r} is defined for the cosine only, not for "
            f"{name_of(metric or 'this model')}; use 'agglo', or leave the method out."
        )
    return method


def assign(distances: Floats, k: int, method: str, seed: int) -> partition.Labels:
    """Each row's cluster, numbered in order of appearance."""
    if method in PARTITIONAL:
        cosines = np.ascontiguousarray(1 - distances)
        labels = PARTITIONAL[method](cosines, k, np.random.default_rng(seed))
    else:
        labels = _average_linkage(distances, k, seed)
    return pd.factorize(labels)[0].astype(np.int64)


def _average_linkage(distances: Floats, k: int, seed: int) -> partition.Labels:
    if k == len(distances):
        return np.arange(k)
    # Ties go to the earlier rows, and task lists are sorted by class: shuffle the gold order away.
    order = np.random.default_rng(seed).permutation(len(distances))
    shuffled = scipy.spatial.distance.squareform(distances[np.ix_(order, order)], checks=False)
    tree = scipy.cluster.hierarchy.average(shuffled - min(shuffled.min(), 0))
    tree[:, 2] = np.arange(len(tree))  # distinct heights give exactly k clusters
    return scipy.cluster.hierarchy.fcluster(tree, len(order) - k - 0.5, "distance")[order.argsort()]


def preprocessed(model: Any, words: Sequence[str], prune: bool, idf: bool) -> Space:
    if not isinstance(model, Space):
        raise WslabError("prune and idf change a matrix, and this model has none; leave them off.")
    space = model.select([word for word in words if word in model])
    rows_with = arrays.column_sums(arrays.apply(lambda x: x != 0, space.matrix))
    factors = (rows_with >= (3 if prune else 1)).astype(float)
    if idf:
        factors *= np.log2(max(len(space.rows), 1) / np.maximum(rows_with, 1))
    return space.derived("CLUTO's preprocessing", arrays.scale_columns(space.matrix, factors))
