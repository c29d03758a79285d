"""The check that follows an exercise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

CHECK_TYPE = "application/vnd.wslab.check+json"
UNANSWERED = "There is no answer yet. Replace the three dots above, and run both cells."


@dataclass(frozen=True)
class Check:
    """What `check` returns."""

    passed: bool
    message: str

    def __repr__(self) -> str:
        return f"{'✓' if self.passed else '✗'} {self.message}"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        style = f"border-left:4px solid {'#009E73' if self.passed else '#D55E00'};padding:2px 8px"
        html = f'<p class="tex2jax_ignore mathjax_ignore" style="{style}">{escape(repr(self))}</p>'
        return {"text/html": html, CHECK_TYPE: {"passed": self.passed}}


def check(answer: Callable[[], Any], expected: Any, advice: str, within: float = 1e-4) -> Check:
    """Whether an exercise's answer is the expected one. It shows as ✓, or as ✗ with the `advice`.

    `answer` is a function that gives the student's answer; an error in it fails the check.
    `expected` is a number, string, list or array; or a set, dict, Series or DataFrame, which are
    matched by their labels. A number may be off by `within`. The outcome is in `passed`.

    Examples
    --------
    >>> check(lambda: {"owl": 2, "hen": 1}, {"hen": 1, "owl": 3}, "Count the owls again.")
    ✗ Count the owls again.
    """
    try:
        given = answer()
        ours, theirs = _cells(expected), _cells(set(given) if isinstance(expected, set) else given)
    except Exception as error:
        is_blank = "'ellipsis'" in str(error)
        return Check(False, UNANSWERED if is_blank else f"{error!r:.200} came of it. {advice}")
    if theirs and all(cell is None or cell is ... for cell in theirs.values()):
        return Check(False, UNANSWERED)
    if ours.keys() == theirs.keys() and all(_near(ours[k], theirs[k], within) for k in ours):
        return Check(True, "That is right.")
    return Check(False, advice)


def _cells(value: Any) -> dict[Any, Any]:
    """Each single value in it, by its place."""
    if isinstance(value, pd.DataFrame):
        value = value.T.to_dict()
    if isinstance(value, set):
        return dict.fromkeys(value, True)
    if isinstance(value, list | tuple | pd.Index) or np.ndim(value) > isinstance(value, pd.Series):
        value = dict(enumerate(value))
    if isinstance(value, Mapping | pd.Series):
        return {(k, at): cell for k, part in value.items() for at, cell in _cells(part).items()}
    return {None: value}


def _near(expected: Any, given: Any, within: float) -> bool:
    if isinstance(expected, str) or isinstance(given, str):
        return str(expected) == str(given)
    try:
        return bool(np.isclose(float(given), float(expected), 0, within, equal_nan=True))
    except (TypeError, ValueError):
        return False
