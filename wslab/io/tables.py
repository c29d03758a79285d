"""The one reader of tables as people save them, and a writer that is safe for spreadsheets.

Commas, tabs, semicolons, bars or spaces part the cells. A title above the header, empty rows and
the letter case of the header make no difference.
"""

import csv
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice, product, tee
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import is_zipfile

import pandas as pd

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write
from wslab.io import workbooks
from wslab.io.cells import text
from wslab.io.files import codec, opened, plain_suffix, reading
from wslab.io.workbooks import HEADER_WITHIN

SEPARATORS = ",\t;| "
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
FORMULA = re.compile(r"""'*("?\s*[=+\-@]|[\t\r])""")
COMMENT = re.compile(r"(#(\s.*|.*\D)?)?")  # or an empty line; a rated hashtag ends in a digit

Rows = Iterator[tuple[int, list[str]]]
Accepts = Callable[[Sequence[str]], object]
_reader = partial(csv.reader, skipinitialspace=True)


class Found(NamedTuple):
    """A table's header, and each row below it with its line number."""

    header: list[str]
    rows: Rows
    separator: str


class SheetError(WslabError):
    """A caller that has an option for the sheet adds it to the advice."""


def column_name(name: object) -> str:
    """`Word 1`, `word_1` and `WORD1` are one name."""
    name = re.sub(r"[\s_-]+", "_", str(name).strip().lower())
    return re.sub(r"^(word|distractor|control)_(\d+)$", r"\1\2", name)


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


def below_header(
    lines: Iterable[str], is_header: Accepts, separators: str = SEPARATORS
) -> Found | None:
    """The table below the first line that `is_header` accepts under some separator, if any.

    So a title or comments may stand above it. A header of several cells goes before one of one.
    """
    lines = iter(lines)
    head, one_column = list(islice(lines, HEADER_WITHIN)), None
    for (above, line), separator in product(enumerate(head), separators):
        if not is_header(names := list(map(column_name, header := _cells(line, separator)))):
            continue
        below = rows(chain(head[above + 1 :], lines), separator, len(header), above + 1)
        # Between spaces, a title such as "My text samples" would pass for a header.
        if separator == " " and any(is_header([name]) for name in names):
            continue
        if any(names[1:]):
            return Found(header, below, separator)
        if len(header) > 1 or separator == "\t":  # commas are then text
            one_column = one_column or Found(header, below, separator)
    return one_column


def without_header(lines: list[str], is_row: Accepts, separators: str) -> Found | None:
    """The table whose first row `is_row` accepts, if any. Comments may stand above it."""
    above = next((n for n, line in enumerate(lines) if not COMMENT.fullmatch(line.strip())), 0)
    for line, separator in product(lines[above : above + 1], sorted(separators, key="\t;|, ".find)):
        first = _cells(line, separator)  # commas and spaces come late, since a cell may hold them
        width = max((n for n, cell in enumerate(first, 1) if cell.strip()), default=0)
        if is_row(first[:width]):
            return Found([""] * width, rows(lines[above:], separator, width, above), separator)
    return None


def read_table(
    path: str | os.PathLike[str],
    accepts: Accepts,
    encoding: str = "utf-8",
    sheet: str | None = None,
    find: Callable[[list[str], Accepts, str], Found | None] = below_header,
) -> pd.DataFrame | None:
    """The cells of a text file or a workbook as strings, by line number; None if it has no table.

    `attrs["thousands"]` is the mark that may part thousands: a point where semicolons part cells.
    """
    is_workbook, tables = Path(path).suffix.lower() in WORKBOOKS, {}
    # A pasted table may keep its Markdown fence, which would pass for a word with no class.
    lines = [] if is_workbook else [re.sub("^```.*", "", n) for n in read_lines(path, encoding)]
    with reading(path) as source, naming(path):
        pages = workbooks.read_sheets(source, sheet) if is_workbook else {"": lines}
        for name, page in pages.items():
            if found := find(page, accepts, "\t" if is_workbook else SEPARATORS):
                cells = dict(found.rows)
                numbers = pd.Index(list(cells), name="row" if is_workbook else "line")
                tables[name] = pd.DataFrame(list(cells.values()), numbers, found.header, object)
                tables[name].attrs["thousands"] = "." if found.separator == ";" else ","
    if len(tables) > 1:
        raise SheetError(f"{path} has a table on each of the sheets {', '.join(tables)}; keep one.")
    return next(iter(tables.values()), None)


def tidy(table: pd.DataFrame) -> pd.DataFrame:
    """Without columns that have no name, empty rows, and repeats of the header."""
    table = table.loc[:, [column_name(name) != "" for name in table.columns]]
    cells = table.astype(object).map(text)
    repeats = cells.map(column_name).to_numpy(object) == list(map(column_name, table.columns))
    is_bare = (repeats | (cells.to_numpy(object) == "")).all(axis=1)
    return table[~is_bare | (repeats.sum(axis=1) == 1)]


@contextmanager
def naming(path: object) -> Iterator[None]:
    """An error in a table begins with the name of its file."""
    try:
        yield
    except WslabError as error:
        raise WslabError(f"{path}: {error}") from None


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(_reader([line], delimiter=separator), [])
    return []


def rows(lines: Iterable[str], separator: str, width: int, above: int = 0) -> Rows:
    """Each row's line number, and its `width` cells."""
    csv.field_size_limit(max(csv.field_size_limit(), 100_000_000))  # a cell may hold a book
    lines, copy = tee(lines)
    reader, done = _reader(lines, delimiter=separator, strict=True), 0
    while True:
        try:
            records = [next(reader)]
        except StopIteration:
            return
        except csv.Error:
            records = []
        read = list(islice(copy, reader.line_num - done))
        first, done = above + done + 1, reader.line_num
        for number, cells in enumerate(records or _loosely(read, separator, first), first):
            if any(cell.strip() for cell in cells[width:]):
                raise WslabError(
                    f"line {number} has more cells than the top row; put quotation marks round "
                    f"any cell that holds {separator!r}."
                )
            yield number, (cells + [""] * width)[:width]


def _loosely(lines: list[str], separator: str, number: int) -> list[list[str]]:
    """Lines whose quotation marks do not enclose whole cells."""
    if separator == "\t":  # files with tabs are often written with no quoting at all
        return [line.rstrip("\r\n").split("\t") for line in lines]
    if len(lines) == 1 and lines[0].count('"') % 2 == 0:  # a space after a closing mark, say
        return list(_reader(lines, delimiter=separator))
    raise WslabError(f"a quotation mark on line {number} is not closed; close it, or double it.")


def write_csv(table: pd.DataFrame, path: Any) -> None:
    """As `write_table`, but whole or not at all; a stream gets CSV."""
    if hasattr(path, "write"):
        _all_guarded(table).to_csv(path, index=False, lineterminator="\n")
    else:
        with atomic_write(path) as draft:
            write_table(table, draft)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write xlsx, TSV or else CSV, as the suffix tells. No text can be taken for a formula."""
    if path.suffix.lower() in WORKBOOKS:
        workbooks.write_sheet(table, path)
    else:  # the byte order mark tells spreadsheets that this is UTF-8
        separator = "\t" if plain_suffix(path) == ".tsv" else ","
        _all_guarded(table).to_csv(path, sep=separator, index=False, encoding="utf-8-sig")


def guarded(cell: object) -> object:
    """With an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """A cell as it was before `guarded`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _all_guarded(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).map(guarded).rename(columns=guarded)
