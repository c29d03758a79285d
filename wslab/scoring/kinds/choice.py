"""Multiple choice, as in TOEFL's synonym test."""

import numpy as np
import pandas as pd

from wslab.scoring.kinds.kind import Kind, Options, Outcome, Scorable, item_distances, nearer


class Choice(Kind):
    """The answer must be nearer the word than every distractor is."""

    columns = ("word", "answer", "distractor1")
    word_columns = r"word|answer|distractor\d+"
    may_be_empty = r"distractor(?!1$)\d+"

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        offered = np.column_stack([table["answer"], table.filter(regex=r"^distractor\d+$")])
        distances = item_distances(model, list(table["word"]), offered, options.metric)
        unused = offered == ""
        covered = (unused | ~np.isnan(distances)).all(axis=1)
        correct = (unused[:, 1:] | nearer(distances[:, :1], distances[:, 1:])).all(axis=1)
        rival = np.nan_to_num(distances[:, 1:], nan=np.inf).argmin(axis=1) + 1
        chosen = np.where(covered, offered[np.arange(len(table)), np.where(correct, 0, rival)], "")
        return Outcome(table.assign(chosen=chosen, correct=correct, covered=covered))

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        choices = 1 + (items.filter(regex=r"^distractor\d+$") != "").sum(axis=1)
        return {"accuracy": float((1 / choices).mean())}, "one over the number of choices"
