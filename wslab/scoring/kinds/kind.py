"""What a model must offer to be scored, and what a kind of task must say about itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base.arrays import Floats
from wslab._base.errors import WslabError
from wslab.clustering.cluster import Clusters
from wslab.metrics import Metric
from wslab.scoring.kinds.pictures import Bars, Picture

Columns = Mapping[str, NDArray[Any]]

TIE = 1e-9  # distances closer than this share of their size differ only by rounding


class Scorable(Protocol):
    """A space, or whatever else a model has built."""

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
    candidates: Any = None  # `Candidates`, for a kind that looks for neighbours
    is_resample: bool = False  # the model is of a resampled corpus, and may lack many words


class Draws(NamedTuple):
    """A pool's drawn tasks: a row of scores for each, and a row of whether it has each class."""

    scores: pd.DataFrame
    classes: NDArray[np.bool_]


class Outcome(NamedTuple):
    """A task's judged items, with the clusters or the drawn tasks behind them."""

    items: pd.DataFrame
    clusters: Clusters | None = None
    draws: Draws | None = None


class Kind(ABC):
    """A kind of task. All that differs between kinds is here, and nothing else asks which it is.

    A new kind needs `columns`, `word_columns`, `judge` and `chance`. The defaults suit
    items that are right or wrong.
    """

    measure = "accuracy"  # the headline key of the summary
    columns: tuple[str, ...]  # required, and enough to tell a table of this kind
    unless: tuple[str, ...] = ()  # a table with one of these columns is of another kind
    word_columns: str  # a pattern for the columns that hold words
    worst = "an item with a missing word counts as wrong"  # what the rule "worst" does
    number_columns: tuple[str, ...] = ()
    may_be_empty = ""  # a pattern for the columns whose cells may be empty
    default_missing = "worst"
    lower_is_better = False  # of the headline measure
    # What an interval may resample, the usual first.
    varies_over: tuple[str, ...] = ("items", "documents")
    views: tuple[str, ...] = ()  # the names of its pictures, if it has several
    among = 0  # how many commonest words it searches for neighbours

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    # The table

    def accepts(self, header: Sequence[str]) -> bool:
        """Whether a table with these columns is of this kind."""
        return set(self.columns) <= set(header) and set(self.unless).isdisjoint(header)

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, if it makes sense for this kind."""
        return table

    def words_in(self, table: pd.DataFrame) -> pd.DataFrame:
        """The cells whose words a model must have."""
        return self.tested(table).filter(regex=f"^(?:{self.word_columns})$")

    def tested(self, table: pd.DataFrame) -> pd.DataFrame:
        """The items that are scored."""
        return table

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        """The items that are set aside for tuning, as a task's table."""
        return table[:0]

    def levels(self, table: pd.DataFrame) -> dict[int, str]:
        """For each value of `ways` that has an answer key, its column."""
        return {}

    def ways_to_offer(self, table: pd.DataFrame, levels: Sequence[int]) -> list[int]:
        """The values of `ways` that a widget should offer, the usual one first."""
        return list(levels)

    # The score

    def scorable(self, model: Any) -> Any:
        """What was given to `score`, in the form that `judge` takes."""
        return model

    def own_options(self, levels: Sequence[int]) -> dict[str, Any]:
        """Which of the options `ways` and `ranking` it takes, with their defaults."""
        return {}

    def candidates(self, ranking: str | None) -> int | None:
        """How many commonest words `judge` needs as `options.candidates`; None is all."""
        return self.among

    @abstractmethod
    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        """The items, with a column `covered`. Their `attrs` are the result's details."""

    def measures(self, items: Columns) -> dict[str, float]:
        """The scores of some judged items, which may be none, or a resample."""
        return {"accuracy": mean(items["correct"])}

    @abstractmethod
    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        """What guessing would score, and how that was worked out."""

    def coverage(self, items: pd.DataFrame) -> float:
        return float(items["covered"].mean())

    # Intervals and tests

    def one_measure(self, items: Columns, name: str) -> float:
        """One of the scores, for a kind that has a quicker way to it than through all."""
        return self.measures(items)[name]

    def item_scores(self, items: pd.DataFrame) -> Floats:
        """How well the model did on each covered item; higher is better."""
        return items[self.measure if self.measure in items else "correct"].to_numpy(float)

    def exchangeable(self, items: Columns, measure: str) -> Columns:
        """The items in units that let two models' answers change places, and keep the score."""
        return items

    # What is shown

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        """The numbers of the usual picture, or of one of the `views`."""
        covered = outcome.items["covered"]
        counts = {"covered": covered.sum()}
        if "correct" in outcome.items:
            right = outcome.items["correct"] == 1
            counts = {"right": right.sum(), "wrong": (covered & ~right).sum()}
        return Bars(pd.Series(counts | {"missing": (~covered).sum()}, name="items"))

    def facts(self, items: pd.DataFrame, options: Options) -> dict[str, str]:
        """What a result's display says besides the scores."""
        return {}

    def overview(self, items: pd.DataFrame) -> pd.DataFrame | None:
        """A short table to show before the items."""
        return None

    def confusion(self, items: pd.DataFrame) -> pd.DataFrame:
        raise WslabError(f"Only clustering has a confusion matrix; a {self.name} task has items.")

    def misplaced(self, items: pd.DataFrame) -> list[str]:
        """The words whose place most needs explaining."""
        return []


def item_distances(model: Scorable, cues: Sequence[str], options: Any, metric: Any) -> Floats:
    """From each cue to each of the words in its row of `options`; NaN where one is missing."""
    options = np.asarray(options, object).reshape(len(cues), -1)
    known = {word for word in {*cues, *options.ravel()} if word and word in model}
    cells = [(i, j) for (i, j), word in np.ndenumerate(options) if {cues[i], word} <= known]
    distances = np.full(options.shape, np.nan)
    # A few items at a time: all cues against all options would be mostly waste.
    for _, some in groupby(cells, lambda cell: cell[0] // 32):
        items, columns = np.array(list(some)).T
        rows, distinct_cues = pd.factorize(np.array([cues[item] for item in items], object))
        places, words = pd.factorize(options[items, columns])
        table = np.asarray(model.distances(list(distinct_cues), list(words), metric), float)
        distances[items, columns] = table[rows, places]
    return distances


def nearer(a: Floats, b: Floats) -> NDArray[np.bool_]:
    """Whether `a` is less than `b` by more than rounding; never if either is NaN."""
    return (a < b) & ~np.isclose(a, b, rtol=TIE, atol=1e-14)


def mean(values: NDArray[Any]) -> float:
    """NaN for no values, with no warning."""
    return float(values.mean()) if len(values) else np.nan
