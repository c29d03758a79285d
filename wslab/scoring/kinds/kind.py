"""What a model must offer to be scored, and what a kind of task must say about itself."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base.arrays import Floats
from wslab.metrics import Metric
from wslab.scoring.candidates import Candidates

Columns = Mapping[str, NDArray[Any]]

TIE = 1e-9  # distances closer than this share of their size differ only by rounding


class Model(Protocol):
    def __contains__(self, word: object) -> bool: ...

    def distances(self, words: Any, candidates: Any, metric: Any) -> Any: ...


class Options(NamedTuple):
    """The settings of one scoring, with the defaults filled in."""

    metric: str | Metric
    missing: str
    seed: int = 0
    ways: int | None = None
    method: str | None = None
    prune: bool = False
    idf: bool = False
    ranking: str | None = None
    candidates: Candidates | None = None


class Kind(ABC):
    """A kind of task: its columns, how an item is judged, and how items add up to a score."""

    name: str
    measure: str  # the headline key of the summary
    columns: tuple[str, ...]  # required
    word_columns: str  # a pattern for the columns that hold words
    number_columns: tuple[str, ...] = ()
    may_be_empty = ""  # a pattern for the columns whose cells may be empty
    default_missing = "worst"
    lower_is_better = False  # of the headline measure
    worst: str  # what the rule "worst" does with an item that has a missing word

    def accepts(self, header: Sequence[str]) -> bool:
        return set(self.columns) <= set(header)

    def words_in(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[[name for name in table if re.fullmatch(self.word_columns, name)]]

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, if it makes sense for this kind."""
        return table

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        """The items that are set aside for tuning, as a task's table."""
        return table[:0]

    def candidates(self, ranking: str | None) -> int | None:
        """How many commonest words `judge` needs as `options.candidates`; None is all."""
        return 0

    @abstractmethod
    def judge(self, model: Model, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        """One row for each item, with a column `covered`. Its `attrs` are the result's details."""

    @abstractmethod
    def measures(self, items: Columns) -> dict[str, float]:
        """The scores of some judged items."""

    def one_measure(self, items: Columns, name: str) -> float:
        """One of the scores, for a kind that has a quicker way to it than through all."""
        return self.measures(items)[name]

    def item_scores(self, items: pd.DataFrame) -> Floats:
        """How well the model did on each covered item; higher is better."""
        return items[self.measure if self.measure in items else "correct"].to_numpy(float)

    @abstractmethod
    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        """What guessing would score, and how that was worked out."""

    def counted(self, items: pd.DataFrame, options: Options) -> pd.DataFrame:
        """The items that the score is over."""
        return items[items["covered"]] if options.missing == "skip" else items

    def coverage(self, items: pd.DataFrame) -> float:
        return float(items["covered"].mean())


class AccuracyKind(Kind):
    """A kind whose items are right or wrong, or partly right."""

    measure = "accuracy"
    worst = "a choice with a missing word counts as wrong"

    def measures(self, items: Columns) -> dict[str, float]:
        correct = items["correct"]
        return {"accuracy": float(correct.mean()) if len(correct) else np.nan}


def item_distances(model: Model, cues: Sequence[str], options: Any, metric: Any) -> Floats:
    """From each cue to each of the words in its row of `options`; NaN where one is missing."""
    options = np.asarray(options, object).reshape(len(cues), -1)
    known = {word for word in {*cues, *options.ravel()} if word and word in model}
    found = np.full(options.shape, np.nan)
    # A few items at a time: all cues against all options would be mostly waste.
    for first in range(0, len(cues), 32):
        cells = [
            (item, column)
            for item in range(first, min(first + 32, len(cues)))
            for column, word in enumerate(options[item])
            if cues[item] in known and word in known
        ]
        if cells:
            items, columns = np.array(cells).T
            rows, some_cues = pd.factorize(np.array([cues[item] for item in items], object))
            places, words = pd.factorize(options[items, columns])
            table = np.asarray(model.distances(list(some_cues), list(words), metric), float)
            found[items, columns] = table[rows, places]
    return found


def nearer(a: Floats, b: Floats) -> NDArray[np.bool_]:
    """Whether `a` is less than `b` by more than rounding; never if either is NaN."""
    return (a < b) & ~np.isclose(a, b, rtol=TIE, atol=1e-14)
