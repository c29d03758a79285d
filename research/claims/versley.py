"""Versley (2008): patterns, joined relations and decorrelation.

Every figure is entropy saved: that of the system which the paper finds worse, less that of the one
which it finds better.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

import wslab as ws
from wslab._base.paths import bundled
from wslab.replication import Evidence
from wslab.replication.evidence import POOLS
from wslab.scoring.paired import averaged
from wslab.scoring.result import Result
from wslab.scoring.stats.intervals import over_classes

FITTED = {"verbs": ("VERB", 1_965), "nouns": ("NOUN", 1_413)}  # the rows of his SVDs
WAYS = {"nouns": 6, "verbs": 9}
SEEDS = range(10)  # of the clusterings of the workshop's lists
COMMON = 300  # he had 25 times our text, so patterns are not tested on rarer words
NOUNS_JOINED, VERBS_JOINED = "nv + jjn⁻¹ + and other", "cc:and + then⁻¹"
LOG_ENTROPY = "log-context-entropy"
PARTS = ["Y's X", "X of Y", "of the"]
CONJUNCTIONS = [name + end for name in ("that", "because", "if", "while") for end in ("", "⁻¹")]

Test = Callable[[int], Evidence]  # from the number of seeds
Pool = tuple[tuple[str, str], ...]  # each word with its class


def pool_of(task: str, wordnet: bool = False) -> Pool:
    path = bundled("data") / "tasks" / f"{POOLS[task]}.csv"
    table = pd.read_csv(path) if wordnet else ws.load_task(POOLS[task]).table
    return tuple(zip(table["word"], table["class"], strict=True))


@cache
def words_of(task: str, wordnet: bool = False) -> list[str]:
    pools = pool_of(task) + (pool_of(task, wordnet) if wordnet else ())
    return list(dict.fromkeys([*ws.load_task(task).words, *dict(pools)]))


def relation(task: str, name: str, weighting: str = "ppmi") -> ws.Model:
    if " + " in name:
        return ws.Joined(*(relation(task, part) for part in name.split(" + ")))
    patterns = ws.Patterns(f"versley-{task}", relations=[name])
    return ws.Recipe(context=patterns, unit="lemma", weighting=weighting)


@cache
def search(corpus: ws.Corpus, task: str) -> None:
    """One search for all the patterns is much quicker than one for each, and is cached."""
    if corpus.annotation.full:
        ws.Patterns(f"versley-{task}").matches(corpus, ws.load_task(task).words, lines=False)


@cache
def by_pattern(corpus: ws.Corpus, task: str, name: str, weighting: str = "ppmi") -> ws.Space:
    return relation(task, name, weighting).build(corpus, words_of(task, task == "verbs"))


@cache
def by_window(corpus: ws.Corpus, task: str, **changes: Any) -> ws.Space:
    return ws.load_recipe("versley-window").vary(**changes).build(corpus, words_of(task))


@cache
def fitted_words(corpus: ws.Corpus, task: str) -> list[str]:
    """The test words, and then the commonest words whose usual tag is theirs."""
    (tag, n), usual = FITTED[task], dict[str, str]()
    for label in corpus.by("lemma/tag").vocabulary.index:  # commonest first
        lemma, _, its_tag = label.rpartition("/")
        usual.setdefault(lemma, its_tag)
    known = corpus.vocabulary.index
    common = [word for word in usual if usual[word] == tag and word.isalpha() and word in known]
    return list(dict.fromkeys([*words_of(task), *common]))[:n]


@cache
def svd(
    corpus: ws.Corpus, task: str, window: int, contexts: int, weighting: str
) -> tuple[pd.DataFrame, np.ndarray]:
    """U, as words by 200 dimensions, and the singular values."""
    recipe = ws.load_recipe("versley-window").vary(
        window=window, dims=contexts, weighting=weighting
    )
    space = recipe.build(corpus, fitted_words(corpus, task)).reduce("svd", 200, power=0)
    return space.to_frame(), np.array(space.record["singular_values"])


def after_svd(
    corpus: ws.Corpus,
    power: float,
    weightings: Sequence[str] = ("ppmi", "log"),
    dimensions: Sequence[int] = (100, 200),
    window: int = 4,
    contexts: int = 8_000,
    task: str = "verbs",
) -> list[ws.Space]:
    """A space for each weighting and number of dimensions. The window is that of his Figure 1."""
    return [
        _reduced(corpus, (task, window, contexts, weighting), power, n)
        for weighting in weightings
        for n in dimensions
    ]


@cache
def _reduced(corpus: ws.Corpus, setting: tuple[Any, ...], power: float, n: int) -> ws.Space:
    u, sigma = svd(corpus, *setting)
    return ws.Space.from_frame((u * sigma**power).iloc[:, :n])


@cache
def on_pool(space: ws.Space, pool: Pool, ways: int, seed: int, cluto: bool) -> Result:
    table = pd.DataFrame(pool, columns=["word", "class"]).assign(pool="pool")
    return ws.score(space, table, ways=ways, method="rb", seed=seed, prune=cluto, idf=cluto)


@cache
def on_list(space: ws.Space, task: str, cluto: bool = False) -> float:
    score = partial(ws.score, space, task, method="rb", prune=cluto, idf=cluto)
    return float(np.mean([score(seed=seed).summary["entropy"] for seed in SEEDS]))


def saved(
    task: str,
    better: list[ws.Space],
    worse: list[ws.Space],
    seeds: int = 1,
    pool: Pool | None = None,
    combine: Callable[[np.ndarray], Any] = averaged,
    cluto: bool = False,
) -> Evidence:
    """On the pool's words that every space covers. Each seed draws 120 more tasks from them."""
    spaces, pool, cut = better + worse, pool or pool_of(task), len(better)
    covered = np.array([[word in space for word, _ in pool] for space in spaces])
    shared = tuple(row for row, is_kept in zip(pool, covered.all(axis=0), strict=True) if is_kept)
    results = [
        [on_pool(s, shared, WAYS[task], seed, cluto) for seed in range(seeds)] for s in spaces
    ]
    draws = [[result.outcome.draws for result in row if result.outcome.draws] for row in results]
    scores = np.array([np.concatenate([d.scores["entropy"] for d in row]) for row in draws])
    classes = np.vstack([drawn.classes for drawn in draws[0]])
    listed = np.array([on_list(space, task, cluto) for space in spaces])
    return Evidence(
        over_classes(combine(scores[cut:]) - combine(scores[:cut]), classes),
        [row[0] for row in results],
        coverage=covered.mean(axis=1).min(),
        listed=combine(listed[cut:]) - combine(listed[:cut]),
    )


