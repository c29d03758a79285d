"""Contexts as the context words of a target's context words."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wslab._base import arrays
from wslab._base.arrays import Floats, Matrix, Numbers
from wslab._base.cache import cached
from wslab._base.errors import whole_number
from wslab._base.parallel import in_order
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.counting.window import Window
from wslab.weighting import Marginals

COLUMNS_AT_ONCE = 64  # so many columns of all the links' rows stay in the processor's cache
LINKS_AT_ONCE = 500


class _Links(NamedTuple):
    """The second step: the first-order rows of the words that link a target to a context."""

    by_column: Matrix
    columns: pd.Index
    leaving: Floats  # each link's row total, before any cut
    arriving: Floats  # how often any target reaches it


@dataclass(frozen=True, repr=False)
class SecondOrder(Context):
    """The words around the words around a target (Schütze 1998).

    A cell is the sum, over the linking words w, of O(target, w)·O(w, context), where O counts
    a flat window. The matrix is dense, so keep `dims` to a few thousand.

    Parameters
    ----------
    size, boundary
        The window of both steps, as in `Window`.
    links
        How many of the commonest words, after stop words, may link a target to a context.
    min_link
        How often a linking word must occur with the target.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.count(ws.Corpus.from_texts(["x y", "y z"]), ws.SecondOrder(1), ["x"]).to_frame()
       y  x  z
    x  0  1  1
    """

    size: int = 2
    _: KW_ONLY
    links: int = 5_000
    min_link: int = 1
    boundary: str = "document"

    def __post_init__(self) -> None:
        self.set_fields(
            size=whole_number(self.size, "A second-order window's size"),
            links=whole_number(self.links, "The number of linking words"),
            min_link=whole_number(self.min_link, "min_link"),
        )
        self._window()

    def _window(self) -> Window:
        return Window(self.size, boundary=self.boundary)

    def _link_ids(self, view: View, cuts: Cuts) -> Numbers:
        return kept_words(view, 1, cuts.stop_words)[: self.links]

    @cached
    def _second_step(self, corpus: Corpus, cuts: Cuts) -> _Links:
        view = corpus.view
        kept = kept_words(view, cuts.min_count, cuts.stop_words)[: cuts.dims]
        places = pd.Index(view.ranking).get_indexer(pd.Index(kept))
        links, cells, leaving, arriving = self._link_ids(view, cuts), [], [], []
        # Whole rows are large, so they are counted and cut a share at a time.
        for share in np.array_split(links, len(links) // LINKS_AT_ONCE or 1):
            matrix, words, totals = self._window().count(corpus, share, Cuts())
            # The window is symmetric, so a link's row also tells how often each target reaches it.
            reached = arrays.apply(lambda x: x * (x >= self.min_link), matrix)
            cells.append(matrix[:, places])
            leaving.append(totals.rows)
            arriving.append(arrays.row_sums(reached))
        by_column = sparse.vstack(cells, "csr").tocsc()
        return _Links(by_column, words[places], np.concatenate(leaving), np.concatenate(arriving))

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        width = len(kept_words(corpus.view, cuts.min_count, cuts.stop_words)[: cuts.dims])
        arrays.check_fits(len(rows), width, "A second-order space", "use fewer targets or dims")
        to_links = Cuts(self.links, 1, cuts.stop_words, self.min_link)
        first = self._window().count(corpus, rows, to_links).matrix
        links = self._second_step(corpus, cuts._replace(cutoff=0))
        matrix = np.zeros((len(rows), width), np.int64)
        cells = first.indptr.astype(np.int64), first.indices.astype(np.int32), first.data
        second = links.by_column

        def fill(start: int) -> None:
            starts = second.indptr[start : start + COLUMNS_AT_ONCE + 1].astype(np.int64)
            _add_paths(*cells, starts, second.indices, second.data, second.shape[0], matrix, start)

        list(in_order(fill, ((start,) for start in range(0, width, COLUMNS_AT_ONCE))))
        if cuts.cutoff:
            matrix[matrix < cuts.cutoff] = 0
        totals = first @ links.leaving, links.arriving @ second, links.arriving @ links.leaving
        return Counts(matrix, links.columns, Marginals(totals[0], totals[1], float(totals[2])))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        """No one line shows such a cell, so these show both steps through its heaviest link."""
        view = corpus.view
        window, other = self._window(), view.require(column)
        ends = np.array([word, other])
        to_links, labels, _ = window.count(corpus, ends, Cuts(self.links, 1, cuts.stop_words))
        there, back = to_links.toarray()
        paths = there * (there >= self.min_link) * back
        if not paths.any():
            return concordance.lines(view, np.zeros(0, np.int64))
        link = int(paths.argmax())
        halves = (None, None) if n is None else (n - n // 2, n // 2)
        steps = [
            window.lines(corpus, word, labels[link], cuts, halves[0]),
            window.lines(corpus, self._link_ids(view, cuts)[link], column, cuts, halves[1]),
        ]
        lines = pd.concat(steps, ignore_index=True)
        lines.attrs = {"matches": sum(s.attrs["matches"] for s in steps), "link": labels[link]}
        return lines


@numba.njit(cache=True, nogil=True)
def _add_paths(
    row_starts: Numbers,
    links: NDArray[np.int32],
    counts: Numbers,
    column_starts: Numbers,
    column_links: NDArray[Any],
    column_counts: Numbers,
    link_count: int,
    out: Numbers,
    first_column: int,
) -> None:
    """A few columns of CSR times CSC. SciPy's product is far slower when the result is dense."""
    width = len(column_starts) - 1
    block, sums = np.zeros((link_count, COLUMNS_AT_ONCE)), np.zeros(COLUMNS_AT_ONCE)
    for column in range(width):
        for cell in range(column_starts[column], column_starts[column + 1]):
            block[column_links[cell], column] = column_counts[cell]
    for row in range(len(row_starts) - 1):
        sums[:] = 0
        for cell in range(row_starts[row], row_starts[row + 1]):
            onward, times = block[links[cell]], float(counts[cell])
            for column in range(len(sums)):
                sums[column] += times * onward[column]
        for column in range(width):
            out[row, first_column + column] = sums[column]
