"""First-order association: two words are near if they occur together, not in like contexts."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from wslab._base import arrays
from wslab._base.arrays import Matrix
from wslab._base.cache import Recent
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.settings import name_of
from wslab._base.spelling import as_words
from wslab._base.version import __version__
from wslab.corpus.corpus import UNITS, Corpus
from wslab.corpus.spans import Numbers
from wslab.counting.count import checked_cuts, count
from wslab.counting.window import Window
from wslab.models.model import System
from wslab.models.recipe import OF_CONTEXT
from wslab.weighting import WEIGHTINGS, Weighting

DEFAULT_WINDOW = Window(7)
ROWS_AT_ONCE = 256

# A search asks for the same cues again with each block of candidates.
_recent: Recent[tuple[Matrix, Matrix]] = Recent(100_000_000, lambda rows: 20 * rows[0].nnz + 2**20)


@dataclass(frozen=True, kw_only=True, repr=False)
class FirstOrder(System):
    """Rank a cue's neighbours by how strongly they co-occur with it. It is scored like a `Recipe`.

    Parameters
    ----------
    context : Window
    measure
        The name of an association measure or any other weighting, or a weighting of your own.
    unit, cutoff
        As in `count`. A pair under the cut-off counts as never seen.

    Examples
    --------
    >>> toy = Corpus.from_texts(["salt and pepper", "salt and pepper", "salt water"])
    >>> FirstOrder(measure="frequency").neighbours(toy, "pepper")
       word  association
    0  salt          2.0
    1   and          2.0
    """

    context: Window = DEFAULT_WINDOW
    measure: str | Weighting = "log-likelihood"
    unit: str | None = None
    cutoff: float = 0

    _always_shown = ("context", "measure")

    def __post_init__(self) -> None:
        if not isinstance(self.context, Window) or self.context.side == "separate":
            raise WslabError(
                f"The contexts of {self.context!r:.60} are not plain co-occurring words; "
                "give a window like ws.Window(7)."
            )
        if not callable(self.measure):
            check_name(self.measure, WEIGHTINGS, "measure")
        check_name(self.unit or "word", UNITS, "unit")
        self._set(cutoff=checked_cuts(None, 1, (), self.cutoff).cutoff)

    def vary(self, **changes: Any) -> Self:
        """A copy with other fields, or another `window`, `side`, `shape` or `boundary`."""
        for name in changes:
            check_name(name, [*(field.name for field in fields(self)), *OF_CONTEXT], "setting")
        varied = replace(self, **{k: v for k, v in changes.items() if k not in OF_CONTEXT})
        of_context = {OF_CONTEXT[k]: v for k, v in changes.items() if k in OF_CONTEXT}
        return replace(varied, context=replace(varied.context, **of_context))

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> "Associations":
        """The model of every word, whatever the `targets`: a row is counted when it is needed."""
        return Associations(self, self._in_units(corpus))

    def neighbours(
        self, corpus: Corpus, word: str, n: int = 10, among: int = 10_000
    ) -> pd.DataFrame:
        """The `n` words most associated with `word`, of the `among` commonest."""
        return self.build(corpus).neighbours(word, n, among=among)


class Associations:
    """What `FirstOrder.build` returns.

    Attributes
    ----------
    vocabulary : pandas.Series
        Each word's frequency, commonest first.
    rows : pandas.Index
        Those words, as a space lists its own.
    record : dict
        How the model was made, as plain JSON.
    """

    def __init__(self, system: FirstOrder, corpus: Corpus) -> None:
        self._system, self._corpus = system, corpus
        self.record = {
            "version": __version__,
            "corpus": corpus._record(),
            "recipe": system._described(),
            "steps": [f"count({system.context!r})", f"weight({name_of(system.measure)!r})"],
        }

    @property
    def vocabulary(self) -> pd.Series:
        return self._corpus.vocabulary

    @property
    def rows(self) -> pd.Index:
        return self.vocabulary.index

    def __contains__(self, word: object) -> bool:
        """Whether the word is in the corpus."""
        return isinstance(word, str) and self.frequency(word) > 0

    def frequency(self, word: str) -> int:
        """The word's corpus frequency."""
        if word in self.rows:  # far quicker than trying each spelling
            return int(self.vocabulary.array[self.rows.get_loc(word)])
        return self._corpus.frequency(word)

    def scores(self, words: Iterable[str], candidates: Iterable[str] | None = None) -> pd.DataFrame:
        """The measure from each word to each candidate; minus infinity for a pair never seen."""
        words = as_words(words)
        candidates = words if candidates is None else as_words(candidates)
        arrays.check_fits(len(words), len(candidates), "A table", "ask for fewer words at a time")
        rows, columns = self._places(words), self._places(candidates)
        found = np.empty((len(rows), len(columns)))
        for first in range(0, len(rows), ROWS_AT_ONCE):
            distinct, order = np.unique(rows[first : first + ROWS_AT_ONCE], return_inverse=True)
            seen, weights = (arrays.dense(part[:, columns]) for part in self._rows(distinct))
            found[first : first + ROWS_AT_ONCE] = np.where(seen, weights, -np.inf)[order]
        labels = (pd.Index(some, dtype=object) for some in (words, candidates))
        return pd.DataFrame(found, *labels, copy=False)

    def distances(
        self, words: Iterable[str], candidates: Iterable[str] | None = None, metric: Any = None
    ) -> pd.DataFrame:
        """arccot(score) / π: the scores' order reversed, between 0 and 1. `metric` is not used.

        Unlike minus the score, this leaves a finite last place, 1, for a pair never seen.
        """
        scores = self.scores(words, candidates)
        found = np.arctan2(1, scores.to_numpy()) / np.pi
        return pd.DataFrame(found, scores.index, scores.columns, copy=False)

    def neighbours(self, word: str, n: int = 10, *, among: int | None = None) -> pd.DataFrame:
        """The `n` other words most associated with `word`, in the columns word and association."""
        words = self.rows
        candidates = words[: None if among is None else whole_number(among, "among")]
        scores = self.scores([word], candidates).iloc[0]
        scores = scores[np.isfinite(scores) & (candidates != words[self._places([word])[0]])]
        top = scores.sort_values(ascending=False, kind="stable")
        top = top.head(whole_number(n, "The number of neighbours"))
        return pd.DataFrame({"word": top.index.tolist(), "association": top.to_numpy()})

    def _find(self, word: str) -> int | None:
        return int(self._places([word])[0]) if word in self else None

    def _places(self, words: list[str]) -> Numbers:
        """Where the words are in the vocabulary, whose order is also that of the columns."""
        view, known = self._corpus._view, self.rows
        places = known.get_indexer(pd.Index(words, dtype=object))
        for i in np.flatnonzero(places < 0):
            places[i] = known.get_loc(view.layer.vocabulary[view.require(words[i])])
        return places

    def _rows(self, places: Numbers) -> tuple[Matrix, Matrix]:
        """Which cells were seen, and their scores, which may be 0."""
        system, corpus = self._system, self._corpus

        def counted() -> tuple[Matrix, Matrix]:
            counts = count(corpus, system.context, self.rows[places], cutoff=system.cutoff)
            return counts.matrix.astype(bool), counts.weight(system.measure).matrix

        return _recent.get((corpus.fingerprint, system, places.tobytes()), counted)

    def __repr__(self) -> str:
        return f"<Associations in {self._corpus.name}: {self._system!r}>"
