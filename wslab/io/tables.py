"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from wslab.errors import WslabError
from wslab.io.files import codec, reading, replacing

SEPARATORS = ",\t;|"
HEADER_WITHIN = 50  # lines
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def column_name(name: object) -> str:
    """`Word 1`, `word_1` and `WORD1` are one name."""
    name = re.sub(r"[\s_-]+", "_", str(name).strip().lower())
    return re.sub(r"^(word|distractor|control)_(\d+)$", r"\1\2", name)


def read_lines(path: str | os.PathLike[str], encoding: str) -> list[str]:
    with reading(path) as source, source.open(encoding=codec(encoding), newline="") as file:
        lines = file.readlines()
    if not any(line.strip() for line in lines):
        raise WslabError(f"{path} is empty; give it a header and some rows.")
    return lines


def read_table(
    path: str | os.PathLike[str], is_header: Callable[[Sequence[str]], bool], encoding: str
) -> pd.DataFrame | None:
    """The cells below the header as strings, by line number; None if no row is a header.

    The header is the first line that `is_header` accepts under some separator, so a title or
    comments may stand above it.
    """
    # A pasted table may keep its Markdown fence, which would pass for a word with no class.
    lines = ["" if line.startswith("```") else line for line in read_lines(path, encoding)]
    for above, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in (*SEPARATORS, " "):
            try:
                header: list[str] = next(_rows([line], separator), [])
            except csv.Error:
                continue
            if is_header([column_name(cell) for cell in header]):
                return _below(Path(path), header, lines[above + 1 :], separator, above + 1)
    return None


def _rows(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _below(
    path: Path, header: list[str], lines: list[str], separator: str, above: int
) -> pd.DataFrame:
    rows = {}
    reader = _rows(lines, separator)
    try:
        for cells in reader:
            rows[above + reader.line_num] = cells
    except csv.Error as error:
        raise WslabError(f"{path} is not a table ({error}); check its quotation marks.") from None
    for number, cells in rows.items():
        if any(cell.strip() for cell in cells[len(header) :]):
            raise WslabError(
                f"Line {number} of {path} has more cells than the header; put quotation marks "
                f"round any cell that holds {separator!r}."
            )
    padded = [(cells + [""] * len(header))[: len(header)] for cells in rows.values()]
    return pd.DataFrame(padded, pd.Index(list(rows), name="line"), header, dtype=object)


def write_csv(frame: pd.DataFrame, path: str | os.PathLike[str], index: bool = False) -> None:
    """Write a CSV file in which no text can be taken for a formula."""
    table = frame.reset_index() if index else frame
    table = table.astype(object).map(_as_text).rename(columns=_as_text)
    with replacing(path) as draft:
        # The byte order mark tells spreadsheets that this is UTF-8.
        table.to_csv(draft, index=False, encoding="utf-8-sig")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
