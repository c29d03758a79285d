"""Clustering words, scored by purity and entropy against their classes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab import cluster_quality as quality
from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError
from wslab.clustering.cluster import Clusters, TooFewWords, between, choose_method, cluster_words
from wslab.scoring.kinds.kind import Columns, Kind, Options, Outcome, Scorable
from wslab.scoring.kinds.pictures import Grid, Picture, Words

LEVEL = r"class(_\w+)?"
SHUFFLES = 1_000


class InClasses(Kind):
    """What a list and a pool share: each word is in one class, at one level or several."""

    measure = "purity"
    word_columns = "word"
    worst = "a missing word counts as misplaced"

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

    def own_options(self, levels: Sequence[int]) -> dict[str, Any]:
        return {"ways": next(iter(levels), None)}

    def facts(self, items: pd.DataFrame, options: Options) -> dict[str, str]:
        method = choose_method(options.method, options.metric)
        return {"clustering": f"{options.ways} ways by {method}"}


class Clustering(InClasses):
    """A word with no class at all is clustered but not scored.

    One that lacks a class only at the chosen level stays out of the clustering, and then joins the
    cluster that is nearest on average.
    """

    columns = ("word", "class")
    may_be_empty = LEVEL
    varies_over = ("documents", "seeds")  # clustered words are not independent items
    views = ("map", "tree", "confusion")

    def ways_to_offer(self, table: pd.DataFrame, levels: Sequence[int]) -> list[int]:
        classes, n = next(iter(levels), 0), len(table)
        usual = classes if classes > 1 else max(2, min(12, round(n**0.5)))
        return list(dict.fromkeys([usual, *levels, *range(2, min(12, n) + 1)]))

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        if options.ways is None:
            raise WslabError("These words have no classes; say how many clusters with ways=.")
        classes = table[self.levels(table).get(options.ways, "class")]
        held_out = (classes == "") & (table[_class_columns(table)] != "").any(axis=1)
        items = pd.DataFrame({"word": table["word"], "class": classes})
        try:
            clusters = clustered(model, list(table["word"][~held_out]), options)
        except TooFewWords as error:
            if not options.is_resample:
                raise
            # Each word left is a cluster. To skip its worst resamples would flatter a sparse model.
            covered = items["word"].isin(error.present)
            return Outcome(items.assign(cluster=items["word"].where(covered), covered=covered))
        if held_out.any():
            clusters = _with_late_words(clusters, model, list(table["word"]), options)
        labels = clusters.labels.to_numpy(int, na_value=-1)
        correct = well_placed(labels, _codes(classes.to_numpy()))
        items = items.assign(cluster=clusters.labels.array, correct=correct, covered=labels >= 0)
        return Outcome(items, clusters)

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

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        items, clusters = outcome.items, outcome.clusters
        if view == "confusion" or clusters is None:
            return Grid(self.confusion(items))
        classes, misplaced = items.set_index("word")["class"], self.misplaced(items)
        return Words(clusters.distances, classes, clusters.labels, misplaced, view == "tree")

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


def clustered(model: Scorable, words: list[str], options: Options) -> Clusters:
    settings = options.method, options.metric, options.seed, options.prune, options.idf
    return cluster_words(model, words, options.ways or 0, *settings)


def well_placed(clusters: Numbers, classes: Numbers) -> NDArray[np.bool_]:
    """Whether each word is of its cluster's commonest class. No cluster, or no class, is -1."""
    counts = np.zeros((clusters.max() + 2, classes.max() + 2), int)  # with a spare row and column
    np.add.at(counts, (clusters, classes), classes >= 0)
    return (clusters >= 0) & (classes >= 0) & (counts.argmax(axis=1)[clusters] == classes)


def company(items: pd.DataFrame, is_word: pd.Series) -> tuple[str, list[str]]:
    """A phrase on where a word was put, and the words that it was put with."""
    if not (is_word & items["covered"]).any():
        return "", []
    item = items[is_word].iloc[0]
    rest = items[items["cluster"].isin([item["cluster"]]) & ~is_word]
    classes = rest["class"][rest["class"] != ""].value_counts()
    others = ", ".join(f"{name} ({n})" for name, n in classes.items()) or f"{len(rest)} more"
    where = f"with {others}" if len(rest) else "alone in its cluster"
    return (f"class {item['class']}; " if item["class"] else "") + where, list(rest["word"])


def _class_columns(table: pd.DataFrame) -> list[str]:
    return sorted((name for name in table if re.fullmatch(LEVEL, name)), key="class".__ne__)


def _codes(classes: np.ndarray) -> np.ndarray:
    return pd.factorize(np.where(classes == "", None, classes))[0]  # type: ignore[call-overload]


def _with_late_words(
    clusters: Clusters, model: Scorable, words: list[str], options: Options
) -> Clusters:
    members = clusters.labels.dropna()
    present = [w for w in words if w in members.index or (w not in clusters.labels and w in model)]
    distances = pd.DataFrame(between(model, present, options.metric), present, present)
    nearest = distances.loc[members.index].groupby(members).mean().idxmin()
    labels = members.combine_first(nearest).astype("Int64").reindex(words).rename("cluster")
    return replace(clusters, labels=labels, distances=distances)
