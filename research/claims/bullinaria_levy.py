"""Bullinaria & Levy (2007), as the slides of Bullinaria (2008) give it.

A claim is a difference in accuracy between two spaces, on the items that both cover, with equal
weight for each task. A setting that the study calls best has to beat the strongest of its rivals.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

import wslab as ws
from wslab.replication import Estimate, Evidence
from wslab.scoring.result import Result

RECIPE = ws.Recipe(context=ws.Window(1), dims=50_000, weighting="ppmi", metric="cosine")
SYNONYMS, DISTANCE = "synonyms", "distance"
SEMANTIC, SYNTACTIC = "semantic-categories", "syntactic-categories"
MEANING = (SYNONYMS, DISTANCE, SEMANTIC)
TASKS = (*MEANING, SYNTACTIC)
TASK_OF = {"synonyms": SYNONYMS, "distance": DISTANCE, "semantic": SEMANTIC, "syntax": SYNTACTIC}
GEOMETRIC = ("cosine", "euclidean", "cityblock")
WIDER = (2, 4, 8)
SMALL = 4_600_000
MOST_SAMPLES = 3  # of one genre

Space = Callable[[str], Result]  # from a task's name to its result


def space(text: ws.Corpus, **changes: Any) -> Space:
    return cache(partial(RECIPE.vary(**changes).score, text))


def marks(result: Result) -> pd.Series:
    """Each item's mark, or NaN where it is not covered."""
    return result.items["correct"].astype(float).where(result.items["covered"])


def averaged(by_task: Sequence[pd.Series]) -> Estimate:
    """The mean over items, with equal weight for each task."""
    known = [each.dropna() for each in by_task]
    size = np.mean([len(each) for each in known])
    return Estimate.mean(np.concatenate([x * size / max(len(x), 1) for x in known]), "items")


def gain(ours: Space, *rivals: Space, on: Sequence[str] = TASKS) -> Evidence:
    """The accuracy gained on the strongest rival."""

    def over(rival: Space) -> Evidence:
        gains = [marks(ours(task)) - marks(rival(task)) for task in on]
        return Evidence(averaged(gains), [side(task) for side in (ours, rival) for task in on])

    return min(map(over, rivals), key=lambda found: found.estimate.value)


def gain_on_synonyms(ours: Space, rival: Space, corpus: ws.Corpus, common: bool) -> Evidence:
    """The gain on the commoner or rarer half of the items, by the rarer of word and answer."""
    a, b = ours(SYNONYMS), rival(SYNONYMS)
    frequency = a.items[["word", "answer"]].map(corpus.frequency).min(axis=1)
    half = (frequency > frequency.median()) == common
    return Evidence(averaged([(marks(a) - marks(b))[half]]), [a, b])


def more_disagreement(small: Sequence[Space], large: Sequence[Space]) -> Evidence:
    """How much more often two small parts mark an item differently than two large ones do."""

    def between(parts: Sequence[Space], task: str) -> pd.Series:
        return (marks(parts[0](task)) - marks(parts[1](task))).abs()

    gaps = [between(small, task) - between(large, task) for task in TASKS]
    return Evidence(averaged(gaps), [small[0](task) for task in TASKS])


