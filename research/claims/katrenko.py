"""Katrenko & Adriaans (2008): nouns described by the patterns of their qualia roles."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

import wslab as ws
from wslab.replication import Evidence, Trials
from wslab.replication.table import Found
from wslab.scoring.result import Result
from wslab.scoring.task import Task

SEEDS = 12
LEAST_FREQUENCY, LEAST_WORDS, LEAST_REACH = 300, 4, 1 / 4
# The pool's classes of physical things that are not filed under animals, plants or artifacts.
OTHER_THINGS = [
    *("alcohol", "body part", "cloth", "element", "fuel", "gem", "landform"),
    *("part of a building", "place of worship", "reading material", "seasoning"),
]


@dataclass(frozen=True)
class System:
    """The web gave every noun a feature, so only the nouns that have one here are scored."""

    corpus: ws.Corpus
    recipe: ws.Recipe

    def __call__(self, task: Task, ways: int | None) -> Result:
        return self.recipe.score(self.corpus, task, ways=ways, missing="skip")

    def seeded(self, ways: int) -> list[Result]:
        """The workshop's nouns, clustered from each seed."""
        task = ws.load_task("nouns")
        space, idf = self.recipe.build(self.corpus, task.words), self.recipe.idf
        return [ws.score(space, task, ways=ways, seed=seed, idf=idf) for seed in range(SEEDS)]

    def listed(self, ways: int) -> float:
        return float(np.mean([result.summary["purity"] for result in self.seeded(ways)]))


def things(pool: pd.DataFrame) -> pd.Series:
    return pool["class_3"] != ""


def more_things(pool: pd.DataFrame) -> pd.Series:
    return things(pool) | pool["class"].isin(OTHER_THINGS)


def artifacts(pool: pd.DataFrame) -> pd.Series:
    return pool["class_3"] == "artifact"


def common(
    corpus: ws.Corpus, chosen: Callable[[pd.DataFrame], pd.Series], least: int, pool: pd.DataFrame
) -> pd.DataFrame:
    often = pool["word"].map(corpus.by("lemma").frequency) >= least
    return pool[often & chosen(pool)].groupby("class").filter(lambda w: len(w) >= LEAST_WORDS)


def lean(result: Result) -> float:
    """The chance that a plant shares its cluster with an artifact, less that with an animal."""
    items = result.items.query("covered")
    kinds = items["word"].map(result.task.table.set_index("word")["class_3"]).to_numpy(str)
    clusters = items["cluster"].to_numpy(int)

    def together(other: str) -> float:
        same = clusters[kinds == "vegetable"][:, None] == clusters[kinds == other]
        return same.mean() if same.size else np.nan

    return together("artifact") - together("animal")


def z_gap(result: Result) -> float:
    """The mean internal z-score of the well-placed nouns, less that of the misplaced."""
    scores = result.clusters.diagnose().z_scores.join(result.items.set_index("word")["correct"])
    means = scores.groupby("correct")["internal_z"].mean()
    return float(means.get(True, np.nan) - means.get(False, np.nan))


def evidence(corpus: ws.Corpus) -> dict[str | tuple[str, str], Callable[[], Found]]:
    recipe = ws.load_recipe("katrenko")
    formal = System(corpus, recipe)
    keep = partial(common, corpus, things, LEAST_FREQUENCY)
    usual = Trials(corpus, keep)
    # Eighteen classes leave a wide interval. Only the six-way task can take more.
    wider = Trials(corpus, partial(common, corpus, more_things, LEAST_FREQUENCY))
    commoner = Trials(corpus, partial(common, corpus, things, 1_000))

    def purity(trials: Trials, system: System, ways: int) -> Evidence:
        return replace(trials.score(system, "nouns", ways), listed=system.listed(ways))

    def change(name: str, trials: Trials = usual) -> Evidence:
        system = System(corpus, ws.load_recipe(name))
        listed = system.listed(6) - formal.listed(6)
        return replace(trials.difference(system, formal, "nouns", 6), listed=listed)

    def role_gain(role: str, kept: Callable[[pd.DataFrame], pd.DataFrame] = keep) -> Found:
        words = kept(ws.load_task("noun-pool").table)["word"]
        alone = recipe.vary(relations=[role]).build(corpus, words)
        if (reach := np.mean([word in alone for word in words])) < LEAST_REACH:
            return f"the role reaches only {reach:.0%} of the nouns"
        return change(f"katrenko-{role}", Trials(corpus, kept))

    def on_the_list(statistic: Callable[[Result], float], ways: int) -> Evidence:
        def over_seeds(text: ws.Corpus) -> float:
            return float(pd.Series(map(statistic, System(text, recipe).seeded(ways))).mean())

        return Evidence(usual.over_text(over_seeds), [recipe.score(corpus, "nouns")])

    found: dict[str | tuple[str, str], Callable[[], Found]] = {
        "three": partial(purity, usual, formal, 3),
        "six": partial(purity, wider, formal, 6),
        ("six", "only the classes of animals, plants and artifacts"): partial(
            purity, usual, formal, 6
        ),
        "singletons": partial(change, "katrenko-no-singletons"),
        **{role: partial(role_gain, role) for role in ("telic", "constitutive", "agentive")},
        "animacy": partial(on_the_list, lean, 2),
        "z-scores": partial(on_the_list, z_gap, 6),
    }
    # The paper does not say whether CLUTO weighted the columns, and the web has far more text.
    weighted = System(corpus, recipe.vary(idf=True))
    for name, ways in {"three": 3, "six": 6}.items():
        found[name, "CLUTO's default weighting of columns"] = partial(purity, usual, weighted, ways)
        found[name, "only nouns seen 1,000 times"] = partial(purity, commoner, formal, ways)
    # Sections 3 and 6 expect these two roles to describe artifacts.
    for role in ("telic", "agentive"):
        made = partial(common, corpus, artifacts, LEAST_FREQUENCY)
        found[role, "artifacts only"] = partial(role_gain, role, made)
    return found
