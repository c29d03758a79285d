"""The check that follows an exercise.

An answer is first turned into plain JSON, so that `wslab mark` can judge it in another process.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from html import escape
from traceback import walk_tb
from typing import Any

import numpy as np
import pandas as pd

UNANSWERED = "There is no answer yet. Replace the three dots above, and run both cells."
NO_RETURN = "Does your function lack a `return`?"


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
        return {"text/html": html}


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
    return judge(attempt(answer), plain(expected), advice, within)


def attempt(answer: Callable[[], Any]) -> dict[str, Any]:
    """The plain `value` that the function gives, or else a sentence about its `error`."""
    try:
        return {"value": plain(answer())}
    except Exception as error:
        said = f"{type(error).__name__}: {error!s:.200}".rstrip(".")
        held = [v for frame, _ in walk_tb(error.__traceback__) for v in frame.f_locals.values()]
        if "ellipsis" in said.lower() or any(value is ... for value in held):
            return {"error": UNANSWERED}
        if isinstance(error, NameError) and error.name:
            return {"error": f"`{error.name}` is not defined. Run the cell that should define it."}
        return {"error": f"Your answer raised {said}. {NO_RETURN * ('NoneType' in said)}".strip()}


def plain(value: Any) -> Any:
    """A float, a string or None; or a dict with the `type`, `labels` and `parts` of a container."""
    if value is None or isinstance(value, str):
        return value
    if not pd.api.types.is_list_like(value):
        try:
            return float(value)
        except (TypeError, ValueError):
            return str(value)
    kind = "set" if isinstance(value, set | frozenset) else "list"
    pairs: Any = enumerate(value)
    if isinstance(value, Mapping | pd.Series):
        kind, pairs = "Series" if isinstance(value, pd.Series) else "dict", value.items()
    if isinstance(value, pd.DataFrame):
        kind, pairs = "DataFrame", value.iterrows()
    parts = [(str(plain(label)), plain(part)) for label, part in pairs]
    return {"type": kind, "labels": [p[0] for p in parts], "parts": [p[1] for p in parts]}


def judge(given: dict[str, Any], expected: Any, advice: str, within: float) -> Check:
    """The verdict on an `attempt`, against a `plain` value."""
    if "error" in given:
        return Check(False, given["error"])
    faults = list(_faults(given["value"], expected, within))
    if not faults:
        return Check(True, "That is right.")
    return Check(False, next(filter(None, faults), "{}").replace("{}", advice))


def _faults(given: Any, expected: Any, within: float) -> Iterator[str]:
    """A message for each difference, with {} for the advice. It is empty for a wrong value."""
    if given == str(...):
        yield UNANSWERED
    elif given is None and expected is not None:
        yield f"Your answer is None. {NO_RETURN}"
    elif isinstance(given, dict) != isinstance(expected, dict):
        yield f"Your answer has {_kind(given)} where {_kind(expected)} is wanted. {{}}"
    elif isinstance(given, dict):
        yield from _faults_of_parts(given, expected, within)
    elif isinstance(given, float) and isinstance(expected, float):
        if not np.isclose(given, expected, 0, within, equal_nan=True):
            yield ""
    elif given != expected:
        yield ""


def _faults_of_parts(given: Any, expected: Any, within: float) -> Iterator[str]:
    """Parts are matched by label. Where a list is wanted, any labels will do."""
    theirs, ours = given["parts"], expected["parts"]
    if expected["type"] == "set":
        members = given["labels"] if given["type"] == "dict" else theirs
        if set(map(str, members)) != set(map(str, ours)):
            yield ""
        return
    if given["type"] == "set":
        yield f"Your answer has a set where {_kind(expected)} is wanted."
    elif sorted(given["labels"]) == sorted(expected["labels"]):
        theirs, ours = _by_label(given), _by_label(expected)
    elif expected["type"] != "list" and given["type"] == "list":
        yield f"Your answer has no labels; {_kind(expected)} is wanted."
    elif len(theirs) != len(ours):
        many = "many" if len(theirs) > len(ours) else "few"
        yield f"Your answer has the wrong shape, with too {many} values. {{}}"
    elif expected["type"] != "list":
        yield "Your answer has the wrong labels. {}"
    for their, our in zip(theirs, ours, strict=False):
        yield from _faults(their, our, within)


def _by_label(value: dict[str, Any]) -> list[Any]:
    return [value["parts"][at] for at in np.argsort(value["labels"], kind="stable")]


def _kind(value: Any) -> str:
    return f"a {value['type']}" if isinstance(value, dict) else "a single value"
