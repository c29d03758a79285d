"""A document for each record, with `text` and perhaps `title` and `genre`."""

import html
import json
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from typing import IO, Any

import pandas as pd
import polars as pl

from wslab._base.errors import WslabError, check_name
from wslab.corpus.document import Columns, Document, NoText, Options
from wslab.io import tables

FIELDS = ("text", "title", "genre")
WIKIEXTRACTOR = {"id", "url", "title", "text"}
ENTITY = re.compile(r"&#?\w+;")


def read_jsonl(file: IO[str], options: Options) -> Iterator[Document]:
    places_in = cache(partial(_places, wanted=wanted_names(options.columns)))  # most are alike
    for count, (place, record) in enumerate(_json_records(file)):
        if not isinstance(record, dict):
            raise WslabError(
                f'{place} is not a JSON object; each must read like {{"text": "..."}}.'
            )
        try:
            header = tuple(record)
            document = _document(header, list(record.values()), places_in(header), options)
        except WslabError as error:  # once a record has had a text, the file cannot be passed over
            raise (WslabError if count else type(error))(f"{place}: {error}") from None
        yield _article(document, record) if record.keys() >= WIKIEXTRACTOR else document


def _json_records(file: IO[str]) -> Iterator[tuple[str, object]]:
    """Each line's value; or the items of one array, or one object, however it is laid out."""
    lines = ((number, line) for number, line in enumerate(file, 1) if not line.isspace())
    for count, (number, line) in enumerate(lines):
        if not count and (line.lstrip()[0] == "[" or line.strip() == "{"):
            try:
                whole = json.loads("\n" * (number - 1) + line + file.read())
            except ValueError as error:
                raise WslabError(
                    f"it is neither one JSON array nor an object on each line ({error}); mend it."
                ) from None
            for place, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield f"item {place} of the JSON", {"text": item} if isinstance(item, str) else item
            return
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        yield f"line {number}", record


def _article(document: Document, record: dict[str, object]) -> Document:
    """WikiExtractor escapes its text as HTML, and some versions repeat the title above it."""
    text, title = (ENTITY.sub(lambda e: html.unescape(e[0]), part) for part in document[:2])
    if "revid" in record or "curid=" in str(record["url"]):
        first, _, rest = text.partition("\n")
        text = rest.strip() if first == title else text
    return document._replace(text=text, title=title)


def read_csv(file: IO[str], options: Options) -> Iterator[Document]:
    wanted = wanted_names(options.columns)
    table = tables.below_header(file, lambda header: tables.column_name(wanted[0]) in header)
    if table is None:
        raise _no_column(wanted[0])
    header, rows = table
    return _below(header, (_one_row(number, cells) for number, cells in rows), options)


def _one_row(number: int, cells: list[str]) -> list[str]:
    """Many files with tabs quote nothing, and then two stray marks enclose the rows between."""
    lines = "\t".join(cells).split("\n")
    if len(lines) > 1 < len(cells) and all(line.count("\t") == len(cells) - 1 for line in lines):
        raise WslabError(
            f"a quotation mark on line {number} joins {len(lines)} lines that each look like a "
            "row; load pd.read_csv(path, sep='\\t', quoting=3), or without quoting=3 if they are "
            "one row."
        )
    return cells


def read_xlsx(file: IO[bytes], options: Options) -> Iterator[Document]:
    """The rows of every sheet that has the column."""
    name = wanted_names(options.columns)[0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles, which are not read
        try:
            book = pd.read_excel(
                file, None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
        except (KeyError, ValueError, SyntaxError):
            raise WslabError("it is not an xlsx workbook; save it as xlsx or CSV.") from None
    sheets = []
    for sheet in book.values():
        rows = sheet.fillna("").to_numpy().tolist()
        headers = [
            number
            for number, row in enumerate(rows[: tables.HEADER_WITHIN])
            if tables.column_name(name) in map(tables.column_name, row)
        ]
        if headers:  # a title above the table fills one cell
            at = next((n for n in headers if sum(map(bool, rows[n])) > 1), headers[0])
            sheets.append(_below(rows[at], rows[at + 1 :], options))
    if not sheets:
        raise _no_column(name)
    return chain.from_iterable(sheets)


def _below(header: list[str], rows: Iterable[list[str]], options: Options) -> Iterator[Document]:
    """Without empty rows and repeats of the header."""
    filled = (row for row in rows if any(cell.strip(" \t`") for cell in row) and row != header)
    return of_table(header, filled, options)


def _no_column(name: str) -> NoText:
    return NoText(
        f"it has no column called {name!r}; name the one with the text in the columns option."
    )


def read_parquet(file: IO[bytes], options: Options) -> Iterator[Document]:
    try:
        table = pl.scan_parquet(file)
        schema = table.collect_schema()
        places = _places(tuple(schema), wanted_names(options.columns))
        small = (not (kind.is_nested() or kind == pl.Binary) for kind in schema.dtypes())
        used = table.select(
            pl.nth([n for n, is_small in enumerate(small) if is_small or n in places])
        )
        for batch in used.collect_batches(chunk_size=2_000):
            yield from of_table(batch.columns, batch.iter_rows(), options)
    except pl.exceptions.PolarsError as error:
        raise WslabError(f"it is not a whole Parquet file ({error}); get it again.") from None


def of_table(
    header: Iterable[object], rows: Iterable[Sequence[Any]], options: Options
) -> Iterator[Document]:
    names = tuple(map(str, header))
    places = _places(names, wanted_names(options.columns))
    return (_document(names, row, places, options) for row in rows)


def wanted_names(columns: Columns) -> tuple[str, ...]:
    """The names of the text, title and genre."""
    if isinstance(columns, Mapping):
        for name in columns:
            check_name(name, FIELDS, "field of a document")
        return tuple(columns.get(name, name) for name in FIELDS)
    given = [columns] if isinstance(columns, str) else list(columns or ())
    return (*given, *FIELDS[len(given) :])[:3]


def _places(header: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[int | None, ...]:
    names, places = list(map(tables.column_name, header)), list[int | None]()
    for field, name in zip(FIELDS, map(tables.column_name, wanted), strict=True):
        if names.count(name) > 1:
            raise WslabError(f"there are two fields called {name!r}; rename one.")
        if name not in names and (field == "text" or name != field):
            raise (NoText if field == "text" else WslabError)(
                f"no field is called {name!r} (its fields are {', '.join(header) or 'none'}); "
                f"name the one with the {field} in the columns option."
            )
        places.append(names.index(name) if name in names else None)
    return tuple(places)


def _document(
    header: Sequence[str], cells: Sequence[Any], places: Sequence[int | None], options: Options
) -> Document:
    text, title, genre = (
        "" if place is None or pd.isna(cells[place]) is True else cells[place] for place in places
    )
    if isinstance(text, dict):
        raise WslabError(
            f"the text {text!r:.40} is a whole column; save an array of records, as "
            "to_json(orient='records') does."
        )
    if not isinstance(text, str):
        raise WslabError(
            f"the text {text!r:.40} is not a string; give text, or name another field."
        )
    others = tuple(
        (name.strip(), cell)
        for place, (name, cell) in enumerate(zip(header, cells, strict=False))
        if place not in places and name.strip() and name not in FIELDS
    )
    return Document(text, str(title).strip(), str(genre).strip() or options.genre, columns=others)
