"""Our own claims about Bullinaria's two open problems: a word's senses, and aspects of likeness."""

from collections.abc import Callable
from copy import copy
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import wslab as ws
from wslab import senses
from wslab._base.arrays import Floats, Numbers
from wslab.replication import Estimate, Evidence

SEEDS = range(5)  # of k-means
TOPICAL = ws.Recipe(context=ws.Window(10), dims=5_000, stop_words="english").vary(
    rank=100, power=0.5
)
GENERAL = ws.Recipe(context=ws.Window(5), dims=10_000, weighting="smoothed-ppmi").vary(
    rank=300, power=0.5
)
# The workshop's birds choose the sense of "chicken", and these others test it.
BIRDS = (
    "sparrow pigeon crow hawk gull heron parrot falcon robin finch "
    "goose ostrich pelican woodpecker vulture stork raven thrush wren hummingbird"
)
GROUPS = {
    "animal": "cow sheep goat horse deer ox calf rabbit goose hen dog wolf",
    "meat": "beef mutton veal venison bacon ham sausage steak meat lamb poultry salami",
    "plant": "oak pine willow elm fern grass moss shrub vine ivy birch cedar",
    "plant food": "bread rice beans carrots onion cabbage tomato flour peas lettuce salad banana",
}
ASPECTS = {"origin": ["animal", "meat"], "use": ["meat", "plant food"]}


def noun_pairs(corpus: ws.Corpus) -> list[list[str]]:
    """Twenty random pairs of common nouns, each pair of like frequency."""
    tagged = corpus.by("lemma/tag").vocabulary.index[:3_000]
    nouns = [word.removesuffix("/NOUN") for word in tagged if word.endswith("/NOUN")][200:]
    nouns = sorted({w for w in nouns if w in corpus}, key=lambda w: (corpus.frequency(w), w))
    starts = np.random.default_rng(0).permutation(len(nouns) // 2)[:20] * 2
    return [nouns[start : start + 2] for start in starts]


def mean_index(gold: Numbers, *splits: Numbers) -> float:
    """The splits' mean adjusted Rand index. scikit-learn's is too slow for a bootstrap."""

    def together(labels: Numbers) -> float:
        sizes = np.bincount(labels)
        return float(sizes @ (sizes - 1)) / (len(labels) * (len(labels) - 1))

    def index(found: Numbers) -> float:
        a, b, both = together(gold), together(found), together(gold * (found.max() + 1) + found)
        return (both - a * b) / ((a + b) / 2 - a * b)

    return float(np.mean([index(found) for found in splits]))


def shuffled(split: senses.Senses, seed: int) -> senses.Senses:
    """Clusters of the same sizes, with occurrences dealt to them at random."""
    dealt = copy(split)
    dealt._senses = np.random.default_rng(seed).permutation(split._senses)  # noqa: SLF001
    return dealt


def left_out(vectors: pd.DataFrame, labels: pd.Series) -> pd.Series:
    """Each word's place along a discriminant that was fitted without it."""

    def place(word: str) -> float:
        model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.9, priors=[0.5, 0.5])
        model.fit(vectors.drop(word), labels.drop(word))
        return model.decision_function(vectors.loc[[word]])[0] / np.linalg.norm(model.coef_)

    return pd.Series({word: place(word) for word in vectors.index})


def nearer_animal(points: pd.DataFrame, group: pd.Series) -> Floats:
    """For each meat: how often an animal is nearer to it than a plant food is."""
    meats, animals, foods = (
        points[group == g].to_numpy() for g in ("meat", "animal", "plant food")
    )
    to_animals, to_foods = (np.linalg.norm(meats[:, None] - x, axis=2) for x in (animals, foods))
    return (to_animals[:, :, None] < to_foods[:, None]).mean(axis=(1, 2))


