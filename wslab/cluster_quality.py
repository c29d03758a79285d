"""Purity and entropy: how well clusters match the classes that people gave (Zhao & Karypis 2001).

Both come from one table, which says how many words of each class (column) are in each cluster
(row). With the rows [2, 0] and [1, 1], the largest classes hold 2 + 1 of the 4 words, so the purity
is 0.75. The first cluster has entropy 0 and the second 1, so the mean over the words is 0.5.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import xlogy

from wslab._base.errors import WslabError


def scores(clusters: NDArray[np.integer], classes: NDArray[np.integer]) -> dict[str, float]:
    """Purity and entropy, from each word's cluster and class: numbers from 0, or -1 for none."""
    clusters, classes = clusters[classes >= 0], classes[classes >= 0]
    if not len(classes):
        return {"purity": np.nan, "entropy": np.nan}
    # A word that the corpus lacks has no cluster. It counts as misplaced, with entropy 1.
    placed = clusters >= 0
    table = np.zeros((max(clusters.max() + 1, 1), classes.max() + 1))
    np.add.at(table, (clusters[placed], classes[placed]), 1)  # each word adds 1 to its cell

    in_largest_class = table.max(axis=1).sum()

    # A cluster's entropy is -Σ p ln p over the classes' shares p. With n words, of which k are
    # in a class, its words' entropies add up to n ln n - Σ k ln k. An even mixture is scaled to 1.
    n, even_mixture = table.sum(axis=1), np.log(max(table.shape[1], 2))
    entropies = max(0, (xlogy(n, n).sum() - xlogy(table, table).sum()) / even_mixture)
    return {
        "purity": float(in_largest_class / len(classes)),
        "entropy": float((entropies + (~placed).sum()) / len(classes)),
    }


def purity(labels: Iterable[Any], classes: Iterable[Any]) -> float:
    """The share of words that belong to their cluster's commonest class.

    `labels` has each word's cluster. Two Series or dicts are matched by word, and lists by
    position. A word with no cluster counts as misplaced, and a word with no class is left out.

    >>> purity([0, 0, 1, 1], ["bird", "bird", "bird", "tool"])
    0.75
    """
    return scores(*_codes(labels, classes))["purity"]


def entropy(labels: Iterable[Any], classes: Iterable[Any]) -> float:
    """The mean entropy of the classes in a word's cluster, from 0 (pure) to 1 (evenly mixed).

    The arguments are those of `purity`. A word with no cluster counts as 1.

    >>> entropy([0, 0, 1, 1], ["bird", "bird", "bird", "tool"])
    0.5
    """
    return scores(*_codes(labels, classes))["entropy"]


# The rest turns a user's lists into those numbers.


def _series(given: Any, what: str) -> pd.Series:
    # A set has no order to match by, and a DataFrame would give its columns' names.
    if isinstance(given, Iterable) and not isinstance(given, set | frozenset | pd.DataFrame):
        series = pd.Series(given if isinstance(given, pd.Series | Mapping) else list(given))
        if all(map(pd.api.types.is_hashable, series)):
            return series
    raise WslabError(
        f"The {what} must be a list, dict or Series with one for each word, not {given!r:.60}."
    )


def _codes(labels: Any, classes: Any) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    labels, classes = _series(labels, "labels"), _series(classes, "classes")
    if not any(pd.api.types.is_integer_dtype(x.index) for x in (labels, classes)):
        if labels.index.intersection(classes.index).empty:
            raise WslabError("The labels and the classes have no word in common; check the index.")
        if not labels.index.equals(classes.index):
            if not labels.index.is_unique:
                raise WslabError("A word has two labels; give each word one.")
            labels = labels.reindex(classes.index)
    elif len(labels) != len(classes):
        raise WslabError(
            f"There are {len(labels)} labels and {len(classes)} classes; give one of each per word."
        )
    return pd.factorize(labels)[0], pd.factorize(classes.replace("", None))[0]
