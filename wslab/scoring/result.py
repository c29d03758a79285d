"""A model's result on a task, and its file."""

import json
import os
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wslab._base import display
from wslab._base.cache import cached, size_of
from wslab._base.errors import WslabError, check_name
from wslab._base.paths import atomic_write
from wslab._base.settings import name_of
from wslab._base.version import __version__
from wslab.io.files import reading
from wslab.scoring.kinds import KINDS
from wslab.scoring.kinds.kind import Options, Outcome, Scorable
from wslab.scoring.kinds.pictures import Picture
from wslab.scoring.stats import intervals
from wslab.scoring.stats.estimate import Estimate, recounted, spread
from wslab.scoring.task import Task, from_table

RARE_BELOW = 20
FORMAT = 1


class Result:
    """A model's score on a task.

    `summary` has the scores and the `coverage`, the share of items with no missing word; `measure`
    is its headline key. `items` has each item with the model's answer, and `details` what the
    scoring settled on: `thresholds`, or the number of `candidates` and the `last_rank`. The `task`
    and the `model` are kept too, and for a clustering the `clusters`.
    """

    def __init__(self, model: Scorable, task: Task, options: Options, rebuild: Any = None) -> None:
        """`rebuild(seed)` gives the model and candidates of a resample of the corpus."""
        kind = task.scorer
        self.model, self.task, self.options, self._rebuild = model, task, options, rebuild
        self.provenance = getattr(model, "record", {})  # what the model says of its making
        self.outcome = kind.judge(model, task.table, options)
        self.items, self.clusters = display.Table(self.outcome.items), self.outcome.clusters
        self.items.attrs = self.details = dict(self.outcome.items.attrs)
        self.measure, self.measures = (
            kind.measure,
            kind.measures(intervals.as_columns(_counted(self.items, options))),
        )
        self.summary = self.measures | {"coverage": kind.coverage(self.items)}
        self.varies_over = [over for over in kind.varies_over if rebuild or over != "documents"]

    @cached_property
    def words(self) -> pd.DataFrame:
        """Each word's corpus frequency, and whether it is rare (under 20) or missing."""
        words = self.task.words
        frequency = getattr(self.model, "frequency", lambda word: None)
        counts = pd.array([frequency(word) for word in words], dtype="Int64")
        # Pruning may have emptied a row that the model has.
        known = self.clusters.labels.dropna() if self.clusters else self.model
        missing = np.array([word not in known for word in words])
        rare = (counts < RARE_BELOW).to_numpy(bool, na_value=False) & ~missing
        return display.Table({"word": words, "frequency": counts, "rare": rare, "missing": missing})

    @property
    def missing(self) -> list[str]:
        """The words that are unknown or have only zeros."""
        return list(self.words["word"][self.words["missing"]])

    @property
    def rule(self) -> str:
        """What a missing word does to the score."""
        skipped = "an item with a missing word is skipped"
        return skipped if self.options.missing == "skip" else self.task.scorer.worst

    @property
    def record(self) -> dict[str, Any]:
        """What was scored, on what and how, as plain JSON.

        The keys are `format`, `version`, `corpus`, `recipe`, `steps`, `task`, `seed`, `options`,
        `summary`, `details`, `missing` and `rule`.
        """
        options = self.options._asdict() | {"metric": name_of(self.options.metric)}
        del options["candidates"], options["is_resample"]
        if not self.outcome.draws:  # a pool has many clusterings, and keeps the method as given
            options["method"] = self.clusters and self.clusters.method
        return {
            "format": FORMAT,
            "version": __version__,
            **{key: self.provenance.get(key) for key in ("corpus", "recipe", "steps")},
            "task": {"name": self.task.name, "fingerprint": self.task.fingerprint},
            "seed": options.pop("seed"),
            "options": options,
            "summary": {k: None if np.isnan(v) else v for k, v in self.summary.items()},
            "details": self.details,
            "missing": self.missing,
            "rule": self.rule,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the `record`, the `words` and the `items` as one JSON file, for `load_result`."""
        tables = {"words": self.words, "items": self.items}
        plain = {name: json.loads(t.to_json(orient="records")) for name, t in tables.items()}
        with atomic_write(path) as draft:
            draft.write_text(json.dumps(self.record | plain, indent=1), "utf-8")

    def confusion(self) -> pd.DataFrame:
        """For clustering: how many words of each class (column) are in each cluster (row).

        Words that the model lacks are counted in a last row, `missing`.
        """
        return display.Table(self.task.scorer.confusion(self.items))

    def chance(self) -> pd.Series:
        """What guessing would score on each measure; `attrs["method"]` says how it is found."""
        scores, method = self.task.scorer.chance(_counted(self.items, self.options))
        baseline = pd.Series(scores, name="chance")
        baseline.attrs["method"] = method
        return baseline

    def interval(
        self, over: str | None = None, *, level: float = 0.95, n: int | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Each score's interval, as `low` and `high`; `attrs["method"]` names its method.

        `over` is what varies: `items`, `classes` (a pool), `documents` (a result of `Recipe.score`)
        or `seeds` (clustering); by default the first of these that the result has. Seeds give only
        a spread, as do documents for a task of items. `n` is the number of resamples: by default
        1,000 of items and otherwise 30, and at most 1,000,000 and 10,000.
        """
        over = over or self.shared_unit(self)
        if over not in self.varies_over:
            raise WslabError(
                f"This result has no interval over {over!r}; "
                f"ask for {' or '.join(self.varies_over)} "
                "(documents need a result of Recipe.score, and seeds a clustering task)."
            )
        if not 0 < level < 1:
            raise WslabError(f"The level must lie between 0 and 1, as 0.95 does, not {level!r}.")
        n = intervals.resamples(n, over)
        kind, items = self.task.scorer, intervals.as_columns(_counted(self.items, self.options))
        if over == "items":
            found = {m: intervals.over_items(kind, items, m, level, n, seed) for m in self.measures}
        elif draws := self.outcome.draws:
            found = {
                m: intervals.of_pool(draws.scores[m], draws.classes, level) for m in draws.scores
            }
        else:
            runs = pd.DataFrame(self.rerun(over, seed + i) for i in range(n))
            found = {m: self.among(v, runs[m], over, level) for m, v in self.measures.items()}
        return intervals.as_table(found)

    def estimate(self, measure: str | None = None) -> Estimate:
        """One score, by default the headline one, with its usual interval."""
        ends, measure = self.interval(), measure or self.measure
        check_name(measure, self.measures, "measure")
        low, high = map(float, ends.loc[measure])
        return Estimate(self.summary[measure], low, high, ends.attrs["method"])

    def shared_unit(self, other: "Result") -> str:
        """The first thing that both results can be varied over."""
        for unit in self.varies_over:
            if unit in other.varies_over:
                return unit
        raise WslabError("A saved clustering has no model to cluster with; score its recipe again.")

    def among(self, value: float, runs: ArrayLike, over: str, level: float = 0.95) -> Estimate:
        """A score or a difference, with what its values in some runs of `rerun` say about it."""
        if over == "seeds" or not self._rebuild:
            return spread(value, runs, f"{np.size(runs)} clustering seeds", level)
        if self.clusters is None:  # coverage has been measured only for clusterings
            return spread(value, runs, f"{np.size(runs)} resamples of {self._rebuild.unit}", level)
        return recounted(value, runs, self._rebuild.unit, level)

    @cached
    def rerun(self, over: str, seed: int) -> dict[str, float]:
        """The scores with another seed: on a resample of the corpus, if `over` is documents."""
        kind, model = self.task.scorer, self.model
        options = self.options._replace(seed=seed, is_resample=True)
        if over == "documents" and self._rebuild:
            model, candidates = self._rebuild(seed)
            options = options._replace(candidates=candidates)
        items = kind.judge(model, self.task.table, options).items
        return kind.measures(intervals.as_columns(_counted(items, options)))

    def only(self, kept: NDArray[np.bool_]) -> "Result":
        """A clustering or a pool again, on some of its words that have a class."""
        if kept.all():
            return self
        table = self.items[kept & (self.items["class"] != "")].filter(regex="^(word$|class|pool$)")
        return Result(self.model, from_table(self.task.name, table), self.options, self._rebuild)

    def picture(self, view: str | None = None) -> Picture:
        """The numbers of the usual picture, or of another of its kind's views."""
        return self.task.scorer.picture(self.outcome, view)

    @property
    def nbytes(self) -> int:
        """About what it takes in memory."""
        return size_of((self.model, self.items))

    def facts(self) -> dict[str, str]:
        """What its display says, in a notebook and on the command line."""
        rare = self.words[self.words["rare"]].sort_values("frequency", kind="stable")
        corpus, recipe = (self.provenance.get(key) or {} for key in ("corpus", "recipe"))
        return {
            **{name: f"{value:.3f}" for name, value in self.summary.items()},
            **self.task.scorer.facts(self.items, self.options),
            "missing": f"{display.some(self.missing)} ({self.rule})" if self.missing else "",
            "rare": display.some([f"{row.word} ({row.frequency})" for row in rare.itertuples()], 8),
            "corpus": corpus.get("name", ""),
            "annotation": str(corpus.get("annotation") or ""),
            "recipe": recipe.get("code", ""),
            "note": self.task.note,
        }

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {value:.3f}" for name, value in self.summary.items())
        return f"<Result on {self.task.name}: {scores}>"

    def _repr_html_(self) -> str:
        return display.card(f"Result on {self.task.name}", self.facts())


def _counted(items: pd.DataFrame, options: Options) -> pd.DataFrame:
    """The items that the score is over."""
    return items[items["covered"]] if options.missing == "skip" else items


class SavedResult(Result):
    """It has the items and the record, but no model, and so no way to score again."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.items = display.Table(saved.pop("items"))
        self.items.attrs = self.details = saved["details"]
        self.words = display.Table(saved.pop("words")).astype({"frequency": "Int64"})
        if "cluster" in self.items:
            self.items["cluster"] = self.items["cluster"].astype("Int64")
        self.summary = {k: np.nan if v is None else v for k, v in saved["summary"].items()}
        self.measures = {name: value for name, value in self.summary.items() if name != "coverage"}
        # The file does not name the kind, and some kinds' items lack a column of their table.
        header = list(self.items)
        kind = max(
            (kind for kind in KINDS.values() if kind.measure in self.summary),
            key=lambda kind: (kind.accepts(header), len({*kind.columns} & {*header})),
        )
        self.provenance, self.clusters, self.measure = saved, None, kind.measure
        self.model: Any = None
        self.task = Task(saved["task"]["name"], kind.name, self.items)
        vars(self.task)["fingerprint"] = saved["task"]["fingerprint"]  # of the task that was scored
        self.options = Options(seed=saved["seed"], **saved["options"])
        self.outcome = Outcome(self.items)
        self.varies_over = [over for over in kind.varies_over if over == "items"]

    @property
    def record(self) -> dict[str, Any]:
        return dict(self.provenance)


def load_result(path: str | os.PathLike[str]) -> Result:
    """A result that `Result.save` wrote.

    It has the scores, items, words and record, but no `model`. So its intervals and `compare` work
    over items, and not for a clustering. Nothing in the file is evaluated.
    """
    with reading(path) as source:
        content = source.read_bytes()
    try:
        saved = json.loads(content)
        if saved["format"] <= FORMAT:
            return SavedResult(saved)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WslabError(f"{path} is not a whole result; give a file from Result.save.") from None
    raise WslabError(f"A newer wslab saved {path}; upgrade wslab to open it.")
