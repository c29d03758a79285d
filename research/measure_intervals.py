"""Measure how often each kind of 95% interval holds the truth: see research/README.md.

    python research/measure_intervals.py CORPUS

A trial gives an estimate and the true value. Items and classes are simulated. For text, the trials
are disjoint parts of a corpus, and the truth is the mean score of the other parts.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from numpy.random import Generator

import wslab as ws
from wslab.scoring.kinds import KINDS
from wslab.scoring.paired import between_items
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import RECOUNTS, RESAMPLES, Estimate, recounted

FILE = Path(__file__).resolve().parents[1] / "data" / "recorded" / "intervals.csv"
TRIALS, PARTS = 900, 24
Trial = tuple[Estimate, float]


def right_or_wrong(random: Generator, items: int) -> Trial:
    truth = random.uniform(0.1, 0.95)
    return Estimate.share(random.random(items) < truth), truth


def recall(random: Generator, nouns: int = 40) -> Trial:
    """Each noun has a few features, and its own chance of having them found."""
    truth, features = random.uniform(0.1, 0.7), random.integers(1, 8, nouns)
    chances = random.beta(4 * truth, 4 * (1 - truth), nouns)
    return Estimate.share(random.binomial(features, chances), features), truth


def mean(random: Generator, items: int) -> Trial:
    return Estimate.mean(random.gamma(4, 1, items)), 4


def difference(random: Generator) -> Trial:
    return Estimate.mean(random.gamma(4, 1, 40)) - Estimate.mean(random.normal(4, 3, 200)), 0


def precision(random: Generator, items: int) -> Trial:
    return Estimate.bootstrap(np.mean, random.binomial(10, 0.15, items) / 10), 0.15


def _pearson(x: np.ndarray, y: np.ndarray) -> float:
    x, y = x - x.mean(), y - y.mean()
    return x @ y / np.sqrt((x @ x) * (y @ y))


def correlation(random: Generator, items: int = 240) -> Trial:
    strength, noise = random.uniform(-1, 1, items) * 3**0.5, random.exponential(1, items)
    return Estimate.bootstrap(_pearson, strength, 0.4 * strength + 0.84**0.5 * noise), 0.4


def _paired(kind: str, column: str, answers: np.ndarray, seed: int, n: int) -> Trial:
    task = SimpleNamespace(scorer=KINDS[kind])
    a, b = (SimpleNamespace(task=task, items=pd.DataFrame({column: row})) for row in answers)
    both = np.ones(answers.shape[1], bool)
    return between_items(a, b, both, task.scorer.measure, n, seed), 0


def equal_choices(random: Generator, items: int = 527, n: int = RESAMPLES) -> Trial:
    """Two equal models, which find the same items hard."""
    answers = random.random((2, items)) < random.beta(2, 1, items)
    return _paired("choice", "correct", answers, random.integers(2**31), n)


def equal_ranks(random: Generator, items: int = 200, n: int = RESAMPLES) -> Trial:
    ranks = np.exp(random.normal(3, 2, items) + random.normal(0, 1, (2, items)))
    return _paired("prediction", "rank", ranks.clip(1, 101).round(), random.integers(2**31), n)


def pool(random: Generator, classes: int, ways: int) -> list[Result]:
    """Two equal models of a new pool. Some classes are hard for both, and some for one."""
    of_word = np.arange(classes).repeat(12)
    table = pd.DataFrame({"word": [f"w{i}" for i in range(len(of_word))], "class": of_word})
    task = ws.load_task(table.assign(pool="made up", class_2=of_word % 2))
    centres = random.normal(size=(classes, 20)) * random.lognormal(-0.5, 0.4, (classes, 1))
    centres[:, 0] += (ways == 2) * 4 * (np.arange(classes) % 2 - 0.5)
    own = random.normal(0, 0.7, (len(table), 20))
    results = []
    for _ in range(2):
        clear = centres * random.lognormal(0, 0.25, (classes, 1))
        vectors = pd.DataFrame(clear[of_word] + own + random.normal(0, 0.7, own.shape), table.word)
        results.append(ws.score(ws.Space.from_frame(vectors), task, ways=ways, method="agglo"))
    return results


def pools(trials: int, classes: int, ways: int) -> tuple[list[Trial], list[Trial]]:
    """Trials of a score, whose truth is the mean of all of them, and of a difference."""
    random, scores, differences = np.random.default_rng(0), [], []
    for _ in range(trials):
        a, b = pool(random, classes, ways)
        scores += [a.estimate(), b.estimate()]
        differences.append((ws.compare(a, b), 0.0))
    return against_the_rest(scores), differences


def against_the_rest(estimates: list[Estimate]) -> list[Trial]:
    total = sum(estimate.value for estimate in estimates)
    return [(e, (total - e.value) / (len(estimates) - 1)) for e in estimates]


def rated_pairs(random: Generator, texts: int = 50) -> Trial:
    """A mean over all pairs of some texts, as in Lee's ratings. The texts are resampled."""
    own, pairs = random.normal(0, 0.5, texts), np.transpose(np.triu_indices(texts, 1))
    values = own[pairs].sum(axis=1) + random.normal(size=len(pairs))

    def weighted(drawn: np.ndarray) -> float:
        times = np.bincount(drawn, minlength=texts)
        return np.average(values, weights=times[pairs[:, 0]] * times[pairs[:, 1]])

    return Estimate.bootstrap(weighted, np.arange(texts)), 0


