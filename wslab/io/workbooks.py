"""Excel's workbooks: their cells as text, and a table as a sheet that holds no formula."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any
from zipfile import BadZipFile

import pandas as pd

from wslab._base import memory
from wslab._base.errors import WslabError, check_name
from wslab.io.cells import text

HEADER_WITHIN = 50  # lines, in a table with a title above it
BYTES_PER_CELL = 300
MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # Excel's limits, less the header


def read_sheets(
    file: Path | IO[bytes],
    sheet: str | None = None,
    is_text: Callable[[str], bool] = lambda name: False,
) -> dict[str, list[str]]:
    """That sheet, or each, as the lines of a TSV file: one for each row.

    A merged cell counts for each of its rows, unless `is_text` accepts its column's name.
    """
    from openpyxl import load_workbook
    from openpyxl.utils.exceptions import InvalidFileException

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles
        try:
            book = load_workbook(file, data_only=True)
        except (BadZipFile, InvalidFileException, KeyError, ValueError, SyntaxError):
            raise WslabError("it is not an xlsx workbook; save it as xlsx or CSV.") from None
    if sheet is not None:
        check_name(sheet, book.sheetnames, "sheet")
    return {p.title: _lines(p, is_text) for p in book.worksheets if sheet in (None, p.title)}


def _lines(page: Any, is_text: Callable[[str], bool]) -> list[str]:
    rows = [list(map(_as_shown, row)) for row in page.iter_rows(min_row=1, min_col=1)]
    for cells in page.merged_cells.ranges:  # a class written once beside all its words
        top, left = cells.min_row, cells.min_col - 1
        if not any(is_text(row[left]) for row in rows[: min(top, HEADER_WITHIN)]):
            for row in rows[top : cells.max_row]:
                row[left] = rows[top - 1][left]
    lines: list[str] = []
    filled = zip(*filter(any, zip(*rows, strict=True)), strict=True)  # without empty columns
    csv.writer(SimpleNamespace(write=lines.append), delimiter="\t").writerows(filled)
    return lines


def _as_shown(cell: Any) -> str:
    """A number keeps the zeros of its format, as in 007, and is never rounded."""
    value = cell.value
    if isinstance(value, bool):  # a spreadsheet makes this of the typed word
        return str(value).lower()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else text(value)


def write_sheet(table: pd.DataFrame, path: Path) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if path.suffix.lower() != ".xlsx":
        raise WslabError(f"wslab writes no {path.suffix} files; end the name in .xlsx or .csv.")
    if len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        raise WslabError(
            f"A sheet holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} cells at most; save as .csv."
        )
    for value in chain(table.columns, table.to_numpy(object).flat):
        if isinstance(value, str) and ILLEGAL_CHARACTERS_RE.search(value):
            raise WslabError(
                f"A sheet cannot hold the control code in {value!r:.60}; save as .csv."
            )
    memory.check(table.size * BYTES_PER_CELL, "This workbook", "save as .csv")
    # In memory first, since openpyxl leaves its file open after a failed write.
    with pd.ExcelWriter(content := io.BytesIO(), "openpyxl") as book:
        table.to_excel(book, sheet_name="wslab", index=False)
        for cell in chain.from_iterable(book.sheets["wslab"]):
            if cell.data_type in "fe":  # openpyxl takes `=a` for a formula, `#N/A` for an error
                cell.data_type, cell.quotePrefix = "s", True
    path.write_bytes(content.getvalue())
