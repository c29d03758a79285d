"""Tables as people save them, and tables that are safe to open in a spreadsheet."""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import pandas as pd

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write
from wslab.io import workbooks
from wslab.io.files import codec, opened, plain_suffix, reading

HEADER_WITHIN = 50  # lines, in a table with a title above it
SEPARATORS = ",\t;|"
LONGEST_CELL = 100_000_000  # characters
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
FORMULA = re.compile(r"""'*("?\s*[=+\-@]|[\t\r])""")
COMMENT = re.compile(r"(#(\s.*|.*\D)?)?")  # or an empty line; a rated hashtag ends in a digit
NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?\s*")

Rows = Iterator[tuple[int, list[str]]]


def column_name(name: object) -> str:
    """`Word 1`, `word_1` and `WORD1` are one name."""
    name = re.sub(r"[\s_-]+", "_", str(name).strip().lower())
    return re.sub(r"^(word|distractor|control)_(\d+)$", r"\1\2", name)


def is_number(cell: str) -> bool:
    """With a decimal point or comma. `nan` and `infinity` are words."""
    return bool(NUMBER.fullmatch(cell))


def read_lines(path: str | os.PathLike[str], encoding: str) -> list[str]:
    with reading(path) as source:
        if source.is_file() and is_zipfile(source):
            raise WslabError(
                f"{path} is an Office file or a zip archive, not text; save it as text, or if it "
                "is a workbook, end its name in .xlsx."
            )
        with opened(source, "rt", encoding=codec(encoding), newline="") as file:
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
        return _one_sheet(path, sheet, lambda cells: _sheet_table(cells, is_header))
    lines = _unfenced(read_lines(path, encoding))
    try:
        if (table := below_header(lines, is_header)) is None:
            return None
        rows = dict(table[1])
    except WslabError as error:
        raise WslabError(f"{path}: {error}") from None
    return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="line"), table[0], object)


def read_bare(
    path: str | os.PathLike[str],
    is_row: Callable[[Sequence[str]], bool],
    encoding: str,
    sheet: str | None = None,
) -> pd.DataFrame | None:
    """As `read_table`, where there is no header; None unless `is_row` accepts the first row.

    Comments that start with `#` may stand above it.
    """
    if Path(path).suffix.lower() in WORKBOOKS:
        return _one_sheet(path, sheet, lambda cells: _bare_sheet(cells, is_row))
    lines = _unfenced(read_lines(path, encoding))
    above = next((n for n, line in enumerate(lines) if not COMMENT.fullmatch(line.strip())), 0)
    for separator in "\t;|, ":  # commas and spaces late, since a cell may hold them
        try:
            first = _filled(next(_reader([lines[above]], separator), []))
            if is_row(first):
                found = dict(rows(lines[above:], separator, len(first), above))
                return pd.DataFrame(list(found.values()), pd.Index(list(found), name="line"))
        except csv.Error:
            continue
        except WslabError as error:
            raise WslabError(f"{path}: {error}") from None
    return None


def _unfenced(lines: list[str]) -> list[str]:
    """A pasted table may keep its Markdown fence, which would pass for a word with no class."""
    return ["" if line.startswith("```") else line for line in lines]


def _filled(cells: Sequence[str]) -> Sequence[str]:
    """Without the empty cells at the end."""
    return cells[: max((n for n, cell in enumerate(cells, 1) if cell.strip()), default=0)]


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
                if separator == "\t":  # commas are then text
                    one_column = one_column or table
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
                    f"line {number} has more cells than the top row; put quotation marks round "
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


def write_csv(table: pd.DataFrame, path: Any) -> None:
    """As `write_table`, but whole or not at all; a stream gets CSV."""
    if hasattr(path, "write"):
        _all_guarded(table).to_csv(path, index=False, lineterminator="\n")
        return
    with atomic_write(path) as draft:
        write_table(table, draft)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write xlsx, TSV or else CSV, as the suffix tells. No text can be taken for a formula."""
    if path.suffix.lower() in WORKBOOKS:
        workbooks.write_sheet(table, path)
        return
    separator = "\t" if plain_suffix(path) == ".tsv" else ","
    # The byte order mark tells spreadsheets that this is UTF-8.
    _all_guarded(table).to_csv(path, sep=separator, index=False, encoding="utf-8-sig")


def guarded(cell: object) -> object:
    """With an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell as it was before `guarded`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _all_guarded(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).map(guarded).rename(columns=guarded)


def _one_sheet(
    path: str | os.PathLike[str],
    sheet: str | None,
    table_in: Callable[[list[list[str]]], pd.DataFrame | None],
) -> pd.DataFrame | None:
    """Without `sheet`, only one sheet may have a table."""
    sheets = workbooks.read_sheets(path, sheet)
    tables = {name: t for name, cells in sheets.items() if (t := table_in(cells)) is not None}
    if len(tables) > 1:
        raise WslabError(
            f"{path} has a table on each of the sheets {', '.join(tables)}; choose one with the "
            "sheet option."
        )
    return next(iter(tables.values()), None)


def _sheet_table(
    cells: list[list[str]], is_header: Callable[[Sequence[str]], bool]
) -> pd.DataFrame | None:
    for above, header in enumerate(cells[:HEADER_WITHIN], 1):
        if is_header(list(map(column_name, header))):
            numbers = pd.RangeIndex(above + 1, len(cells) + 1, name="row")
            return pd.DataFrame(cells[above:], numbers, header, object)
    return None


def _bare_sheet(
    cells: list[list[str]], is_row: Callable[[Sequence[str]], bool]
) -> pd.DataFrame | None:
    table = pd.DataFrame(cells, pd.RangeIndex(1, len(cells) + 1, name="row"), dtype=object)
    table = table.loc[(table != "").any(axis=1), (table != "").any(axis=0)]
    return table if len(table) and is_row(_filled(list(table.iloc[0]))) else None
