"""How the contexts turn what they find into the cells of a matrix."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from scipy import sparse

from wslab._base.arrays import Floats, Matrix, Numbers, starts_of
from wslab._base.parallel import in_order
from wslab.corpus.view import Spans, View

WORK_PER_BATCH = 1_000_000


def of_pairs(
    rows: Numbers, columns: Numbers, times: Numbers, shape: tuple[int, int]
) -> tuple[Matrix, Floats]:
    """The matrix of some pairs of a row and a column, each seen `times` times; and its row totals.

    A pair with the column -1 has no cell, but counts towards its row's total.
    """
    kept = columns >= 0
    places = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
    totals = np.bincount(rows, times, shape[0]).astype(float)
    return sparse.csr_array((times[kept], places), shape), totals


def in_batches(count: Callable[[Numbers], Any], rows: Numbers, work: Numbers) -> list[Any]:
    """`count` of successive batches of rows, in threads. `work` is by word id."""
    batch_of_row = starts_of(work[rows] * (rows >= 0))[:-1] // WORK_PER_BATCH
    batches = np.split(rows, np.flatnonzero(np.diff(batch_of_row)) + 1)
    return list(in_order(count, zip(batches)))


def in_spans(view: View, rows: Numbers, spans: Spans, column_of: Numbers, width: int) -> Matrix:
    """How often each word occurs in each column's spans. The columns must rise; -1 is none."""
    room = np.minimum(view.frequencies[rows] * (rows >= 0), width).sum()
    index = view.layer.positions, view.layer.offsets
    return sparse.csr_array(_in_spans(rows, *index, *spans, column_of, room), (len(rows), width))


@numba.njit(cache=True, nogil=True)
def _in_spans(
    rows: Numbers, positions: Any, offsets: Numbers, starts: Numbers, ends: Numbers,
    times: Numbers, column_of: Numbers, room: int,
) -> tuple[Numbers, Any, Numbers]:  # fmt: skip
    """Positions rise, and columns with them, so the cells come out in the order of a CSR array."""
    columns, counts = np.empty(room, np.int32), np.zeros(room, np.int64)
    row_starts, filled = np.zeros(len(rows) + 1, np.int64), 0
    for row, word in enumerate(rows):
        span = 0
        for occurrence in range(offsets[max(word, 0)], offsets[word + 1]):  # none for -1
            position = np.int64(positions[occurrence])
            if span < len(ends) and position >= ends[span]:
                span = int(np.searchsorted(ends, position, side="right"))
            if span < len(ends) and position >= starts[span] and column_of[span] >= 0:
                if filled == row_starts[row] or columns[filled - 1] != column_of[span]:
                    columns[filled] = column_of[span]
                    filled += 1
                counts[filled - 1] += times[span]
        row_starts[row + 1] = filled
    return counts[:filled].copy(), columns[:filled].copy(), row_starts
