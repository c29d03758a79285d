"""Shaoul & Westbury (2008): HAL on the workshop's clustering and property tasks.

The source of their toolkit, HiDEx, has the ramps, the division by frequency and the Euclidean
neighbours that the recipes `hal` and `hal-optimised` have.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import wslab as ws
from claims import drawn
from wslab.neighbourhoods import density
from wslab.replication import Estimate, Evidence, Trials
from wslab.replication.evidence import POOLS
from wslab.scoring.datasets import norms
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import RECOUNTS, recounted

ORIGINAL, OPTIMISED = ws.load_recipe("hal"), ws.load_recipe("hal-optimised")
EUCLIDEAN = ORIGINAL.vary(metric="euclidean")
PPMI = ws.Recipe(context=ws.Window(2), dims=50_000, weighting="ppmi")
WAYS = {"nouns": 6, "concreteness": 2}
LEXICON = 48_000  # the rows of their matrix (Section 2.1), any of which can be a neighbour


def two_largest(labels: np.ndarray) -> float:
    return float(pd.Series(labels[labels >= 0]).value_counts(normalize=True).head(2).sum())


def on_the_lists(corpus: ws.Corpus) -> dict[str, float]:
    """The paper's own clusterings. Its Table 3 scores two clusters against three classes."""

    def gain(task: Any) -> float:
        a, b = (recipe.score(corpus, task, ways=2) for recipe in (OPTIMISED, ORIGINAL))
        return a.summary["purity"] - b.summary["purity"]

    labels = OPTIMISED.score(corpus, "nouns").clusters.labels.to_numpy(int, na_value=-1)
    forty = ws.load_task("concreteness").table[["word", "class"]]
    return {"44": two_largest(labels), "30": gain("concreteness"), "40": gain(forty)}


def density_and_frequency(corpus: ws.Corpus) -> Estimate:
    def weakening(*columns: np.ndarray) -> float:
        _, raw, normalised = abs(spearmanr(np.column_stack(columns)).statistic[0])
        return raw - normalised

    words = corpus.vocabulary[:10_000:20]
    recipes = EUCLIDEAN.vary(weighting="frequency"), EUCLIDEAN
    crowded = [density(recipe.build(corpus, words.index))["neighbours"] for recipe in recipes]
    columns = pd.concat([words, *crowded], axis=1).dropna().to_numpy().T
    return Estimate.bootstrap(weakening, *columns, of="words")


def two_steps(corpus: ws.Corpus) -> Callable[..., Result]:
    """A noun's vector counts its 5 nearest of the 2,000 commonest words, and their 5 nearest."""
    common = list(corpus.vocabulary.index[:2_000])
    nouns = [*ws.load_task("noun-pool").words, *ws.load_task("nouns").words]
    space = EUCLIDEAN.build(corpus, [*nouns, *common])

    def step(words: list[str]) -> pd.DataFrame:
        apart = space.distances(words, common)
        return (apart.mask(apart < 1e-6).rank(axis=1) <= 5).astype(float)

    first = step([word for word in nouns if word in space])
    reached = list(first.columns[first.any()])
    return partial(ws.score, ws.Space.from_frame(first + first[reached] @ step(reached)))


