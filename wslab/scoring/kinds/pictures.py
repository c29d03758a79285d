"""The numbers of a result's usual picture. A kind of task chooses one, and `wslab.ui` draws it."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

PAIRED = " – "  # between the words in the name of a pair


class Bars(NamedTuple):
    """A bar for each entry. The Series' name labels the axis."""

    values: pd.Series
    title: str | None = None


class Scatter(NamedTuple):
    """A dot for each item. The Series' names label the axes, and their index names the pairs."""

    x: pd.Series
    y: pd.Series


class Strips(NamedTuple):
    """A strip of dots for each group, from the top down, with lines across them all."""

    values: pd.Series
    groups: pd.Series
    order: Sequence[str]
    lines: Sequence[float]
    lines_label: str


class Grid(NamedTuple):
    """A table of counts, as shaded cells."""

    counts: pd.DataFrame


class Words(NamedTuple):
    """Words on a map or in a tree, by their distances."""

    distances: pd.DataFrame
    classes: pd.Series
    clusters: pd.Series
    misplaced: Sequence[str]
    as_tree: bool = False


Picture = Bars | Scatter | Strips | Grid | Words
