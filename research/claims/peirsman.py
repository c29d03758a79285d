"""Peirsman, Heylen & Geeraerts (2008): tight and loose contexts, for classes and associations."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

import wslab as ws
from claims import drawn
from wslab.replication import Estimate, Evidence, Trials
from wslab.scoring.result import Result

WINDOWS, SOME = [1, 2, 3, 4, 5, 7, 10], [1, 2, 4, 10]
# Stop words keep their places: by Section 3.2, an article hides a verb from a window of 1.
SPACE = ws.Recipe(dims=5_000, stop_words="english", weighting="pmi", method="rb")
# What the paper leaves open, and the cut-off, whose effect depends on the corpus.
OPEN: dict[str, dict[str, Any]] = {
    "with CLUTO's idf and pruning": {"prune": True, "idf": True},
    "windows end with the sentence": {"boundary": "sentence"},
    "no cut-off": {"cutoff": 0},
}

Model = ws.Recipe | ws.FirstOrder


def first(n: int, **changes: Any) -> ws.Recipe:
    return SPACE.vary(window=n, cutoff=n).vary(**changes)


def second(n: int) -> ws.Recipe:
    """Counts are summed and then weighted, since Section 2 has PMI with the target in all cells."""
    return SPACE.vary(context=ws.SecondOrder(n, min_link=n))


def second_from_vectors(corpus: ws.Corpus, n: int) -> ws.Recipe:
    """The other reading: the sum of the context words' own PMI vectors."""

    @cache
    def vectors() -> np.ndarray:
        contexts = first(n).vocabulary(corpus)[: SPACE.dims]
        return first(n).build(corpus, contexts).to_frame().to_numpy()

    def sum_of_vectors(counts: Any, marginals: Any) -> np.ndarray:
        return counts @ vectors()

    return first(n, weighting=sum_of_vectors)


def direct(n: int, **changes: Any) -> ws.FirstOrder:
    return ws.FirstOrder(context=ws.Window(n), measure="log-likelihood").vary(**changes)


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Any]]:
    corpus = corpus.by("lemma/tag")
    trials, frequent = Trials(corpus), Trials(corpus, partial(drawn.frequent, corpus))
    summed = cache(partial(second_from_vectors, corpus))
    # Nothing is tuned, so the training cues are tested too.
    pairs = ws.load_task("association-prediction").table.drop(columns="part")

    def order(model: Callable[[int], ws.Recipe]) -> Evidence:
        return trials.difference([*map(first, SOME)], [*map(model, SOME)], "nouns")

    def window(on: Trials = trials, **changes: Any) -> Evidence:
        others = [first(n, **changes) for n in WINDOWS if n != 2]
        listed = {model: model.score(corpus, "nouns").summary["purity"] for model in others}
        # The best window must beat each of the rivals that tie on the list.
        rivals = [model for model in others if listed[model] == max(listed.values())]
        leads = [on.difference(first(2, **changes), rival, "nouns") for rival in rivals]
        return min(leads, key=lambda lead: lead.estimate.value)

    def verbs(ways: int = 5, **changes: Any) -> Evidence:
        return trials.difference(first(5, **changes), first(2, **changes), "verbs", ways)

    def concreteness(**changes: Any) -> Evidence:
        return trials.score(first(2, **changes), "concreteness")

    def half_listed(level: str) -> Estimate:
        purity = drawn.Clusterer(first(2), corpus, drawn.concreteness_words(), 2).purity
        table = ws.load_task("concreteness-pool").table
        return drawn.over_tasks(table, 2, drawn.with_listed(level, purity))

    @cache
    def predicted(model: Model, cues: int | None = None) -> Result:
        return model.score(corpus, pairs.sample(cues, random_state=0) if cues else pairs)

    def ranks_gained(better: Model, worse: Model, **options: int) -> Evidence:
        results = predicted(worse, **options), predicted(better, **options)
        return Evidence(ws.compare(*results), results)

    def has_cues_tag(words: pd.Series) -> pd.Series:
        tags = (each.str.rpartition("/")[2] for each in (words, pairs["cue"].map(corpus.label)))
        return next(tags) == next(tags)

    def tight() -> Evidence:
        results = predicted(first(1)), predicted(first(10))
        narrow, wide = (result.items for result in results)
        gain = (wide["rank"] - narrow["rank"]).where(narrow["covered"] & wide["covered"])
        alike = has_cues_tag(pairs["response"].map(corpus.label))
        extra = Estimate.mean(gain[alike], "cues") - Estimate.mean(gain[~alike], "cues")
        return Evidence(extra, results)

    def tag_change(model: Callable[[int], Model]) -> Evidence:
        results = predicted(model(1)), predicted(model(10))
        nearest = [result.items["nearest"] for result in results]
        narrow, wide = (has_cues_tag(words).astype(float).where(words != "") for words in nearest)
        return Evidence(Estimate.mean(wide - narrow, "cues"), results)

    vectors = "second order as a sum of PMI vectors"
    floor = "only nouns seen five times in a million words"
    return {
        "order": lambda: order(second),
        ("order", vectors): lambda: order(summed),
        "worst-best": lambda: trials.difference(first(5), second(4), "nouns"),
        ("worst-best", vectors): lambda: trials.difference(first(5), summed(4), "nouns"),
        "window": window,
        ("window", floor): lambda: window(frequent),
        ("window", "against a window of 1"): lambda: trials.difference(first(2), first(1), "nouns"),
        ("window", "against a window of 10"): lambda: trials.difference(
            first(2), first(10), "nouns"
        ),
        "verbs": verbs,
        ("verbs", "nine classes"): lambda: verbs(9),
        "concreteness": concreteness,
        # The pool differs from the list in its rarer words, and in both halves' classes.
        ("concreteness", floor): lambda: frequent.score(first(2), "concreteness"),
        ("concreteness", "with the workshop's abstract nouns"): lambda: half_listed("LO"),
        ("concreteness", "with the workshop's concrete nouns"): lambda: half_listed("HI"),
        **{
            (name, words): partial(test, **changes)
            for name, test in {
                "window": window,
                "verbs": verbs,
                "concreteness": concreteness,
            }.items()
            for words, changes in OPEN.items()
        },
        "direct": lambda: ranks_gained(direct(7), first(5)),
        "second": lambda: ranks_gained(first(5), second(2)),
        ("second", vectors): lambda: ranks_gained(first(5), summed(2)),
        "windows-space": lambda: ranks_gained(first(7), first(2)),
        "windows-direct": lambda: ranks_gained(direct(7), direct(2)),
        ("windows-direct", "windows end with the sentence"): lambda: ranks_gained(
            direct(7, boundary="sentence"), direct(2, boundary="sentence")
        ),
        ("windows-direct", "200 cues, as many as the paper had"): lambda: ranks_gained(
            direct(7), direct(2), cues=200
        ),
        ("windows-direct", "7 against 4"): lambda: ranks_gained(direct(7), direct(4)),
        "tight": tight,
        "tags-first": lambda: tag_change(first),
        "tags-second": lambda: tag_change(second),
        "tags-direct": lambda: tag_change(direct),
    }
