"""First-order association: two words are near if they occur together, not in like contexts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from wslab._base import arrays, display
from wslab._base.arrays import Floats, Matrix, Numbers
from wslab._base.cache import in_memory
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.settings import has_function, name_of
from wslab._base.spelling import as_words
from wslab._base.version import __version__
from wslab.corpus.corpus import UNITS, Corpus
from wslab.counting.context import checked_cuts
from wslab.counting.count import count
from wslab.counting.window import Window
from wslab.model import Model
from wslab.spaces.space import Space
from wslab.weighting import WEIGHTINGS, Weighting, look_up_weighting

DEFAULT_WINDOW = Window(7)
ROWS_AT_ONCE = 256


@dataclass(frozen=True, kw_only=True, repr=False)
class FirstOrder(Model):
    """Rank a cue's neighbours by how strongly they co-occur with it. It is scored like a `Recipe`.

    Only the cues' rows are counted, and a word is missing only if the corpus lacks it.

    Parameters
    ----------
    context : Window
        Where two words count as occurring together.
    measure
        The name of an association measure or any other weighting, or a weighting of your own.
    unit, cutoff
        As in `count`. A pair under the cut-off counts as never seen.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["salt and pepper", "salt and pepper", "salt water"])
    >>> ws.FirstOrder(measure="frequency").neighbours(toy, "pepper")
       word  association
    0  salt          2.0
    1   and          2.0
    """

    context: Window = DEFAULT_WINDOW
    measure: str | Weighting = "log-likelihood"
    unit: str | None = None
    cutoff: float = 0

    always_shown = ("context", "measure")

    def __post_init__(self) -> None:
        if not isinstance(self.context, Window) or self.context.side == "separate":
            raise WslabError(
                f"The contexts of {self.context!r:.60} are not plain co-occurring words; "
                "give a window like ws.Window(7)."
            )
        look_up_weighting(self.measure, "measure")
        check_name(self.unit or "word", UNITS, "unit")
        self.set_fields(cutoff=checked_cuts(None, 1, (), self.cutoff).cutoff)

    def settings(self) -> dict[str, Any]:
        return self.fields() | self.context.settings()

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"measure": {name: name for name in WEIGHTINGS}}

    def with_parts_varied(self, changes: Mapping[str, Any]) -> Self:
        super().with_parts_varied(changes)
        return replace(self, context=self.context.vary(changes))

    def vectors(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        """A word's row is its association with every word."""
        counts = count(self.in_units(corpus), self.context, targets, cutoff=self.cutoff)
        return counts.weight(self.measure)

    def evidence(self, corpus: Corpus, cues: list[str], words: list[str], among: int) -> Floats:
        return np.log1p(np.maximum(self.build(corpus).scores(cues, words).to_numpy(), 0))

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> "Associations":
        # Every word, whatever the targets: a row is counted when it is needed.
        return Associations(self, corpus)

    def nearest(self, corpus: Corpus, word: str, n: int, common: list[str]) -> pd.DataFrame:
        return self.build(corpus).neighbours(word, n, among=len(common))


class WordPairs:
    """A model that has every word of a corpus, and scores their pairs only when it is asked."""

    def __init__(self, model: Model, corpus: Corpus, steps: list[str]) -> None:
        self.corpus = model.in_units(corpus)
        self.record = {
            "version": __version__,
            "corpus": self.corpus.record(),
            "recipe": model.description(),
            "steps": steps,
        }

    @property
    def vocabulary(self) -> pd.Series:
        """Each word's frequency, commonest first."""
        return self.corpus.vocabulary

    @property
    def rows(self) -> pd.Index:
        """The corpus's words, as a space lists its own."""
        return self.vocabulary.index

    def __contains__(self, word: object) -> bool:
        """Whether the word is in the corpus."""
        return isinstance(word, str) and self.frequency(word) > 0

    def frequency(self, word: str) -> int:
        """The word's corpus frequency."""
        if isinstance(word, str) and word in self.rows:  # far quicker than trying each spelling
            return int(self.vocabulary.array[self.rows.get_loc(word)])
        view = self.corpus.view  # the corpus itself would count a sequence of words too
        return 0 if (word_id := view.find(word)) is None else int(view.frequencies[word_id])

    def places(self, words: list[str]) -> Numbers:
        """Where the words are in the vocabulary, whose order is also that of the columns."""
        view, known = self.corpus.view, self.rows
        places = known.get_indexer(pd.Index(words, dtype=object))
        for i in np.flatnonzero(places < 0):
            places[i] = known.get_loc(view.layer.vocabulary[view.require(words[i])])
        return places

    def table(
        self,
        score: Callable[[Numbers, Numbers], Floats],
        words: Iterable[str],
        candidates: Iterable[str] | None,
        rows_at_once: int,
    ) -> pd.DataFrame:
        """`score` of the words' places and the candidates', which by default are the same."""
        words = as_words(words)
        candidates = words if candidates is None else as_words(candidates)
        arrays.check_fits(len(words), len(candidates), "A table", "ask for fewer words at a time")
        rows, columns = self.places(words), self.places(candidates)
        scores = np.empty((len(rows), len(columns)))
        for first in range(0, len(rows), rows_at_once):
            block = slice(first, first + rows_at_once)
            scores[block] = score(rows[block], columns)
        return display.Table(
            scores, pd.Index(words, object), pd.Index(candidates, object), copy=False
        )


