"""A number with its interval."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wslab._base import display
from wslab._base.errors import WslabError

RESAMPLES = 1_000


@dataclass(frozen=True)
class Estimate:
    """A value, the ends of its interval, and how they were found.

    Parameters
    ----------
    value
        The estimate itself.
    low, high
        The ends of its interval.
    method
        How they were found, in words.
    p
        The two-sided p-value against a value of 0, where a test was made.

    Examples
    --------
    >>> from wslab.replication import Estimate
    >>> print(Estimate(0.7, 0.6, 0.8, "95% bootstrap over 80 items"))
    0.7 [0.6, 0.8]
    """

    value: float
    low: float
    high: float
    method: str
    p: float | None = None

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        """A count or other fact that has no sampling error.

        Parameters
        ----------
        value
            The number.

        Returns
        -------
        Estimate
            Both its ends are the value.

        Examples
        --------
        >>> from wslab.replication import Estimate
        >>> print(Estimate.exact(44))
        44
        """
        return cls(float(value), float(value), float(value), "exact")

    @classmethod
    def mean(cls, values: ArrayLike, of: str = "values") -> "Estimate":
        """The mean with Student's 95% interval; of differences, that is the paired t-test.

        Parameters
        ----------
        values
            Independent measurements. NaNs are left out.
        of
            What they are, for the `method`.

        Returns
        -------
        Estimate
            With fewer than two values, its ends are NaN and it has no `p`.

        Examples
        --------
        >>> from wslab.replication import Estimate
        >>> print(Estimate.mean([1, 2, 3]))
        2 [-0.484, 4.48]
        """
        from scipy.stats import t

        numbers = np.asarray(values, float).ravel()
        numbers = numbers[~np.isnan(numbers)]
        n = len(numbers)
        if n < 2:
            return cls(float(numbers[0]) if n else np.nan, np.nan, np.nan, f"too few {of}")
        mean, error = float(numbers.mean()), float(numbers.std(ddof=1) / np.sqrt(n))
        half = float(t.ppf(0.975, n - 1)) * error
        p = float(2 * t.sf(abs(mean) / error, n - 1)) if error else float(mean == 0)
        return cls(mean, mean - half, mean + half, f"95% t interval over {n:,} {of}", p)

    @classmethod
    def bootstrap(
        cls, statistic: Callable[..., Any], *columns: ArrayLike, of: str = "items", seed: int = 0
    ) -> "Estimate":
        """`statistic(*columns)` with a 95% percentile interval; rows are resampled together.

        Parameters
        ----------
        statistic
            A function from one array for each column to a number.
        *columns
            Each has one value for each item.
        of
            What the items are, for the `method`.
        seed
            For the 1,000 resamples.

        Returns
        -------
        Estimate
            With fewer than two items, it is NaN.

        Examples
        --------
        >>> import numpy as np
        >>> from wslab.replication import Estimate
        >>> print(Estimate.bootstrap(np.median, [1, 2, 3, 4, 5]))
        3 [1, 5]
        """
        arrays = [np.asarray(column) for column in columns]
        if len({len(array) for array in arrays}) != 1:
            raise WslabError("The columns differ in length; give one value for each item in each.")
        n = len(arrays[0])
        if n < 2:
            return cls(np.nan, np.nan, np.nan, f"too few {of}")
        random = np.random.default_rng(seed)
        draws = (random.integers(n, size=n) for _ in range(RESAMPLES))
        values = [statistic(*(array[draw] for array in arrays)) for draw in draws]
        method = f"95% percentile bootstrap over {n:,} {of}"
        return cls(float(statistic(*arrays)), *middle(values, 0.95), method)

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


def middle(values: ArrayLike, level: float) -> tuple[float, float]:
    """The ends of the middle `level` of the values that are numbers."""
    numbers = np.asarray(values, float)
    if np.isnan(numbers).all():
        return np.nan, np.nan
    low, high = np.nanquantile(numbers, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4) + 0:.3g}"
