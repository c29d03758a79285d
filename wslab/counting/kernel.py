"""The compiled loop that counts a word's window by visiting only its occurrences."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from wslab._base.arrays import Floats, Numbers
from wslab._base.intrinsics import prefetch, trailing_zeros

TRANSPARENT = -1  # the slot of a word that takes no place in the window
LOOK_AHEAD = 16
ZERO, ONE = np.uint64(0), np.uint64(1)


@numba.njit(cache=True, nogil=True)
def count_rows(
    rows: Numbers,
    words: NDArray[np.int32],
    positions: NDArray[Any],
    offsets: Numbers,
    starts: Numbers,
    ends: Numbers,
    times: Numbers,
    span_table: Numbers,
    shift: int,
    slot_of: NDArray[np.int32],
    columns: int,
    separate: bool,
    close_gaps: bool,
    left: Floats,
    right: Floats,
    cutoff: float,
    out_columns: NDArray[np.int32],
    out_counts: Floats,
) -> tuple[Numbers, Floats]:
    """Fill `out_*` with the rows' cells in CSR order; return the rows' lengths and totals.

    cooccurrence.py has the plain loop, and all that differs here is for speed.
    `slot_of` maps a word to its column, or to `columns` if it has none.
    `left[d - 1]` is the weight at distance d. A span counts `times` times, as in a resample.
    `span_table[p >> shift]` is a span at or before the one that holds position p. Indices are cast
    to unsigned, which spares Numba its test for negative ones.
    """
    to_right = np.uint64(columns + 1 if separate else 0)
    sums = np.zeros(2 * columns + 2 if separate else columns + 1)
    # A bit marks each slot in use, and a byte each 4,096, so a row is read in order with no sort.
    used = np.zeros((len(sums) // 4096 + 1) * 64, np.uint64)
    groups = np.zeros(len(used) // 64, np.bool_)
    lengths, totals = np.zeros(len(rows), np.int64), np.zeros(len(rows))
    filled = ZERO

    for row in range(len(rows)):
        if rows[row] < 0:
            continue
        occurrences = range(offsets[rows[row]], offsets[rows[row] + 1])
        # A common word would mark most groups, so it takes a shorter way that marks none.
        is_plain = len(occurrences) > len(groups) and not close_gaps
        groups[:] = is_plain
        for occurrence in occurrences:
            # Waiting for memory would otherwise be most of the time.
            coming = np.int64(positions[min(occurrence + LOOK_AHEAD, len(positions) - 1)])
            prefetch(words, coming - min(len(left), 8))
            prefetch(words, coming + min(len(right), 8))
            prefetch(span_table, coming >> shift)
            position = np.int64(positions[np.uint64(occurrence)])
            span = np.uint64(span_table[np.uint64(position >> shift)])
            while span < len(ends) and ends[span] <= position:
                span += ONE
            if span == len(ends) or position < starts[span]:
                continue
            repeats = float(times[span])
            before, after = position - starts[span], ends[span] - position - 1
            if is_plain:
                for d in range(min(before, len(left))):
                    word = np.uint32(words[np.uint64(position - 1 - d)])
                    _add(sums, used, slot_of[word], ZERO, left[np.uint64(d)] * repeats)
                for d in range(min(after, len(right))):
                    word = np.uint32(words[np.uint64(position + 1 + d)])
                    _add(sums, used, slot_of[word], to_right, right[np.uint64(d)] * repeats)
                continue
            for step in (-1, 1):
                weights = left if step < 0 else right
                base = ZERO if step < 0 else to_right
                distance = 0
                for away in range(1, (before if step < 0 else after) + 1):
                    if distance == len(weights):
                        break
                    column = slot_of[words[position + step * away]]
                    if column != TRANSPARENT:
                        slot = _add(sums, used, column, base, weights[distance] * repeats)
                        groups[slot >> np.uint64(12)] = True
                        distance += 1

        first, total = filled, 0.0
        for group in range(len(groups)):
            if not groups[group]:
                continue
            for index in range(64 * group, 64 * group + 64):
                bits, used[index] = used[index], 0
                while bits:
                    place = index * 64 + np.int64(trailing_zeros(bits))
                    bits &= bits - ONE
                    count, sums[np.uint64(place)] = sums[np.uint64(place)], 0
                    total += count
                    if count > 0 and count >= cutoff and place not in (columns, 2 * columns + 1):
                        out_columns[filled] = place - (place > columns)
                        out_counts[filled] = count
                        filled += ONE
        lengths[row], totals[row] = filled - first, total
    return lengths, totals


@numba.njit(inline="always")
def _add(sums: Floats, used: NDArray[np.uint64], column: int, base: Any, weight: float) -> Any:
    slot = np.uint64(np.uint32(column)) + base
    sums[slot] += weight
    used[slot >> np.uint64(6)] |= ONE << (slot & np.uint64(63))
    return slot
