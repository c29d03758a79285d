"""What a model must offer to be scored, and what a kind of task must say about itself."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base.arrays import Floats
from wslab._base.errors import WslabError
from wslab.clustering.cluster import Clusters
from wslab.metrics import Metric
from wslab.scoring.candidates import Candidates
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
    candidates: Candidates | None = None


class Draws(NamedTuple):
    """A pool's drawn tasks: a row of scores for each, and a row of whether it has each class."""

    scores: pd.DataFrame
    classes: NDArray[np.bool_]


class Outcome(NamedTuple):
    """A task's table, judged."""

    model: Any
    table: pd.DataFrame
    options: Options
    items: pd.DataFrame
    clusters: Clusters | None = None
    draws: Draws | None = None


class Kind(ABC):
    """A kind of task. All that differs between kinds is here, and nothing else asks which it is.

    A new kind needs `name`, `measure`, `columns`, `word_columns` and `worst`, and the methods
    `judge`, `measures` and `chance`. The rest has defaults.
    """

    name: str
    measure: str  # the headline key of the summary
    columns: tuple[str, ...]  # required, and enough to tell a table of this kind
    word_columns: str  # a pattern for the columns that hold words
    worst: str  # what the rule "worst" does with an item that has a missing word
    number_columns: tuple[str, ...] = ()
    may_be_empty = ""  # a pattern for the columns whose cells may be empty
    default_missing = "worst"
    lower_is_better = False  # of the headline measure
    own_options: tuple[str, ...] = ()  # of those that not every kind takes: ways and ranking
    # What an interval may resample, the usual first.
    varies_over: tuple[str, ...] = ("items", "documents")
    views: tuple[str, ...] = ()  # the names of its pictures, if it has several
    if_no_score = ""  # advice for a score of NaN

    # The table

    def accepts(self, header: Sequence[str]) -> bool:
        """Whether a table with these columns is of this kind."""
        return set(self.columns) <= set(header)

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, if it makes sense for this kind."""
        return table

    def words_in(self, table: pd.DataFrame) -> pd.DataFrame:
        """The cells whose words a model must have."""
        return table[[name for name in table if re.fullmatch(self.word_columns, name)]]

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        """The items that are set aside for tuning, as a task's table."""
        return table[:0]

    def levels(self, table: pd.DataFrame) -> dict[int, str]:
        """For each value of `ways` that has an answer key, its column."""
        return {}

    def ways_to_offer(self, table: pd.DataFrame, levels: Sequence[int]) -> list[int]:
        """The values of `ways` that a widget should offer, the usual one first."""
        return []

    # The score

    def scorable(self, model: Any) -> Any:
        """What was given to `score`, in the form that `judge` takes."""
        return model

    def with_defaults(self, options: Options, levels: Sequence[int]) -> Options:
        """The options, with this kind's own checked and filled in."""
        return options

    def candidates(self, ranking: str | None) -> int | None:
        """How many commonest words `judge` needs as `options.candidates`; None is all."""
        return 0

    @abstractmethod
    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        """One row for each item, with a column `covered`. Its `attrs` are the result's details."""

    def run(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        """`judge`, for a kind whose outcome is more than its items."""
        return Outcome(model, table, options, self.judge(model, table, options))

    @abstractmethod
    def measures(self, items: Columns) -> dict[str, float]:
        """The scores of some judged items, which may be none, or a resample."""

    @abstractmethod
    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        """What guessing would score, and how that was worked out."""

    def coverage(self, items: pd.DataFrame) -> float:
        return float(items["covered"].mean())

    def missing(self, outcome: Outcome, words: Sequence[str]) -> NDArray[np.bool_]:
        """For each of the task's words, whether the model lacks it."""
        return np.array([word not in outcome.model for word in words])

    # Intervals and tests

    def one_measure(self, items: Columns, name: str) -> float:
        """One of the scores, for a kind that has a quicker way to it than through all."""
        return self.measures(items)[name]

    def hits(self, items: Columns, measure: str) -> NDArray[np.bool_] | None:
        """Each item as right or wrong, if the measure is the share of right ones."""
        return None

    def item_scores(self, items: pd.DataFrame) -> Floats:
        """How well the model did on each covered item; higher is better."""
        return items[self.measure if self.measure in items else "correct"].to_numpy(float)

    def exchangeable(self, items: Columns, measure: str) -> Columns:
        """The items in units that let two models' answers change places, and keep the score."""
        return items

    def judge_resample(
        self, model: Scorable, table: pd.DataFrame, options: Options
    ) -> pd.DataFrame:
        """`judge`, for a model of a resampled corpus, which may lack many more words."""
        return self.judge(model, table, options)

    def table_of(self, items: pd.DataFrame) -> pd.DataFrame:
        """Some judged items as a task's table again."""
        return items[list(self.columns)]

    # What is shown

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        """The numbers of the usual picture, or of one of the `views`."""
        covered = outcome.items["covered"]
        counts = {"covered": covered.sum()}
        if "correct" in outcome.items:
            right = outcome.items["correct"] == 1
            counts = {"right": right.sum(), "wrong": (covered & ~right).sum()}
        return Bars(pd.Series(counts | {"missing": (~covered).sum()}, name="items"))

    def facts(self, outcome: Outcome) -> dict[str, str]:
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

    def company(self, outcome: Outcome, word: str) -> tuple[str, list[str]]:
        """For `explain`: a phrase on where a word was put, and the words that it was put with."""
        return "", []

    def as_judged(self, outcome: Outcome, words: Sequence[str]) -> Any:
        """For `explain`: the model after whatever the scoring did to these words' rows."""
        return outcome.model


class AccuracyKind(Kind):
    """A kind whose items are right or wrong, or partly right."""

    measure = "accuracy"
    worst = "an item with a missing word counts as wrong"

    def measures(self, items: Columns) -> dict[str, float]:
        return {"accuracy": mean(items["correct"])}

    def hits(self, items: Columns, measure: str) -> NDArray[np.bool_] | None:
        is_all_or_nothing = measure == "accuracy" and items["correct"].dtype == bool
        return items["correct"] if is_all_or_nothing else None


def item_distances(model: Scorable, cues: Sequence[str], options: Any, metric: Any) -> Floats:
    """From each cue to each of the words in its row of `options`; NaN where one is missing."""
    options = np.asarray(options, object).reshape(len(cues), -1)
    known = {word for word in {*cues, *options.ravel()} if word and word in model}
    distances = np.full(options.shape, np.nan)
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
