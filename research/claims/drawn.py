"""Any figure of a pool's drawn tasks, where `Trials` has only purity and entropy."""

from collections.abc import Callable

import numpy as np
import pandas as pd

import wslab as ws
from wslab.clustering.cluster import between, choose_method
from wslab.replication import Estimate
from wslab.scoring.kinds import pool
from wslab.scoring.stats.intervals import over_classes

SEEDS = range(5)  # each draws 120 tasks, and starts their clusterings
PER_MILLION = 5  # a floor on frequency, which gives 400 occurrences in wiki-82m

Statistic = Callable[[pd.DataFrame, int], float]  # of a task's rows and a seed


def over_tasks(table: pd.DataFrame, ways: int, statistic: Statistic) -> Estimate:
    """The mean over the drawn tasks, with its interval over the pool's classes."""
    classes = pd.factorize(table["class"])[0]
    groups = pd.factorize(table["class_2"])[0] if ways == 2 else None
    tasks = [(rows, seed) for seed in SEEDS for rows in pool.draws(classes, groups, ways, seed)]
    members = [np.isin(np.arange(classes.max() + 1), classes[rows]) for rows, _ in tasks]
    scores = [statistic(table.iloc[rows], seed) for rows, seed in tasks]
    return over_classes(scores, np.array(members))


class Clusterer:
    """Clusters any of some words by one recipe, from distances that are taken once."""

    def __init__(self, recipe: ws.Recipe, corpus: ws.Corpus, words: list[str], ways: int) -> None:
        space, self.ways = recipe.build(corpus, words), ways
        self.words = pd.Index([word for word in dict.fromkeys(words) if word in space])
        self.distances = between(space, list(self.words), "cosine")
        self.method = choose_method(recipe.method, "cosine")

    def labels(self, task: pd.DataFrame, seed: int) -> np.ndarray:
        """Each word's cluster, or -1 for a missing word."""
        places = self.words.get_indexer(task["word"])
        known, labels = places[places >= 0], np.full(len(task), -1)
        block = self.distances[np.ix_(known, known)]
        labels[places >= 0] = pool.assign(block, self.ways, self.method, seed)
        return labels

    def purity(self, task: pd.DataFrame, seed: int) -> float:
        return float(pool.well_placed(self.labels(task, seed), self._gold(task)).mean())

    def over_chance(self, task: pd.DataFrame, seed: int) -> float:
        labels, gold = self.labels(task, seed), self._gold(task)
        random = np.random.default_rng(seed)
        chance = [pool.well_placed(labels, random.permutation(gold)) for _ in range(pool.SHUFFLES)]
        return float(pool.well_placed(labels, gold).mean() - np.mean(chance))

    def _gold(self, task: pd.DataFrame) -> np.ndarray:
        return pd.factorize(task["class_2" if self.ways == 2 else "class"])[0]


def frequent(corpus: ws.Corpus, table: pd.DataFrame) -> pd.DataFrame:
    return table[table["word"].map(corpus.frequency) >= PER_MILLION * corpus.size / 1e6]


def concreteness_words() -> list[str]:
    return [*ws.load_task("concreteness-pool").words, *ws.load_task("concreteness").words]


def with_listed(level: str, statistic: Statistic) -> Statistic:
    """The statistic with the workshop's 15 nouns in place of a task's concrete or abstract half."""
    listed = ws.load_task("concreteness").table.query("class_2 == @level")

    def replaced(task: pd.DataFrame, seed: int) -> float:
        drawn = task[task["class_2"] != level].head(len(listed))  # its rows are shuffled
        return statistic(pd.concat([drawn, listed]), seed)

    return replaced