def clusterings(parts: list[ws.Corpus]) -> Iterator[tuple[str, list[Trial]]]:
    recipes = [ws.Recipe(), ws.load_recipe("bullinaria"), ws.Recipe(weighting="frequency")]
    scores, differences, equal = [], [], []
    for task in ("nouns", "verbs"):
        results = [[recipe.score(part, task) for part in parts] for recipe in recipes]
        runs = np.array(
            [[purities(result) for result in row] for row in zip(*results, strict=True)]
        )
        for one in runs.transpose(1, 0, 2):
            scores += against_the_rest([over_text(part) for part in one])
            equal += [(over_text(a - b), 0.0) for a, b in combinations(one, 2)]
        for a, b in combinations(range(len(recipes)), 2):
            differences += against_the_rest([over_text(part[a] - part[b]) for part in runs])
    yield "text: a purity", scores
    yield "text: a difference of purities", differences
    yield "text: one model on two parts", equal


def purities(result: Result) -> list[float]:
    """The score, and then those on resamples of the text."""
    again = (result.rerun("documents", seed) for seed in range(RECOUNTS))
    return [result.summary["purity"], *(scores["purity"] for scores in again)]


def over_text(values: np.ndarray) -> Estimate:
    return recounted(values[0], values[1:], "documents")


def cosines(parts: list[ws.Corpus], trials: int) -> list[Trial]:
    """A difference of two cosines, on eight parts drawn from all."""
    random, found = np.random.default_rng(0), []
    for word, near, far in [
        ("car", "ship", "dog"),
        ("fish", "bird", "food"),
        ("dog", "cat", "lion"),
    ]:
        spaces = [ws.load_recipe("bullinaria").build(part, [word, near, far]) for part in parts]
        gaps = np.array([s.distance(word, far) - s.distance(word, near) for s in spaces])
        found += [(Estimate.mean(random.choice(gaps, 8)), gaps.mean()) for _ in range(trials // 3)]
    return found


SIMULATED: dict[str, Callable[[Generator], Trial]] = {
    "Wilson, 44 items": partial(right_or_wrong, items=44),
    "Wilson, 300 items": partial(right_or_wrong, items=300),
    "Wilson, features of 40 nouns": recall,
    "t, 6 skewed items": partial(mean, items=6),
    "t, 40 skewed items": partial(mean, items=40),
    "difference of independent estimates": difference,
    "bootstrap of a mean, 20 items": partial(precision, items=20),
    "bootstrap of a correlation, 240 items": correlation,
    "bootstrap of 50 texts, for their pairs": rated_pairs,
    "paired bootstrap and McNemar's test, 527 items": equal_choices,
    "paired bootstrap and randomisation test, 200 ranks": equal_ranks,
}


def summed_up(trials: list[Trial]) -> dict[str, float]:
    """How often the truth was covered; and, where it is 0, how often the test rejected it."""
    row = {"trials": len(trials)}
    row["coverage"] = np.mean([e.low - 1e-12 <= truth <= e.high + 1e-12 for e, truth in trials])
    if not any(truth for _, truth in trials):
        alarms = (not e.low <= 0 <= e.high if e.p is None else e.p < 0.05 for e, _ in trials)
        row["false_alarms"] = np.mean(list(alarms))
    return row


def simulated(trial: Callable[[Generator], Trial], trials: int) -> dict[str, float]:
    random = np.random.default_rng(0)
    return summed_up([trial(random) for _ in range(trials)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus = ws.load_corpus(parser.parse_args().corpus)
    rows = {name: simulated(trial, TRIALS) for name, trial in SIMULATED.items()}
    for classes, ways in [(40, 6), (20, 2)]:
        scores, differences = pools(TRIALS // 3, classes, ways)
        rows[f"classes: a purity, {ways} ways from {classes}"] = summed_up(scores)
        rows[f"classes: a difference, {ways} ways from {classes}"] = summed_up(differences)
    # The interval over text was worked out on the parts of seed 0, so these are others.
    parts = [corpus.subset(1 / PARTS, number, seed=1) for number in range(PARTS)]
    rows |= {name: summed_up(trials) for name, trials in clusterings(parts)}
    rows["text: t over 8 disjoint parts, for cosines"] = summed_up(cosines(parts, TRIALS))
    table = pd.DataFrame(rows).T.astype({"trials": int}).rename_axis("interval")
    table.round(3).to_csv(FILE, lineterminator="\n")


if __name__ == "__main__":
    main()
