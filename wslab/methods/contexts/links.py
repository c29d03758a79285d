"""Contexts as the next content word and the way to it: a sketch of syntax that needs no parser."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, whole_number
from wslab._base.spelling import as_words
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, checked_cuts, kept_words, stop_ids
from wslab.weighting import Marginals

CONNECTIVES = (
    *("and", "or", "of", "in", "to", "with", "for", "on", "by", "from"),
    *("at", "as", "be", "into", "that", "about"),
)
MOST_CONNECTIVES = 50
MOST_WORDS = 100_000  # the commonest, as contexts
CONTENT, OTHER = 0, 1  # kinds of word, and of link; connective number i is 2 + i
CELLS_AT_ONCE = 4_000_000


class _Columns(NamedTuple):
    """A context's code is (2 · link + side) · len(ids) + the place of its word in `ids`."""

    ids: Numbers
    place_of: NDArray[np.int32]  # by word id
    column_of: NDArray[np.int32]  # by code
    labels: pd.Index
    totals: Numbers
    total: int


@dataclass(frozen=True, repr=False)
class Links(Context):
    """The nearest content word on each side in the sentence, with the first connective between.

    In *cups of tea*, `cups` has the context `R:of:tea` and `tea` has `L:of:cups`. The link is empty
    between adjacent words, and `…` across other function words, as in *drink the tea*.

    Parameters
    ----------
    connectives
        The words that name a link. They count as function words.
    function_words
        The words that a link passes over: `"english"`, a list, or so many commonest words.
    longest
        The most function words in a link.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["Drink a cup of the tea."])
    >>> ws.count(toy, ws.Links()).top_contexts("cup")
         context  weight
    0  L:…:drink       1
    1   R:of:tea       1
    """

    _: KW_ONLY
    connectives: Iterable[str] = CONNECTIVES
    function_words: Any = "english"
    longest: int = 3

    adds_up = True

    def __post_init__(self) -> None:
        connectives = tuple(dict.fromkeys(as_words(self.connectives)))
        if len(connectives) > MOST_CONNECTIVES:
            raise WslabError(
                f"Give at most {MOST_CONNECTIVES} connectives, not {len(connectives)}."
            )
        self.set_fields(
            connectives=connectives,
            function_words=checked_cuts(None, 1, self.function_words, 0).stop_words,
            longest=whole_number(self.longest, "The longest link", 0),
        )

    def reach(self) -> int:
        return 2

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"longest": {str(n): n for n in range(6)}}

    @cached
    def _kinds(self, view: View) -> NDArray[np.int8]:
        kinds = np.zeros(len(view.layer.alphabetical), np.int8)
        kinds[stop_ids(view, self.function_words)] = OTHER
        for kind, word in enumerate(self.connectives, 2):
            kinds[stop_ids(view, (word,))] = kind
        return kinds

    def _columns(self, corpus: Corpus, cuts: Cuts) -> _Columns:
        """A resample keeps the columns of its original, and their totals."""
        return self._commonest((corpus.original or corpus).view, cuts._replace(cutoff=0))

    @cached
    def _commonest(self, view: View, cuts: Cuts) -> _Columns:
        """The commonest contexts and their totals, from one pass over the corpus."""
        kinds, names = self._kinds(view), np.array(["", "…", *self.connectives], object)
        ids = kept_words(view, cuts.min_count, cuts.stop_words)[:MOST_WORDS]
        place_of = np.full(len(kinds), -1, np.int32)
        place_of[ids] = np.arange(len(ids))
        totals = np.zeros(2 * len(names) * len(ids), np.int64)
        starts, ends, times = map(np.array, view.spans("sentence"))
        total = _tally(
            view.layer.words, starts, ends, times, kinds, self.longest, place_of, len(ids),
            totals,
        )  # fmt: skip
        attested = np.flatnonzero(totals)
        codes = attested[np.argsort(-totals[attested], kind="stable")][: cuts.dims]
        column_of = np.full(len(totals), -1, np.int32)
        column_of[codes] = np.arange(len(codes))
        way, place = np.divmod(codes, max(1, len(ids)))
        sides = np.array(["L:", "R:"], object)[way % 2]
        labels = pd.Index(sides + names[way // 2] + ":" + view.layer.vocabulary[ids[place]], object)
        return _Columns(ids, place_of, column_of, labels, totals[codes], total)

    def _linked(self, view: View, columns: _Columns, at: Numbers) -> tuple[Numbers, ...]:
        """For each position and side, the partner's position and the column, or -1; and weights."""
        spans = view.spans("sentence")
        span = np.searchsorted(spans.ends, at, side="right")
        partners, codes = _links(
            at, spans.starts[span], spans.ends[span], view.layer.words, self._kinds(view),
            self.longest, columns.place_of, len(columns.ids),
        )  # fmt: skip
        column_ids = np.full(codes.shape, -1)
        column_ids[codes >= 0] = columns.column_of[codes[codes >= 0]]
        return partners, column_ids, spans.times[span]

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        columns = self._columns(corpus, cuts)
        width, totals = len(columns.labels), np.zeros(len(rows))
        cells, counts = [], []
        for row, word in enumerate(rows):
            at = corpus.view.occurrences(word) if word >= 0 else np.zeros(0, np.int64)
            sums = np.zeros(width)
            for first in range(0, len(at), CELLS_AT_ONCE):
                partners, column_ids, times = self._linked(
                    corpus.view, columns, at[first:][:CELLS_AT_ONCE]
                )
                totals[row] += (partners >= 0).sum(axis=1) @ times
                np.add.at(
                    sums,
                    column_ids[column_ids >= 0],
                    np.repeat(times, (column_ids >= 0).sum(axis=1)),
                )
            cells.append(np.flatnonzero(sums >= max(cuts.cutoff, 1)).astype(np.int32))
            counts.append(sums[cells[-1]].astype(np.int64))
        starts = np.cumsum([0, *map(len, cells)])
        filled = (np.concatenate([*per_row, np.zeros(0, np.int32)]) for per_row in (counts, cells))
        matrix = sparse.csr_array((*filled, starts), shape=(len(rows), width), dtype=np.int64)
        marginals = Marginals(totals, columns.totals.astype(float), float(columns.total))
        return Counts(matrix, columns.labels, marginals)

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view = corpus.view
        columns, at = self._columns(corpus, cuts), view.occurrences(word)
        partners, column_ids, _ = self._linked(view, columns, at)
        occurrence, side = np.nonzero(column_ids == columns.labels.get_loc(column))
        return concordance.lines(view, at[occurrence], partners[occurrence, side], n)


@numba.njit(cache=True, nogil=True, inline="always")
def _link(
    at: int, side: int, start: int, end: int, words: Any, kinds: Any, longest: int
) -> tuple[int, int]:
    """The position of the nearest content word on one side, or -1, and the link to it."""
    step, link = 2 * side - 1, CONTENT
    for distance in range(1, longest + 2):
        other = at + step * distance
        if not start <= other < end:
            break
        kind = int(kinds[words[other]])
        if kind == CONTENT:
            return other, link
        if link <= OTHER or (side == 0 and kind > OTHER):  # the first in reading order
            link = kind
    return -1, CONTENT


@numba.njit(cache=True, nogil=True)
def _links(
    at: Numbers, starts: Numbers, ends: Numbers, words: Any, kinds: Any, longest: int,
    place_of: Any, places: int,
) -> tuple[Numbers, Numbers]:  # fmt: skip
    partners, codes = np.full((len(at), 2), -1), np.full((len(at), 2), -1)
    for i in range(len(at)):
        for side in range(2):
            other, link = _link(at[i], side, starts[i], ends[i], words, kinds, longest)
            partners[i, side] = other
            if other >= 0 and place_of[words[other]] >= 0:
                codes[i, side] = (2 * link + side) * places + place_of[words[other]]
    return partners, codes


@numba.njit(cache=True, nogil=True)
def _tally(
    words: Any, starts: Numbers, ends: Numbers, times: Numbers, kinds: Any, longest: int,
    place_of: Any, places: int, totals: Numbers,
) -> int:  # fmt: skip
    """Add up each context of the content words, and return the number of all their links."""
    total = 0
    for span in range(len(starts)):
        for at in range(starts[span], ends[span]):
            for side in range(2 if kinds[words[at]] == CONTENT else 0):
                other, link = _link(at, side, starts[span], ends[span], words, kinds, longest)
                if other >= 0:
                    total += times[span]
                    if place_of[words[other]] >= 0:
                        totals[(2 * link + side) * places + place_of[words[other]]] += times[span]
    return total
