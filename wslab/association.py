"""Association measures: how much more often two words meet than chance would have them.

Each is `measure(o, r, c, n)`, for numbers or arrays: the pair's count O, which must be above 0, its
row and column totals R and C, and the grand total N. The expected count is E = R·C/N.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import xlogy

Measure = Callable[[Any, Any, Any, Any], Any]


def expected(r: Any, c: Any, n: Any) -> Any:
    """The count if the two were independent."""
    return r * (c / n)  # dividing first keeps integers from overflowing


def frequency(o: Any, r: Any, c: Any, n: Any) -> Any:
    """O."""
    return o


def mi2(o: Any, r: Any, c: Any, n: Any) -> Any:
    """log2(O²/E): mutual information, less partial to rare pairs."""
    return np.log2(o * (o / expected(r, c, n)))


def t_score(o: Any, r: Any, c: Any, n: Any) -> Any:
    """(O - E) / √O."""
    return (o - expected(r, c, n)) / np.sqrt(o)


def z_score(o: Any, r: Any, c: Any, n: Any) -> Any:
    """(O - E) / √E."""
    e = expected(r, c, n)
    return (o - e) / np.sqrt(e)


def dice(o: Any, r: Any, c: Any, n: Any) -> Any:
    """2·O / (R + C)."""
    return o / (r / 2 + c / 2)


def simple_log_likelihood(o: Any, r: Any, c: Any, n: Any) -> Any:
    """2·(O·ln(O/E) - (O - E)), negative where O < E."""
    e = expected(r, c, n)
    return np.sign(o - e) * np.abs(2 * (xlogy(o, o / e) - (o - e)))


def log_likelihood(o: Any, r: Any, c: Any, n: Any) -> Any:
    """G² = 2·Σ O·ln(O/E) over the four cells of the contingency table, negative where O < E."""
    cells = ((o, r, c), (r - o, r, n - c), (c - o, n - r, c), (n - r - (c - o), n - r, n - c))
    total = sum(_information(count, expected(row, column, n)) for count, row, column in cells)
    return np.sign(o - expected(r, c, n)) * np.abs(2 * total)


def chi_squared(o: Any, r: Any, c: Any, n: Any) -> Any:
    """Pearson's χ² with Yates' correction, negative where O < E.

    As in the textbook formula, ½ is taken from |O - E| even where that is less than ½.
    """
    e = expected(r, c, n)
    variance = e * (1 - r / n) * (1 - c / n)
    corrected = np.abs(o - e) - 0.5
    return np.sign(o - e) * corrected**2 / np.where(variance > 0, variance, np.inf)


def _information(o: Any, e: Any) -> Any:
    """O·ln(O/E), and 0 for an empty cell, which rounding may leave just below 0."""
    filled = (o > 0) & (e > 0)
    return o * np.log(np.where(filled, o, 1) / np.where(filled, e, 1))


MEASURES: dict[str, Measure] = {
    "frequency": frequency,
    "mi2": mi2,
    "chi-squared": chi_squared,
    "log-likelihood": log_likelihood,
    "simple-log-likelihood": simple_log_likelihood,
    "t-score": t_score,
    "z-score": z_score,
    "dice": dice,
}