def anchors(corpus: ws.Corpus, recipe: ws.Recipe) -> Evidence:
    """Each noun goes to the nearest of six class names. Names of several words have no vector."""
    table = ws.load_task("noun-pool").table
    space = recipe.build(corpus, [*table["word"], *table["class"].unique()])
    table = table[table["class"].map(space.__contains__) & (table["word"] != table["class"])]
    known = table[table["word"].map(space.__contains__)]
    distances = space.distances(list(known["word"]), list(known["class"].unique()))

    def gain(task: pd.DataFrame, seed: int) -> float:
        chosen = distances.loc[task["word"], task["class"].unique()].idxmin(axis=1)
        largest = task["class"].value_counts(normalize=True).max()
        return (chosen.to_numpy() == task["class"].to_numpy()).mean() - largest

    return Evidence(drawn.over_tasks(known, 6, gain), coverage=len(known) / len(table))


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Any]]:
    trials, frequent = Trials(corpus), Trials(corpus, partial(drawn.frequent, corpus))
    # CLUTO prunes the columns and weights them by idf unless told not to, and the paper is silent.
    original_idf, optimised_idf = (r.vary(prune=True, idf=True) for r in (ORIGINAL, OPTIMISED))

    @cache
    def clusterer(recipe: ws.Recipe, task: str) -> drawn.Clusterer:
        words = ws.load_task("noun-pool").words if task == "nouns" else drawn.concreteness_words()
        return drawn.Clusterer(recipe, corpus, words, WAYS[task])

    def on_pool(task: str, statistic: drawn.Statistic, level: str = "") -> Estimate:
        statistic = drawn.with_listed(level, statistic) if level else statistic
        return drawn.over_tasks(ws.load_task(POOLS[task]).table, WAYS[task], statistic)

    # HAL's clusterings vary so much from task to task that these two take five times the draws.
    def optimised_gain(task: str, level: str = "") -> Evidence:
        a, b = clusterer(OPTIMISED, task), clusterer(ORIGINAL, task)
        gain = on_pool(task, lambda *draw: a.purity(*draw) - b.purity(*draw), level)
        if level:
            return Evidence(gain, [on_pool(task, each.over_chance, level) for each in (a, b)])
        return replace(trials.difference(OPTIMISED, ORIGINAL, task), estimate=gain)

    def concreteness(level: str = "") -> Evidence:
        lead = on_pool("concreteness", clusterer(OPTIMISED, "concreteness").over_chance, level)
        if level:
            return Evidence(lead)
        return replace(trials.over_chance(OPTIMISED, "concreteness"), estimate=lead)

    def lumps() -> Evidence:
        def share(recipe: ws.Recipe) -> Estimate:
            labels = clusterer(recipe, "nouns").labels
            return on_pool("nouns", lambda *draw: two_largest(labels(*draw)))

        on, listed = trials.score(OPTIMISED, "nouns").on, on_the_lists(corpus)["44"]
        return Evidence(share(OPTIMISED), on, control=share(PPMI), listed=listed)

    @cache
    def resamples() -> pd.DataFrame:
        return pd.DataFrame([on_the_lists(corpus.resampled(seed)) for seed in range(RECOUNTS)])

    def over_text(name: str) -> Estimate:
        return recounted(on_the_lists(corpus)[name], resamples()[name], corpus.resampling_unit)

    @cache
    def guesses(model: ws.Recipe | ws.FirstOrder, among: int, every: bool) -> Result:
        # On 44 nouns the interval is as wide as the bound, so the verdict takes every concept.
        every = every and ws.at_hand("mcrae")
        task = norms.mcrae(ws.load_task("mcrae").words) if every else "properties"
        return model.score(corpus, task, candidates=corpus.vocabulary.index[:among])

    def features() -> Evidence:
        ours, control = (guesses(recipe, LEXICON, True) for recipe in (EUCLIDEAN, PPMI))
        listed = on_the_44(EUCLIDEAN, LEXICON).value
        return Evidence(ours.estimate(), [ours, control], control=control.estimate(), listed=listed)

    def on_the_44(model: ws.Recipe | ws.FirstOrder, among: int) -> Estimate:
        items = guesses(model, among, among == LEXICON).items
        own = items[items["word"].isin(ws.load_task("nouns").words)]
        return Estimate.bootstrap(np.mean, own["precision_10"], of="nouns")

    idf, floor = "with CLUTO's idf and pruning", "only nouns seen five times in a million words"
    abstract, concrete = (f"with the workshop's {half} nouns" for half in ("abstract", "concrete"))
    return {
        "nouns": lambda: trials.difference(PPMI, ORIGINAL, "nouns"),
        ("nouns", idf): lambda: trials.difference(PPMI, original_idf, "nouns"),
        "similar": lambda: optimised_gain("nouns"),
        ("similar", floor): lambda: frequent.difference(OPTIMISED, ORIGINAL, "nouns"),
        "lumps": lumps,
        ("lumps", "on the workshop's 44 nouns"): lambda: over_text("44"),
        # The pool differs from the list in its rarer words, and in both halves' classes.
        "concreteness": concreteness,
        ("concreteness", floor): lambda: frequent.over_chance(OPTIMISED, "concreteness"),
        ("concreteness", abstract): lambda: concreteness("LO"),
        ("concreteness", concrete): lambda: concreteness("HI"),
        ("concreteness", idf): lambda: trials.over_chance(optimised_idf, "concreteness"),
        "optimised": lambda: optimised_gain("concreteness"),
        ("optimised", floor): lambda: frequent.difference(OPTIMISED, ORIGINAL, "concreteness"),
        ("optimised", abstract): lambda: optimised_gain("concreteness", "LO"),
        ("optimised", concrete): lambda: optimised_gain("concreteness", "HI"),
        ("optimised", idf): lambda: trials.difference(optimised_idf, original_idf, "concreteness"),
        ("optimised", "on the workshop's 30 concrete and abstract nouns"): lambda: over_text("30"),
        ("optimised", "on the workshop's 40 nouns, as in the paper"): lambda: over_text("40"),
        "verbs": lambda: trials.difference(PPMI, ORIGINAL, "verbs"),
        "features": features,
        ("features", "on the workshop's 44 nouns"): lambda: on_the_44(EUCLIDEAN, LEXICON),
        ("features", "44 nouns, 10,000 candidates"): lambda: on_the_44(EUCLIDEAN, 10_000),
        ("features", "words that occur with the noun, in place of neighbours"): lambda: guesses(
            ws.FirstOrder(), LEXICON, True
        ).estimate(),
        "ppmi": lambda: trials.difference(ORIGINAL.vary(weighting="ppmi"), ORIGINAL, "nouns"),
        "density": lambda: density_and_frequency(corpus),
        "two-steps": lambda: trials.difference(two_steps(corpus), ORIGINAL, "nouns"),
        "anchors": lambda: anchors(corpus, EUCLIDEAN),
        ("anchors", "PPMI in place of HAL"): lambda: anchors(corpus, PPMI),
    }
