"""What the three kinds of free-association task share: a training part and a test part."""

from collections.abc import Sequence

import pandas as pd

from wslab._base.errors import WslabError
from wslab.scoring.kinds.kind import Kind

PARTS = ("train", "test")


class InParts(Kind):
    """A kind whose column `part`, if there is one, keeps training items out of the score."""

    word_columns = "cue|response"

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        if "part" not in table:
            return table
        table = table.assign(part=one_of(table["part"], PARTS))
        if not (table["part"] == "test").any():
            raise WslabError("No item has the part 'test', so none would be scored; mark some.")
        return table

    def tested(self, table: pd.DataFrame) -> pd.DataFrame:
        return _part(table, "test").reset_index(drop=True) if "part" in table else table

    def training(self, table: pd.DataFrame) -> pd.DataFrame:
        return _part(table, "train") if "part" in table else table[:0]


def _part(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table[table["part"] == name].drop(columns="part")


def one_of(column: pd.Series, allowed: Sequence[str]) -> pd.Series:
    """A column of labels, each spelt as it is in `allowed`."""
    spelt = column.astype(str).str.strip().str.lower().map({a.lower(): a for a in allowed})
    if spelt.isna().any():
        label = column[spelt.isna()].iloc[0]
        raise WslabError(f"An item has {label!r} as its {column.name}; use {', '.join(allowed)}.")
    return spelt.astype(object)
