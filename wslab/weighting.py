"""Weightings: from counts to the strength of a word's tie to a context.

Each is `weighting(counts, marginals) -> matrix`. A cell never seen stays 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wslab.arrays import (
    Floats,
    Matrix,
    apply,
    column_sums,
    inverse,
    row_sums,
    scale_columns,
    scale_rows,
)


class Marginals(NamedTuple):
    """The totals behind a matrix of counts. A cell's expected count is `row * column / total`."""

    rows: Floats
    columns: Floats
    total: float

    @classmethod
    def of(cls, counts: Matrix) -> "Marginals":
        """The matrix's own totals."""
        rows = row_sums(counts)
        return cls(rows, column_sums(counts), float(rows.sum()))


Weighting = Callable[[Matrix, Marginals], Matrix]


def frequency(counts: Matrix, marginals: Marginals) -> Matrix:
    """The counts as they are."""
    return counts


def probability(counts: Matrix, marginals: Marginals) -> Matrix:
    """p(c|t): the context's share of the target's window."""
    return scale_rows(counts, inverse(marginals.rows))


def ratio(counts: Matrix, marginals: Marginals) -> Matrix:
    """p(c|t) / p(c): observed over expected."""
    context_probability = marginals.columns / (marginals.total or 1)
    return scale_columns(probability(counts, marginals), inverse(context_probability))


def pmi(counts: Matrix, marginals: Marginals) -> Matrix:
    """Pointwise mutual information: ln(p(c|t) / p(c))."""
    return apply(_log, ratio(counts, marginals))


def ppmi(counts: Matrix, marginals: Marginals) -> Matrix:
    """Positive PMI: what is rarer than expected becomes 0."""
    return apply(lambda x: np.log(np.maximum(x, 1)), ratio(counts, marginals))


def _log(x: Floats) -> Floats:
    return np.log(x, out=np.zeros(x.shape), where=x > 0)


WEIGHTINGS: dict[str, Weighting] = {
    "frequency": frequency,
    "probability": probability,
    "ratio": ratio,
    "pmi": pmi,
    "ppmi": ppmi,
}