def evidence(corpus: ws.Corpus) -> dict[Any, Callable[[], Evidence | Estimate]]:
    group = pd.Series({word: name for name, words in GROUPS.items() for word in words.split()})

    @cache
    def space(recipe: ws.Recipe) -> ws.Space:
        return recipe.build(corpus, corpus.vocabulary.index[:20_000])

    def pseudowords() -> Estimate:
        def index(pair: list[str], seed: int) -> float:
            found = senses.Senses(corpus, pair, space(TOPICAL), seed=seed).occurrences.dropna()
            return adjusted_rand_score(found["word"], found["sense"])

        indices = [[index(pair, seed) for seed in SEEDS] for pair in noun_pairs(corpus)]
        return Estimate.mean(np.mean(indices, axis=1), "pseudowords")

    def real_senses(word: str, window: int = 10, recipe: ws.Recipe = TOPICAL) -> Evidence:
        lines, target, gold = senses.senseval(word)
        split = partial(senses.Senses, lines, target, space(recipe), gold.nunique(), window=window)
        runs = [split(seed=seed).occurrences.dropna() for seed in SEEDS]
        labels = [gold[runs[0]["document"]], *(run["sense"] for run in runs)]
        index = Estimate.bootstrap(mean_index, *(pd.factorize(x)[0] for x in labels), of="lines")
        return Evidence(index, coverage=len(runs[0]) / len(gold))

    def chicken(k: int = 2, against_whole: bool = True) -> Evidence:
        nouns = ws.load_task("nouns").table.set_index("word")["class"].drop("chicken")
        words = [*nouns.index[nouns == "bird"], *BIRDS.split()]
        whole = ws.Recipe().build(corpus, [*words, "chicken"])
        choosing = [word for word in nouns.index[nouns == "bird"] if word in whole]
        testing = [word for word in BIRDS.split() if word in whole]

        def birdlike(split: senses.Senses) -> pd.Series:
            apart = senses.with_senses(corpus, ws.Recipe(), words, [split])
            chosen = apart.distances(split.names, choosing).mean(axis=1).idxmin()
            return apart.distances([chosen], testing).iloc[0]

        def gain(seed: int) -> pd.Series:
            split = senses.Senses(corpus, "chicken", space(TOPICAL), k, seed=seed)
            if against_whole:
                return whole.distances(["chicken"], testing).iloc[0] - birdlike(split)
            return birdlike(shuffled(split, seed)) - birdlike(split)

        gains = np.mean([gain(seed) for seed in SEEDS], axis=0)
        estimate = Estimate.mean(gains, "birds that did not choose the sense")
        return Evidence(estimate, coverage=len(testing) / len(BIRDS.split()))

    @cache
    def vectors() -> pd.DataFrame:
        table = GENERAL.build(corpus, group.index).to_frame()
        table = table[table.any(axis=1)]
        return pd.DataFrame(normalize(table), table.index)

    @cache
    def along(aspect: str) -> pd.Series:
        return left_out(vectors(), group[vectors().index].isin(ASPECTS[aspect]))

    def told(aspect: str) -> Estimate:
        right = (along(aspect) > 0) == group[vectors().index].isin(ASPECTS[aspect])
        return Estimate.share(right, of="words")

    def meats(less_whole_space: bool) -> Evidence:
        known = group[vectors().index]
        shares = nearer_animal(along("origin").to_frame(), known)
        shares -= nearer_animal(vectors(), known) if less_whole_space else 0
        return Evidence(Estimate.mean(shares, "meats"), [told("origin") - Estimate.exact(0.5)])

    return {
        "pseudowords": pseudowords,
        **{word: partial(real_senses, word) for word in ("hard", "interest", "line", "serve")},
        "chicken": chicken,
        **{aspect: partial(told, aspect) for aspect in ASPECTS},
        "meats-gain": partial(meats, less_whole_space=True),
        "meats": partial(meats, less_whole_space=False),
        # The senses of "hard" show in the next word, as in "hard to" and "hard work".
        ("hard", "a window of 1"): partial(real_senses, "hard", 1),
        ("hard", "a window of 1, and word vectors with function words among their contexts"): (
            partial(real_senses, "hard", 1, GENERAL)
        ),
        # A rare sense may need clusters to spare, and a row from fewer lines has lower cosines.
        ("chicken", "four clusters"): partial(chicken, 4),
        ("chicken", "against a random split into clusters of the same sizes"): (
            partial(chicken, against_whole=False)
        ),
    }
