"""What the formats read and write: a matrix with labels, which need not be a `Space`."""

from typing import Any, Protocol, TypeAlias

import pandas as pd

from wslab._base.arrays import Matrix

Parts: TypeAlias = dict[str, Any]  # what a reader gives: the arguments of `Space`, by name


class Labelled(Protocol):
    """What a writer needs."""

    matrix: Matrix
    rows: pd.Index
    columns: pd.Index
