"""The compiled loop that counts a word's window by visiting only its occurrences."""

from typing import Any

import numba
import numpy as np
from numba.cpython.unsafe import numbers
from numpy.typing import NDArray

from wslab._base.arrays import Floats, Numbers
from wslab.counting.prefetch import prefetch

TRANSPARENT = -1  # the slot of a word that takes no place in the window
LOOK_AHEAD = 12
ONE = np.uint64(1)
trailing_zeros: Any = numbers.trailing_zeros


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

    In plain Python, for one row and one side::

        for position in occurrences(word):
            for distance, weight in enumerate(right, 1):
                if position + distance < end_of_span(position):
                    sums[slot_of[words[position + distance]]] += weight

    The rest is for speed. `slot_of` maps a word to its column, or to `columns` if it has none.
    `left[d - 1]` is the weight at distance d. A span counts `times` times, as in a resample.
    `span_table[p >> shift]` is a span at or before the one that holds position p. Indices are cast
    to unsigned, which spares Numba its test for negative ones.
    """
    to_right = np.uint64(columns + 1 if separate else 0)
    sums = np.zeros(2 * columns + 2 if separate else columns + 1)
    # Two levels of bits mark the slots in use, which are then read in order without sorting.
    used = np.zeros(len(sums) // 64 + 1, np.uint64)
    used_groups = np.zeros(len(used) // 64 + 1, np.uint64)
    lengths, totals = np.zeros(len(rows), np.int64), np.zeros(len(rows))
    filled = 0

    for row in range(len(rows)):
        if rows[row] < 0:
            continue
        for occurrence in range(offsets[rows[row]], offsets[rows[row] + 1]):
            # Waiting for memory would otherwise be most of the time.
            coming = np.int64(positions[min(occurrence + LOOK_AHEAD, len(positions) - 1)])
            prefetch(words, coming - min(len(left), 8))
            prefetch(words, coming + min(len(right), 8))
            position = np.int64(positions[occurrence])
            span = span_table[position >> shift]
            while span < len(ends) and ends[span] <= position:
                span += 1
            if span == len(ends) or position < starts[span]:
                continue
            repeats = float(times[span])
            for side in range(2):
                weights = right if side else left
                step = 1 if side else -1
                base = to_right if side else np.uint64(0)
                room = ends[span] - position - 1 if side else position - starts[span]
                distance = 0
                for away in range(1, (room if close_gaps else min(room, len(weights))) + 1):
                    column = slot_of[np.uint32(words[np.uint64(position + step * away)])]
                    if close_gaps:
                        if distance == len(weights):
                            break
                        if column == TRANSPARENT:
                            continue
                    slot = np.uint64(np.uint32(column)) + base
                    sums[slot] += weights[np.uint64(distance)] * repeats
                    used[slot >> np.uint64(6)] |= ONE << (slot & np.uint64(63))
                    used_groups[slot >> np.uint64(12)] |= ONE << (
                        (slot >> np.uint64(6)) & np.uint64(63)
                    )
                    distance += 1

        first, total = filled, 0.0
        for group in range(len(used_groups)):
            group_bits = used_groups[group]
            used_groups[group] = 0
            while group_bits:
                index = group * 64 + np.int64(trailing_zeros(group_bits))
                group_bits &= group_bits - ONE
                bits = used[index]
                used[index] = 0
                while bits:
                    place = index * 64 + np.int64(trailing_zeros(bits))
                    bits &= bits - ONE
                    count = sums[place]
                    sums[place] = 0
                    total += count
                    if count > 0 and count >= cutoff and place not in (columns, 2 * columns + 1):
                        out_columns[filled] = place - (place > columns)
                        out_counts[filled] = count
                        filled += 1
        lengths[row], totals[row] = filled - first, total
    return lengths, totals
