"""`score`, and the result that it returns."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wslab._base import display
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.settings import name_of
from wslab._base.version import __version__
from wslab.clustering.cluster import Clusters
from wslab.io.files import replacing
from wslab.metrics import METRICS, Metric
from wslab.scoring.candidates import Candidates
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.kinds.association import RANKINGS
from wslab.scoring.kinds.clustering import Clustering
from wslab.scoring.kinds.kind import Model, Options
from wslab.scoring.kinds.properties import RankedLists
from wslab.scoring.stats import intervals
from wslab.scoring.task import KINDS, Task

RARE_BELOW = 20
RECLUSTERINGS = 30
FORMAT = 1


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

    def __init__(self, model: Model, task: Task, options: Options) -> None:
        self.model, self.task, self._options = model, task, options
        self._kind = kind = KINDS[task.kind]
        self.clusters: Clusters | None = None
        if isinstance(kind, Clustering):
            self.items, self.clusters = kind.run(model, task._table, options)
        else:
            self.items = kind.judge(model, task._table, options)
        self.measure = kind.measure
        self.details: dict[str, Any] = dict(self.items.attrs)
        self._counted = kind.counted(self.items, options)
        self._measures = kind.measures(intervals.as_columns(self._counted))
        self.summary = self._measures | {"coverage": kind.coverage(self.items)}
        # A recipe sets this: the model built again on a seeded resample of the corpus.
        self._rebuild: Callable[[int], Model] | None = None
        self._recandidates: Callable[[int], Candidates | None] | None = None
        self._resampled_units = "documents"
        self._reruns: dict[tuple[str, int], dict[str, float]] = {}

    @cached_property
    def words(self) -> pd.DataFrame:
        """Each word's corpus frequency, and whether it is rare (under 20) or missing."""
        words = self.task.words
        frequency = getattr(self.model, "frequency", lambda word: None)
        counts = pd.array([frequency(word) for word in words], dtype="Int64")
        missing = np.array([word not in self.model for word in words])
        if self.clusters is not None:
            missing = ~self.items["covered"].to_numpy()
        rare = (counts < RARE_BELOW).to_numpy(bool, na_value=False) & ~missing
        return pd.DataFrame({"word": words, "frequency": counts, "rare": rare, "missing": missing})

    @property
    def missing(self) -> list[str]:
        """The words that are unknown or have only zeros."""
        return list(self.words["word"][self.words["missing"]])

    @property
    def rule(self) -> str:
        """What a missing word does to the score."""
        skipped = "an item with a missing word is skipped"
        return skipped if self._options.missing == "skip" else self._kind.worst

    @property
    def record(self) -> dict[str, Any]:
        """What was scored, on what and how, as plain JSON."""
        made = getattr(self.model, "record", {})
        options = self._options._asdict() | {"metric": name_of(self._options.metric)}
        del options["candidates"]
        options["method"] = self.clusters and self.clusters.method
        return {
            "format": FORMAT,
            "version": __version__,
            "corpus": made.get("corpus"),
            "recipe": made.get("recipe"),
            "steps": made.get("steps"),
            "task": {"name": self.task.name, "fingerprint": self.task._fingerprint},
            "seed": options.pop("seed"),
            "options": options,
            "summary": {k: None if np.isnan(v) else v for k, v in self.summary.items()},
            "details": self.details,
            "missing": self.missing,
            "rule": self.rule,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record, the words and the items as one JSON file."""
        tables = {"words": self.words, "items": self.items}
        plain = {name: json.loads(t.to_json(orient="records")) for name, t in tables.items()}
        with replacing(path) as draft:
            draft.write_text(json.dumps(self.record | plain, indent=1), "utf-8")

    def confusion(self) -> pd.DataFrame:
        """For clustering: how many words of each class (column) are in each cluster (row)."""
        if self.clusters is None:
            raise WslabError(f"Only clustering has a confusion matrix; {self.task.name} has items.")
        items = self.items[self.items["class"] != ""]
        table = pd.crosstab(items["cluster"].fillna(-1).astype(int), items["class"])
        table = table.reindex(sorted(table.index, key=lambda c: (c < 0, c)))
        return table[list(items["class"].unique())].rename(index={-1: "missing"})

    def chance(self) -> pd.Series:
        """What guessing would score; `attrs["method"]` says how that is worked out."""
        scores, method = self._kind.chance(self._counted)
        found = pd.Series(scores, name="chance")
        found.attrs["method"] = method
        return found

    def interval(
        self, over: str | None = None, *, level: float = 0.95, n: int | None = None, seed: int = 0
    ) -> pd.DataFrame:
        """Each score's interval, in the columns low and high; `attrs["method"]` names its method.

        Parameters
        ----------
        over
            `items`, `seeds` (clustering) or `documents` (a result of `Recipe.score`). The default
            is items; for clustering it is documents where there is a corpus, and else seeds.
            A resampled corpus has fewer distinct documents, so its scores lean low.
        n
            The number of resamples: by default 1,000 of items, and otherwise 30.
        """
        allowed = ["items"] if self.clusters is None else ["seeds"]
        if self._rebuild is not None:
            allowed.insert(self.clusters is None, "documents")
        over = over or allowed[0]
        if over not in allowed:
            raise WslabError(
                f"This result has no interval over {over!r}; ask for {' or '.join(allowed)} "
                "(documents need a result of Recipe.score, and seeds a clustering task)."
            )
        if not 0 < level < 1:
            raise WslabError(f"The level must lie between 0 and 1, as 0.95 does, not {level!r}.")
        usual = intervals.RESAMPLES if over == "items" else RECLUSTERINGS
        n = whole_number(usual if n is None else n, "The number of resamples", 2)
        if over == "items":
            return intervals.over_items(self._kind, self._counted, level, n, seed)
        runs = "clustering seeds" if over == "seeds" else f"resamples of {self._resampled_units}"
        scores = [self._rerun(over, seed + i) for i in range(n)]
        return intervals.central(scores, level, f"range over {n} {runs}")

    def _rerun(self, over: str, seed: int) -> dict[str, float]:
        if (over, seed) not in self._reruns:
            model = self._rebuild(seed) if over == "documents" and self._rebuild else self.model
            options = self._options._replace(seed=seed)
            if over == "documents" and self._recandidates:
                options = options._replace(candidates=self._recandidates(seed))
            kind, table = self._kind, self.task._table
            if isinstance(kind, Clustering):
                items = kind.counted(kind.run_again(model, table, options), options)
                self._reruns[over, seed] = kind.measures(intervals.as_columns(items))
            else:
                self._reruns[over, seed] = Result(model, self.task, options)._measures
        return self._reruns[over, seed]

    def _facts(self) -> dict[str, str]:
        facts = {name: f"{value:.3f}" for name, value in self.summary.items()}
        rare = self.words[self.words["rare"]].sort_values("frequency", kind="stable")
        made = getattr(self.model, "record", {})
        cuts = self.details.get("thresholds", {})
        return facts | {
            "clustering": f"{self._options.ways} ways by {c.method}"
            if (c := self.clusters)
            else "",
            "thresholds": ", ".join(f"{name} {cut:.3g}" for name, cut in cuts.items()),
            "ranking": f"{ranking.title()}'s rule: {self.details['candidates']:,} candidates, "
            f"last rank {self.details['last_rank']}"
            if (ranking := self._options.ranking)
            else "",
            "missing": f"{display.some(self.missing)} ({self.rule})" if self.missing else "",
            "rare": display.some([f"{row.word} ({row.frequency})" for row in rare.itertuples()], 8),
            "corpus": made.get("corpus", {}).get("name", ""),
            "annotation": str(made.get("corpus", {}).get("annotation") or ""),
            "recipe": made.get("recipe", {}).get("code", ""),
            "note": self.task.note,
        }

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {value:.3f}" for name, value in self.summary.items())
        return f"<Result on {self.task.name}: {scores}>"

    def _repr_html_(self) -> str:
        return display.card(f"Result on {self.task.name}", self._facts())


def score(
    model: Model | Mapping[str, Iterable[str]],
    task: TaskSource,
    *,
    metric: str | Metric | None = None,
    ways: int | None = None,
    method: str | None = None,
    seed: int = 0,
    missing: str | None = None,
    prune: bool = False,
    idf: bool = False,
    ranking: str | None = None,
    candidates: Iterable[str] | Candidates | None = None,
) -> Result:
    """Score a space, or any model with `word in model` and `distances(words, candidates, metric)`.

    Parameters
    ----------
    model
        For property generation, also a dict of each word to its properties, best first.
    task
        Anything that `load_task` takes.
    metric
        By default that of the model's recipe, or else cosine.
    ways
        The number of clusters. The gold classes are the task's level with as many, if it has one,
        and otherwise its column `class`.
    method, prune, idf
        As in `cluster`.
    missing
        `"skip"` leaves out the items with a missing word; `"worst"` counts them as wrong, misplaced
        or least similar. Correlations skip by default, and the rest count.
    ranking
        For prediction. `"peirsman"`, the default, ranks the response among the 10,000 commonest
        words and the responses, and stops at 101; `"wandmacher"` among all words, and at 100.
    candidates
        For a task that looks for neighbours: the words to search, in place of the model's own.
    """
    if isinstance(model, Mapping) and not hasattr(model, "distances"):
        model = RankedLists(model)
        if load_task(task).kind != "properties":
            raise WslabError("A dict is not a model, but for the task 'properties'; give a space.")
    if not (hasattr(model, "distances") and hasattr(model, "__contains__")):
        raise WslabError(
            f"{model!r:.60} is not a model; give a space, or call recipe.score(corpus, task)."
        )
    task = load_task(task)
    if metric is None and not hasattr(model, "_metric"):
        method = method or "agglo"  # I2 needs cosines, and this model's distances may be anything
    metric = metric or getattr(model, "_metric", None) or "cosine"
    if not callable(metric) and hasattr(model, "matrix"):
        check_name(metric, METRICS, "metric")
    missing = missing or KINDS[task.kind].default_missing
    check_name(missing, ("skip", "worst"), "rule for missing words")
    if ways is not None and task.kind != "clustering":
        raise WslabError(f"{task.name} is not a clustering task; leave out ways.")
    ways = next(iter(task.levels), None) if ways is None else whole_number(ways, "ways")
    seed = whole_number(seed, "The seed", 0)
    ranking = checked_ranking(task, ranking)
    wanted = KINDS[task.kind].candidates(ranking)
    if wanted == 0 and candidates is not None:
        raise WslabError(f"{task.name} looks for no neighbours; leave out candidates.")
    if wanted != 0 and not isinstance(candidates, Candidates):
        candidates = Candidates.of(model, wanted, candidates)
    assert isinstance(candidates, Candidates | None)
    options = Options(metric, missing, seed, ways, method, prune, idf, ranking, candidates)
    return Result(model, task, options)


def checked_ranking(task: Task, ranking: str | None) -> str | None:
    if task.kind == "prediction":
        check_name(ranking or "peirsman", RANKINGS, "ranking")
        return ranking or "peirsman"
    if ranking is not None:
        raise WslabError(f"{task.name} is not a prediction task; leave out ranking.")
    return None
