"""A number with its interval."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from wslab._base import display
from wslab._base.errors import WslabError

RESAMPLES, RECOUNTS = 1_000, 30  # of items, and of text
FEWEST = 20  # items; a bootstrap over fewer covers too seldom
SPREAD = "spread"  # how the method begins, if the ends are no confidence interval


@dataclass(frozen=True)
class Estimate:
    """A value, the ends of its interval, and how they were found.

    If the `method` begins with "spread", the ends are no confidence interval, and give no verdict.
    `p` is the two-sided p-value against a value of 0, where a test was made.
    """

    value: float
    low: float
    high: float
    method: str
    p: float | None = None

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        """A count or other fact that has no sampling error."""
        return cls(float(value), float(value), float(value), "exact")

    @classmethod
    def mean(cls, values: ArrayLike, of: str = "values") -> "Estimate":
        """The mean with Student's 95% interval; of differences, that is the paired t-test.

        NaNs are left out. `of` says what the values are.
        """
        numbers = np.asarray(values, float).ravel()
        numbers = numbers[~np.isnan(numbers)]
        n = len(numbers)
        if n < 2:
            return cls(float(numbers[0]) if n else np.nan, np.nan, np.nan, f"too few {of}")
        error = numbers.std(ddof=1) / np.sqrt(n)
        return around(numbers.mean(), error, n - 1, f"t interval over {n:,} {of}")

    @classmethod
    def share(cls, hits: ArrayLike, totals: ArrayLike = 1, of: str = "items") -> "Estimate":
        """A share with Wilson's 95% interval, which stays honest at none and at all.

        Each item has so many `hits` out of `totals` tries, which need not be independent.
        """
        right, tries = np.broadcast_arrays(np.asarray(hits, float), totals)
        return wilson(right, tries, of)

    @classmethod
    def bootstrap(
        cls, statistic: Callable[..., Any], *columns: ArrayLike, of: str = "items", seed: int = 0
    ) -> "Estimate":
        """`statistic(*columns)` with a 95% bootstrap interval; rows are resampled together.

        There are 1,000 resamples. Fewer than 20 items give only a spread, and fewer than two NaN.
        """
        arrays = [np.asarray(column) for column in columns]
        if len({len(array) for array in arrays}) != 1:
            raise WslabError("The columns differ in length; give one value for each item in each.")
        n = len(arrays[0])
        if n < 2:
            return cls(np.nan, np.nan, np.nan, f"too few {of}")
        random, method = np.random.default_rng(seed), f"bootstrap over {n:,} {of}"
        return bootstrap(lambda rows: statistic(*(a[rows] for a in arrays)), n, random, method)

    @property
    def is_spread(self) -> bool:
        """Whether the ends only describe some values."""
        return self.method.startswith(SPREAD)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference of two independent estimates (Zou & Donner 2008)."""
        value = self.value - other.value
        down = float(np.hypot(self.value - self.low, other.high - other.value))
        up = float(np.hypot(self.high - self.value, other.value - other.low))
        methods = dict.fromkeys(e.method for e in sorted((self, other), key=lambda e: -e.is_spread))
        return Estimate(value, value - down, value + up, " and ".join(methods))

    def __str__(self) -> str:
        if np.isnan(self.value):
            return "not measured"
        if self.method == "exact" or np.isnan(self.low):
            return _number(self.value)
        return f"{_number(self.value)} [{_number(self.low)}, {_number(self.high)}]"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(f"{self} ({self.method})")

    def _repr_html_(self) -> str:
        p = "" if self.p is None else f"{self.p:.2g}"
        return display.card(str(self), {"p": p, "method": self.method})


def around(
    value: float, error: float, freedom: float, method: str, level: float = 0.95
) -> Estimate:
    """Student's interval and test, from a standard error with so many degrees of freedom."""
    value, half = float(value), float(scipy.stats.t.ppf((1 + level) / 2, freedom) * error)
    p = float(2 * scipy.stats.t.sf(abs(value) / error, freedom)) if error else float(value == 0)
    return Estimate(value, value - half, value + half, f"{level:.0%} {method}", p)


def recounted(value: float, resampled: ArrayLike, unit: str, level: float = 0.95) -> Estimate:
    """Centred on the value itself: resamples have fewer distinct documents, and so lean low.

    The error is √(s² + (b/4)²), where s is the resamples' standard deviation and b their mean less
    the value. Resamples that all lean one way agree too well; with a quarter of b, intervals cover.
    """
    again = np.asarray(resampled, float)
    again = again[~np.isnan(again)]
    if len(again) < 2:
        return Estimate(float(value), np.nan, np.nan, f"too few resamples of {unit}")
    method = f"t interval over the text, from {len(again)} resamples of {unit}"
    error = np.hypot(again.std(ddof=1), (again.mean() - value) / 4)
    return replace(around(value, error, len(again) - 1, method, level), p=None)


def spread(value: float, values: ArrayLike, over: str, level: float) -> Estimate:
    """The middle `level` of the values that are numbers, stretched to hold `value`."""
    numbers = np.asarray(values, float)
    if np.isnan(value) or np.isnan(numbers).all():
        return Estimate(float(value), np.nan, np.nan, f"{SPREAD} over {over}")
    low, high = np.nanquantile(numbers, [(1 - level) / 2, (1 + level) / 2])
    ends = float(min(low, value)), float(max(high, value))
    return Estimate(float(value), *ends, f"{SPREAD} over {over}")


def bootstrap(
    statistic: Callable[[np.ndarray], float],
    items: int,
    random: np.random.Generator,
    method: str,
    resamples: int = RESAMPLES,
    level: float = 0.95,
) -> Estimate:
    """The percentile interval of `statistic(rows)`, widened for few items (Hesterberg 2015)."""
    again = [statistic(random.integers(max(items, 1), size=items)) for _ in range(resamples)]
    n = max(items, 2)
    z = scipy.stats.t.ppf((1 + level) / 2, n - 1) * np.sqrt(n / (n - 1))
    ends = spread(statistic(np.arange(items)), again, f"a {method}", 1 - 2 * scipy.stats.norm.sf(z))
    return ends if items < FEWEST else replace(ends, method=f"{level:.0%} {method}")


def wilson(hits: np.ndarray, totals: np.ndarray, of: str, level: float = 0.95) -> Estimate:
    """Dependent tries count as so many independent ones as would vary alike (Kish 1965)."""
    items, tries = len(hits), totals.sum()
    if not tries:
        return Estimate(np.nan, np.nan, np.nan, f"too few {of}")
    share, n, z = hits.sum() / tries, float(items), scipy.stats.norm.ppf((1 + level) / 2)
    if tries > items > 1 and (variance := np.square(hits - share * totals).sum() / tries**2):
        n = np.clip(share * (1 - share) / variance * (items - 1) / items, items, tries)
        z = scipy.stats.t.ppf((1 + level) / 2, items - 1)
    centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
    half = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
    ends = float(np.clip(centre - half, 0, share)), float(np.clip(centre + half, share, 1))
    return Estimate(float(share), *ends, f"{level:.0%} Wilson interval over {items:,} {of}")


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0:.3g}"
