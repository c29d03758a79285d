"""TOEFL's synonym test, in the pair of files that its holders send: `toefl.qst` and `toefl.ans`."""

from pathlib import Path

import pandas as pd

from wslab._base.errors import WslabError
from wslab.io.tables import read_lines


def read_toefl(path: Path, encoding: str) -> pd.DataFrame:
    """The questions at `path`, with the answers beside it, as a multiple-choice table."""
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
