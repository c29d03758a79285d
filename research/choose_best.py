"""Search for the recipe `best`, on development sets only.

    python research/choose_best.py CORPUS

It tries single spaces, joins the best greedily, and then tries neighbour rank and the clustering
methods. Every try goes to data/recorded/development.csv. No word of the workshop's is clustered
here, though some occur in MEN's pairs; and no pair of WordSim-353 or SimLex-999 is scored.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import wslab as ws
from wslab._base.arrays import Floats
from wslab._base.cache import on_disk
from wslab.cluster_quality import scores
from wslab.clustering.cluster import assign

FILE = Path(__file__).resolve().parents[1] / "data" / "recorded" / "development.csv"
DRAWS, MOST_PARTS, LEAST_GAIN = 40, 4, 0.002
# Model-labelled coarse classes, so that the search also meets two- and three-way splits.
KINGDOMS = {
    "animal": ["four-footed animal", "bird", "insect", "fish"],
    "plant": ["fruit", "vegetable", "tree", "flower"],
    "artefact": [
        *("kitchen utensil", "article of furniture", "weapon", "carpenters tool"),
        *("type of vehicle", "type of ship", "article of clothing", "musical instrument"),
    ],
}
ABSTRACT = ["motivation", "feeling", "time", "physical_property", "assets"]

LEMMAS = ws.Recipe(unit="lemma", weighting="smoothed-ppmi")
CONTENT = LEMMAS.vary(stop_words="english")
CONTEXTS = {
    "±1, sides apart": LEMMAS.vary(context=ws.Window(1, "separate"), dims=25_000),
    "±2": LEMMAS,
    "±2 content words": CONTENT.vary(context=ws.Window(2, close_gaps=True), dims=30_000),
    "±4 triangular, sides apart": LEMMAS.vary(
        context=ws.Window(4, "separate", shape="triangular", boundary="sentence"), dims=15_000
    ),
    "±10": CONTENT.vary(window=10, dims=10_000),
    "links": LEMMAS.vary(context=ws.Links(), dims=100_000),
}
WEIGHTINGS = ["ppmi", "smoothed-ppmi", "shifted-ppmi", "log-likelihood", "t-score"]


class Development:
    """The development words, and small draws from them in the shapes of the workshop's tasks."""

    def __init__(self, corpus: ws.Corpus) -> None:
        names = ("almuhareb-poesio-dev", "battig-dev", "verbnet-dev", "men-dev")
        tasks = [ws.load_task(name) for name in names]
        lemmas = corpus.by("lemma")
        self.words = pd.Index(sorted({w for task in tasks for w in task.words if w in lemmas}))
        self.corpus, self.random = corpus, np.random.default_rng(0)
        nouns, battig, verbs = (
            table[table["word"].isin(self.words)].drop_duplicates("word", keep=False)
            for table in (task.table.rename(columns={"category": "class"}) for task in tasks[:3])
        )
        kingdom = {name: group for group, names in KINGDOMS.items() for name in names}
        things = battig[battig["class"].isin(kingdom)]
        three = things.assign(**{"class": things["class"].map(kingdom)})
        two = three.assign(**{"class": three["class"] == "artefact"})
        abstract = nouns[nouns["class"].isin(ABSTRACT)].assign(**{"class": "abstract"})
        concreteness = pd.concat([abstract, things.assign(**{"class": "concrete"})])
        self.draws = {
            "nouns": self._draws(nouns, 6, 7) + self._draws(things, 6, 7),
            "coarse": self._draws(three, 3, 15)
            + self._draws(two, 2, 22)
            + self._draws(concreteness, 2, 15),
            "verbs": self._draws(verbs, 9, 5) + self._draws(verbs, 5, 8),
        }
        men = tasks[3].table
        men = men[men["word1"].isin(self.words) & men["word2"].isin(self.words)]
        self.pairs = tuple(self.words.get_indexer(men[column]) for column in ("word1", "word2"))
        self.ratings = men["score"]

    def _draws(self, table: pd.DataFrame, classes: int, each: int) -> list[np.ndarray]:
        """Arrays with a row of words for each class."""
        groups = [self.words.get_indexer(g) for _, g in table.groupby("class")["word"]]
        groups = [group for group in groups if len(group) >= each]
        chosen = (self.random.permutation(len(groups))[:classes] for _ in range(DRAWS))
        return [np.array([self.random.permutation(groups[i])[:each] for i in c]) for c in chosen]

    def cosines(self, recipe: ws.Recipe) -> Floats:
        def compute() -> dict[str, np.ndarray]:
            space = recipe.build(self.corpus, self.words)
            known = np.flatnonzero([word in space for word in self.words])
            found = np.eye(len(self.words), dtype=np.float32)
            found[np.ix_(known, known)] = 1 - space.distances(self.words[known]).to_numpy()
            return {"cosines": found}

        key = f"{self.corpus.fingerprint} {recipe!r} {list(self.words)}"
        return on_disk("scores", key, compute)["cosines"]

    def score(self, similarity: Floats, method: str = "rbr") -> dict[str, float]:
        def purity(draw: np.ndarray) -> float:
            distances = 1 - similarity[np.ix_(draw.ravel(), draw.ravel())].astype(float)
            classes = np.arange(len(draw)).repeat(draw.shape[1])
            return scores(assign(distances, len(draw), method, 0), classes)["purity"]

        found = {name: np.mean(list(map(purity, draws))) for name, draws in self.draws.items()}
        found["men"] = spearmanr(similarity[self.pairs], self.ratings).statistic
        return found | {"mean": np.mean(list(found.values()))}


