"""A user's own task: a table, rated pairs with any header or none, or TOEFL's two files."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from wslab._base.errors import WslabError
from wslab.io.cells import is_number
from wslab.io.tables import column_name, read_lines, read_table, tidy, without_header
from wslab.scoring.task import Task, from_table, kind_of, no_kind

WORDS = ["word1", "word2"]
PUBLISHED = ("human_(mean)", "simlex999")  # WordSim-353's and SimLex-999's, among other numbers
NUMBERING = re.compile(r"(unnamed:_\d+|#|n[or]\.?|(\w+_)?(id|index|item|number|pair))?")


def read_task(path: str | os.PathLike[str], encoding: str, sheet: str | None) -> Task:
    """A header that names a kind of task goes before one of pairs, and that before none."""
    name = os.path.basename(path)
    for is_header in (kind_of, set(WORDS).issubset):
        if (table := read_table(path, is_header, encoding, sheet)) is not None:
            return task_of(name, table)
    if (table := read_table(path, _is_rated_pair, encoding, sheet, without_header)) is None:
        raise no_kind(os.fspath(path))
    if len(table.columns) > 3:
        raise WslabError(
            f"{name} has {len(table.columns)} columns and no header, so its score is ambiguous; "
            "add a header that names word1, word2 and score."
        )
    note = "The file has no header, and is read as word1, word2 and score."
    return from_table(name, table.set_axis([*WORDS, "score"], axis=1), note)


def task_of(name: str, table: pd.DataFrame) -> Task:
    """For pairs with no `score`, that is the column of a published name, or the one of numbers."""
    table = tidy(table)
    names = list(map(column_name, table.columns))
    if kind_of(names) or not set(WORDS) <= set(names):
        return from_table(name, table)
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


def read_toefl(path: Path, encoding: str) -> pd.DataFrame:
    """TOEFL's questions in `toefl.qst`, with `toefl.ans` beside it, as a multiple-choice table."""
    questions: list[tuple[str, dict[str, str]]] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        first, *words = line.split() or [""]
        label, word = first.strip(".()").lower(), " ".join(words)
        if word and label.isdecimal():
            questions.append((word, {}))
        elif word and questions and len(label) == 1 and label not in questions[-1][1]:
            questions[-1][1][label] = word
        elif first:
            raise WslabError(
                f"Line {number} of {path} is neither a numbered word nor its next lettered "
                "choice; mend that line."
            )
    key = path.with_suffix(".ans")
    letters = [line.split()[-1].lower() for line in read_lines(key, encoding) if line.strip()]
    if len(letters) != len(questions):
        raise WslabError(
            f"{key} has {len(letters)} answers to {len(questions)} questions; give one line each."
        )
    rows = []
    for (word, choices), letter in zip(questions, letters, strict=True):
        if letter not in choices:
            raise WslabError(
                f"{key} has {letter!r} as the answer for {word!r}; end that line with the letter "
                "of a choice."
            )
        row = {"word": word, "answer": choices.pop(letter)}
        rows.append(row | {f"distractor{i}": w for i, w in enumerate(choices.values(), 1)})
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="question"))
