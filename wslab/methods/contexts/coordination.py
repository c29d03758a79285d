"""Contexts as the words that a word is coordinated with: a pattern that needs no parser."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.spelling import as_words
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, kept_words, stop_ids
from wslab.weighting import Marginals


@dataclass(frozen=True, repr=False)
class Coordination(Context):
    """The two content words of *X and Y* or *X or the Y*, as contexts of each other.

    Each is also its own context, so two words are alike if they are coordinated with each other,
    and not only if they are with the same third.

    Parameters
    ----------
    conjunctions
        The words that coordinate. One function word of the corpus's language may follow. For
        another language than English, give its conjunctions.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["Bring cups and plates, or a bowl or the cups."])
    >>> ws.count(toy, ws.Coordination(), ["cups"]).top_contexts("cups")
      context  weight
    0    cups       2
    1    bowl       1
    2  plates       1
    """

    conjunctions: Iterable[str] = field(default=("and", "or"), metadata={"bare": False})

    adds_up = True

    def __post_init__(self) -> None:
        self.set_fields(conjunctions=tuple(sorted(set(as_words(self.conjunctions)))))
        if not self.conjunctions:
            raise WslabError("There is no conjunction; give some like ['and', 'or'].")

    def reach(self) -> int:
        return 3

    def _pairs(self, view: View) -> tuple[Numbers, Numbers, Numbers]:
        """The positions of a word and its partner, both ways round, and how often each counts."""
        words, spans = view.layer.words, view.spans("sentence")
        conjunctions = stop_ids(view, tuple(self.conjunctions))
        is_content = np.ones(len(view.frequencies), bool)
        is_content[stop_ids(view, "english")] = is_content[conjunctions] = False
        at = np.concatenate([np.zeros(0, np.int64), *map(view.occurrences, conjunctions)])
        span = np.searchsorted(spans.ends, at, side="right")
        left, right = at - 1, at + 2 - is_content[words.take(at + 1, mode="clip")]
        inside = (left >= spans.starts[span]) & (right < spans.ends[span])
        left, right, times = left[inside], right[inside], spans.times[span[inside]]
        kept = is_content[words[left]] & is_content[words[right]] & (words[left] != words[right])
        left, right, times = left[kept], right[kept], times[kept].astype(np.int64)
        return np.r_[left, right], np.r_[right, left], np.r_[times, times]

    @cached
    def _matrix(self, view: View) -> sparse.csr_array:
        """Words by words, with a last, empty row for the id -1."""
        at, partners, times = self._pairs(view)
        own, other = (view.layer.words[each].astype(np.int32) for each in (at, partners))
        cells = np.r_[times, times], (np.r_[own, own], np.r_[other, own])
        return sparse.csr_array(cells, (len(view.frequencies) + 1, len(view.frequencies)))

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        whole = (corpus.original or corpus).view  # a resample keeps its columns and their totals
        ids = kept_words(whole, cuts.min_count, cuts.stop_words)[: cuts.dims]
        totals, counts = self._matrix(whole).sum(axis=0), self._matrix(corpus.view)[rows]
        marginals = Marginals(counts.sum(axis=1) * 1.0, totals[ids] * 1.0, float(totals.sum()))
        matrix = counts[:, ids].sorted_indices()
        cuts.drop_small_cells(matrix)
        return Counts(matrix, pd.Index(whole.layer.vocabulary[ids], object), marginals)

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view, other = corpus.view, corpus.view.require(column)
        at, partners, _ = self._pairs(view)
        words = view.layer.words
        mine = (words[at] == word) & ((words[partners] == other) | (other == word))
        return concordance.lines(view, at[mine], partners[mine], n)
