"""What the formats read and write: a matrix with labels, which need not be a `Space`."""

import re
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from wslab._base import display
from wslab._base.arrays import Matrix
from wslab._base.errors import WslabError, warn

Parts: TypeAlias = dict[str, Any]  # what a reader gives: the arguments of `Space`, by name

UNDECODED = re.compile("[\udc80-\udcff]")  # what "surrogateescape" makes of a stray byte


class Labelled(Protocol):
    """What a writer needs."""

    matrix: Matrix
    rows: pd.Index
    columns: pd.Index


def sound_rows(words: list[str], matrix: Matrix, source: object) -> Parts:
    """Each word's first row. Published files have a few words that are blank, cut or repeated."""
    rows, faults = dict[str, int](), dict[str, list[str]]()
    for row, word in enumerate(words):
        if not word.strip(" \t\r\n"):
            faults.setdefault("is blank", []).append(repr(word))
        elif UNDECODED.search(word):
            faults.setdefault("is not UTF-8", []).append(repr(UNDECODED.sub("?", word)))
        elif rows.setdefault(word, row) != row:
            faults.setdefault("is a duplicate", []).append(repr(word))
    if not faults:
        return {"matrix": matrix, "rows": words}
    causes = " or ".join(f"{fault} ({display.some(some, 5)})" for fault, some in faults.items())
    if not rows:
        raise WslabError(f"Each word of {source} {causes}; mend the file, or save it as UTF-8.")
    warn(
        f"Of the {len(words):,} vectors of {source}, {len(words) - len(rows):,} are left out, "
        f"since the word {causes}."
    )
    return {"matrix": matrix[np.array(list(rows.values()))], "rows": list(rows)}
