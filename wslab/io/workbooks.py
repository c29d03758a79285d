"""Tables in xlsx workbooks."""

import datetime
import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd
from openpyxl import load_workbook

from wslab._base.errors import WslabError, check_name
from wslab.io.files import HEADER_WITHIN, reading


def read_sheet(
    path: str | os.PathLike[str], is_header: Callable[[Sequence[str]], bool], sheet: str | None
) -> pd.DataFrame | None:
    """As `read_table`. Without `sheet`, only one sheet may have such a header."""
    with reading(path) as source, source.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles, which are not read
        try:
            book = load_workbook(file, data_only=True)
        except (BadZipFile, KeyError, ParseError):
            raise WslabError(f"{path} is not an xlsx workbook; save it as xlsx or CSV.") from None
    if sheet is not None:
        check_name(sheet, book.sheetnames, "sheet")
    pages = (page for page in book.worksheets if sheet in (None, page.title))
    found = {page.title: t for page in pages if (t := _table(page, is_header)) is not None}
    if len(found) > 1:
        raise WslabError(
            f"{path} has a table on each of the sheets {', '.join(found)}; choose one with the "
            "sheet option."
        )
    return next(iter(found.values()), None)


def _table(page: Any, is_header: Callable[[Sequence[str]], bool]) -> pd.DataFrame | None:
    rows = [list(map(_text, row)) for row in page.iter_rows(min_row=1, min_col=1)]
    for cells in page.merged_cells.ranges:  # a class written once beside all its words
        for row in rows[cells.min_row : cells.max_row]:
            row[cells.min_col - 1] = rows[cells.min_row - 1][cells.min_col - 1]
    for above, header in enumerate(rows[:HEADER_WITHIN], 1):
        if is_header(header):
            numbers = pd.RangeIndex(above + 1, len(rows) + 1, name="row")
            return pd.DataFrame(rows[above:], numbers, header, object)
    return None


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):  # a spreadsheet makes this of the typed word
        return str(value).lower()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)
