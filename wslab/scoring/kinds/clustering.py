"""Clustering words, scored by purity and entropy against their classes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab import cluster_quality as quality
from wslab._base.errors import WslabError, whole_number
from wslab.clustering.cluster import Clusters, TooFewWords, cluster_words
from wslab.scoring.kinds.kind import Columns, Kind, Options, Outcome, Scorable
from wslab.scoring.kinds.pictures import Grid, Picture, Words

LEVEL = r"class(_\w+)?"
SHUFFLES = 1_000


class Clustering(Kind):
    """A word with no class at all is clustered but not scored.

    One that lacks a class only at the chosen level stays out of the clustering, and then joins the
    cluster that is nearest on average.
    """

    name = "clustering"
    measure = "purity"
    columns = ("word", "class")
    word_columns = "word"
    may_be_empty = LEVEL
    worst = "a missing word counts as misplaced"
    own_options = ("ways",)
    varies_over = ("documents", "seeds")  # clustered words are not independent items
    views = ("map", "tree", "confusion")
    if_no_score = "Give the words classes to get one."

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.drop_duplicates(["word", *_class_columns(table)])
        repeated = table["word"][table["word"].duplicated()]
        if len(repeated):
            raise WslabError(f"The word {repeated.iloc[0]!r} is in two classes; keep it in one.")
        return table

    def levels(self, table: pd.DataFrame) -> dict[int, str]:
        columns: dict[int, str] = {}
        for name in _class_columns(table):
            columns.setdefault(len(set(table[name]) - {""}), name)
        return {ways: name for ways, name in columns.items() if ways}

    def ways_to_offer(self, table: pd.DataFrame, levels: Sequence[int]) -> list[int]:
        classes, n = next(iter(levels), 0), len(table)
        usual = classes if classes > 1 else max(2, min(12, round((n / 2) ** 0.5)))
        return list(dict.fromkeys([usual, *levels, *range(2, min(12, n) + 1)]))

    def with_defaults(self, options: Options, levels: Sequence[int]) -> Options:
        if options.ways is None and not levels:
            raise WslabError("These words have no classes; say how many clusters with ways=.")
        ways = levels[0] if options.ways is None else whole_number(options.ways, "ways")
        return options._replace(ways=ways)

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        return self.run(model, table, options).items

    def run(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        classes = self._classes(table, options)
        held_out = (classes == "") & (table[_class_columns(table)] != "").any(axis=1)
        words = list(table["word"][~held_out])
        clusters = cluster_words(
            model, words, options.ways or 0, options.method, options.metric, options.seed,
            options.prune, options.idf,
        )  # fmt: skip
        if held_out.any():
            clusters = _with_late_words(clusters, model, list(table["word"]), options)

        labels = clusters.labels.to_numpy(int, na_value=-1)
        codes = _codes(classes.to_numpy())
        # Clusters by classes. "No cluster" and "no class" are -1: the spare last row and column.
        counts = np.zeros((labels.max() + 2, codes.max() + 2), int)
        np.add.at(counts, (labels, codes), 1)
        counts[:, -1] = -1  # "no class" is never a majority
        items = pd.DataFrame(
            {
                "word": table["word"],
                "class": classes,
                "cluster": clusters.labels.array,
                "correct": (labels >= 0) & (codes >= 0) & (counts.argmax(axis=1)[labels] == codes),
                "covered": labels >= 0,
            }
        )
        return Outcome(model, table, options, items, clusters)

    def judge_resample(
        self, model: Scorable, table: pd.DataFrame, options: Options
    ) -> pd.DataFrame:
        """The items under a resampled model, which may have fewer words than there are clusters.

        Each word left is then a cluster of its own. To leave such resamples out would flatter a
        sparse model, since they are its worst.
        """
        try:
            return self.judge(model, table, options)
        except TooFewWords as error:
            covered = table["word"].isin(error.present).to_numpy()
        classes = self._classes(table, options)
        alone = np.where(covered, np.arange(len(table)), np.nan)
        return pd.DataFrame({"class": classes, "cluster": alone, "covered": covered})

    def measures(self, items: Columns) -> dict[str, float]:
        return quality.scores(pd.factorize(items["cluster"])[0], _codes(items["class"]))

    def coverage(self, items: pd.DataFrame) -> float:
        scored = items["class"] != ""
        return super().coverage(items[scored] if scored.any() else items)

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        items = items[items["class"] != ""]
        labels, classes = pd.factorize(items["cluster"])[0], _codes(items["class"].to_numpy())
        random = np.random.default_rng(0)
        shuffles = [quality.scores(labels, random.permutation(classes)) for _ in range(SHUFFLES)]
        method = f"the mean over {SHUFFLES:,} shuffles of the classes, with these clusters"
        return pd.DataFrame(shuffles).mean().to_dict(), method

    def missing(self, outcome: Outcome, words: Sequence[str]) -> NDArray[np.bool_]:
        return ~outcome.items["covered"].to_numpy()  # pruning may have emptied a row

    def table_of(self, items: pd.DataFrame) -> pd.DataFrame:
        # Words that were placed after the clustering have no class here, and stay out.
        return super().table_of(items[items["class"] != ""])

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        items, clusters = outcome.items, outcome.clusters
        if view == "confusion" or clusters is None:
            return Grid(self.confusion(items))
        classes, misplaced = items.set_index("word")["class"], self.misplaced(items)
        return Words(clusters.distances, classes, clusters.labels, misplaced, view == "tree")

    def facts(self, outcome: Outcome) -> dict[str, str]:
        method = outcome.clusters.method if outcome.clusters else outcome.options.method
        return {"clustering": f"{outcome.options.ways} ways by {method}"}

    def overview(self, items: pd.DataFrame) -> pd.DataFrame:
        misplaced = items["word"].isin(self.misplaced(items))
        return pd.DataFrame(
            {
                "cluster": cluster,
                "mostly": ", ".join(members["class"][members["correct"]].unique()),
                "words": " ".join(members["word"][~misplaced]),
                "misplaced": " ".join(members["word"][misplaced]),
            }
            for cluster, members in items.groupby("cluster")
        )

    def confusion(self, items: pd.DataFrame) -> pd.DataFrame:
        items = items[items["class"] != ""]
        table = pd.crosstab(items["cluster"].fillna(-1).astype(int), items["class"])
        table = table.reindex(sorted(table.index, key=lambda c: (c < 0, c)))
        return table[list(items["class"].unique())].rename(index={-1: "missing"})

    def misplaced(self, items: pd.DataFrame) -> list[str]:
        return list(items["word"][items["covered"] & (items["class"] != "") & ~items["correct"]])

    def company(self, outcome: Outcome, word: str) -> tuple[str, list[str]]:
        items = outcome.items[outcome.items["covered"]]
        is_word = items["word"].map(outcome.model.row_label) == word
        if not is_word.any():
            return "", []
        item = items[is_word].iloc[0]
        rest = items[(items["cluster"] == item["cluster"]) & ~is_word]
        classes = rest["class"][rest["class"] != ""].value_counts()
        others = ", ".join(f"{name} ({n})" for name, n in classes.items()) or f"{len(rest)} more"
        where = f"with {others}" if len(rest) else "alone in its cluster"
        return (f"class {item['class']}; " if item["class"] else "") + where, list(rest["word"])

    def as_judged(self, outcome: Outcome, words: Sequence[str]) -> Any:
        """The space after CLUTO's preprocessing, unless some of the words never went through it."""
        clustered = outcome.clusters.model if outcome.clusters else outcome.model
        return clustered if all(word in clustered for word in words) else outcome.model

    def _classes(self, table: pd.DataFrame, options: Options) -> pd.Series:
        return table[self.levels(table).get(options.ways or 0, "class")]


def _class_columns(table: pd.DataFrame) -> list[str]:
    return sorted((name for name in table if re.fullmatch(LEVEL, name)), key="class".__ne__)


def _codes(classes: np.ndarray) -> np.ndarray:
    return pd.factorize(np.where(classes == "", None, classes))[0]  # type: ignore[call-overload]


def _with_late_words(
    clusters: Clusters, model: Scorable, words: list[str], options: Options
) -> Clusters:
    members = clusters.labels.dropna()
    present = [w for w in words if w in members.index or (w not in clusters.labels and w in model)]
    between = np.asarray(model.distances(present, present, options.metric), float)
    distances = pd.DataFrame(
        (between + between.T) / 2 * (1 - np.eye(len(present))), present, present
    )
    nearest = distances.loc[members.index].groupby(members).mean().idxmin()
    labels = members.combine_first(nearest).astype("Int64").reindex(words).rename("cluster")
    return replace(clusters, labels=labels, distances=distances)