class Associations(WordPairs):
    """What `FirstOrder.build` returns. Its `record` says how it was made, as plain JSON."""

    def __init__(self, model: FirstOrder, corpus: Corpus) -> None:
        steps = [f"count({model.context!r})", f"weight({name_of(model.measure)!r})"]
        super().__init__(model, corpus, steps)
        self._model = model

    def scores(self, words: Iterable[str], candidates: Iterable[str] | None = None) -> pd.DataFrame:
        """The measure from each word to each candidate; minus infinity for a pair never seen.

        By default the candidates are the same words.
        """
        return self.table(self._scores, words, candidates, ROWS_AT_ONCE)

    def distances(
        self, words: Iterable[str], candidates: Iterable[str] | None = None, metric: Any = None
    ) -> pd.DataFrame:
        """arccot(score) / π: the scores' order reversed, between 0 and 1.

        A pair never seen gets 1. The spacing is not kept, so correlate by rank. `metric` is unused.
        """
        scores = self.scores(words, candidates)
        distances = np.arctan2(1, scores.to_numpy()) / np.pi
        return display.Table(distances, scores.index, scores.columns, copy=False)

    def similarities_of(self, distances: Floats) -> Floats:
        """The scores that some `distances` stand for."""
        return np.where(distances == 1, -np.inf, (1 / np.tan(np.pi * distances)).round(9))

    def neighbours(self, word: str, n: int = 10, *, among: int | None = None) -> pd.DataFrame:
        """The `n` other words that are most associated with a word, `among` so many commonest."""
        candidates = self.rows[: None if among is None else whole_number(among, "among")]
        scores = self.scores([word], candidates).iloc[0]
        scores = scores[np.isfinite(scores) & (candidates != self.row_label(word))]
        top = scores.sort_values(ascending=False, kind="stable")
        top = top.head(whole_number(n, "The number of neighbours"))
        where = (
            "all" if len(candidates) == len(self.rows) else f"the {len(candidates):,} commonest of"
        )
        return display.searched(
            pd.DataFrame({"word": top.index.tolist(), "association": top.to_numpy()}),
            f"Among {where} {len(self.rows):,} words of the corpus.",
            self.vocabulary[top.index],
        )

    def row_label(self, word: str) -> str:
        """A word as the corpus spells it; an unknown one stays as it is."""
        return word if word in self.rows else self.corpus.label(word)

    def _scores(self, rows: Numbers, columns: Numbers) -> Floats:
        distinct, order = np.unique(rows, return_inverse=True)
        model, corpus = self._model, self.corpus

        def counted() -> tuple[Matrix, Matrix]:
            """Which cells were seen, and their scores, which may be 0."""
            counts = count(corpus, model.context, self.rows[distinct], cutoff=model.cutoff)
            return counts.matrix.astype(bool), counts.weight(model.measure).matrix

        # A search asks for the same cues again with each block of candidates. A function is not
        # cached, since it may change under its name.
        key = corpus.fingerprint, model, distinct.tobytes()
        whole_rows = counted() if has_function(model) else in_memory.get(key, counted)
        seen, weights = (arrays.dense(part[:, columns]) for part in whole_rows)
        return np.where(seen, weights, -np.inf)[order]

    def __repr__(self) -> str:
        return f"<Associations in {self.corpus.name}: {self._model!r}>"
