"""What every kind of context is asked for, and what it answers."""

from abc import ABC, abstractmethod
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from wslab._base.arrays import Matrix
from wslab._base.paths import bundled
from wslab._base.settings import Setting
from wslab._base.spelling import spellings
from wslab.corpus.corpus import Corpus
from wslab.corpus.spans import Numbers
from wslab.corpus.view import View
from wslab.weighting import Marginals

StopWords = tuple[str, ...] | str | int


class Cuts(NamedTuple):
    """Which contexts become columns, and the least count that a cell keeps."""

    dims: int | None
    min_count: int
    stop_words: StopWords
    cutoff: float = 0


class Counts(NamedTuple):
    matrix: Matrix
    columns: pd.Index
    marginals: Marginals


class Context(Setting, ABC):
    """A kind of context. `count`, `Recipe`, `sweep` and the explorer take any of them."""

    _has_fixed_columns: ClassVar[bool] = True  # whichever rows are counted
    _reads_parses: ClassVar[bool] = False

    def _reach(self) -> int:
        """The most cells that one occurrence can fill; 0 if the context has limits of its own."""
        return 0

    @abstractmethod
    def _count(self, corpus: Corpus, view: View, rows: Numbers, cuts: Cuts) -> Counts:
        """Count the words of `view` with these ids; an id of -1 gets an empty row."""

    def _described(self, corpus: Corpus) -> dict[str, object]:
        """All that the counts owe to the corpus, its annotation included. It keys caches too."""
        return corpus._record()

    def _choices(self) -> dict[str, dict[str, Any]]:
        """For each field that the explorer should offer besides a window's, its values by label."""
        switches = (f.name for f in fields(self) if isinstance(f.default, bool))
        return {name: {"yes": True, "no": False} for name in switches if name != "close_gaps"}

    @abstractmethod
    def _lines(
        self, corpus: Corpus, view: View, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        """The concordance lines behind one cell."""


@cache
def english_stop_words() -> tuple[str, ...]:
    return tuple((bundled("data") / "stop-words.txt").read_text("utf-8").split())


def stop_ids(view: View, stop_words: StopWords) -> Numbers:
    """The ids of a list of words, of the `"english"` list, or of so many commonest words."""
    if isinstance(stop_words, int):
        return view.ranking[:stop_words]
    words = english_stop_words() if isinstance(stop_words, str) else stop_words
    if ("stop words", words) not in view.memo:
        forms = {form for word in words for form in spellings(word)}
        if view.store.about.get("keep_case"):
            forms |= {case(form) for form in forms for case in (str.capitalize, str.upper)}
        found = {i for form in forms for i in view.layer.with_any_tag(form)}
        view.memo["stop words", words] = np.array(sorted(found), np.int64)
    return view.memo["stop words", words]


def kept_words(view: View, min_count: int, stop_words: StopWords) -> Numbers:
    """The ids of the words that are frequent enough and not stopped, commonest first."""
    frequent = view.at_least(min_count)
    return frequent[~np.isin(frequent, stop_ids(view, stop_words))] if stop_words else frequent
