"""Contexts as the other words of the target's paragraph."""

from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Numbers, starts_of
from wslab._base.cache import cached
from wslab._base.errors import whole_number
from wslab._base.parallel import in_order
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import Spans, View, tally
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.weighting import Marginals

CELLS_PER_JOB = 2_000_000


@dataclass(frozen=True, repr=False)
class Paragraphs(Context):
    """The bag of words: every other token of the target's paragraph.

    A paragraph with the target twice and a context three times adds 6 to their cell.

    Parameters
    ----------
    longest
        A paragraph of more tokens is cut into equal pieces of at most so many; None cuts none.
        Pairs grow with the square of the length, so an unbroken chapter would outweigh the rest.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.count(ws.Corpus.from_texts(["x y. y\\nx z"]), ws.Paragraphs(), ["x"]).to_frame()
       x  y  z
    x  0  2  1
    """

    _: KW_ONLY
    longest: int | None = 200

    def __post_init__(self) -> None:
        if self.longest is not None:
            self.set_fields(longest=whole_number(self.longest, "The longest paragraph", 2))

    def reach(self) -> int:
        return self.longest or 10_000

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"longest": {**{str(n): n for n in (10, 25, 50, 100, 200, 1_000)}, "any": None}}

    @cached
    def _spans(self, view: View) -> Spans:
        paragraphs = view.spans("paragraph")
        if self.longest is None:
            return paragraphs
        lengths = paragraphs.ends - paragraphs.starts
        pieces = -(-lengths // self.longest)
        paragraph = np.repeat(np.arange(len(pieces)), pieces)
        starts, ends, times = (column[paragraph] for column in paragraphs)
        later = np.flatnonzero(paragraph[1:] == paragraph[:-1]) + 1
        cut = paragraph[later]
        starts[later] += lengths[cut] * (later - starts_of(pieces)[cut]) // pieces[cut]
        ends[later - 1] = starts[later]
        return Spans(starts, ends, times)

    @cached
    def _totals(self, view: View) -> Numbers:
        """For each word, how many other tokens stand in the paragraphs of its occurrences."""
        starts, ends, times = map(np.array, self._spans(view))
        others = (ends - starts - 1) * times
        return tally(view.layer.words, starts, ends, others, len(view.layer.alphabetical))

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view = corpus.view
        layer = view.layer
        ids = kept_words(view, cuts.min_count, cuts.stop_words)[: cuts.dims]
        column_of = np.full(len(layer.alphabetical), -1, np.int32)
        column_of[ids] = np.arange(len(ids))
        starts, ends, times = map(np.array, self._spans(view))
        totals = self._totals(view)
        row_totals = totals[rows] * (rows >= 0)
        room = np.minimum(row_totals, len(ids))

        def count_block(first: int, last: int) -> tuple[NDArray[Any], ...]:
            return _count_rows(
                rows[first:last], layer.words, layer.positions, layer.offsets, starts, ends, times,
                column_of, len(ids), float(cuts.cutoff), int(room[first:last].sum()),
            )  # fmt: skip

        marks = np.flatnonzero(np.diff(starts_of(room)[:-1] // CELLS_PER_JOB)) + 1
        blocks = in_order(count_block, pairwise([0, *marks, len(rows)]))
        counts, indices, lengths = map(np.concatenate, zip(*blocks, strict=True))
        row_starts = starts_of(lengths)
        matrix = sparse.csr_array(
            (counts, indices, row_starts.astype(np.int32) if len(counts) < 2**31 else row_starts),
            shape=(len(rows), len(ids)),
        )
        # The whole matrix is symmetric, so a word's total as a context is its total as a target.
        marginals = Marginals(
            row_totals.astype(float), totals[ids].astype(float), float(totals.sum())
        )
        return Counts(matrix, pd.Index(layer.vocabulary[ids], dtype=object), marginals)

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view = corpus.view
        reach = len(view.layer.words)
        pairs = concordance.near(
            view, word, view.require(column), (reach, reach), self._spans(view)
        )
        return concordance.lines(view, *pairs, n)


@numba.njit(cache=True, nogil=True)
def _count_rows(
    rows: Numbers,
    words: NDArray[np.int32],
    positions: NDArray[Any],
    offsets: Numbers,
    starts: Numbers,
    ends: Numbers,
    times: Numbers,
    column_of: NDArray[np.int32],
    columns: int,
    cutoff: float,
    room: int,
) -> tuple[Numbers, NDArray[np.int32], Numbers]:
    """The rows' counts and columns in CSR order, and their lengths.

    A paragraph is read once for a row, however often it holds the word.
    """
    counts, indices = np.empty(room, np.int64), np.empty(room, np.int32)
    lengths, filled = np.zeros(len(rows), np.int64), 0
    sums, used = np.zeros(columns, np.int64), np.empty(columns, np.int32)
    for row, word in enumerate(rows):
        if word < 0:
            continue
        used_count, span, occurrence = 0, 0, offsets[word]
        while occurrence < offsets[word + 1]:
            position = np.int64(positions[occurrence])
            reach = 16  # a common word's next paragraph is near, and still in the cache
            while span + reach < len(ends) and ends[span + reach] <= position:
                span, reach = span + reach, 2 * reach
            span += int(np.searchsorted(ends[span : span + reach], position, side="right"))
            if span == len(ends):
                break
            if position < starts[span]:
                occurrence += 1
                continue
            occurrences = 0
            while occurrence < offsets[word + 1] and positions[occurrence] < ends[span]:
                occurrences, occurrence = occurrences + 1, occurrence + 1
            for other in words[starts[span] : ends[span]]:
                column, pairs = column_of[other], occurrences - (other == word)
                if column >= 0 and pairs:
                    if not sums[column]:
                        used[used_count] = column
                        used_count += 1
                    sums[column] += pairs * times[span]
        for column in np.sort(used[:used_count]):
            if sums[column] >= cutoff:
                counts[filled], indices[filled] = sums[column], column
                filled += 1
                lengths[row] += 1
            sums[column] = 0
    return counts[:filled].copy(), indices[:filled].copy(), lengths
