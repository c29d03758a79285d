"""Excel's workbooks: their cells as text, and a table as a sheet that holds no formula."""

import datetime
import io
import math
import os
import warnings
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab.io.files import reading

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384  # Excel's limits, less the header


def read_sheets(path: str | os.PathLike[str], sheet: str | None) -> dict[str, list[list[str]]]:
    """The rows of that sheet, or of each."""
    from openpyxl import load_workbook

    with reading(path) as source, source.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles, which are not read
        try:
            book = load_workbook(file, data_only=True)
        except (BadZipFile, KeyError, ParseError):
            raise WslabError(f"{path} is not an xlsx workbook; save it as xlsx or CSV.") from None
    if sheet is not None:
        check_name(sheet, book.sheetnames, "sheet")
    pages = (page for page in book.worksheets if sheet in (None, page.title))
    return {page.title: _rows(page) for page in pages}


def _rows(page: Any) -> list[list[str]]:
    rows = [list(map(_cell_text, row)) for row in page.iter_rows(min_row=1, min_col=1)]
    for cells in page.merged_cells.ranges:  # a class written once beside all its words
        for row in rows[cells.min_row : cells.max_row]:
            row[cells.min_col - 1] = rows[cells.min_row - 1][cells.min_col - 1]
    return rows


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):  # a spreadsheet makes this of the typed word
        return str(value).lower()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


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
    for text in (value for row in rows for value in row if isinstance(value, str)):
        if ILLEGAL_CHARACTERS_RE.search(text):
            raise WslabError(f"A sheet cannot hold the control code in {text!r:.60}; save as .csv.")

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
