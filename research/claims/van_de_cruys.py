"""Van de Cruys (2008): a bag of words against dependency triples, with local and global PMI."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

import wslab as ws
from wslab.replication import Estimate, Evidence, Trials
from wslab.replication.table import Found
from wslab.scoring.result import Result
from wslab.scoring.task import Task

ROWS, FITTED_ROWS = 10_000, 1_000
TESTED = {"NOUN": ["nouns", "concreteness", "noun-pool"], "VERB": ["verbs", "verb-pool"]}
THEMATIC = ["guitar", "jazz", "cd", "rock", "bass", "musician", "drum", "drummer"]
SIMILAR = ["dance", "art", "sound", "poetry", "literature", "melody"]
WINDOW = "a ±2 window with 100,000 contexts"


def tested(tag: str) -> list[str]:
    return list(dict.fromkeys(word for name in TESTED[tag] for word in ws.load_task(name).words))


def large_matrix(corpus: ws.Corpus, recipe: ws.Recipe, tag: str) -> ws.Space:
    """The counts of the commonest nouns or verbs, and then of the test words that are rarer.

    Sections 2.2 and 2.3 count "nouns (verbs)" apart, and take global PMI's totals from a matrix of
    "10K nouns". The named recipes mix parts of speech, and take their totals from all words.
    """
    labels, ending = corpus.by("lemma/tag").vocabulary.index, f"/{tag}"
    wanted = [*labels[labels.str.endswith(ending)][:ROWS], *(w + ending for w in tested(tag))]
    counting = recipe.vary(unit="lemma/tag", weighting="frequency")
    counts = counting.build(corpus, list(dict.fromkeys(wanted)))
    lemmas = {word: counts.row_label(word + ending).removesuffix(ending) for word in tested(tag)}
    return counts.copy_with(rows=counts.rows.str.removesuffix(ending), aliases=lemmas)


@dataclass(frozen=True)
class LocalPMI:
    """Weights the words of each drawn task by the totals of their own rows."""

    counts: ws.Space

    def __contains__(self, word: object) -> bool:
        return word in self.counts

    def distances(self, words: Sequence[str], others: Sequence[str], metric: Any) -> pd.DataFrame:
        return self.counts.select(words).weight("local-pmi").distances(words, others, metric)


def global_pmi(counts: ws.Space, words: list[str]) -> ws.Space:
    return counts.weight("local-pmi").select(words)


def positive_pmi(counts: ws.Space, words: list[str]) -> ws.Space:
    own_totals = ws.Space(counts.matrix, counts.rows, counts.columns, aliases=counts.aliases)
    return own_totals.select(words).weight("ppmi")


def corpus_pmi(counts: ws.Space, words: list[str]) -> ws.Space:
    return counts.select(words).weight("pmi")


def local_pmi(counts: ws.Space, words: list[str]) -> LocalPMI:
    return LocalPMI(counts.select(words))


def reduced(method: str, dims: int, counts: ws.Space, words: list[str]) -> ws.Space:
    return counts.select([*counts.rows[:FITTED_ROWS], *words]).reduce(method, dims)


@dataclass(frozen=True)
class System:
    """What `Trials` scores: the contexts of a recipe, and a way to weight its large matrix."""

    vectors: Callable[..., Any]
    recipe: ws.Recipe
    weighting: Callable[..., Any] = global_pmi
    tag: str = "NOUN"
    preprocessed: bool = False

    def __call__(self, task: Task | pd.DataFrame, ways: int | None = None) -> Result:
        model, on = self.vectors(self.recipe, self.weighting, self.tag), self.preprocessed
        return ws.score(model, task, ways=ways, metric="cosine", prune=on, idf=on)


def fruit_and_vegetables() -> pd.DataFrame:
    nouns = pd.concat([ws.load_task("nouns").table, ws.load_task("noun-pool").table])
    kinds = nouns["class"].replace({"fruitTree": "fruit", "green": "vegetable"})
    return nouns[["word"]].assign(category=kinds)[kinds.isin(["fruit", "vegetable"])]


def ranks_gained(corpus: ws.Corpus, bag: ws.Recipe, syntax: ws.Recipe) -> tuple[Estimate, float]:
    """How many more ranks the similar words gain from syntax, and the share of words known."""
    listed = THEMATIC + SIMILAR
    spaces = [recipe.build(corpus, ["music", *listed]) for recipe in (bag, syntax)]
    known = [word for word in listed if all(word in space for space in spaces)]
    before, after = (space.distances(["music"], known).iloc[0].rank() for space in spaces)
    moved, is_similar = before - after, np.isin(known, SIMILAR)
    gain = Estimate.mean(moved[is_similar], "words") - Estimate.mean(moved[~is_similar], "words")
    return gain, len(known) / len(listed)


def evidence(corpus: ws.Corpus) -> dict[str | tuple[str, str], Callable[[], Found]]:
    trials, counted = Trials(corpus), cache(partial(large_matrix, corpus))

    @cache
    def vectors(recipe: ws.Recipe, weighting: Callable[..., Any], tag: str) -> Any:
        return weighting(counted(recipe, tag), tested(tag))

    bag = System(vectors, ws.load_recipe("van-de-cruys-bag-of-words"))
    syntax = System(vectors, ws.load_recipe("van-de-cruys-syntax"))
    window = System(vectors, syntax.recipe.vary(context=ws.Window(2)))
    short = System(vectors, bag.recipe.vary(longest=50))

    def both(**changes: Any) -> list[System]:
        return [replace(syntax, **changes), replace(bag, **changes)]

    def on(task: str, system: Any) -> Any:
        is_tagged = isinstance(system, System) and task == "verbs"
        return replace(system, tag="VERB") if is_tagged else system

    def lead(a: Any, b: Any, task: str, ways: int) -> Evidence:
        return trials.difference(on(task, a), on(task, b), task, ways)

    def over_local(systems: list[System], task: str, ways: int) -> Evidence:
        systems = [on(task, system) for system in systems]
        local = [replace(system, weighting=local_pmi) for system in systems]
        return trials.difference([*systems], [*local], task, ways)

    def plants(system: System) -> Evidence:
        result = system(fruit_and_vegetables())
        return Evidence(result.estimate(), [result])

    def harder(system: Any) -> Evidence:
        nouns, verbs = (trials.score(on(task, system), task, 6) for task in ("nouns", "verbs"))
        return Evidence(nouns.estimate - verbs.estimate, [*nouns.on, *verbs.on])

    def reduction(method: str, dims: int) -> Evidence:
        return lead(replace(bag, weighting=partial(reduced, method, dims)), bag, "nouns", 6)

    def music() -> Evidence:
        gain, coverage = ranks_gained(corpus, bag.recipe, syntax.recipe)
        return Evidence(gain, trials.score(bag.recipe, "nouns").on, coverage=coverage)

    found: dict[str | tuple[str, str], Callable[[], Found]] = {
        "plants": partial(plants, replace(syntax, weighting=local_pmi)),
        ("plants", "global PMI"): partial(plants, syntax),
        "harder": partial(harder, syntax),
        "svd": partial(reduction, "svd", 30),
        "nmf": partial(reduction, "nmf", 30),
        # The paper does not say how many dimensions it kept.
        ("svd", "300 dimensions in place of 30"): partial(reduction, "svd", 300),
        ("nmf", "100 dimensions in place of 30"): partial(reduction, "nmf", 100),
        "music": music,
    }

    # Syntax also has nearer and more contexts than the bag. The window has both, and no parser.
    leads = {"six": ("nouns", 6), "three": ("nouns", 3), "two": ("nouns", 2), "verbs": ("verbs", 5)}
    for name, task in leads.items():
        found[name] = partial(lead, syntax, bag, *task)
        found[name, f"{WINDOW} in place of the bag"] = partial(lead, syntax, window, *task)
        found[name, f"{WINDOW} in place of syntax"] = partial(lead, window, bag, *task)
    found["six-similar"] = found["six"]
    found["concrete-syntax"] = partial(trials.score, syntax, "concreteness")
    found["concrete-bag"] = partial(trials.score, bag, "concreteness")

    # The paper leaves open the paragraphs' length, negative weights and CLUTO's switches.
    mixed = "all parts of speech in one row, and totals from the whole corpus"
    pairs: dict[str, Sequence[Any]] = {
        mixed: [syntax.recipe, bag.recipe],
        "local PMI": both(weighting=local_pmi),
        "negative PMI set to 0": both(weighting=positive_pmi),
        "CLUTO's default pruning and weighting of columns": both(preprocessed=True),
        "paragraphs cut at 50 words in place of 200": [syntax, short],
    }
    for setting, (a, b) in pairs.items():
        found["six-similar", setting] = partial(lead, a, b, "nouns", 6)
        found["verbs", setting] = partial(lead, a, b, "verbs", 5)
        found["concrete-bag", setting] = partial(trials.score, b, "concreteness")
        if a is not syntax:
            found["concrete-syntax", setting] = partial(trials.score, a, "concreteness")
    found["harder", mixed] = partial(harder, syntax.recipe)

    whole = "totals from the whole corpus"
    found["global-two"] = partial(over_local, [syntax], "nouns", 2)
    found["global-two", whole] = partial(over_local, both(weighting=corpus_pmi)[:1], "nouns", 2)
    for name, task in {"global-nouns": ("nouns", 6), "global-verbs": ("verbs", 9)}.items():
        found[name] = partial(over_local, both(), *task)
        found[name, "the bag alone"] = partial(over_local, [bag], *task)
        found[name, "syntax alone"] = partial(over_local, [syntax], *task)
        found[name, whole] = partial(over_local, both(weighting=corpus_pmi), *task)
    return found
