"""Sub-corpora as stretches of a store, so that nothing is encoded twice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wslab._base.arrays import Numbers


class Spans(NamedTuple):
    """Rising, disjoint, half-open stretches, each taken `times` times."""

    starts: Numbers
    ends: Numbers
    times: Numbers

    def cut_at(self, marks: Numbers) -> "Spans":
        """The same stretches, split at the rising `marks`."""
        first = np.searchsorted(marks, self.starts, side="right")
        inside = np.maximum(np.searchsorted(marks, self.ends, side="left") - first, 0)
        span = np.repeat(np.arange(len(first)), inside + 1)
        opens = np.cumsum(inside + 1) - inside - 1
        mark = np.arange(len(span)) - opens[span] + first[span]
        starts = marks[np.clip(mark - 1, 0, len(marks) - 1)]
        ends = marks[np.minimum(mark, len(marks) - 1)]
        starts[opens], ends[opens + inside] = self.starts, self.ends
        return Spans(starts, ends, self.times[span])

    def pieces(self, marks: Numbers) -> tuple["Spans", Numbers]:
        """As `cut_at`, with the number of the mark at or before each piece."""
        pieces = self.cut_at(marks)
        return pieces, np.searchsorted(marks, pieces.starts, side="right") - 1

    def weighted(self, marks: Numbers, times: NDArray[np.integer] | NDArray[np.bool_]) -> "Spans":
        """Take what lies between `marks[i]` and `marks[i + 1]` `times[i]` times."""
        pieces, numbers = self.pieces(marks)
        total = pieces.times * times[numbers]
        return pieces._replace(times=total).taken(total > 0)

    def taken(self, which: Numbers | NDArray[np.bool_]) -> "Spans":
        """Some of the stretches, by a mask or by rising numbers."""
        starts, ends, total = (each[which] for each in self)
        # Neighbours merge, or windows would stop at a seam that is not in the text.
        opens = np.ones(len(starts), bool)
        opens[1:] = (starts[1:] != ends[:-1]) | (total[1:] != total[:-1])
        return Spans(starts[opens], ends[np.roll(opens, -1)], total[opens])

    def in_tokens(self, sentence_starts: Numbers) -> "Spans":
        """Stretches of sentences as stretches of a layer's tokens."""
        return Spans(sentence_starts[self.starts], sentence_starts[self.ends], self.times)

    def times_at(self, points: Numbers) -> Numbers:
        """How often each point is taken; 0 outside."""
        span = np.maximum(np.searchsorted(self.starts, points, side="right") - 1, 0)
        return self.times[span] * ((self.starts[span] <= points) & (points < self.ends[span]))

    def hold(self, starts: Numbers, ends: Numbers) -> NDArray[np.bool_]:
        """For each of some other stretches, whether it lies within one of these."""
        span = np.minimum(np.searchsorted(self.ends, ends), len(self.ends) - 1)
        return (self.starts[span] <= starts) & (ends <= self.ends[span])

    def size(self) -> int:
        return int((self.ends - self.starts) @ self.times)
