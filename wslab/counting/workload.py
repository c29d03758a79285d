"""Counting many rows: refusing too many cells at once, and sharing the rest among workers."""

import numpy as np
from scipy import sparse

from wslab._base import memory
from wslab._base.arrays import Numbers
from wslab._base.parallel import Executor, capacity, in_order
from wslab.corpus.corpus import Corpus
from wslab.counting.context import Context, Counts, Cuts

BYTES_PER_CELL = 12
SAMPLED_ROWS = 300


def count_in_batches(
    corpus: Corpus, context: Context, rows: Numbers, cuts: Cuts, executor: Executor
) -> Counts:
    _check_size(corpus, context, rows, cuts)
    if executor is None:
        return context.count(corpus, rows, cuts)
    n = min(2 * capacity(executor), max(1, len(rows))) if context.has_fixed_columns else 1
    # Every batch takes its part of the common words, whose rows are the heavy ones.
    jobs = ((corpus, context, rows[i::n], cuts, i == 0) for i in range(n))
    batches = list(in_order(_count_batch, jobs, executor=executor))
    order = np.argsort(np.concatenate([np.arange(i, len(rows), n) for i in range(n)]))
    totals = np.concatenate([batch.marginals.rows for batch in batches])[order]
    blocks = [batch.matrix for batch in batches]
    matrix = sparse.vstack(blocks, "csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
    return Counts(matrix[order], batches[0].columns, batches[0].marginals._replace(rows=totals))


def _count_batch(
    corpus: Corpus, context: Context, rows: Numbers, cuts: Cuts, first: bool
) -> Counts:
    counts = context.count(corpus, rows, cuts)
    return counts if first else counts._replace(columns=counts.columns[:0])


def _check_size(corpus: Corpus, context: Context, rows: Numbers, cuts: Cuts) -> None:
    """Estimate the cells from some rows, drawn in proportion to the most that each could hold."""
    view = corpus.view
    columns = context.most_columns(view, cuts)
    most = np.minimum(view.frequencies[rows] * (rows >= 0) * float(context.reach()), columns)
    if most.sum() * BYTES_PER_CELL <= memory.budget() / 2:
        return
    marks = (np.arange(SAMPLED_ROWS) + 0.5) * most.sum() / SAMPLED_ROWS
    drawn, times = np.unique(np.searchsorted(most.cumsum(), marks), return_counts=True)
    cells = np.diff(context.count(corpus, rows[drawn], cuts).matrix.indptr)
    estimate = most.sum() * np.average(cells / most[drawn], weights=times)
    memory.check(
        estimate * BYTES_PER_CELL,
        f"A matrix of {len(rows):,} rows and about {estimate / 1e6:,.0f} million filled cells",
        "name targets, raise min_count or keep fewer dims",
    )
