"""From a matrix and labels as people hold them to the numbers and indexes of a space."""

from collections.abc import Iterable, KeysView, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base import arrays
from wslab._base.arrays import Matrix
from wslab._base.errors import WslabError


def labelled(given: Any, rows: Any, columns: Any) -> tuple[Matrix, pd.Index, pd.Index]:
    """A finite matrix, with a label for each of its rows and columns."""
    matrix = _numbers(given)
    height, width = matrix.shape
    rows, columns = _in_order(rows, height, "row"), _in_order(columns, width, "column")
    if matrix.shape != (len(rows), len(columns)):
        raise WslabError(
            f"A matrix of shape {matrix.shape} does not fit {len(rows)} row labels "
            f"and {len(columns)} column labels; give one label for each."
        )
    if not rows.is_unique:
        raise WslabError(f"The word {rows[rows.duplicated()][0]!r} has two rows; keep one of them.")
    if isinstance(given, pd.DataFrame):
        matrix = matrix[np.ix_(_places(given.index, rows), _places(given.columns, columns))]
    if matrix.dtype.kind == "f" and not np.isfinite(arrays.values(matrix)).all():
        row, column = (at[0] for at in arrays.apply(lambda x: ~np.isfinite(x), matrix).nonzero())
        raise WslabError(
            f"Row {rows[row]!r}, column {columns[column]!r} is not a number; "
            "put the words in the index, and 0 in empty cells."
        )
    return matrix, rows, columns


def index(labels: Iterable[str]) -> pd.Index:
    """The labels as they come."""
    # Object dtype: pandas would otherwise copy a million strings on every change of a slider.
    if isinstance(labels, pd.Index) and labels.dtype == object:
        return labels
    return pd.Index(labels if isinstance(labels, np.ndarray) else list(labels), dtype=object)


def _numbers(given: Any) -> Matrix:
    try:
        matrix = arrays.canonical(given)
        if not sparse.issparse(matrix) and matrix.dtype.kind in "OU":
            matrix = matrix.astype(float)
        if matrix.ndim == 2 and matrix.dtype.kind in "biuf":
            return matrix
    except (TypeError, ValueError):
        pass
    raise WslabError(
        "The matrix must hold only numbers, in rows of one length; give the words apart from it, "
        "as its labels."
    )


def _in_order(labels: Any, size: int, axis: str) -> pd.Index:
    if isinstance(labels, KeysView):
        labels = getattr(labels, "mapping", labels)
    if isinstance(labels, Mapping):
        return index(_by_number(labels, axis))
    if isinstance(labels, str) and size == 1:
        return index([labels])
    if not isinstance(labels, Iterable) or getattr(labels, "ndim", 1) != 1:
        raise WslabError(f"The {axis} labels must be a list of words, not {labels!r:.60}.")
    if isinstance(labels, set | frozenset) and size > 1:
        raise WslabError(f"A set has no order, so give the {axis} labels as a list.")
    listed = index(labels)
    if listed is not labels and not all(map(pd.api.types.is_hashable, listed[:1])):
        raise WslabError(f"The {axis} labels must be a list of words, not of lists.")
    return listed


def _by_number(labels: Mapping[Any, Any], axis: str) -> list[Any]:
    """The words of {word: place}, as scikit-learn keeps them, or of {place: word}, as gensim."""
    keys, values = list(labels), list(labels.values())
    for words, places in ((keys, values), (values, keys)):
        if not all(isinstance(place, Integral) for place in places):
            continue
        if sorted(places) == list(range(len(places))):
            return [words[i] for i in np.argsort(places)]
        if places != sorted(places):
            raise WslabError(
                f"The numbers in this dict do not run from 0 to {len(places) - 1}, so they are "
                f"no places; give the {axis} labels as a list."
            )
    return keys


def _places(own: pd.Index, labels: pd.Index) -> np.ndarray:
    """Where a frame has these labels; if they are not its own, they replace those in turn."""
    same = own.is_unique and set(own) == set(labels)
    return own.get_indexer(labels) if same else np.arange(len(labels))


def as_row(vector: pd.Series | np.ndarray, columns: pd.Index) -> np.ndarray:
    """A user's vector as a matrix of one row. A Series is matched by its labels."""
    if isinstance(vector, pd.Series) and not vector.index.equals(columns):
        if not (vector.index.is_unique and vector.index.isin(columns).all()):
            raise WslabError(
                "This vector has other columns than the space; count on the same contexts."
            )
        vector = vector.reindex(columns, fill_value=0)
    row = np.asarray(vector)
    if row.shape != (len(columns),) or row.dtype.kind not in "iuf" or not np.isfinite(row).all():
        raise WslabError(
            f"A vector here is {len(columns):,} finite numbers; get one from vector()."
        )
    if not row.any():
        raise WslabError("This vector has only zeros, and so no neighbours.")
    return row[None].astype(float)
