"""Counting a window, in the plainest way. It is the first of the five files of the core.

A *target* is a word that we want to describe, and its *contexts* are the words near it. Their
counts form a matrix, with a row for each target and a column for each context. To see first where
this leads, read the example at the top of `recipe.py`.

This loop reads the whole corpus, which is too slow for a slider. `ws.count` gives the same numbers
by visiting only the targets' occurrences, and a test holds it to this file. It also has options
that are left out here: one-sided windows, stop words, and keeping only the commonest contexts.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import pandas as pd

from wslab.weighting import Marginals

# How much a context counts at a distance d from the target, in a window of size s. True is 1.
SHAPES: dict[str, Callable[[int, int], float]] = {
    "flat": lambda d, s: d <= s,
    "triangular": lambda d, s: s + 1 - d,
    "inverse-ramp": lambda d, s: d if d <= s else 0,
    "harmonic": lambda d, s: 1 / d if d <= s else 0,
    "offset": lambda d, s: d > 1,  # a flat window that starts one word further out
}


def window_weights(size: int, shape: str) -> list[float]:
    """The weights at the distances 1, 2, 3 and so on, on one side of the target."""
    reach = size + 1 if shape == "offset" and size else size
    return [float(SHAPES[shape](distance, size)) for distance in range(1, reach + 1)]


def count_window(
    texts: Sequence[Sequence[str]], size: int = 2, shape: str = "flat"
) -> tuple[pd.DataFrame, Marginals]:
    """The counts in some texts, each a list of words, and the totals that a weighting needs.

    >>> counts, marginals = count_window([["the", "owl", "hoots"], ["the", "bat"]], size=1)
    >>> counts.loc["the"].to_dict()
    {'the': 0.0, 'owl': 1.0, 'hoots': 0.0, 'bat': 1.0}
    """
    weights = window_weights(size, shape)
    frequencies = pd.Series(Counter(word for text in texts for word in text))
    counts = pd.DataFrame(0.0, index=frequencies.index, columns=frequencies.index)
    for text in texts:  # a window never reaches into the next text
        for position, target in enumerate(text):
            for distance, weight in enumerate(weights, start=1):
                for other in (position - distance, position + distance):
                    if 0 <= other < len(text):
                        counts.at[target, text[other]] += weight

    # The marginals are the totals of each row, of each column, and of all. Usually only a few rows
    # are counted, so a column's total comes from its word's frequency instead of from a sum: each
    # occurrence lies in the windows of the words on its two sides.
    context_totals = frequencies.to_numpy() * 2 * sum(weights)
    return counts, Marginals(counts.sum(axis=1).to_numpy(), context_totals, context_totals.sum())
