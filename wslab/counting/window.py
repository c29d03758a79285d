"""Contexts as the words in a window around the target."""

from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray
from scipy import sparse

from wslab._base import memory
from wslab._base.arrays import Floats, Matrix, Numbers, stacked, starts_of
from wslab._base.cache import cached
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.parallel import in_order
from wslab.cooccurrence import SHAPES, window_weights
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import View
from wslab.counting import kernel
from wslab.counting.context import BYTES_PER_CELL, Context, Counts, Cuts, kept_words, stop_ids
from wslab.weighting import Marginals

SIDES = ("both", "left", "right", "separate")
BOUNDARIES = ("document", "paragraph", "sentence")
WIDEST = 100_000
VISITS_PER_JOB = 2_000_000


@dataclass(frozen=True, repr=False)
class Window(Context):
    """The words around a target.

    Parameters
    ----------
    size
        Words on each side, or `(left, right)`.
    side
        `both` (L+R), `left`, `right`, or `separate` (L&R: columns `L:word` and `R:word`).
    shape
        The weight at distance d on a side of size s: `flat` 1, `triangular` s+1-d,
        `inverse-ramp` d, `harmonic` 1/d; `offset` is flat from 2 to s+1.
    boundary
        A window stays within its `document`, `paragraph` or `sentence`.
    close_gaps
        Whether stop words give up their places in the window.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.Window((10, 5), side="separate")
    ws.Window((10, 5), side='separate')
    """

    size: int | tuple[int, int] = 2
    side: str = field(default="both", metadata={"bare": False})
    _: KW_ONLY
    shape: str = "flat"
    boundary: str = "document"
    close_gaps: bool = False

    adds_up = True

    def __post_init__(self) -> None:
        if isinstance(self.size, tuple | list) and len(self.size) == 2:
            self.set_fields(size=tuple(whole_number(n, "A side of a window", 0) for n in self.size))
        else:
            self.set_fields(size=whole_number(self.size, "A window's size"))
        self.set_fields(shape=str(self.shape).replace("_", "-").replace(" ", "-"))
        check_name(self.side, SIDES, "window side")
        check_name(self.shape, SHAPES, "window shape")
        check_name(self.boundary, BOUNDARIES, "window boundary")
        if not 0 < max(self.sizes()) <= WIDEST:
            raise WslabError(f"A window needs from 1 to {WIDEST:,} words on a side that it counts.")

    def sizes(self) -> tuple[int, int]:
        left, right = self.size if isinstance(self.size, tuple) else (self.size, self.size)
        return (0 if self.side == "right" else left), (0 if self.side == "left" else right)

    def reach(self) -> int:
        return sum(self.sizes())

    def most_columns(self, view: View, cuts: Cuts) -> int:
        return min(super().most_columns(view, cuts), 2 * len(view.at_least(cuts.min_count)))

    def _weights(self) -> list[Floats]:
        return [np.array(window_weights(size, self.shape)) for size in self.sizes()]

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view = corpus.view
        separate = self.side == "separate"
        columns = _columns(view, cuts._replace(cutoff=0), separate, self.close_gaps)
        left, right = self._weights()
        layer = view.layer
        # Numba would compile the kernel anew for each mix of writable and read-only arrays.
        starts, ends, times = (as_strided(a, writeable=False) for a in view.spans(self.boundary))
        span_table, shift = _span_table(view, self.boundary)

        visits = (layer.offsets[rows + 1] - layer.offsets[rows]) * (rows >= 0)
        visits *= len(left) + len(right)
        room, totals = np.minimum(visits, len(columns.labels)), np.zeros(len(rows))

        def count_block(first: int, last: int) -> Matrix:
            cells = int(room[first:last].sum())
            indices, counts = np.empty(cells, np.int32), np.empty(cells)
            lengths, totals[first:last] = kernel.count_rows(
                rows[first:last], layer.words, layer.positions, layer.offsets,
                starts, ends, times, span_table, shift, columns.slot_of, len(columns.ids),
                separate, bool(self.close_gaps), left, right, float(cuts.cutoff), indices, counts,
            )  # fmt: skip
            filled = int(lengths.sum())
            indices.resize(filled, refcheck=False)
            counts.resize(filled, refcheck=False)
            row_starts = starts_of(lengths).astype(np.int32)
            shape = last - first, len(columns.labels)
            return sparse.csr_array((counts, indices, row_starts), shape)

        # A frequent word keeps one thread busy for long, so jobs are cut by work, not by rows.
        per_job = min(VISITS_PER_JOB, max(200_000, int(visits.sum()) // 8))
        marks = np.flatnonzero(np.diff(starts_of(visits)[:-1] // per_job)) + 1
        jobs = list(zip([0, *marks], [*marks, len(rows)], strict=True))
        blocks = in_order(count_block, jobs) if marks.size else [count_block(*jobs[0])]
        most = min(int(room.sum()), memory.budget() // 2 // BYTES_PER_CELL)
        matrix = stacked(blocks, most, float if self.shape == "harmonic" else np.int64)
        # C/N is a context's share of the corpus, so a row does not depend on the other rows.
        sides = [left.sum(), right.sum()] if separate else [left.sum() + right.sum()]
        marginals = Marginals(
            totals,
            np.outer(sides, view.frequencies[columns.ids]).ravel(),
            float(columns.tokens * sum(sides)),
        )
        return Counts(matrix, columns.labels, marginals)

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view = corpus.view
        left, right = map(len, self._weights())
        if self.side == "separate" and column[:2] in ("L:", "R:"):
            left, right = (left, 0) if column[0] == "L" else (0, right)
            column = column[2:]
        gaps = stop_ids(view, cuts.stop_words) if self.close_gaps else None
        skip = int(self.shape == "offset")
        other = view.require(column)
        pairs = concordance.near(view, word, other, (left, right), self.boundary, skip, gaps)
        return concordance.lines(view, *pairs, n)


class _Columns(NamedTuple):
    ids: Numbers
    labels: pd.Index
    slot_of: NDArray[np.int32]
    tokens: int


@cached
def _columns(view: View, cuts: Cuts, separate: bool, close_gaps: bool) -> _Columns:
    ids = kept_words(view, cuts.min_count, cuts.stop_words)[: cuts.dims]
    slot_of = np.full(len(view.frequencies), len(ids), np.int32)
    slot_of[ids] = np.arange(len(ids))
    tokens = view.size
    if close_gaps:
        stopped = stop_ids(view, cuts.stop_words)
        slot_of[stopped] = kernel.TRANSPARENT
        tokens -= int(view.frequencies[stopped].sum())
    words = view.layer.vocabulary[ids]
    labels = np.concatenate(["L:" + words, "R:" + words]) if separate else words
    return _Columns(ids, pd.Index(labels, dtype=object), slot_of, tokens)


@cached
def _span_table(view: View, boundary: str) -> tuple[Numbers, int]:
    """A table that leads from a position to its span in a step or two, and its bit shift."""
    ends, length = view.spans(boundary).ends, len(view.layer.words)
    shift = max(6, (length // len(ends)).bit_length() - 2)
    return np.searchsorted(ends, np.arange(0, length, 1 << shift), "right"), shift
