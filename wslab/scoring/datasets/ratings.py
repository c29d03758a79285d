"""Rated pairs as they are published: with no header, or with a name of their own for the score."""

import os
import re
from collections.abc import Sequence

import pandas as pd

from wslab._base.errors import WslabError
from wslab.io.cells import is_number
from wslab.io.tables import column_name, read_table, tidy, without_header
from wslab.scoring.task import Task, from_table, no_kind

WORDS = ["word1", "word2"]
PUBLISHED = ("human_(mean)", "simlex999")  # WordSim-353's and SimLex-999's, among other numbers
NUMBERING = re.compile(r"(unnamed:_\d+|#|n[or]\.?|(\w+_)?(id|index|item|number|pair))?")


def has_pairs(header: Sequence[str]) -> bool:
    return set(WORDS) <= set(header)


def read_ratings(path: str | os.PathLike[str], encoding: str, sheet: str | None) -> Task:
    """For a file in which no header names a kind of task."""
    name = os.path.basename(path)
    if (table := read_table(path, has_pairs, encoding, sheet)) is not None:
        return with_score(name, table)
    if (table := read_table(path, _is_rated_pair, encoding, sheet, without_header)) is None:
        raise no_kind(os.fspath(path))
    if len(table.columns) > 3:
        raise WslabError(
            f"{name} has {len(table.columns)} columns and no header, so its score is ambiguous; "
            "add a header that names word1, word2 and score."
        )
    note = "The file has no header, and is read as word1, word2 and score."
    return from_table(name, table.set_axis([*WORDS, "score"], axis=1), note)


def with_score(name: str, table: pd.DataFrame) -> Task:
    """The score is the column of a published name, or else the only one of numbers."""
    table = tidy(table)
    names = list(map(column_name, table.columns))
    places = [place for place, column in enumerate(names) if column in PUBLISHED] or [
        place
        for place, column in enumerate(names)
        if column not in WORDS
        and not NUMBERING.fullmatch(column)
        and any(is_number(str(cell)) for cell in table.iloc[:, place])
    ]
    if not places:
        raise WslabError(f"{name} has pairs of words but no ratings; add a column called score.")
    found = ", ".join(repr(str(table.columns[place])) for place in places)
    if len(places) > 1:
        raise WslabError(
            f"The score of {name} is ambiguous, as it may be any of the columns {found}; "
            "call the right one score."
        )
    header = ["score" if place in places else old for place, old in enumerate(table.columns)]
    return from_table(name, table.set_axis(header, axis=1), f"The score is the column {found}.")


def _is_rated_pair(cells: Sequence[str]) -> bool:
    """Two words, of which one may be a number such as 1990, and then some number."""
    has_words = len(cells) > 2 and all(cells[:2]) and not all(map(is_number, cells[:2]))
    return has_words and any(map(is_number, cells[2:]))
