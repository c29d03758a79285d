"""The pools, split by class into a development half and an untouched one."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import wslab as ws
from wslab._base.arrays import Floats

POOLS = {"nouns": "noun-pool", "verbs": "verb-pool"}
WAYS = {"nouns": 6, "verbs": 9}
SEED = 2


def halves(table: pd.DataFrame) -> list[pd.DataFrame]:
    classes = np.random.default_rng(SEED).permutation(sorted(set(table["class"])))
    return [table[table["class"].isin(classes[n::2])][["word", "class", "pool"]] for n in (0, 1)]


def development(name: str) -> pd.DataFrame:
    return halves(ws.load_task(POOLS[name]).table)[0]


@cache
def pairs() -> dict[str, pd.DataFrame]:
    """MEN's ratings and WordNet's synonyms, with no word of the workshop's and no reported pair."""
    listed = {w for name in ("nouns", "verbs", "concreteness") for w in ws.load_task(name).words}
    rated = pd.concat(ws.load_task(name).table for name in ("wordsim353", "simlex999"))
    reported = {frozenset(map(str.lower, pair)) for pair in rated[["word1", "word2"]].to_numpy()}
    synonyms = ws.load_task("synonyms").table.rename(columns={"word": "word1", "answer": "word2"})
    found = {}
    for name, table in {"men": ws.load_task("men-dev").table, "synonyms": synonyms}.items():
        both = map(frozenset, table[["word1", "word2"]].to_numpy())
        found[name] = table[[pair not in reported and not pair & listed for pair in both]]
    return found


class Halves:
    """Scores a table of cosines between `words`, on the pools' development halves.

    A missing word has 0 with all others.
    """

    def __init__(self) -> None:
        self.pools = {name: development(name) for name in POOLS}
        self.words = pd.Index(pd.concat(self.pools.values())["word"].unique())

    def cosines(self, model: ws.Model, corpus: ws.Corpus) -> Floats:
        space = model.build(corpus, self.words)
        known = [word for word in self.words if word in space]
        found, places = np.eye(len(self.words), dtype=np.float32), self.words.get_indexer(known)
        found[np.ix_(places, places)] = 1 - space.distances(known, metric="cosine").to_numpy()
        return found

    def block(self, cosines: Floats, rows: pd.Series, columns: pd.Series) -> Floats:
        return cosines[np.ix_(self.words.get_indexer(rows), self.words.get_indexer(columns))]

    def purity(self, cosines: Floats, pool: pd.DataFrame, ways: int) -> float:
        """Any vectors with these cosines will do."""
        values, vectors = np.linalg.eigh(self.block(cosines, pool["word"], pool["word"]))
        space = ws.Space.from_frame(pd.DataFrame(vectors * values.clip(0) ** 0.5, pool["word"]))
        return ws.score(space, pool, ways=ways, method="direct").summary["purity"]

    def scores(self, cosines: Floats) -> dict[str, float]:
        return {name: self.purity(cosines, self.pools[name], WAYS[name]) for name in POOLS}

    def score(self, cosines: Floats) -> dict[str, float]:
        found = self.scores(cosines)
        return found | {"mean": np.mean(list(found.values()))}


class Development(Halves):
    """The same, with MEN's ratings and WordNet's synonyms."""

    def __init__(self) -> None:
        super().__init__()
        paired = pd.concat(pairs().values())[["word1", "word2"]].to_numpy().ravel()
        self.words = self.words.append(pd.Index(paired)).unique()

    def rated(self, cosines: Floats) -> Floats:
        return cosines[tuple(self.words.get_indexer(pairs()["men"][c]) for c in ("word1", "word2"))]

    def offered(self, cosines: Floats) -> Floats:
        """Each word's cosine with every answer; its own synonym is on the diagonal."""
        return self.block(cosines, pairs()["synonyms"]["word1"], pairs()["synonyms"]["word2"])

    def scores(self, cosines: Floats) -> dict[str, float]:
        offered = self.offered(cosines)
        return super().scores(cosines) | {
            "men": spearmanr(self.rated(cosines), pairs()["men"]["score"]).statistic,
            "synonyms": np.mean(1 / (offered >= offered.diagonal()[:, None]).sum(axis=1)),
        }
