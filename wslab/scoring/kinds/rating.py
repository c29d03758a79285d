"""Correlation with people's ratings of word pairs."""

import numpy as np
import pandas as pd
import scipy

from wslab._base.arrays import Floats
from wslab.scoring.kinds.kind import Columns, Kind, Options, Outcome, Scorable, item_distances
from wslab.scoring.kinds.pictures import PAIRED, Picture, Scatter

CORRELATIONS = ("spearman", "pearson", "kendall")


class Rating(Kind):
    """Does similarity rise with the rating?"""

    measure = "spearman"
    columns: tuple[str, ...] = ("word1", "word2", "score")
    word_columns = "word1|word2"
    number_columns: tuple[str, ...] = ("score",)
    gold_label = "rating in the task"
    default_missing = "skip"
    worst = "a pair with a missing word ranks as least similar"

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        table = self.tested(table)
        first, second, _ = self.columns
        distances = item_distances(model, list(table[first]), table[second], options.metric)[:, 0]
        similarity = similarities(model, distances, options)
        return Outcome(table.assign(similarity=similarity, covered=~np.isnan(distances)))

    def measures(self, items: Columns) -> dict[str, float]:
        return {name: self.one_measure(items, name) for name in CORRELATIONS}

    def one_measure(self, items: Columns, name: str) -> float:
        pair = np.array([items[self.columns[2]], items["similarity"]], float)
        if pair.shape[1] < 2 or not (np.ptp(pair, axis=1) > 0).all():
            return np.nan
        if name == "kendall":
            return float(scipy.stats.kendalltau(*pair).statistic)
        pair = scipy.stats.rankdata(pair, axis=1) if name == "spearman" else pair
        return float(np.corrcoef(pair)[0, 1])

    def item_scores(self, items: pd.DataFrame) -> Floats:
        return -(items["similarity"].rank() - items[self.columns[2]].rank()).abs().to_numpy()

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        return dict.fromkeys(CORRELATIONS, 0.0), "the expected correlation of shuffled pairs"

    def exchangeable(self, items: Columns, measure: str) -> Columns:
        scale = scipy.stats.zscore if measure == "pearson" else scipy.stats.rankdata
        return {**items, "similarity": scale(items["similarity"])}

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        pairs = outcome.items[outcome.items["covered"]]
        pairs = pairs.set_axis(pairs[self.columns[0]] + PAIRED + pairs[self.columns[1]])
        gold = pairs[self.columns[2]].rename(self.gold_label)
        return Scatter(gold, pairs["similarity"].rename("similarity in the model"))


def similarities(model: Scorable, distances: Floats, options: Options) -> Floats:
    """The model's own scores; or the cosine; or the distance with its sign turned."""
    if hasattr(model, "similarities_of"):
        similarity = model.similarities_of(distances)
    else:
        similarity = (1 - distances).round(12) if options.metric == "cosine" else -distances
    ranks_last = np.isneginf(similarity) | (np.isnan(similarity) & (options.missing == "worst"))
    finite = similarity[np.isfinite(similarity)]
    least = finite.min() if len(finite) else 0.0
    return np.where(ranks_last, least - 1e-9 * max(1, abs(least)), similarity)