def singles() -> Iterator[tuple[str, str, ws.Recipe]]:
    yield "words", "±2", ws.Recipe()
    yield "tagged lemmas", "±2", LEMMAS.vary(unit="lemma/tag")
    # Each word's own sample would be too much to parse, so these rows are thin.
    parsed = LEMMAS.vary(context=ws.Dependencies(sample="background"), dims=100_000)
    yield "smoothed-ppmi", "dependencies", parsed
    for context, recipe in CONTEXTS.items():
        for weighting in WEIGHTINGS:
            yield weighting, context, recipe.vary(weighting=weighting)
        for rank, power, skip in product((200, 500), (0, 0.25, 0.5, 1), (0, 5, 50)):
            # Skipped dimensions count against the 500, so that they share one fit.
            yield "SVD", context, recipe.vary(rank=min(rank, 500 - skip), power=power, skip=skip)


def neighbour_rank(cosines: Floats) -> Floats:
    """1 less the log rank among the development words, scaled, and averaged both ways."""
    ranks = 1 + (-cosines).argsort(axis=1).argsort(axis=1)
    return 1 - (np.log(ranks) + np.log(ranks.T)) / (2 * np.log(len(ranks)))


def search(development: Development) -> Iterator[dict[str, object]]:
    tried: dict[tuple[str, bool], list[tuple[float, ws.Recipe]]] = {}
    for idea, context, recipe in singles():
        found = development.score(development.cosines(recipe))
        tried.setdefault((context, idea == "SVD"), []).append((found["mean"], recipe))
        yield {"idea": idea, "context": context, "recipe": repr(recipe), **found}

    best = (sorted(group, key=lambda t: -t[0])[:3] for group in tried.values())
    pool = {recipe: development.cosines(recipe) for group in best for _, recipe in group}
    parts: dict[ws.Recipe, float] = {}  # with their shares of the cosine
    reached = 0.0

    def mixed(shares: dict[ws.Recipe, float]) -> Floats:
        return sum(share * pool[recipe] for recipe, share in shares.items()) / sum(shares.values())

    def joined(shares: dict[ws.Recipe, float]) -> ws.Joined:
        return ws.Joined(*shares, p=2, weights=np.sqrt(list(shares.values())).round(2).tolist())

    while len(parts) < MOST_PARTS:
        options = [
            parts | {r: s} for r in pool if r not in parts for s in ((0.5, 1, 2) if parts else (1,))
        ]
        outcomes = [development.score(mixed(option)) for option in options]
        winner = int(np.argmax([outcome["mean"] for outcome in outcomes]))
        idea = f"{len(options[winner])} joined, the best of {len(options)}"
        yield {"idea": idea, "recipe": repr(joined(options[winner])), **outcomes[winner]}
        if outcomes[winner]["mean"] < reached + LEAST_GAIN:
            break
        parts, reached = options[winner], outcomes[winner]["mean"]
    for method in ("rbr", "direct", "rb", "agglo"):
        recipe = repr(joined(parts).vary(method=method))
        yield {"idea": method, "recipe": recipe, **development.score(mixed(parts), method)}
        ranked = development.score(neighbour_rank(mixed(parts)), method)
        yield {"idea": f"neighbour rank, {method}", "recipe": recipe, **ranked}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--to", type=Path, default=FILE)
    arguments = parser.parse_args()
    rows = []
    for row in search(Development(ws.load_corpus(arguments.corpus))):
        rows.append(row)
        print(f"{row['mean']:.3f} {row['idea']}: {row['recipe']}", flush=True)
        pd.DataFrame(rows).round(4).to_csv(arguments.to, index=False)


if __name__ == "__main__":
    main()
