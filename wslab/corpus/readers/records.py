"""A document for each record, with `text` and perhaps `title` and `genre`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import IO, Any

import pandas as pd
import polars as pl

from wslab._base.errors import WslabError, check_name
from wslab.corpus.document import Columns, Document, Options
from wslab.io import tables

FIELDS = ("text", "title", "genre")


def read_jsonl(file: IO[str], options: Options) -> Iterator[Document]:
    places_in = cache(partial(_places, wanted=_wanted(options.columns)))  # most lines are alike
    for number, line in enumerate(file, 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise WslabError(
                f'line {number} is not a JSON object; each line must read like {{"text": "..."}}.'
            )
        try:
            places = places_in(tuple(record))
            yield _document(list(record.values()), places, options)
        except WslabError as error:
            raise WslabError(f"line {number}: {error}") from None


def read_csv(file: IO[str], options: Options) -> Iterator[Document]:
    wanted = _wanted(options.columns)
    table = tables.below_header(file, lambda header: tables.column_name(wanted[0]) in header)
    if table is None:
        raise WslabError(
            f"it has no column called {wanted[0]!r}; name the one with the text in the columns "
            "option."
        )
    header, rows = table
    places = _places(tuple(header), wanted)
    cells = (cells for _, cells in rows if any(c.strip(" \t`") for c in cells) and cells != header)
    return (_document(row, places, options) for row in cells)


def read_parquet(file: IO[bytes], options: Options) -> Iterator[Document]:
    try:
        table = pl.scan_parquet(file)
        names = table.collect_schema().names()
        places = _places(tuple(names), _wanted(options.columns))
        used = table.select(pl.nth(sorted({place for place in places if place is not None})))
        for batch in used.collect_batches(chunk_size=2_000):
            yield from of_table(batch.columns, batch.iter_rows(), options)
    except pl.exceptions.PolarsError as error:
        raise WslabError(f"it is not a whole Parquet file ({error}); get it again.") from None


def of_table(
    header: Iterable[object], rows: Iterable[Sequence[Any]], options: Options
) -> Iterator[Document]:
    places = _places(tuple(map(str, header)), _wanted(options.columns))
    return (_document(row, places, options) for row in rows)


def _wanted(columns: Columns) -> tuple[str, ...]:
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
            raise WslabError(
                f"no field is called {name!r} (its fields are {', '.join(header) or 'none'}); "
                f"name the one with the {field} in the columns option."
            )
        places.append(names.index(name) if name in names else None)
    return tuple(places)


def _document(cells: Sequence[Any], places: Sequence[int | None], options: Options) -> Document:
    text, title, genre = (
        "" if place is None or pd.isna(cells[place]) is True else cells[place] for place in places
    )
    if not isinstance(text, str):
        raise WslabError(
            f"the text {text!r:.40} is not a string; give text, or name another field."
        )
    return Document(text, str(title).strip(), str(genre).strip() or options.genre)
