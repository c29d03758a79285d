"""Bullinaria (2008): clustering nouns and verbs by the word next to them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

import wslab as ws
from wslab.replication import Estimate, Evidence, Trials
from wslab.scoring.stats.intervals import over_classes

R = ws.load_recipe("bullinaria")
L, SUM, SEPARATE = (R.vary(side=side) for side in ("left", "both", "separate"))
SEEDS = range(3)
PARTS = 8
# His longer list is not printed. These additions follow his rules, and are model-labelled.
ADDITIONS = {
    "bird": "hen goose pigeon sparrow",
    "groundAnimal": "horse sheep",
    "fruitTree": "apple peach plum lemon grape strawberry",
    "green": "tomato carrot cabbage cucumber spinach",
    "vehicle": "bus bicycle tractor",
}


def classes_of(task: str) -> dict[str, list[str]]:
    return ws.load_task(task).table.groupby("class", sort=False)["word"].agg(list).to_dict()


def longer_list() -> dict[str, list[str]]:
    return {
        name: [word for word in words if word not in ("chicken", "telephone")]
        + ADDITIONS.get(name, "").split()
        for name, words in classes_of("nouns").items()
    }


def purity(recipe: ws.Recipe, text: ws.Corpus, task: Any) -> float:
    return np.mean([recipe.score(text, task, seed=seed).summary["purity"] for seed in SEEDS])


def on_more_draws(trials: Trials, a: ws.Recipe, b: ws.Recipe) -> Evidence:
    """The difference on the noun pool, with the tasks that each of several seeds draws."""
    gaps, classes = [], []
    for seed in SEEDS:
        x, y = (each.score(trials.corpus, "noun-pool", seed=seed).outcome.draws for each in (a, b))
        gaps.append(x.scores["purity"] - y.scores["purity"])
        classes.append(x.classes)
    estimate = over_classes(np.concatenate(gaps), np.vstack(classes))
    return replace(trials.difference(a, b, "nouns"), estimate=estimate)


def nearer(
    trials: Trials, word: str, these: list[str], those: list[str], recipe: ws.Recipe
) -> Evidence:
    """The word's mean cosine with these words less that with those, on disjoint parts of text."""
    these, those = (sorted(set(words) - {word}) for words in (these, those))

    def gap(text: ws.Corpus) -> float:
        space = recipe.build(text, [word, *these, *those])
        known = [other for other in dict.fromkeys([word, *these, *those]) if other in space]
        distances = space.distances(known).reindex(columns=[word])[word]
        return distances.reindex(those).mean() - distances.reindex(these).mean()

    gaps = [gap(trials.corpus.subset(1 / PARTS, part)) for part in range(PARTS)]
    estimate = Estimate.mean(gaps, "disjoint eighths of the text")
    return Evidence(estimate, trials.score(recipe, "nouns").on)


def single_words(trials: Trials) -> dict[Any, Callable[[], Evidence]]:
    """His remarks on single words. The pool's birds and plants make each mean steadier."""
    ours, pool = longer_list(), classes_of("noun-pool")
    birds = ours["bird"] + pool.get("bird", [])
    fruit = ours["fruitTree"] + pool.get("fruit", [])
    greens = ours["green"] + pool.get("vegetable", [])
    chicken = partial(nearer, trials, "chicken", fruit + greens, birds)
    hen = partial(nearer, trials, "hen", birds, fruit + greens)
    pork = partial(nearer, trials, "pork", ["potato"], ["pig"])
    tomato = partial(nearer, trials, "tomato", greens, fruit)
    own = classes_of("nouns")
    own_plants = own["fruitTree"] + own["green"]
    both, few = "one word on each side (L+R)", "only the workshop's birds, fruit and vegetables"
    return {
        "chicken": partial(chicken, R),
        "hen": partial(hen, R),
        "pork": partial(pork, R),
        "tomato": partial(tomato, SUM),  # Figure 7 has the window of Bullinaria & Levy, not R
        ("chicken", both): partial(chicken, SUM),
        ("hen", both): partial(hen, SUM),
        ("pork", both): partial(pork, SUM),
        ("tomato", "one word to the right (R)"): partial(tomato, R),
        ("chicken", few): partial(nearer, trials, "chicken", own_plants, own["bird"], R),
        ("hen", few): partial(nearer, trials, "hen", own["bird"], own_plants, R),
        ("tomato", few): partial(nearer, trials, "tomato", own["green"], own["fruitTree"], SUM),
    }


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Evidence]]:
    trials, longer = Trials(corpus), longer_list()
    on_nouns = partial(trials.difference, task="nouns")

    @cache
    def on_part(share: float, recipe: ws.Recipe = R) -> Callable[..., Any]:
        return lambda task, ways: recipe.score(corpus.subset(share), task, ways=ways)

    def nouns_over_verbs() -> Evidence:
        nouns, verbs = (trials.score(R, task, 6) for task in ("nouns", "verbs"))
        return Evidence(nouns.estimate - verbs.estimate, [*nouns.on, *verbs.on])

    def over_text(statistic: Callable[[ws.Corpus], float]) -> Evidence:
        return Evidence(trials.over_text(statistic), trials.score(R, "nouns").on)

    def longer_over_workshop(recipe: ws.Recipe) -> Evidence:
        return over_text(lambda text: purity(recipe, text, longer) - purity(recipe, text, "nouns"))

    def narrow(recipe: ws.Recipe) -> Evidence:
        return on_nouns(recipe, recipe.vary(window=10))

    claims = {
        "nouns": lambda: trials.over_chance(R, "nouns"),
        "verbs": nouns_over_verbs,
        "right-left": lambda: on_nouns(R, L),
        "sum-right": lambda: on_nouns(SUM, R),
        "separate-right": lambda: on_nouns(SEPARATE, R),
        "few-dimensions": lambda: on_nouns(R, R.vary(dims=1_000)),
        "many-dimensions": lambda: on_nouns(R, R.vary(dims=50_000)),
        "window": lambda: on_more_draws(trials, R, R.vary(window=10)),
        "size": lambda: on_nouns(on_part(1 / 4), on_part(1 / 16)),
        "ceiling": lambda: on_nouns(R, on_part(1 / 2)),
        "synonyms-separate": lambda: trials.difference(SEPARATE, R, "synonyms"),
        "synonyms-sum": lambda: trials.difference(SUM, L, "synonyms"),
        "our-list": lambda: longer_over_workshop(SUM),  # the window of Figure 7
    }
    other_settings = {
        # His million contexts end at a frequency of five, and R led only on his larger samples.
        ("right-left", "only contexts seen five times or more"): lambda: on_nouns(
            R.vary(min_count=5), L.vary(min_count=5)
        ),
        ("right-left", "a quarter of the text"): lambda: on_nouns(
            on_part(1 / 4), on_part(1 / 4, L)
        ),
        ("right-left", "the workshop's 44 nouns"): lambda: over_text(
            lambda text: purity(R, text, "nouns") - purity(L, text, "nouns")
        ),
        # He does not say that the fall in Figure 3 is of R alone.
        ("window", "words to the left (L)"): lambda: narrow(L),
        ("window", "words on both sides (L+R)"): lambda: narrow(SUM),
        ("window", "left and right contexts kept apart (L&R)"): lambda: narrow(SEPARATE),
        ("window", "only contexts seen five times or more"): lambda: narrow(R.vary(min_count=5)),
        ("our-list", "one word to the right (R)"): lambda: longer_over_workshop(R),
    }
    return claims | other_settings | single_words(trials)
