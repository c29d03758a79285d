"""An estimate, with the checks that its test could have failed."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, TypeAlias

import numpy as np

from wslab._base.errors import WslabError
from wslab.corpus.corpus import Corpus
from wslab.model import Model
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.paired import averaged, between_pools, compare
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import RECOUNTS, Estimate, recounted
from wslab.scoring.task import Task

LEAST_COVERAGE = 0.75
POOLS = {"nouns": "noun-pool", "verbs": "verb-pool", "concreteness": "concreteness-pool"}

System: TypeAlias = Model | Callable[..., Result]


@dataclass(frozen=True)
class Evidence:
    """What a verdict rests on.

    The `estimate` is the quantity that the claim is about, and `on` has the results that it comes
    from. All must cover three quarters of their items, and one must be clearly above chance; an
    estimate among them stands for a lead over chance. Give the `coverage` where no result has it.
    `control` is the same quantity from a model that lacks the claimed cause, which must not pass
    too. `listed` is the same quantity on the workshop's own list.
    """

    estimate: Estimate
    on: Sequence[Result | Estimate] = ()
    _: KW_ONLY
    coverage: float = 1
    control: Estimate | None = None
    listed: float = np.nan

    @classmethod
    def over_chance(cls, result: Result) -> "Evidence":
        """How far a result's headline score is better than chance."""
        return cls(_lead(result), coverage=result.summary["coverage"])

    @cached_property
    def problem(self) -> str:
        """Why it can give no verdict on any claim; empty if it can."""
        results = [result for result in self.on if isinstance(result, Result)]
        coverage = min([self.coverage, *(result.summary["coverage"] for result in results)])
        if coverage < LEAST_COVERAGE:
            return f"only {np.floor(coverage * 100):.0f}% of the items are covered"
        if self.on and not any(_lead(each).low > 0 for each in self.on):
            return "no model scores clearly above chance"
        if np.isnan(self.estimate.value):
            return self.estimate.method
        return "there is a spread, but no interval" if self.estimate.is_spread else ""


class Trials:
    """Evidence about systems on one corpus. Each system is scored once on each task.

    The task `nouns`, `verbs` or `concreteness` stands for that list and its pool: the list gives
    the replication, and the pool the estimate. A system is a model, or a function that takes a task
    and `ways=`, and returns a result. `keep` is given a pool's table, and returns the rows to use.
    """

    def __init__(self, corpus: Corpus, keep: Callable[..., Any] = lambda table: table) -> None:
        self.corpus, self._scored = corpus, cache(self._score)
        self._pool = cache(lambda name: load_task(keep(load_task(POOLS[name]).table)))

    def score(self, system: System, task: TaskSource, ways: int | None = None) -> Evidence:
        """A system's headline score."""
        (result,), listed = self._results([system], task, ways)
        value = listed[0].summary[result.measure] if listed else np.nan
        return Evidence(result.estimate(), [result], listed=value)

    def over_chance(self, system: System, task: TaskSource, ways: int | None = None) -> Evidence:
        """How far a system's score is better than chance."""
        (result,), listed = self._results([system], task, ways)
        value = next((r.summary[r.measure] - r.chance()[r.measure] for r in listed), np.nan)
        return replace(Evidence.over_chance(result), listed=value)

    def difference(
        self,
        a: System | list[System],
        b: System | list[System],
        task: TaskSource,
        ways: int | None = None,
        measure: str | None = None,
        combine: Callable[..., Any] = averaged,
    ) -> Evidence:
        """The score of `a` less that of `b`, on the words that all cover.

        On a pool, either may be a list of systems. `combine` turns a list's scores, a row for each
        system, into one score for each drawn task.
        """
        a, b = (side if isinstance(side, list) else [side] for side in (a, b))
        (results, listed), cut = self._results(a + b, task, ways), len(a)
        measure = measure or results[0].measure
        if not results[0].outcome.draws:
            if len(results) > 2:
                raise WslabError("Lists of systems need a pool; here, give one on each side.")
            return Evidence(compare(results[0], results[-1], measure), results)
        scores = np.array([result.summary[measure] for result in listed])
        value = combine(scores[:cut]) - combine(scores[cut:]) if listed else np.nan
        estimate = between_pools(results[:cut], results[cut:], measure, combine)
        return Evidence(estimate, results, listed=value)

    def over_text(self, statistic: Callable[[Corpus], float]) -> Estimate:
        """A figure of one clustering, as it would vary with other text of the same kind.

        `statistic` is called on the corpus and on 30 resamples of it. For a single cosine the
        interval is too narrow: use `Estimate.mean` over disjoint parts of the corpus.
        """
        again = [statistic(self.corpus.resampled(seed)) for seed in range(RECOUNTS)]
        return recounted(statistic(self.corpus), again, self.corpus.resampling_unit)

    def _results(
        self, systems: list[System], task: TaskSource, ways: int | None
    ) -> tuple[list[Result], list[Result]]:
        if not (isinstance(task, str) and task in POOLS):
            return [self._scored(system, load_task(task), ways) for system in systems], []
        own, pool = load_task(task), self._pool(task)
        ways = ways or next(iter(load_task(POOLS[task]).levels))
        pooled = [self._scored(system, pool, ways) for system in systems]
        if ways not in own.levels or min(r.summary["coverage"] for r in pooled) < LEAST_COVERAGE:
            return pooled, []
        return pooled, [self._scored(system, own, ways) for system in systems]

    def _score(self, system: System, task: Task, ways: int | None) -> Result:
        scorer = partial(system.score, self.corpus) if isinstance(system, Model) else system
        return scorer(task, ways=ways)


def _lead(result: Result | Estimate) -> Estimate:
    """How far the headline score is on the good side of chance."""
    if isinstance(result, Estimate):
        return result
    ours, chance = result.estimate(), Estimate.exact(result.chance()[result.measure])
    lead = chance - ours if result.task.scorer.lower_is_better else ours - chance
    return replace(lead, method=ours.method)
