"""Clustering words, scored by purity and entropy against their classes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from wslab._base.errors import WslabError
from wslab.clustering import quality
from wslab.clustering.cluster import Clusters, TooFewWords, cluster_words
from wslab.scoring.kinds.kind import Columns, Kind, Model, Options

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

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table.drop_duplicates(["word", *_class_columns(table)])
        twice = table["word"][table["word"].duplicated()]
        if len(twice):
            raise WslabError(f"The word {twice.iloc[0]!r} is in two classes; keep it in one.")
        return table

    def judge(self, model: Model, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        return self.run(model, table, options)[0]

    def run(
        self, model: Model, table: pd.DataFrame, options: Options
    ) -> tuple[pd.DataFrame, Clusters]:
        if options.ways is None:
            raise WslabError("These words have no classes; say how many clusters with ways=.")
        classes = table[levels(table).get(options.ways, "class")]
        held_out = (classes == "") & (table[_class_columns(table)] != "").any(axis=1)
        o = options
        words = list(table["word"][~held_out])
        clusters = cluster_words(
            model, words, o.ways or 0, o.method, o.metric, o.seed, o.prune, o.idf
        )
        if held_out.any():
            clusters = _with_late_words(clusters, model, list(table["word"]), options)

        labels = clusters.labels.to_numpy(int, na_value=-1)
        codes = _codes(classes.to_numpy())
        counts = np.zeros((labels.max() + 2, codes.max() + 2), int)
        np.add.at(counts, (labels, codes), 1)
        counts[:, -1] = -1
        items = pd.DataFrame(
            {
                "word": table["word"],
                "class": classes,
                "cluster": clusters.labels.array,
                "correct": (labels >= 0) & (codes >= 0) & (counts.argmax(axis=1)[labels] == codes),
                "covered": labels >= 0,
            }
        )
        return items, clusters

    def run_again(self, model: Model, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        """The items under a resampled model, which may have fewer words than there are clusters.

        Each word left is then a cluster of its own. To leave such resamples out would flatter a
        sparse model, since they are its worst.
        """
        try:
            return self.judge(model, table, options)
        except TooFewWords as error:
            covered = table["word"].isin(error.present).to_numpy()
        classes = table[levels(table).get(options.ways or 0, "class")]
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


def levels(table: pd.DataFrame) -> dict[int, str]:
    """For each number of classes, the column that has as many."""
    found: dict[int, str] = {}
    for name in _class_columns(table):
        found.setdefault(len(set(table[name]) - {""}), name)
    return {ways: name for ways, name in found.items() if ways}


def _class_columns(table: pd.DataFrame) -> list[str]:
    return sorted((name for name in table if re.fullmatch(LEVEL, name)), key="class".__ne__)


def _codes(classes: np.ndarray) -> np.ndarray:
    return pd.factorize(np.where(classes == "", None, classes))[0]  # type: ignore[call-overload]


def _with_late_words(
    clusters: Clusters, model: Model, words: list[str], options: Options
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
