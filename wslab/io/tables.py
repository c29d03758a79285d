"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

import csv
import datetime
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab._base.paths import atomic_write
from wslab.io.files import codec, reading

HEADER_WITHIN = 50  # lines, in a table with a title above it
SEPARATORS = ",\t;|"
LONGEST_CELL = 100_000_000  # characters
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")

Rows = Iterator[tuple[int, list[str]]]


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
    path: str | os.PathLike[str],
    is_header: Callable[[Sequence[str]], bool],
    encoding: str,
    sheet: str | None = None,
) -> pd.DataFrame | None:
    """The cells below the header as strings, by line number; None if no row is a header."""
    if Path(path).suffix.lower() in WORKBOOKS:
        return _read_sheet(path, lambda cells: is_header(list(map(column_name, cells))), sheet)
    # A pasted table may keep its Markdown fence, which would pass for a word with no class.
    lines = ["" if line.startswith("```") else line for line in read_lines(path, encoding)]
    try:
        if (table := below_header(lines, is_header)) is None:
            return None
        rows = dict(table[1])
    except WslabError as error:
        raise WslabError(f"{path}: {error}") from None
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="line"), table[0], object)


def below_header(
    lines: Iterable[str], is_header: Callable[[Sequence[str]], bool]
) -> tuple[list[str], Rows] | None:
    """The header, and each row below it with its line number; None if no row is a header.

    The header is the first line that `is_header` accepts under some separator, so a title or
    comments may stand above it. One of several columns goes before one of a single column.
    """
    lines = iter(lines)
    head, one_column = list(islice(lines, HEADER_WITHIN)), None
    for above, line in enumerate(head):
        for separator in (*SEPARATORS, " "):
            try:
                header: list[str] = next(_reader([line], separator), [])
            except csv.Error:
                continue
            if not is_header([column_name(cell) for cell in header]):
                continue
            table = header, rows(chain(head[above + 1 :], lines), separator, len(header), above + 1)
            if len(header) == 1:
                one_column = one_column or (
                    table if separator == "\t" else None
                )  # commas are then text
            # Between spaces, a title such as "My text samples" would pass for a header.
            elif separator != " " or not any(is_header([column_name(cell)]) for cell in header):
                return table
    return one_column


def rows(lines: Iterable[str], separator: str, width: int, above: int = 0) -> Rows:
    """Each row's line number, and its `width` cells."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
    record_lines: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            record_lines.append(line)
            yield line

    reader = _reader(noted(), separator, strict=True)
    while True:
        try:
            records = [next(reader)]
        except StopIteration:
            return
        except csv.Error:
            records = _loosely(record_lines, separator, above + 1)
        for number, cells in enumerate(records, above + 1):
            if any(cell.strip() for cell in cells[width:]):
                raise WslabError(
                    f"line {number} has more cells than the header; put quotation marks round "
                    f"any cell that holds {separator!r}."
                )
            yield number, (cells + [""] * width)[:width]
        above += len(record_lines)
        record_lines.clear()


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _loosely(lines: list[str], separator: str, number: int) -> list[list[str]]:
    """Lines whose quotation marks do not enclose whole cells."""
    if separator == "\t":  # files with tabs are often written with no quoting at all
        return [line.rstrip("\r\n").split("\t") for line in lines]
    if len(lines) == 1 and lines[0].count('"') % 2 == 0:  # a space after a closing mark, say
        return list(_reader(lines, separator))
    raise WslabError(f"a quotation mark on line {number} is not closed; close it, or double it.")


def write_csv(frame: pd.DataFrame, path: Any, index: bool = False) -> None:
    """Write CSV, to a path or a stream, in which no text can be taken for a formula."""
    table = frame.reset_index() if index else frame
    table = table.astype(object).map(_as_text).rename(columns=_as_text)
    if hasattr(path, "write"):
        table.to_csv(path, index=False, lineterminator="\n")
        return
    with atomic_write(path) as draft:
        # The byte order mark tells spreadsheets that this is UTF-8.
        table.to_csv(draft, index=False, encoding="utf-8-sig")


def unguarded(cell: str) -> str:
    """A cell as it was before `write_csv`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _read_sheet(
    path: str | os.PathLike[str], is_header: Callable[[Sequence[str]], bool], sheet: str | None
) -> pd.DataFrame | None:
    """As `read_table`. Without `sheet`, only one sheet may have such a header."""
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
    tables = {page.title: t for page in pages if (t := _sheet_table(page, is_header)) is not None}
    if len(tables) > 1:
        raise WslabError(
            f"{path} has a table on each of the sheets {', '.join(tables)}; choose one with the "
            "sheet option."
        )
    return next(iter(tables.values()), None)


def _sheet_table(page: Any, is_header: Callable[[Sequence[str]], bool]) -> pd.DataFrame | None:
    rows = [list(map(_cell_text, row)) for row in page.iter_rows(min_row=1, min_col=1)]
    for cells in page.merged_cells.ranges:  # a class written once beside all its words
        for row in rows[cells.min_row : cells.max_row]:
            row[cells.min_col - 1] = rows[cells.min_row - 1][cells.min_col - 1]
    for above, header in enumerate(rows[:HEADER_WITHIN], 1):
        if is_header(header):
            numbers = pd.RangeIndex(above + 1, len(rows) + 1, name="row")
            return pd.DataFrame(rows[above:], numbers, header, object)
    return None


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):  # a spreadsheet makes this of the typed word
        return str(value).lower()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)
