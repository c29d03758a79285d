"""What every kind of context is asked for, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base.arrays import Matrix, Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, whole_number
from wslab._base.settings import Setting
from wslab._base.spelling import as_words, spellings
from wslab.corpus.corpus import Corpus
from wslab.corpus.store import language
from wslab.corpus.view import View
from wslab.weighting import Marginals

StopWords = tuple[str, ...] | str | int
BYTES_PER_CELL = 12  # of a sparse matrix of counts
SETTING_OF = {"size": "window"}  # in a sweep, `size` is the corpus's


class Cuts(NamedTuple):
    """Which contexts become columns, and the least count that a cell keeps."""

    dims: int | None = None
    min_count: int = 1
    stop_words: StopWords = ()
    cutoff: float = 0

    def drop_small_cells(self, matrix: sparse.csr_array) -> None:
        """Apply the cut-off, in place."""
        matrix.data[matrix.data < self.cutoff] = 0
        matrix.eliminate_zeros()


class Counts(NamedTuple):
    matrix: Matrix
    columns: pd.Index
    marginals: Marginals


class Context(Setting, ABC):
    """A kind of context. `count`, `Recipe`, `sweep` and the explorer take any of them."""

    has_fixed_columns: ClassVar[bool] = True  # whichever rows are counted
    reads_parses: ClassVar[bool] = False
    adds_up: ClassVar[bool] = False  # whether a corpus's counts are the sum of its documents'

    def reach(self) -> int:
        """The most cells that one occurrence can fill; 0 if the context has limits of its own."""
        return 0

    def most_columns(self, view: View, cuts: Cuts) -> int:
        """About the most cells that one row could have."""
        return 2 * min(cuts.dims or len(view.frequencies), len(view.frequencies))

    @abstractmethod
    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        """Count the corpus's words with these ids; an id of -1 gets an empty row."""

    def provenance(self, corpus: Corpus) -> dict[str, object]:
        """All that the counts owe to the corpus, its annotation included. It keys caches too."""
        return corpus.record()

    def settings(self) -> dict[str, Any]:
        """Its fields, by the names that a model's `vary` knows them by."""
        return {SETTING_OF.get(name, name): value for name, value in self.fields().items()}

    def vary(self, changes: Mapping[str, Any]) -> Self:
        """A copy with those of the `changes` that are its own."""
        names = dict(zip(self.settings(), self.fields(), strict=True))
        return replace(self, **{names[k]: v for k, v in changes.items() if k in names})

    @abstractmethod
    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        """The concordance lines behind one cell."""


@cached
def stop_ids(view: View, stop_words: StopWords) -> Numbers:
    """The ids of a list of words, of a language's list, or of so many commonest words.

    The named recipes all say `"english"`, so that stands for the corpus's own language.
    """
    if isinstance(stop_words, int):
        return view.ranking[:stop_words]
    if isinstance(stop_words, str):
        code = view.store.tokenising.language if stop_words == "english" else stop_words
        stop_words = tuple(language.stop_words(code))
    forms = {form for word in stop_words for form in spellings(word)}
    if view.store.tokenising.keep_case:
        forms |= {case(form) for form in forms for case in (str.capitalize, str.upper)}
    return np.array(sorted({i for form in forms for i in view.layer.with_any_tag(form)}), np.int64)


def kept_words(view: View, min_count: int, stop_words: StopWords) -> Numbers:
    """The ids of the words that are frequent enough and not stopped, commonest first."""
    frequent = view.at_least(min_count)
    return frequent[~np.isin(frequent, stop_ids(view, stop_words))] if stop_words else frequent


def check_context(context: object) -> None:
    if not isinstance(context, Context):
        raise WslabError(f"{context!r:.60} is not a kind of context; give one like ws.Window(2).")


def checked_cuts(
    dims: int | None, min_count: int, stop_words: Iterable[str] | str | int | None, cutoff: float
) -> Cuts:
    stops: StopWords
    if isinstance(stop_words, Integral | int):
        stops = whole_number(stop_words, "The number of stop words", 0) or ()
    elif isinstance(stop_words, str):
        try:
            stops = stop_words if stop_words == "english" else language.code_of(stop_words)
        except WslabError:
            raise WslabError(
                f"There is no stop list {stop_words!r}; give 'english', another language, or a "
                "list of words."
            ) from None
    else:
        stops = () if stop_words is None else tuple(sorted(set(as_words(stop_words))))
    if not isinstance(cutoff, Real) or not float(cutoff) >= 0:
        raise WslabError(f"The cut-off must be a number, 0 or more, not {cutoff!r}.")
    return Cuts(
        None if dims is None else whole_number(dims, "The number of dimensions"),
        whole_number(min_count, "min_count"),
        stops,
        int(cutoff) if float(cutoff).is_integer() else float(cutoff),
    )
