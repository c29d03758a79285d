"""A model's result on a task."""

import json
import os
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wslab._base import display
from wslab._base.cache import cached, size_of
from wslab._base.errors import WslabError, check_name
from wslab._base.paths import atomic_write
from wslab._base.settings import name_of
from wslab._base.version import __version__
from wslab.scoring.candidates import Candidates
from wslab.scoring.kinds.kind import Options, Scorable
from wslab.scoring.kinds.pictures import Picture
from wslab.scoring.stats.estimate import Estimate, recounted, spread
from wslab.scoring.stats.intervals import (
    as_columns,
    as_table,
    on_logit_scale,
    over_classes,
    over_items,
    resamples,
)
from wslab.scoring.task import Task, from_table

RARE_BELOW = 20
FORMAT = 1


class Rebuild(Protocol):
    """The way to build a model again, with its candidates, on a seeded resample of its corpus."""

    @property
    def unit(self) -> str:
        """What is resampled: documents, or blocks."""

    def __call__(self, seed: int) -> tuple[Scorable, Candidates | None]: ...


class Result:
    """A model's score on a task.

    Attributes
    ----------
    summary : dict
        The scores, and `coverage`: the share of items with no missing word.
    measure : str
        The headline key of the summary.
    items : pandas.DataFrame
        Each item, with the model's answer.
    details : dict
        What the scoring settled on: `thresholds`, or the number of `candidates` and `last_rank`.
    task : Task
    model
        What was scored.
    clusters : Clusters or None
    """

    def __init__(
        self, model: Scorable, task: Task, options: Options, rebuild: Rebuild | None = None
    ) -> None:
        kind = task.scorer
        self.model, self.task, self.options, self._rebuild = model, task, options, rebuild
        self.outcome = kind.run(model, task.table, options)
        self.items, self.clusters = display.Table(self.outcome.items), self.outcome.clusters
        self.details: dict[str, Any] = dict(self.outcome.items.attrs)
        self.items.attrs = self.details
        self.measure, self.measures = kind.measure, kind.measures(as_columns(self._counted))
        self.summary = self.measures | {"coverage": kind.coverage(self.items)}
        self.varies_over = [over for over in kind.varies_over if rebuild or over != "documents"]

    @cached_property
    def _counted(self) -> pd.DataFrame:
        return _counted(self.items, self.options)

    @property
    def provenance(self) -> dict[str, Any]:
        """What the model says of its making."""
        return getattr(self.model, "record", {})

    @cached_property
    def words(self) -> pd.DataFrame:
        """Each word's corpus frequency, and whether it is rare (under 20) or missing."""
        words = self.task.words
        frequency = getattr(self.model, "frequency", lambda word: None)
        counts = pd.array([frequency(word) for word in words], dtype="Int64")
        missing = self.task.scorer.missing(self.outcome, words)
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
        """What was scored, on what and how, as plain JSON."""
        provenance = self.provenance
        options = self.options._asdict() | {"metric": name_of(self.options.metric)}
        del options["candidates"]
        if not self.outcome.draws:  # a pool has many clusterings, and keeps the method as given
            options["method"] = self.clusters and self.clusters.method
        return {
            "format": FORMAT,
            "version": __version__,
            "corpus": provenance.get("corpus"),
            "recipe": provenance.get("recipe"),
            "steps": provenance.get("steps"),
            "task": {"name": self.task.name, "fingerprint": self.task.fingerprint},
            "seed": options.pop("seed"),
            "options": options,
            "summary": {k: None if np.isnan(v) else v for k, v in self.summary.items()},
            "details": self.details,
            "missing": self.missing,
            "rule": self.rule,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record, the words and the items as one JSON file.

        Parameters
        ----------
        path
            The file to write. One that is there is replaced.

        Examples
        --------
        >>> import json, pathlib, tempfile
        >>> import wslab as ws
        >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
        >>> result = ws.Recipe().score(toy, {"animal": ["owl", "bat"], "thing": ["cup"]})
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "result.json")
        ...     result.save(path)
        ...     json.loads(path.read_text())["summary"]["purity"]
        1.0
        """
        tables = {"words": self.words, "items": self.items}
        plain = {name: json.loads(t.to_json(orient="records")) for name, t in tables.items()}
        with atomic_write(path) as draft:
            draft.write_text(json.dumps(self.record | plain, indent=1), "utf-8")

    def confusion(self) -> pd.DataFrame:
        """For clustering: how many words of each class (column) are in each cluster (row).

        Returns
        -------
        pandas.DataFrame
            Words that the model lacks are counted in a last row, `missing`.

        Examples
        --------
        >>> import wslab as ws
        >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
        >>> result = ws.Recipe().score(toy, {"animal": ["owl", "bat"], "thing": ["cup"]})
        >>> result.confusion()  # doctest: +NORMALIZE_WHITESPACE
        class    animal  thing
        cluster
        0             2      0
        1             0      1
        """
        return display.Table(self.task.scorer.confusion(self.items))

    def chance(self) -> pd.Series:
        """What guessing would score; `attrs["method"]` says how that is worked out.

        Returns
        -------
        pandas.Series
            A value for each score of the summary, but for `coverage`.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
        >>> rows = [("owl", "bat", "cup"), ("bat", "owl", "cup")]
        >>> task = pd.DataFrame(rows, columns=["word", "answer", "distractor1"])
        >>> ws.Recipe().score(toy, task).chance().to_dict()
        {'accuracy': 0.5}
        """
        scores, method = self.task.scorer.chance(self._counted)
        baseline = pd.Series(scores, name="chance")
        baseline.attrs["method"] = method
        return baseline

    def interval(
        self, over: str | None = None, *, level: float = 0.95, n: int | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Each score's interval, in the columns low and high; `attrs["method"]` names its method.

        Parameters
        ----------
        over
            `items`, `classes` (a pool), `documents` (a result of `Recipe.score`) or `seeds`
            (clustering). The default is the first of these that the result has. Seeds give
            only a spread, as do documents for a task of items: see docs/evidence.md.
        level
            The confidence level, between 0 and 1.
        n
            The number of resamples: by default 1,000 of items, and otherwise 30. The limits are
            1,000,000 and 10,000.
        seed
            For the resamples.

        Returns
        -------
        pandas.DataFrame
            A row for each score, with the columns `low` and `high`.

        Examples
        --------
        >>> import pandas as pd
        >>> import wslab as ws
        >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
        >>> rows = [("owl", "bat", "cup"), ("bat", "owl", "cup")]
        >>> task = pd.DataFrame(rows, columns=["word", "answer", "distractor1"])
        >>> ws.Recipe().score(toy, task).interval().round(2)
                   low  high
        accuracy  0.34   1.0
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
        n = resamples(n, over)
        if over == "items":
            return as_table(over_items(self.task.scorer, self._counted, level, n, seed))
        if draws := self.outcome.draws:
            found = {m: over_classes(draws.scores[m], draws.classes, level) for m in self.measures}
            return as_table({m: on_logit_scale(estimate) for m, estimate in found.items()})
        runs = pd.DataFrame(self.rerun(over, seed + i) for i in range(n))
        return as_table({m: self.among(v, runs[m], over, level) for m, v in self.measures.items()})

    def estimate(self, measure: str | None = None) -> Estimate:
        """One score, by default the headline one, with its usual interval.

        Parameters
        ----------
        measure
            A key of the summary.

        Returns
        -------
        Estimate

        Examples
        --------
        >>> print(ws.Recipe().score(corpus, "noun-pool").estimate("entropy"))  # doctest: +SKIP
        """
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
        kind, model, options = self.task.scorer, self.model, self.options._replace(seed=seed)
        if over == "documents" and self._rebuild:
            model, candidates = self._rebuild(seed)
            options = options._replace(candidates=candidates)
        items = kind.judge_resample(model, self.task.table, options)
        return kind.measures(as_columns(_counted(items, options)))

    def only(self, kept: NDArray[np.bool_]) -> "Result":
        """The result again, on some of its items."""
        if kept.all():
            return self
        task = from_table(self.task.name, self.task.scorer.table_of(self.items[kept]))
        return Result(self.model, task, self.options, self._rebuild)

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
        provenance = self.provenance
        return {
            **{name: f"{value:.3f}" for name, value in self.summary.items()},
            **self.task.scorer.facts(self.outcome),
            "missing": f"{display.some(self.missing)} ({self.rule})" if self.missing else "",
            "rare": display.some([f"{row.word} ({row.frequency})" for row in rare.itertuples()], 8),
            "corpus": provenance.get("corpus", {}).get("name", ""),
            "annotation": str(provenance.get("corpus", {}).get("annotation") or ""),
            "recipe": provenance.get("recipe", {}).get("code", ""),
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
