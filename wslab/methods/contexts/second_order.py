"""Contexts as the context words of a target's context words."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base import arrays
from wslab._base.arrays import Matrix, Numbers
from wslab._base.cache import cached
from wslab._base.errors import whole_number
from wslab._base.products import product
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.counting.window import Window
from wslab.weighting import Marginals

COLUMNS_AT_ONCE = 512
LINKS_AT_ONCE = 500


@dataclass(frozen=True, repr=False)
class SecondOrder(Context):
    """The words around the words around a target (Schütze 1998).

    A cell is the sum, over the linking words w, of O(target, w)·O(w, context), where O counts
    a flat window. The matrix is dense, so keep `dims` to a few thousand. Marginals are the true
    totals of these paths, so a row depends on the stop words, which are no links.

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

    @cached
    def _second_step(self, corpus: Corpus, cuts: Cuts) -> tuple[Matrix, pd.Index, Marginals]:
        """The links' rows, the columns, and the totals of links and paths."""
        view = corpus.view
        kept = kept_words(view, cuts.min_count, cuts.stop_words)[: cuts.dims]
        places = pd.Index(view.ranking).get_indexer(pd.Index(kept))
        links = kept_words(view, 1, cuts.stop_words)[: self.links]
        cells, leaving, arriving = [], [], []
        # Whole rows are large, so they are counted and cut a share at a time.
        for share in np.array_split(links, len(links) // LINKS_AT_ONCE or 1):
            matrix, words, totals = self._window().count(corpus, share, Cuts())
            cells.append(matrix[:, places].astype(float))
            leaving.append(totals.rows)
            # The window is symmetric, so a link's row also tells how often each target reaches it.
            arriving.append(
                arrays.row_sums(arrays.apply(lambda x: x * (x >= self.min_link), matrix))
            )
        second, reached = sparse.vstack(cells, "csr").tocsc(), np.concatenate(arriving)
        of_links = np.concatenate(leaving)
        return (
            second,
            words[places],
            Marginals(of_links, reached @ second, float(reached @ of_links)),
        )

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        width = len(kept_words(corpus.view, cuts.min_count, cuts.stop_words)[: cuts.dims])
        arrays.check_fits(len(rows), width, "A second-order space", "use fewer targets or dims")
        to_links = Cuts(self.links, 1, cuts.stop_words, self.min_link)
        first = self._window().count(corpus, rows, to_links).matrix.astype(float)
        second, columns, totals = self._second_step(corpus, cuts._replace(cutoff=0))
        matrix = np.empty((len(rows), width), np.int64)
        for start in range(0, width, COLUMNS_AT_ONCE):
            strip = slice(start, start + COLUMNS_AT_ONCE)
            # Sparse times sparse is far slower when the result is dense.
            paths = product(first, second[:, strip].toarray())
            matrix[:, strip] = paths * (paths >= cuts.cutoff)
        return Counts(matrix, columns, totals._replace(rows=first @ totals.rows))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        """No one line shows such a cell, so these show both steps through its heaviest link."""
        view, window = corpus.view, self._window()
        ends = np.array([word, view.require(column)])
        to_links, labels, _ = window.count(corpus, ends, Cuts(self.links, 1, cuts.stop_words))
        there, back = to_links.toarray()
        paths = there * (there >= self.min_link) * back
        if not paths.any():
            return concordance.lines(view, np.zeros(0, np.int64))
        link = labels[paths.argmax()]
        halves = (None, None) if n is None else (n - n // 2, n // 2)
        steps = [
            window.lines(corpus, word, link, cuts, halves[0]),
            window.lines(corpus, view.require(link), column, cuts, halves[1]),
        ]
        lines = pd.concat(steps, ignore_index=True)
        lines.attrs = {"matches": sum(s.attrs["matches"] for s in steps), "link": link}
        return lines