def genre_samples(corpus: ws.Corpus) -> list[list[Space]]:
    """Disjoint samples of one size, from each of the four largest genres."""
    sizes = corpus.genres.drop("", errors="ignore").head(4)
    size = int(min(sizes, default=1))
    return [
        [space(corpus.subset(size, part, genre)) for part in range(min(n // size, MOST_SAMPLES))]
        for genre, n in sizes.items()
    ]


def genre_gap(genres: list[list[Space]], on: Sequence[str] = TASKS) -> Evidence | str:
    """The best genre less the worst: chosen on the even items, and measured on the odd ones."""
    if len(genres) < 2:
        return "the corpus has no genres"

    def on_even(samples: list[Space]) -> float:
        return np.mean([s(task).items["correct"][::2].mean() for s in samples for task in TASKS])

    def on_odd(samples: list[Space], task: str) -> pd.Series:
        return sum(marks(sample(task))[1::2] for sample in samples) / len(samples)

    worst, *_, best = sorted(genres, key=on_even)
    gaps = [on_odd(best, task) - on_odd(worst, task) for task in on]
    return Evidence(averaged(gaps), [sample(task) for sample in best + worst for task in on])


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Evidence | str]]:
    whole = cache(partial(space, corpus))
    size = min(SMALL, corpus.size // 2)
    small = cache(lambda part=0, **changes: space(corpus.subset(size, part), **changes))
    half = cache(lambda part: space(corpus.subset(1 / 2, part)))
    genres = cache(lambda: genre_samples(corpus))
    # Battig & Montague's categories more than double the items of that task.
    categories = [SEMANTIC, "battig"] if ws.at_hand("battig") else [SEMANTIC]

    def narrow(*on: str, **changes: Any) -> Evidence:
        return gain(whole(**changes), *(whole(window=n, **changes) for n in WIDER), on=on)

    def small_wider(*on: str, **changes: Any) -> Evidence:
        return gain(small(window=2, **changes), small(**changes), on=on)

    def more_dims(task: str, most: int | None, *fewer: int) -> Evidence:
        on = categories if task == SEMANTIC else [task]
        return gain(whole(dims=most), *(whole(dims=n) for n in fewer), on=on)

    without_logarithm = [
        *(whole(weighting=w, metric=m) for w in ("probability", "ratio") for m in GEOMETRIC),
        *(whole(weighting="probability", metric=m) for m in ("hellinger", "kl")),
    ]
    claims: dict[Any, Callable[[], Evidence | str]] = {
        "ppmi": lambda: gain(whole(), *without_logarithm),
        "pmi": lambda: gain(whole(), whole(weighting="pmi")),
        "cosine": lambda: gain(whole(), whole(metric="euclidean"), whole(metric="cityblock")),
        # Each task has its own claim, since a wider window helps one and harms another.
        "window-synonyms": lambda: narrow(SYNONYMS),
        "window-distance": lambda: narrow(DISTANCE),
        "window-semantic": lambda: narrow(*categories),
        "window-syntax": lambda: narrow(SYNTACTIC),
        "size": lambda: gain(whole(), small()),
        "ceiling": lambda: gain(whole(), half(0)),
        "small-meaning": lambda: small_wider(*MEANING),
        "small-syntax": lambda: small_wider(SYNTACTIC),
        "reliability": lambda: more_disagreement([small(), small(1)], [half(0), half(1)]),
        # They set the BNC against newsgroups. Wikipedia has none, so its two editions stand in.
        "quality": lambda: genre_gap(genres()),
    }
    # The slides' conclusions leave the window's type open, and name no number of dimensions.
    apart = "left and right contexts kept apart (L&R)"
    on_half = partial(gain_on_synonyms, whole(), whole(window=4), corpus)
    other_settings = {
        ("window-synonyms", apart): lambda: narrow(SYNONYMS, side="separate"),
        ("window-synonyms", "the commoner half of the words, against 4"): lambda: on_half(True),
        ("window-synonyms", "the rarer half of the words, against 4"): lambda: on_half(False),
        ("window-distance", apart): lambda: narrow(DISTANCE, side="separate"),
        ("window-semantic", apart): lambda: narrow(*categories, side="separate"),
        ("window-semantic", "WordNet's categories alone"): lambda: narrow(SEMANTIC),
        ("small-syntax", apart): lambda: small_wider(SYNTACTIC, side="separate"),
        ("small-syntax", "a triangular window"): lambda: small_wider(SYNTACTIC, shape="triangular"),
    }
    for short, task in TASK_OF.items():
        # Rare contexts, too, help one task and harm another.
        name, with_dims = f"dimensions-{short}", partial(more_dims, task)
        claims[name] = partial(with_dims, 50_000, 10_000, 1_000)
        other_settings[name, "every context word, against 10,000"] = partial(
            with_dims, None, 10_000
        )
        other_settings[name, "50,000 against 1,000 alone"] = partial(with_dims, 50_000, 1_000)
        # A mean over tasks may hide opposite effects.
        alone = f"the {task.replace('-', ' ')} task alone"
        other_settings["quality", alone] = lambda task=task: genre_gap(genres(), [task])
        if task in MEANING:
            other_settings["small-meaning", alone] = partial(small_wider, task)
    return claims | other_settings
