"""The workshop's shared task: every system on every test that it can take, on one corpus."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wslab._base.cache import Arrays, on_disk
from wslab._base.errors import WslabError, look_up
from wslab._base.parallel import progress
from wslab._base.settings import has_function
from wslab._base.version import __version__
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.methods.named import load_recipe
from wslab.model import Model
from wslab.replication import published
from wslab.scoring.datasets.catalogue import load_task

__all__ = ["SYSTEMS", "TESTS", "results"]

EDITION = 4  # of the cached scores: raise it when a model or an interval changes its method
SEEDS = 10


class Test(NamedTuple):
    task: str
    measure: str
    ways: int | None = None
    setting: str = ""  # of the published figure, where a paper prints several


TESTS = {
    "nouns 6": Test("nouns", "purity", 6),
    "nouns 3": Test("nouns", "purity", 3),
    "nouns 2": Test("nouns", "purity", 2),
    "verbs 9": Test("verbs", "purity", 9),
    "verbs 5": Test("verbs", "purity", 5),
    "concrete 2": Test("concreteness", "purity", 2),
    "association 3": Test("association-discrimination", "accuracy", setting="all three"),
    "FIRST": Test("association-discrimination", "first_or_rest", setting="FIRST or the rest"),
    "strength": Test("association-correlation", "pearson"),
    "rank": Test("association-prediction", "mean_rank"),
    "properties": Test("properties", "precision_10"),
    "WordSim": Test("wordsim353", "spearman"),
    "SimLex": Test("simlex999", "spearman"),
}

# Each named recipe, and the paper and system whose printed figures stand beside it.
SYSTEMS: dict[str, tuple[str, ...]] = {
    "bullinaria-levy": (),
    "bullinaria": ("bullinaria", "bullinaria"),
    "hal": ("shaoul", "original HAL"),
    "hal-optimised": ("shaoul", "optimised HAL"),
    "peirsman": ("peirsman", "first order"),
    "peirsman-direct": ("peirsman", "direct"),
    "wandmacher": ("wandmacher", "LSA"),
    "kireyev": (),
    "van-de-cruys-bag-of-words": ("van-de-cruys", "bag of words"),
    "van-de-cruys-syntax": ("van-de-cruys", "syntax"),
    "versley-nouns": ("versley", "nv⁻¹ + jjn⁻¹ + and other"),
    "versley-verbs": ("versley", "cc:and + then⁻¹"),
    "katrenko": ("katrenko", "formal"),
    "katrenko-agentive": ("katrenko", "formal + agentive"),
    "barbu-patterns": (),
    "word2vec": (),
    "best": (),
    "best-association": (),
}
# Where a paper prints a system under several settings: those of our recipe.
MATCHING: dict[str, dict[str, object]] = {
    "peirsman": {"window": 2},
    "peirsman-direct": {"window": 7},
    "van-de-cruys-bag-of-words": {"setting": "global"},
    "van-de-cruys-syntax": {"setting": "global"},
}
# These systems' patterns are written for one part of speech.
ONLY_FOR = {
    "versley-verbs": ("verbs",),
    **dict.fromkeys(
        ["versley-nouns", "katrenko", "katrenko-agentive", "barbu-patterns"],
        ("nouns", "concreteness"),
    ),
}


def results(
    corpus: Corpus,
    systems: Iterable[str] | Mapping[str, Model] = SYSTEMS.keys(),
    tests: Iterable[str] = TESTS.keys(),
) -> pd.DataFrame:
    """Score some named recipes, or a dict of your own, on some of `TESTS`. Scores are cached.

    `systems` are names that `load_recipe` takes, or a dict of names to models. The table has, for
    each `system` and `test`: the `value`, the interval `low` to `high` and its `method`, the
    `coverage`, the figure `published` for that setting, and the `problem` if there is no score.
    A purity is the mean over ten clustering seeds, and `low` and `high` are then their extremes.
    """
    check_corpus(corpus)
    chosen = {name: look_up(name, TESTS, "test") for name in tests}
    is_named = not isinstance(systems, Mapping)
    recipes = systems if isinstance(systems, Mapping) else {n: load_recipe(n) for n in systems}
    rows = []
    scores = cache(lambda name, *task: _scores(corpus, recipes[name], *task))  # tests share runs
    entries = list(product(recipes.items(), chosen.items()))
    for (name, system), (label, test) in progress(entries, doing="Scoring systems"):
        figure = printed_figure(name, test) if is_named else np.nan
        row: dict[str, Any] = {"system": name, "test": label, "published": figure}
        try:
            if system.reads_parses and test.ways is None and not corpus.annotation.full:
                raise WslabError("it would have to parse the sentences of too many words")
            if is_named and name in ONLY_FOR and test.task not in ONLY_FOR[name]:
                raise WslabError("its patterns are for other words")
            measured = scores(name, test.task, test.ways)
            row |= zip(("value", "low", "high"), measured[test.measure].tolist(), strict=True)
            row |= {key: measured[key].item() for key in ("coverage", "method")}
        except WslabError as error:
            row["problem"] = str(error)
        rows.append(row)
    figures = ["value", "low", "high", "coverage", "published"]
    return pd.DataFrame(rows, columns=["system", "test", *figures, "method", "problem"])


def _scores(corpus: Corpus, system: Model, task: str, ways: int | None) -> Arrays:
    def compute() -> Arrays:
        result = system.score(corpus, task, ways=ways)
        if "seeds" in result.varies_over:
            runs = pd.DataFrame(result.rerun("seeds", seed) for seed in range(SEEDS))
            ends, method = runs.agg(["mean", "min", "max"]).T, f"range of {SEEDS} clustering seeds"
        else:
            ends = result.interval()
            method = ends.attrs["method"]
            ends.insert(0, "value", pd.Series(result.summary))
        facts = {"coverage": result.summary["coverage"], "method": method}
        return {name: np.array(v) for name, v in (ends.T.to_dict("list") | facts).items()}

    if corpus.store.temporary or has_function(system):
        return compute()
    text = corpus.fingerprint, (corpus.parser, corpus.store.fully_parsed_by())
    key = EDITION, __version__, *text, system, load_task(task).fingerprint, ways
    return on_disk("scores", repr(key), compute)


def printed_figure(name: str, test: Test) -> float:
    """What a system's paper prints for a test; NaN if nothing."""
    if not SYSTEMS.get(name):
        return np.nan
    paper, system = SYSTEMS[name]
    rows = published(paper, system=system, **MATCHING.get(name, {}))
    measure = "accuracy" if test.measure == "first_or_rest" else test.measure
    rows = rows[(rows["task"] == test.task) & (rows["measure"] == measure)]
    rows = rows[rows["ways"] == test.ways] if test.ways else rows
    if paper == "wandmacher":  # his other rows are for parts of the items, or other windows
        rows = rows[(rows["setting"] == test.setting) & (rows["window"].fillna(75) == 75)]
    return float(rows["value"].iloc[0]) if len(rows) else np.nan
