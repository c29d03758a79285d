"""How the contexts turn what they find into the cells of a matrix."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from wslab._base.arrays import Floats, Matrix, Numbers, starts_of
from wslab._base.parallel import in_order
from wslab.corpus.view import Spans, View
from wslab.counting.context import Cuts

WORK_PER_BATCH = 1_000_000

Rows = tuple[Matrix, Floats]  # and their totals


def numbered(sizes: Numbers) -> tuple[Numbers, Numbers]:
    """For each member of some consecutive groups, its group and its place in that group."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - starts_of(sizes)[group]


def occurrences(view: View, words: Numbers) -> tuple[Numbers, Numbers]:
    """For each occurrence of some words, the word's place in the list, and the position."""
    offsets = view.layer.offsets
    row, number = numbered((offsets[words + 1] - offsets[words]) * (words >= 0))
    at = view.layer.positions[offsets[words][row] + number].astype(np.int64)
    inside = slice(None) if view.is_whole else view.tokens.times_at(at) > 0
    return row[inside], at[inside]


def of_pairs(rows: Numbers, columns: Numbers, times: Numbers, shape: tuple[int, int]) -> Rows:
    """The matrix of some pairs of a row and a column, each seen `times` times; and its row totals.

    A pair with the column -1 has no cell, but counts towards its row's total.
    """
    kept = columns >= 0
    places = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
    totals = np.bincount(rows, times, shape[0]).astype(float)
    return sparse.csr_array((times[kept], places), shape), totals


def in_spans(view: View, spans: Spans, column_of: Numbers, width: int, words: Numbers) -> Rows:
    """How often each word occurs in each column's spans, which must cover the view."""
    row, at = occurrences(view, words)
    span = np.searchsorted(spans.ends, at, side="right")
    return of_pairs(row, column_of[span], spans.times[span], (len(words), width))


def in_batches(
    count: Callable[[Numbers], Rows], view: View, rows: Numbers, cuts: Cuts, room: Numbers | int = 0
) -> Rows:
    """`count` of successive batches of rows, in threads, with the cut-off applied.

    A row's work is its word's occurrences, and any `room` that it needs for its cells.
    """

    def count_and_cut(words: Numbers) -> Rows:
        matrix, totals = count(words)
        cuts.drop_small_cells(matrix)
        return matrix, totals

    work = (view.layer.offsets[rows + 1] - view.layer.offsets[rows] + room) * (rows >= 0)
    batches = np.split(rows, np.flatnonzero(np.diff(starts_of(work)[:-1] // WORK_PER_BATCH)) + 1)
    blocks, totals = zip(*in_order(count_and_cut, zip(batches)), strict=True)
    return sparse.vstack(blocks, "csr"), np.concatenate(totals)
