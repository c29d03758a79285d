"""How well clusters match gold classes (Zhao & Karypis 2001)."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import xlogy

from wslab._base.errors import WslabError


def purity(labels: Iterable[Any], classes: Iterable[Any]) -> float:
    """The share of words that belong to their cluster's commonest class.

    A word with no cluster counts as misplaced; a word with no class is left out.

    Parameters
    ----------
    labels, classes
        Each word's cluster, and its gold class. Two Series or dicts are matched by word,
        anything else by position.

    Returns
    -------
    float

    Examples
    --------
    >>> import wslab as ws
    >>> ws.purity([0, 0, 1, 1], ["bird", "bird", "bird", "tool"])
    0.75
    """
    return scores(*_codes(labels, classes))["purity"]


def entropy(labels: Iterable[Any], classes: Iterable[Any]) -> float:
    """The mean entropy of the classes in a word's cluster, from 0 (pure) to 1 (evenly mixed).

    A word with no cluster counts as 1; a word with no class is left out.

    Parameters
    ----------
    labels, classes
        Each word's cluster, and its gold class. Two Series or dicts are matched by word,
        anything else by position.

    Returns
    -------
    float

    Examples
    --------
    >>> import wslab as ws
    >>> ws.entropy([0, 0, 1, 1], ["bird", "bird", "bird", "tool"])
    0.5
    """
    return scores(*_codes(labels, classes))["entropy"]


def scores(clusters: NDArray[np.integer], classes: NDArray[np.integer]) -> dict[str, float]:
    """Purity and entropy of clusters and classes numbered from 0, with -1 for none."""
    clusters, classes = clusters[classes >= 0], classes[classes >= 0]
    if not len(classes):
        return {"purity": np.nan, "entropy": np.nan}
    placed = clusters >= 0
    table = np.zeros((max(clusters.max() + 1, 1), classes.max() + 1))
    np.add.at(table, (clusters[placed], classes[placed]), 1)
    sizes = table.sum(axis=1)
    most = np.log(max(table.shape[1], 2))  # the entropy of an even mixture
    mixing = (xlogy(sizes, sizes).sum() - xlogy(table, table).sum()) / most
    return {
        "purity": float(table.max(axis=1).sum() / len(classes)),
        "entropy": float((max(mixing, 0) + (~placed).sum()) / len(classes)),
    }


def by_word(clusters: NDArray[np.integer], classes: NDArray[np.integer]) -> NDArray[np.float64]:
    """Two rows whose means are purity and entropy: each word's part in them. All have a class."""
    table = np.zeros((clusters.max() + 2, classes.max() + 1))  # the last row is "no cluster"
    np.add.at(table, (clusters, classes), 1)
    shares = table[clusters, classes] / table.sum(axis=1)[clusters]
    well_placed = (clusters >= 0) & (table.argmax(axis=1)[clusters] == classes)
    surprise = np.where(clusters >= 0, -np.log(shares) / np.log(max(table.shape[1], 2)), 1)
    return np.vstack([well_placed, surprise])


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
