"""What a table's cells mean: numbers, dates, truth values or labels. A column is of one type."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from unicodedata import normalize

import numpy as np
import pandas as pd

from wslab._base.errors import WslabError, warn
from wslab._base.spelling import lower, normal

NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?\s*")
CODE = re.compile(r"[-+]?0\d.*|\d{16,}|\+\d{7,}|\d+[eE]\d+")  # as a number, it would lose its form
GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+(?:[{1}]\d+)?"  # by marks of thousands and decimals
NO_VALUE = {"na", "n/a", "nan", "nat", "null", "none", "unknown", "n.d.", "n.a.", *"-–—?."}
ERRORS = {"#N/A", "#VALUE!", "#REF!", "#DIV/0!", "<NA>"}  # missing among labels too
YEAR_LAST = re.compile(r"^(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")
DATE = re.compile(
    r"(?i)(\d{4}([-/.])\d\d?\2\d\d?|\d\d?[a-z]{0,2}[-. ]+[a-z]{3,9}[-., ]+\d{4}"
    r"|[a-z]{3,9}\.? \d\d?[a-z]{0,2},? \d{4})([ T]\d\d?:\d\d.*)?"
)
MAY_BE_A_VALUE = re.compile(r"(?i)([a-z]{3,9}\.? )?[-+−.]?\d.{0,40}")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:.*)?")


def is_number(cell: str) -> bool:
    """With a decimal point or comma. `nan` and `infinity` are words."""
    return bool(NUMBER.fullmatch(cell))


def text(cell: object) -> str:
    """A value as one would type it, so that 1815, 1815.0 and "1815" are alike."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.floating) and cell.is_integer() and -1e15 < cell < 1e15:
        return str(int(cell))
    return "" if pd.isna(cell) is True else str(cell).removesuffix(" 00:00:00")


def appearance(cell: object) -> str:
    """Equal for values that a reader cannot tell apart."""
    return normal(" ".join(text(cell).replace("\u200b", "").split()))


def label(cell: object) -> str:
    """As `appearance`, and `Bird`, `bird` and `bird.` are one label too."""
    folded = lower(normalize("NFKC", appearance(cell))).casefold()
    return folded.rstrip(".") or folded


def one_spelling(cells: pd.Series, key: Callable[[object], str] = label) -> pd.Series:
    """Texts with one key are all spelt as the first of them is."""
    texts = [cell for cell in cells.unique() if isinstance(cell, str)]
    first = {key(cell): normalize("NFC", cell).replace("\xa0", " ") for cell in reversed(texts)}
    spelt = {cell: other for cell in texts if (other := first[key(cell)]) != cell}
    return cells.map(lambda cell: spelt.get(cell, cell)) if spelt else cells


def numbers(texts: list[str], thousands: str | None = ",") -> list[float]:
    """The numbers of one column, and NaN for each text that is none.

    `thousands` is the mark that may part thousands in this table. If no cell tells whether it
    does, that is refused; with None, it is taken for a decimal mark.
    """
    texts = [normalize("NFKC", cell).replace("−", "-") for cell in texts]
    for group, decimal in ((" '’", ".,"), (",", "."), (".", ",")):
        grouped = set(filter(re.compile(GROUPED.format(group, decimal)).fullmatch, texts))
        if not all(map(is_number, grouped)):  # such as 1,234.5, which tells what 1,234 is
            texts = [re.sub(f"[{group}]", "", c) if c in grouped else c for c in texts]
    marked = [cell for cell in texts if thousands and thousands in cell and is_number(cell)]
    if marked and all(re.fullmatch(GROUPED.format(thousands, " "), cell) for cell in marked):
        raise WslabError(
            f"{marked[0]} may have a decimal mark or one of thousands; add a 0 to its decimals, or "
            "remove the marks of thousands."
        )
    return [float(cell.replace(",", ".")) if is_number(cell) else np.nan for cell in texts]


def dates(texts: list[str]) -> list[str]:
    """The dates of one column, as in 2020-01-15; none if a text is no date."""
    found = list(filter(None, map(YEAR_LAST.match, texts)))
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in found)
    ordered = [YEAR_LAST.sub(r"\4-\3-\1" if day_first else r"\4-\1-\3", cell) for cell in texts]
    unclear = [date[0] for date in found if int(date[1]) != int(date[3])]
    if unclear and not day_first and all(int(date[3]) <= 12 for date in found):
        raise WslabError(f"{unclear[0]} may have the day or the month first; put the year first.")
    with suppress(ValueError):
        return [text(pd.Timestamp(c)) for c in ordered] if all(map(DATE.fullmatch, ordered)) else []
    return []


def typed(cells: pd.Series, thousands: str = ",") -> pd.Series:
    """A column of text as truth values, numbers or dates, if all its cells are; or else as labels.

    `n/a` and its like are missing among values, and are labels among labels. Codes such as 007
    stay text. So does a column that has two readings, with a warning.
    """
    is_text = pd.api.types.infer_dtype(cells) in ("string", "mixed", "mixed-integer")
    if not is_text or not cells.dropna().map(np.isscalar).all():
        return cells
    texts = cells.map(text)
    distinct = [cell for cell in texts.unique() if cell and cell not in ERRORS]
    given = [cell for cell in distinct if cell.lower() not in NO_VALUE]
    try:
        if values := _values(given, thousands):
            return texts.map(dict(zip(given, values, strict=True)))
    except WslabError as doubt:
        warn(f"The column {cells.name!r} is kept as text, since {doubt}")
    return one_spelling(texts.where(texts.isin(distinct)), appearance)


def _values(texts: list[str], thousands: str) -> Sequence[object]:
    """What the texts mean; nothing, if they are labels."""
    if all(cell.lower() in ("true", "false") for cell in texts):
        return [cell.lower() == "true" for cell in texts]
    if 3 * sum(map(is_number, texts)) < 2 * len(texts) and not all(
        map(MAY_BE_A_VALUE.fullmatch, texts)
    ):
        return []  # most columns of labels stop here, at once
    others = list(compress(texts, np.isnan(numbers(texts, None))))
    if any(map(CODE.fullmatch, texts)) or 3 * len(others) > len(texts):
        return texts if all(map(ISO_DATE.fullmatch, texts)) else dates(texts)
    if others:
        raise WslabError(f"{others[0]!r} is no number; if the others are, mend or empty that cell.")
    values, first = numbers(texts, thousands), dict[float, str]()
    for cell, value in zip(texts, values, strict=True):
        if value % 1 and len(other := first.setdefault(value, cell)) != len(cell) and "." in cell:
            raise WslabError(f"{other} and {cell} may be two codes; write one number in one way.")
    return list(map(int, values)) if all(v % 1 == 0 and abs(v) < 1e15 for v in values) else values
