"""Excel's workbooks: their cells as text, and a table as a sheet that holds no formula."""

import csv
import io
import math
import re
import warnings
from collections.abc import Callable, Iterable
from numbers import Real
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any
from zipfile import BadZipFile

import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab.io.cells import text

HEADER_WITHIN = 50  # lines, in a table with a title above it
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
    if isinstance(value, Real) and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else text(value)


def write_sheet(table: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if path.suffix.lower() != ".xlsx":
        raise WslabError(f"wslab writes no {path.suffix} files; end the name in .xlsx or .csv.")
    if len(table) > MOST_ROWS or len(table.columns) > MOST_COLUMNS:
        raise WslabError(
            f"A sheet holds {MOST_ROWS:,} rows of {MOST_COLUMNS:,} cells at most; save as .csv."
        )
    rows = [list(map(_value, row)) for row in (table.columns, *table.itertuples(False, None))]
    for name in (value for row in rows for value in row if isinstance(value, str)):
        if ILLEGAL_CHARACTERS_RE.search(name):
            raise WslabError(f"A sheet cannot hold the control code in {name!r:.60}; save as .csv.")

    def cells(row: Iterable[Any]) -> Iterable[Any]:
        for value in row:
            cell = WriteOnlyCell(page, value)
            if cell.data_type in "fe":  # openpyxl takes `=a` for a formula, `#N/A` for an error
                cell.data_type, cell.quotePrefix = "s", True
            yield cell

    book = Workbook(write_only=True)
    page = book.create_sheet("wslab")
    for row in rows:
        page.append(cells(row))
    book.save(content := io.BytesIO())  # after a failed write, openpyxl would leave its file open
    path.write_bytes(content.getvalue())


def _value(cell: object) -> object:
    if pd.isna(cell) is True:
        return None
    return cell if isinstance(cell, Real) and math.isfinite(cell) else str(cell)
