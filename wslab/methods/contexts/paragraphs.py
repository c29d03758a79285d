"""Contexts as the other words of the target's paragraph."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numba
import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import whole_number
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import Spans, View, tally
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.methods.contexts import cells
from wslab.weighting import Marginals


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
        lengths = paragraphs.ends - paragraphs.starts
        pieces = -(-lengths // (self.longest or len(view.layer.words)))  # rounded up
        paragraph, piece = cells.numbered(pieces)
        first, length, n = paragraphs.starts[paragraph], lengths[paragraph], pieces[paragraph]
        starts, ends = first + length * piece // n, first + length * (piece + 1) // n
        return Spans(starts, ends, paragraphs.times[paragraph])

    @cached
    def _totals(self, view: View) -> Numbers:
        """For each word, how many other tokens stand in the paragraphs of its occurrences."""
        starts, ends, times = self._spans(view)
        others = (ends - starts - 1) * times
        return tally(view.layer.words, starts, ends, others, len(view.layer.alphabetical))

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view = corpus.view
        spans, totals = self._spans(view), self._totals(view)
        ids = kept_words(view, cuts.min_count, cuts.stop_words)[: cuts.dims]
        column_of = np.full(len(totals), -1, np.int32)
        column_of[ids] = np.arange(len(ids))
        most_cells, paragraphs = np.minimum(totals, len(ids)), np.arange(len(spans.ends))

        def count_batch(words: Numbers) -> cells.Rows:
            inside, _ = cells.in_spans(view, spans, paragraphs, len(paragraphs), words)
            parts = _add_paragraphs(
                words, inside.indptr, inside.indices, inside.data, view.layer.words, *spans,
                column_of, len(ids), most_cells[words].sum(),
            )  # fmt: skip
            batch = sparse.csr_array(parts, (len(words), len(ids)))
            return batch, (totals[words] * (words >= 0)).astype(float)

        matrix, row_totals = cells.in_batches(count_batch, view, rows, cuts, most_cells[rows])
        # The whole matrix is symmetric, so a word's total as a context is its total as a target.
        marginals = Marginals(row_totals, totals[ids].astype(float), float(totals.sum()))
        return Counts(matrix, pd.Index(view.layer.vocabulary[ids], dtype=object), marginals)

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view, reach = corpus.view, (len(corpus.view.layer.words),) * 2
        pairs = concordance.near(view, word, view.require(column), reach, self._spans(view))
        return concordance.lines(view, *pairs, n)


@numba.njit(cache=True, nogil=True)
def _add_paragraphs(
    rows: Numbers, indptr: Numbers, paragraphs: Numbers, occurrences: Numbers, words: Any,
    starts: Numbers, ends: Numbers, times: Numbers, column_of: Any, width: int, room: int,
) -> tuple[Numbers, Any, Any]:  # fmt: skip
    """From a CSR array of words by paragraphs, that of words by the paragraphs' other tokens."""
    counts, columns = np.empty(room, np.int64), np.empty(room, np.int32)
    sums, row_starts, filled = np.zeros(width, np.int64), np.zeros(len(rows) + 1, np.int32), 0
    for row, word in enumerate(rows):
        for cell in range(indptr[row], indptr[row + 1]):
            span = paragraphs[cell]
            for other in words[starts[span] : ends[span]]:
                column, pairs = column_of[other], occurrences[cell] - times[span] * (other == word)
                if column >= 0 and pairs:
                    if not sums[column]:
                        columns[filled] = column
                        filled += 1
                    sums[column] += pairs
        columns[row_starts[row] : filled].sort()
        for cell in range(row_starts[row], filled):
            counts[cell], sums[columns[cell]] = sums[columns[cell]], 0
        row_starts[row + 1] = filled
    return counts[:filled].copy(), columns[:filled].copy(), row_starts
