"""The workshop's three free-association tasks: discrimination, correlation and prediction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from wslab._base.arrays import Floats
from wslab._base.errors import WslabError
from wslab.scoring.kinds.kind import (
    AccuracyKind,
    Columns,
    Kind,
    Model,
    Options,
    item_distances,
    nearer,
)
from wslab.scoring.kinds.rating import Rating, similarities

TYPES = ("RANDOM", "HAPAX", "FIRST")  # weakest first
PARTS = ("train", "test")


class Ranking(NamedTuple):
    among: int | None  # so many commonest words, or all, and the responses
    cap: int


RANKINGS = {"peirsman": Ranking(10_000, 101), "wandmacher": Ranking(None, 100)}


class InParts(Kind):
    """A kind whose column `part`, if there is one, keeps training items out of the score."""

    word_columns = "cue|response"

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        if "part" not in table:
            return table
        table = table.assign(part=_one_of(table["part"], PARTS))
        if not (table["part"] == "test").any():
            raise WslabError("No item has the part 'test', so none would be scored; mark some.")
        return table

    def words_in(self, table: pd.DataFrame) -> pd.DataFrame:
        return super().words_in(_tested(table))

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        if "part" not in table:
            return table[:0]
        return table[table["part"] == "train"].drop(columns="part")


class Discrimination(InParts, AccuracyKind):
    """Two thresholds on similarity sort pairs into strong, weak and unassociated."""

    name = "discrimination"
    columns = ("cue", "response", "type", "part")
    worst = "a pair with a missing word counts as wrong"

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        table = super().checked(table).assign(type=_one_of(table["type"], TYPES))
        if not (table["part"] == "train").any():
            raise WslabError("No item has the part 'train', which sets the thresholds; mark some.")
        return table

    def words_in(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[["cue", "response"]]

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        """Every other pair of a type sets the thresholds, and the rest are scored."""
        table = super().training(table)
        return table.assign(part=np.array(PARTS)[table.groupby("type").cumcount() % 2])

    def judge(self, model: Model, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        found = item_distances(model, list(table["cue"]), table["response"], options.metric)[:, 0]
        covered, is_test = ~np.isnan(found), (table["part"] == "test").to_numpy()
        train = covered & ~is_test
        if not train.any():
            raise WslabError(
                "The model knows no training pair, so there are no thresholds; "
                "build it for all of task.words, or from more text."
            )
        cuts = thresholds(similarities(found[train], options), table["type"][train])
        similarity = np.where(covered, similarities(found, options), np.nan)
        level = (similarity > cuts["hapax"]).astype(int) + (similarity > cuts["first"])
        chosen = np.where(covered, np.array(TYPES)[level], "")
        as_first = similarity > cuts["first_or_rest"]
        items = table.assign(
            similarity=similarity,
            chosen=chosen,
            correct=table["type"] == chosen,
            correct_two_ways=covered & ((table["type"] == "FIRST") == as_first),
            covered=covered,
        )
        items = _tested(items)
        items.attrs["thresholds"] = cuts
        return items

    def measures(self, items: Columns) -> dict[str, float]:
        return {
            "accuracy": _mean(items["correct"]),
            "first_or_rest": _mean(items["correct_two_ways"]),
        }

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        shares = items["type"].value_counts(normalize=True)
        first = float(shares.get("FIRST", 0))
        scores = {"accuracy": float(shares.max()), "first_or_rest": max(first, 1 - first)}
        return scores, "always naming the commonest type"


def thresholds(similarity: Floats, types: pd.Series) -> dict[str, float]:
    """The cuts that get most pairs right: halfway between two values, and the lowest of equals."""
    values, place = np.unique(similarity, return_inverse=True)
    cuts = np.r_[np.nextafter(values[0], -np.inf), (values[1:] + values[:-1]) / 2, values[-1]]
    # How many pairs of each type lie at or below each cut.
    random, hapax, first = (
        np.r_[0, np.bincount(place[types.to_numpy() == name], minlength=len(values)).cumsum()]
        for name in TYPES
    )
    lower = random - hapax
    high = int((np.maximum.accumulate(lower) + hapax - first).argmax())
    return {
        "hapax": float(cuts[lower[: high + 1].argmax()]),
        "first": float(cuts[high]),
        "first_or_rest": float(cuts[(random + hapax - first).argmax()]),
    }


class Correlation(InParts, Rating):
    """Does similarity rise with the share of people who gave the response?"""

    name = "correlation"
    measure = "pearson"
    columns = ("cue", "response", "strength")
    number_columns = ("strength",)

    def accepts(self, header: Sequence[str]) -> bool:
        return super().accepts(header) and not {"type", "second"} & set(header)

    def judge(self, model: Model, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        return super().judge(model, _tested(table), options)


class Prediction(InParts):
    """How far down the cue's neighbours does people's first response come?"""

    name = "prediction"
    measure = "mean_rank"
    lower_is_better = True
    columns = ("cue", "response")
    worst = "a pair with a missing word gets the last rank"

    def accepts(self, header: Sequence[str]) -> bool:
        return super().accepts(header) and "type" not in header

    def candidates(self, ranking: str | None) -> int | None:
        return RANKINGS[ranking or "peirsman"].among

    def judge(self, model: Model, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        assert options.candidates is not None
        table, cap = _tested(table), RANKINGS[options.ranking or "peirsman"].cap
        cues, label = list(table["cue"]), options.candidates.label
        own = item_distances(model, cues, table["response"], options.metric)
        near = options.candidates.nearest(cues, cap, options.metric, table["response"])
        response = np.array([label(word) for word in table["response"]], object)
        rivals = (near.words != "") & (near.words != response[:, None])
        rank = 1 + (rivals & ~nearer(own, near.distances)).sum(axis=1)
        covered = ~np.isnan(own[:, 0])
        # A response with the cue's own lemma is no candidate, and an endless distance no answer.
        is_ranked = np.isfinite(own[:, 0]) & (response != [label(cue) for cue in cues])
        items = table.assign(
            nearest=near.words[:, 0],
            rank=np.where(is_ranked, np.minimum(rank, cap), cap),
            covered=covered,
        )
        items.attrs = {"candidates": near.searched, "last_rank": cap}
        return items

    def measures(self, items: Columns) -> dict[str, float]:
        rank = items["rank"]
        return {"mean_rank": _mean(rank), "first": _mean(rank == 1), "top_10": _mean(rank <= 10)}

    def item_scores(self, items: pd.DataFrame) -> Floats:
        return -items["rank"].to_numpy(float)

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        ranks = np.arange(1, max(items.attrs["candidates"], 2))  # the cue is not among them
        scores = self.measures({"rank": np.minimum(ranks, items.attrs["last_rank"])})
        return scores, "the candidates in a random order"


def _tested(table: pd.DataFrame) -> pd.DataFrame:
    if "part" not in table:
        return table
    return table[table["part"] == "test"].drop(columns="part").reset_index(drop=True)


def _one_of(column: pd.Series, allowed: Sequence[str]) -> pd.Series:
    spelt = column.astype(str).str.strip().str.lower().map({a.lower(): a for a in allowed})
    if spelt.isna().any():
        found = column[spelt.isna()].iloc[0]
        raise WslabError(f"An item has {found!r} as its {column.name}; use {', '.join(allowed)}.")
    return spelt.astype(object)


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else np.nan
