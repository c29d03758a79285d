"""Errors that a user can mend: one sentence with the cause and the remedy."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")


class WslabError(ValueError):
    """Bad input. Widgets and the command line show its message instead of a traceback."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook: a student needs the sentence, not our call stack.
        return [f"{type(self).__name__}: {self}"]


class WslabWarning(UserWarning):
    """The answer may not be the one that was meant."""


_gathered: ContextVar[dict[str, None] | None] = ContextVar("warnings", default=None)


def warn(message: str) -> None:
    """Warn with no path or line of ours, which would tell a user nothing."""
    if (gathered := _gathered.get()) is not None:
        gathered[message] = None
    else:
        warnings.warn_explicit(message, WslabWarning, "wslab", 0)


def remark(message: str) -> None:
    """Tell a widget's user something. Outside a widget it is not worth a warning."""
    if _gathered.get() is not None:
        warn(message)


@contextmanager
def gathering_warnings() -> Iterator[Iterable[str]]:
    """Hold back this thread's warnings. `warnings.catch_warnings` would take every thread's."""
    messages: dict[str, None] = {}
    token = _gathered.set(messages)
    try:
        yield messages.keys()
    finally:
        _gathered.reset(token)


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    """The end of a message: close spellings of `word`, or else the remedy `otherwise`."""
    close = get_close_matches(word.lower(), list(known), n=3, cutoff=0.75)
    return f"did you mean {' or '.join(map(repr, close))}?" if close else f"{otherwise}."


def check_name(name: object, allowed: Iterable[str], what: str) -> None:
    """Refuse a name that is not among the allowed ones."""
    names = list(allowed)
    if name not in names:
        close = get_close_matches(str(name).lower(), names, n=1)
        guess = f" (did you mean {close[0]!r}?)" if close else ""
        raise WslabError(f"There is no {what} {name!r}{guess}; choose from {', '.join(names)}.")


def look_up(name: str, table: Mapping[str, T], what: str) -> T:
    """The entry of a table of named things."""
    check_name(name, table, what)
    return table[name]


def whole_number(value: object, what: str, least: int = 1) -> int:
    """`value` as a plain int, so that NumPy's integers print and save like any other."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise WslabError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    return int(value)
