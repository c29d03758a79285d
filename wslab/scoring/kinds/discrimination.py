"""The workshop's first free-association task: telling strong, weak and random pairs apart."""

import numpy as np
import pandas as pd

from wslab._base.arrays import Floats
from wslab._base.errors import WslabError
from wslab.scoring.kinds.association import PARTS, InParts, one_of
from wslab.scoring.kinds.kind import Columns, Options, Outcome, Scorable, item_distances, mean
from wslab.scoring.kinds.pictures import Picture, Strips
from wslab.scoring.kinds.rating import similarities

TYPES = ("RANDOM", "HAPAX", "FIRST")  # weakest first


class Discrimination(InParts):
    """Two thresholds on similarity sort pairs into strong, weak and unassociated."""

    columns = ("cue", "response", "type", "part")
    worst = "a pair with a missing word counts as wrong"

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        table = super().checked(table).assign(type=one_of(table["type"], TYPES))
        if not (table["part"] == "train").any():
            raise WslabError("No item has the part 'train', which sets the thresholds; mark some.")
        return table

    def words_in(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[["cue", "response"]]

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        """Every other pair of a type sets the thresholds, and the rest are scored."""
        table = super().training(table)
        return table.assign(part=np.array(PARTS)[table.groupby("type").cumcount() % 2])

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        (distances,) = item_distances(model, list(table.cue), table.response, options.metric).T
        covered, is_test = ~np.isnan(distances), (table["part"] == "test").to_numpy()
        train = covered & ~is_test
        if not train.any():
            raise WslabError(
                "The model knows no training pair, so there are no thresholds; "
                "build it for all of task.words, or from more text."
            )
        cuts = thresholds(similarities(model, distances[train], options), table["type"][train])
        similarity = np.where(covered, similarities(model, distances, options), np.nan)
        level = (similarity > cuts["hapax"]).astype(int) + (similarity > cuts["first"])
        chosen = np.where(covered, np.array(TYPES)[level], "")
        as_first = similarity > cuts["first_or_rest"]
        judged = table.assign(
            similarity=similarity,
            chosen=chosen,
            correct=table["type"] == chosen,
            correct_two_ways=covered & ((table["type"] == "FIRST") == as_first),
            covered=covered,
        )
        items = self.tested(judged)
        items.attrs["thresholds"] = cuts
        return Outcome(items)

    def measures(self, items: Columns) -> dict[str, float]:
        return {
            "accuracy": mean(items["correct"]),
            "first_or_rest": mean(items["correct_two_ways"]),
        }

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        proportions = items["type"].value_counts(normalize=True)
        first = float(proportions.get("FIRST", 0))
        scores = {"accuracy": float(proportions.max()), "first_or_rest": max(first, 1 - first)}
        return scores, "always naming the commonest type"

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        pairs, cuts = outcome.items[outcome.items["covered"]], outcome.items.attrs["thresholds"]
        values = pairs["similarity"].rename("similarity in the model")
        label = "thresholds, from the training pairs"
        return Strips(values, pairs["type"], TYPES[::-1], [cuts["hapax"], cuts["first"]], label)

    def facts(self, items: pd.DataFrame, options: Options) -> dict[str, str]:
        cuts = items.attrs["thresholds"]
        return {"thresholds": ", ".join(f"{name} {cut:.3g}" for name, cut in cuts.items())}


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
