"""Bullinaria & Levy's distance comparison: a related word against some controls."""

import numpy as np
import pandas as pd

from wslab.scoring.kinds.kind import Kind, Options, Outcome, Scorable, item_distances, nearer
from wslab.scoring.kinds.pictures import Bars, Picture


class Comparison(Kind):
    """An item scores the share of its controls that lie farther from the word than the related."""

    columns = ("word", "related", "control1")
    word_columns = r"word|related|control\d+"
    may_be_empty = r"control(?!1$)\d+"

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        offered = np.column_stack([table["related"], table.filter(regex=r"^control\d+$")])
        distances = item_distances(model, list(table["word"]), offered, options.metric)
        used = offered != ""
        farther = nearer(distances[:, :1], distances[:, 1:]).sum(axis=1)
        covered = ~(used & np.isnan(distances)).any(axis=1)
        return Outcome(table.assign(correct=farther / used[:, 1:].sum(axis=1), covered=covered))

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        return {"accuracy": 0.5}, "a coin toss for each comparison"

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        covered, beaten = outcome.items["covered"], outcome.items["correct"]
        bands = ["under half", "half or more", "80% or more", "all"]
        pairs = pd.cut(beaten[covered], [0, 0.5, 0.8, 1, 2], right=False, labels=bands)
        counts = {**pairs.value_counts()[bands[::-1]], "missing": (~covered).sum()}
        title = "How many of its controls each related word beats"
        return Bars(pd.Series(counts, name="pairs"), title)
