"""Weightings: from counts to the strength of a word's tie to a context.

Raw counts mostly tell how common a context is: *the* is near every word. A weighting takes that
out. Each is `weighting(counts, marginals) -> matrix`, with a row for each target t and a column for
each context c. O is an observed count, and a cell never seen stays 0. Start with `probability`,
`ratio` and `ppmi`, the default; the others belong to single papers.

A large matrix is *sparse*: it stores only the cells that are not 0. The helpers work on both kinds.
`apply` takes a function of each cell, `scale_rows` multiplies each row by its own number, and
`inverse(x)` is 1/x, or 0 for 0.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wslab._base.arrays import (
    Floats,
    Matrix,
    apply,
    column_sums,
    inverse,
    row_sums,
    scale_columns,
    scale_rows,
    with_values,
)
from wslab._base.errors import look_up
from wslab.association import MEASURES, Measure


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


def hal(counts: Matrix, marginals: Marginals) -> Matrix:
    """HAL's frequency normalisation: each row over how often its word occurs.

    That is counted in weighted window slots, so the result equals `probability`.
    """
    return probability(counts, marginals)


def ratio(counts: Matrix, marginals: Marginals) -> Matrix:
    """p(c|t) / p(c): observed over expected.

    If *hoots* is 10% of the contexts of *owl*, but 1% of the corpus, the ratio is 10.
    """
    context_probability = marginals.columns / (marginals.total or 1)
    return scale_columns(probability(counts, marginals), inverse(context_probability))


def pmi(counts: Matrix, marginals: Marginals) -> Matrix:
    """Pointwise mutual information: ln(p(c|t) / p(c)). Chance is then 0, and huge ratios shrink."""
    return apply(_log, ratio(counts, marginals))


def local_pmi(counts: Matrix, marginals: Marginals) -> Matrix:
    """PMI by the matrix's own totals, so a row depends on which rows and columns it is with."""
    return pmi(counts, Marginals.of(counts))


def ppmi(counts: Matrix, marginals: Marginals) -> Matrix:
    """Positive PMI: what is rarer than expected becomes 0."""
    return apply(lambda x: np.log(np.maximum(x, 1)), ratio(counts, marginals))


def smoothed_ppmi(counts: Matrix, marginals: Marginals, power: float = 0.75) -> Matrix:
    """PPMI with the contexts' totals raised to a power, which takes weight from rare contexts.

    The totals are scaled back to their old sum, so a cell depends on which columns were kept.
    """
    raised = marginals.columns**power
    smoothed = raised * (marginals.columns.sum() / (raised.sum() or 1))
    return ppmi(counts, marginals._replace(columns=smoothed))


def shifted_ppmi(counts: Matrix, marginals: Marginals, k: float = 5) -> Matrix:
    """max(0, PMI - ln k): only what is over k times as common as expected stays."""
    return apply(lambda x: np.log(np.maximum(x / k, 1)), ratio(counts, marginals))


def log(counts: Matrix, marginals: Marginals) -> Matrix:
    """ln(1 + O)."""
    return apply(np.log1p, counts)


def log_entropy(counts: Matrix, marginals: Marginals) -> Matrix:
    """LSA's weighting: ln(1 + O) times the row's `entropy_weights`, over the columns at hand."""
    return scale_rows(log(counts, marginals), entropy_weights(counts))


def entropy_weights(counts: Matrix) -> Floats:
    """1 − H / ln n for each row: 1 for a word in one of n contexts, 0 for one spread evenly."""
    probabilities = scale_rows(counts, inverse(row_sums(counts)))
    entropy = row_sums(apply(lambda p: -p * _log(p), probabilities))
    return (1 - entropy / (np.log(counts.shape[1]) or 1)).round(14)


def log_context_entropy(counts: Matrix, marginals: Marginals) -> Matrix:
    """ln(1 + O) times the context's entropy over the rows, which favours widespread contexts.

    LSA's log-entropy does the reverse. A row here depends on which other rows were counted.
    """
    probabilities = scale_columns(counts, inverse(column_sums(counts)))
    # Rounding must not leave a weight on a context that only one word has.
    entropy = column_sums(apply(lambda p: -p * _log(p), probabilities)).round(14)
    return scale_columns(log(counts, marginals), entropy)


def from_measure(measure: Measure) -> Weighting:
    """The weighting that gives each seen cell its `measure(o, r, c, n)`."""

    def weighting(counts: Matrix, marginals: Marginals) -> Matrix:
        cells = counts if sparse.issparse(counts) else sparse.csr_array(counts)
        r = np.repeat(marginals.rows, np.diff(cells.indptr))
        o, c = cells.data.astype(float), marginals.columns[cells.indices]
        seen = (o > 0) & (r > 0) & (c > 0)
        scores = np.zeros(len(o))
        scores[seen] = measure(o[seen], r[seen], c[seen], marginals.total)
        weighted = with_values(cells, scores)
        return weighted if sparse.issparse(counts) else weighted.toarray()

    weighting.__name__ = measure.__name__
    return weighting


def _log(x: Floats) -> Floats:
    return np.log(x, out=np.zeros(x.shape), where=x > 0)


WEIGHTINGS: dict[str, Weighting] = {
    "frequency": frequency,
    "probability": probability,
    "ratio": ratio,
    "pmi": pmi,
    "ppmi": ppmi,
    "local-pmi": local_pmi,
    "smoothed-ppmi": smoothed_ppmi,
    "shifted-ppmi": shifted_ppmi,
    "hal": hal,
    "log": log,
    "log-entropy": log_entropy,
    "log-context-entropy": log_context_entropy,
    **{name: from_measure(measure) for name, measure in MEASURES.items() if name != "frequency"},
}


# These look at no other row, so a large matrix is given to them a block at a time, in threads.
ROW_BY_ROW = (
    *("probability", "ratio", "pmi", "ppmi", "smoothed-ppmi", "shifted-ppmi", "hal", "log"),
    *("log-entropy", *MEASURES),
)


def look_up_weighting(weighting: str | Weighting, what: str = "weighting") -> Weighting:
    """A user's own function, or the one of this name."""
    return weighting if callable(weighting) else look_up(weighting, WEIGHTINGS, what)