def jump(scores: np.ndarray) -> Any:
    """The mean change from each even-numbered system to the next."""
    return abs(scores[1::2] - scores[::2]).mean(axis=0)


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Evidence]]:
    def common(task: str, least: int = COMMON, wordnet: bool = False) -> Pool:
        frequency = corpus.by("lemma").frequency
        rows = [row for row in pool_of(task, wordnet) if frequency(row[0]) >= least]
        sizes = pd.Series([name for _, name in rows]).value_counts()
        return tuple(row for row in rows if sizes[row[1]] >= 4)

    def space(task: str, name: str, text: ws.Corpus = corpus, weighting: str = "ppmi") -> ws.Space:
        if name != "window":
            search(corpus, task)
            return by_pattern(text, task, name, weighting)
        # Table 3 gives the window 64,000 contexts for nouns, and a million for verbs.
        dims = 64_000 if task == "nouns" else 1_000_000
        return by_window(text, task, dims=dims, weighting=weighting)

    def beats(
        task: str,
        better: Sequence[str],
        worse: Sequence[str],
        least: int = COMMON,
        wordnet: bool = False,
        **options: Any,
    ) -> Test:
        return lambda seeds: saved(
            task,
            [space(task, name) for name in better],
            [space(task, name) for name in worse],
            seeds,
            common(task, least, wordnet),
            **options,
        )

    def with_equal_counts(task: str, rare: str, rival: str, seeds: int) -> Evidence:
        """The rival gets only so much text that it has as many counts as the rare relation."""
        pool = common(task)
        counts = [space(task, n, corpus, "frequency").select(dict(pool)) for n in (rare, rival)]
        part = corpus.subset(min(1.0, float(counts[0].matrix.sum() / counts[1].matrix.sum())))
        return saved(task, [space(task, rare)], [space(task, rival, part)], seeds, pool)

    reduced = partial(after_svd, corpus)

    def whitening(power: float = 0, task: str = "verbs", **setting: Any) -> Test:
        spaces = partial(reduced, task=task, **setting)
        return lambda seeds: saved(task, spaces(power), spaces(1), seeds)

    def noise(*dimensions: int) -> Test:
        spaces = partial(reduced, dimensions=dimensions)
        return lambda seeds: saved("verbs", spaces(1), spaces(0), seeds, combine=jump)

    def ppmi_whitened(window: int, contexts: int) -> Test:
        spaces = partial(reduced, 0, window=window, contexts=contexts)
        return lambda seeds: saved("verbs", spaces(["ppmi"]), spaces([LOG_ENTROPY]), seeds)

    def svd_alone(dimensions: int, seeds: int) -> Evidence:
        unreduced = by_window(corpus, "verbs", window=4, dims=8_000)
        return saved("verbs", reduced(1, ["ppmi"], [dimensions]), [unreduced], seeds)

    def windows(weighting: str) -> list[ws.Space]:
        return [by_window(corpus, "verbs", window=n, weighting=weighting) for n in (1, 2, 4)]

    compounds = partial(beats, "nouns", ["nn"], ["window"])
    coordination = partial(beats, "verbs", ["cc:or"], ["rv⁻¹"])
    parts = partial(beats, "nouns", [f"{name}⁻¹" for name in PARTS], PARTS)
    nouns_joined = partial(beats, "nouns", [NOUNS_JOINED])
    commonest = "only words that occur 2,000 times or more"
    # He clustered with CLUTO, and does not say whether he turned these off.
    cluto = "with CLUTO's default pruning and weighting of columns"
    tests: dict[Any, Test] = {
        "compounds": compounds(),
        ("compounds", cluto): compounds(cluto=True),
        ("compounds", commonest): compounds(2_000),
        ("compounds", "the noun as the second word of the compound"): beats(
            "nouns", ["nn⁻¹"], ["window"]
        ),
        ("compounds", "the window gets only as many counts as the compounds"): partial(
            with_equal_counts, "nouns", "nn", "window"
        ),
        "adverbs": beats("verbs", ["rv⁻¹"], ["window"]),
        "coordination": coordination(),
        ("coordination", cluto): coordination(cluto=True),
        ("coordination", commonest): coordination(2_000),
        ("coordination", "WordNet's classes in place of VerbNet's"): coordination(wordnet=True),
        ("coordination", "'and' in place of 'or'"): beats("verbs", ["cc:and"], ["rv⁻¹"]),
        ("coordination", "the adverbs get only as many counts as 'or'"): partial(
            with_equal_counts, "verbs", "cc:or", "rv⁻¹"
        ),
        "verbs-joined": beats("verbs", [VERBS_JOINED], ["cc:or"]),
        ("verbs-joined", "against 'and' alone"): beats("verbs", [VERBS_JOINED], ["cc:and"]),
        "nouns-joined": nouns_joined(["nn"]),
        ("nouns-joined", "against adjectives alone"): nouns_joined(["jjn⁻¹"]),
        ("nouns-joined", "against subjects alone"): nouns_joined(["nv"]),
        ("nouns-joined", "against a window of 1"): nouns_joined(["window"]),
        # Table 3 prints nv⁻¹, which is a relation of verbs, and his text once swaps nv and vn.
        ("nouns-joined", "objects in place of subjects"): beats(
            "nouns", ["vn⁻¹ + jjn⁻¹ + and other"], ["nn"]
        ),
        "parts": parts(),
        ("parts", commonest): parts(2_000),
        "conjunctions": beats("verbs", ["rv⁻¹"], CONJUNCTIONS),
        "ppmi": lambda seeds: saved("verbs", windows("ppmi"), windows("log"), seeds),
        "svd": partial(svd_alone, 100),  # his 0.408 is "for 100 dimensions"
        ("svd", "200 dimensions"): partial(svd_alone, 200),
        "whitening": whitening(),
        ("whitening", "log counts alone"): whitening(weightings=["log"]),
        ("whitening", "PPMI alone"): whitening(weightings=["ppmi"]),
        ("whitening", "log counts times entropy"): whitening(weightings=[LOG_ENTROPY]),
        ("whitening", "square roots of the singular values"): whitening(0.5),
        ("whitening", "10, 20 and 40 dimensions"): whitening(dimensions=[10, 20, 40]),
        ("whitening", "nouns"): whitening(task="nouns"),
        "noise": noise(100, 105),  # he adds "just a few more dimensions"
        ("noise", "from 100 to 200 dimensions"): noise(100, 200),
        "whitened-1": ppmi_whitened(1, 8_000),
        "whitened-2": ppmi_whitened(2, 24_000),
    }
    # A verdict rests on three seeds, which is 360 tasks, and another setting on one.
    return {key: partial(test, 3 if isinstance(key, str) else 1) for key, test in tests.items()}
