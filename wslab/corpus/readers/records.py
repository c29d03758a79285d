"""A document for each record, with `text` and perhaps `title` and `genre`."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import IO, Any

import pandas as pd
import polars as pl

from wslab._base.errors import WslabError, check_name
from wslab.corpus.document import ROW, Columns, Document, NoText, Options
from wslab.io import tables, workbooks
from wslab.io.cells import text as as_text

FIELDS = ("text", "title", "genre")
WIKIEXTRACTOR = {"id", "url", "title", "text"}
BYTES_AT_ONCE = 2**26  # of a Parquet file's rows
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
    return _of_pages([file], tables.SEPARATORS, options)


def read_xlsx(file: IO[bytes], options: Options) -> Iterator[Document]:
    """The rows of every sheet that has the column."""
    name = tables.column_name(wanted_names(options.columns)[0])
    sheets = workbooks.read_sheets(file, is_text=lambda cell: tables.column_name(cell) == name)
    return _of_pages(sheets.values(), "\t", options)


def _of_pages(
    pages: Iterable[Iterable[str]], separators: str, options: Options
) -> Iterator[Document]:
    """Without empty rows and repeats of the header."""
    name = wanted_names(options.columns)[0]
    found = [
        tables.below_header(page, lambda header: tables.column_name(name) in header, separators)
        for page in pages
    ]
    if not any(found):
        raise NoText(
            f"it has no column called {name!r}; name the one with the text in the columns option."
        )
    for header, rows, _ in filter(None, found):
        filled = (_one_row(n, row) for n, row in rows if any(c.strip(" \t`") for c in row))
        yield from of_table(header, filter(header.__ne__, filled), options)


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


def read_parquet(file: IO[bytes], options: Options) -> Iterator[Document]:
    try:
        table = pl.scan_parquet(file)
        schema = table.collect_schema()
        places = _places(tuple(schema), wanted_names(options.columns))
        small = (not (kind.is_nested() or kind == pl.Binary) for kind in schema.dtypes())
        used = table.select(
            pl.nth([n for n, is_small in enumerate(small) if is_small or n in places])
        )
        start, length = 0, 100
        while len(batch := used.slice(start, length).collect()):
            yield from of_table(batch.columns, batch.iter_rows(), options)
            start += length
            length = 1 + int(
                length * min(100, BYTES_AT_ONCE / (batch.estimated_size() + 16 * length))
            )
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
                f"no field is called {name!r} (its fields are "
                f"{', '.join(n for n in header if n != ROW) or 'none'}); "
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
    if not isinstance(text, str):
        raise WslabError(
            f"the text {text!r:.40} is a whole column; save an array of records, as "
            "to_json(orient='records') does."
            if isinstance(text, dict)
            else f"the text {text!r:.40} is not a string; give text, or name another field."
        )
    others = tuple(
        (name.strip(), cell)
        for place, (name, cell) in enumerate(zip(header, cells, strict=False))
        if place not in places and name.strip() and name not in FIELDS
    )
    return Document(text, as_text(title), as_text(genre) or options.genre, columns=others)
