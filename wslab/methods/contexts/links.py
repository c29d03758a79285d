"""Contexts as the next content word and the way to it: a sketch of syntax that needs no parser."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base.arrays import Floats, Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, whole_number
from wslab._base.spelling import as_words
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, checked_cuts, kept_words, stop_ids
from wslab.methods.contexts import cells
from wslab.weighting import Marginals

CONNECTIVES = (
    *("and", "or", "of", "in", "to", "with", "for", "on", "by", "from"),
    *("at", "as", "be", "into", "that", "about"),
)
MOST_CONNECTIVES = 50
MOST_WORDS = 100_000  # the commonest, as contexts
CONTENT, OTHER = 0, 1  # kinds of word, and of link; connective number i is 2 + i
SIDES = np.array(["L:", "R:"], object)


@dataclass(frozen=True, repr=False)
class Links(Context):
    """The nearest content word on each side in the sentence, with the first connective between.

    In *cups of tea*, `cups` has the context `R:of:tea` and `tea` has `L:of:cups`. The link is empty
    between adjacent words, and `…` across other function words, as in *drink the tea*. A context's
    word is one of the 100,000 commonest. The defaults are for English.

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
        self.set_fields(
            connectives=tuple(dict.fromkeys(as_words(self.connectives))),
            function_words=checked_cuts(None, 1, self.function_words, 0).stop_words,
            longest=whole_number(self.longest, "The longest link", 0),
        )
        if len(list(self.connectives)) > MOST_CONNECTIVES:
            raise WslabError(f"Give at most {MOST_CONNECTIVES} connectives.")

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

    @cached
    def _columns(self, view: View, cuts: Cuts) -> tuple[Any, Any, pd.Index, Floats, float]:
        """The commonest contexts, from one pass over the corpus.

        It gives each word's place among the kept words, a table of columns by link, side and
        place, the columns' labels and totals, and the number of all links. A word that is not
        kept has the place -1, where every column is -1.
        """
        kinds, names = self._kinds(view), np.array(["", "…", *self.connectives], object)
        ids = kept_words(view, cuts.min_count, cuts.stop_words)[:MOST_WORDS]
        place_of = np.full(len(kinds), -1, np.int32)
        place_of[ids] = np.arange(len(ids))
        totals = np.zeros((len(names), 2, len(ids) + 1), np.int64)
        _tally(view.layer.words, *view.spans("sentence"), kinds, self.longest, place_of, totals)
        seen = np.nonzero(totals[:, :, :-1])
        commonest = np.argsort(-totals[seen], kind="stable")[: cuts.dims]
        link, side, place = kept = tuple(axis[commonest] for axis in seen)
        column_of = np.full(totals.shape, -1, np.int32)
        column_of[kept] = np.arange(len(commonest))
        labels = SIDES[side] + names[link] + ":" + view.layer.vocabulary[ids[place]]
        return (
            place_of,
            column_of,
            pd.Index(labels, object),
            totals[kept].astype(float),
            float(totals.sum()),
        )

    def _linked(self, corpus: Corpus, at: Numbers, cuts: Cuts) -> tuple[Numbers, ...]:
        """For each link of these positions: its index in `at`, its other end, column and weight."""
        view, spans = corpus.view, corpus.view.spans("sentence")
        # A resample keeps the columns of its original, and their totals.
        place_of, column_of, *_ = self._columns(view.original or view, cuts._replace(cutoff=0))
        return _links(
            at, view.layer.words, *spans, self._kinds(view), self.longest, place_of, column_of
        )

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view = corpus.view
        _, _, labels, totals, total = self._columns(view.original or view, cuts._replace(cutoff=0))

        def count_batch(words: Numbers) -> cells.Rows:
            row, at = cells.occurrences(view, words)
            index, _, columns, times = self._linked(corpus, at, cuts)
            return cells.of_pairs(row[index], columns, times, (len(words), len(labels)))

        matrix, row_totals = cells.in_batches(count_batch, view, rows, cuts)
        return Counts(matrix, labels, Marginals(row_totals, totals, total))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view, at = corpus.view, corpus.view.occurrences(word)
        _, _, labels, *_ = self._columns(view.original or view, cuts._replace(cutoff=0))
        index, partners, columns, _ = self._linked(corpus, at, cuts)
        inside = columns == labels.get_loc(column)
        return concordance.lines(view, at[index[inside]], partners[inside], n)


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
    at: Numbers, words: Any, starts: Numbers, ends: Numbers, times: Numbers, kinds: Any,
    longest: int, place_of: Any, column_of: Any,
) -> tuple[Numbers, ...]:  # fmt: skip
    found, n = np.empty((4, 2 * len(at)), np.int64), 0
    for i, span in enumerate(np.searchsorted(ends, at, side="right")):
        for side in range(2):
            other, link = _link(at[i], side, starts[span], ends[span], words, kinds, longest)
            if other >= 0:
                found[0, n], found[1, n], found[3, n] = i, other, times[span]
                found[2, n] = column_of[link, side, place_of[words[other]]]
                n += 1
    return found[0, :n], found[1, :n], found[2, :n], found[3, :n]


@numba.njit(cache=True, nogil=True)
def _tally(
    words: Any, starts: Numbers, ends: Numbers, times: Numbers, kinds: Any, longest: int,
    place_of: Any, totals: Numbers,
) -> None:  # fmt: skip
    """Add each link of each content word to `totals`."""
    for span in range(len(starts)):
        for at in range(starts[span], ends[span]):
            for side in range(2 if kinds[words[at]] == CONTENT else 0):
                other, link = _link(at, side, starts[span], ends[span], words, kinds, longest)
                if other >= 0:
                    totals[link, side, place_of[words[other]]] += times[span]
