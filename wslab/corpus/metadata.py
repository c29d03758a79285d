"""What is known of each document besides its title and genre. It is no part of the fingerprint."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import polars as pl

from wslab._base import display
from wslab._base.errors import WslabError, check_name, warn
from wslab._base.paths import atomic_write
from wslab._base.spelling import as_list
from wslab.corpus.document import FILE, ROW, Document
from wslab.io import cells, tables

KEYS = ("file", "filename", "file_name", "filepath", "file_path", "path", "title")
SUFFIXES = re.compile(r"(?<=.)(\.(tei|txt|xml|conllu|vrt))?\.[a-z]\w{0,6}$")
COMPRESSION = re.compile(r"\.(gz|bz2|xz)$")
NUMBER = "document number"  # the name of their index, by which a mask is known to be theirs
OWN_COLUMNS = "columns-1.parquet"  # in a store; 1 is its format


@dataclass(frozen=True)
class Metadata:
    """`add` takes the table of titles and genres, and returns it with more columns.

    `rows` has each document's label in the table that the user gave, if there was one.
    """

    add: Callable[[pd.DataFrame], pd.DataFrame] = field(compare=False)
    key: str = field(default_factory=lambda: uuid4().hex)
    rows: pd.Series | None = field(default=None, compare=False)

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Metadata":
        """Every column gets its type here, wherever it comes from."""
        columns = {
            "own_tokens" if name == "tokens" else str(name): table[name].map(cells.text)
            if name in (*KEYS, "genre")
            else cells.typed(table[name], table.attrs.get("thousands", ","))
            for name in table
            if name not in (FILE, ROW)
        }
        return cls(partial(_with, columns), rows=table.get(ROW))


def _with(columns: Mapping[str, pd.Series], documents: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({**documents, **columns})


def noting(documents: Iterable[Document], rows: list[dict[str, Any]]) -> Iterator[Document]:
    """The documents, whose own columns go into `rows` as they pass."""
    for document in documents:
        if not document.continues:
            rows.append(dict(document.columns))
        yield document


def stored_columns(folder: Path, read: Callable[[], Iterable[Document]] | None) -> pd.DataFrame:
    """The columns of a corpus's own files, which are read for them once and kept in its store."""
    try:
        table = pl.read_parquet(folder / OWN_COLUMNS)
    except (OSError, pl.exceptions.PolarsError):
        if read is None:
            return pd.DataFrame()
        rows = [{k: cells.text(v) for k, v in d.columns} for d in read() if not d.continues]
        table = pl.DataFrame(rows, infer_schema_length=None).fill_null("")
        with suppress(WslabError, OSError), atomic_write(folder / OWN_COLUMNS) as draft:
            table.write_parquet(draft)
    return pd.DataFrame({name: table[name].to_numpy() for name in table.columns})


def read(source: Any) -> pd.DataFrame:
    """A user's table, which has a column that names the documents."""
    if isinstance(source, pl.DataFrame):
        source = pd.DataFrame(source.to_dict(as_series=False))
    if isinstance(source, str | os.PathLike):
        found = tables.read_table(source, lambda names: any(key in names for key in KEYS))
        source = pd.DataFrame() if found is None else found.rename(columns=tables.column_name)
        source = tables.tidy(source).reset_index(drop=True)
    if not isinstance(source, pd.DataFrame):
        raise WslabError(f"{source!r:.60} is no metadata; give a DataFrame, or a table's path.")
    labels = source.index.to_flat_index()
    if tables.column_name(source.index.name) in KEYS:
        source = source.reset_index(drop=source.index.name in source)
    table = source.rename(
        columns=lambda name: n if (n := tables.column_name(name)) in (*KEYS, "genre") else str(name)
    )
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise WslabError(f"The metadata has two columns called {name!r}; rename one.")
    if not set(KEYS) & set(table):
        raise WslabError("The metadata needs a column `file` or `title` that names each document.")
    is_new = table.notna().any(axis=1) & ~table.astype(object).map(cells.appearance).duplicated()
    return table.assign(**{ROW: labels})[is_new.to_numpy()].reset_index(drop=True)


def joined(table: pd.DataFrame, titles: pd.Series, own: pd.DataFrame) -> pd.DataFrame:
    """The documents' own columns, and those of their rows. What finds no partner is reported."""
    keys = [key for key in KEYS if key in table]
    for key in reversed(keys) if FILE not in own and "title" in table else keys:
        by_path = key != "title" and FILE in own
        names, written = own[FILE] if by_path else titles, list(map(cells.text, table[key]))
        if found := _rows_of(list(names.unique()), written, key, by_path):
            break
    else:
        raise WslabError(
            f"No row of the metadata names a document: its `{key}` has "
            f"{display.some(written, 3)}, and the corpus {display.some(list(names.unique()), 3)}."
        )
    if unused := [written[n] or "(empty)" for n in table.index.difference(list(found.values()))]:
        warn(f"These rows of the metadata name no document: {display.some(unused)}.")
    if bare := [Path(n).name if by_path else n for n in names.unique() if n not in found]:
        warn(f"These documents have no row in the metadata: {display.some(bare)}.")
    matched = table.reindex([found.get(name, -1) for name in names]).set_axis(titles.index)
    if "title" in matched:
        given = matched["title"].map(cells.text)
        matched["title"] = titles if key == "title" else given.mask(given == "", titles)
    matched = matched.join(own.drop(columns=list(matched), errors="ignore"))
    matched.attrs = table.attrs
    return matched


def _rows_of(names: list[str], written: list[str], key: str, by_path: bool) -> dict[str, int]:
    """For each document that has a row, its number. No row may fit two files."""
    rows, found, files = dict[str, int](), dict[str, int](), dict[int, str]()
    for number, name in enumerate(written):
        if name and rows.setdefault(_plain(name), number) != number:
            raise WslabError(f"The metadata has two different rows for {name!r}; keep one.")
    if key != "title" and not by_path:  # titles have lost their folders and suffixes
        rows = {each: row for name, row in rows.items() for each in _spellings(name)} | rows
    # A spreadsheet drops the zeros of 007.
    rows = {name.lstrip("0"): row for name, row in rows.items() if name.isdecimal()} | rows
    for name in names:
        spellings = _spellings(_plain(name)) if by_path else [_plain(name)]
        spellings += [each.lstrip("0") for each in spellings if each.isdecimal()]
        if (row := next((rows[each] for each in spellings if each in rows), None)) is not None:
            found[name] = row
            if files.setdefault(row, name) != name and by_path:
                raise WslabError(
                    f"The metadata's row {written[row]!r} fits both {files[row]} and {name}; give "
                    "each a row that names its folder and suffix."
                )
    return found


def _plain(name: str) -> str:
    return cells.appearance(name).casefold().replace("\\", "/").removeprefix("./")


def _spellings(path: str) -> list[str]:
    """How a row may name a file: by any end of its path, with or without its suffixes."""
    parts, unpacked = path.split("/"), COMPRESSION.sub("", path).rpartition("/")[2]
    files = [parts[-1], unpacked, SUFFIXES.sub("", unpacked), re.sub(r"\.[a-z]\w*$", "", unpacked)]
    return ["/".join([*parts[n:-1], file]) for n in range(len(parts)) for file in files if file]


def column(documents: pd.DataFrame, name: str) -> pd.Series:
    """A column by its name, in any letter case."""
    known = {tables.column_name(own): own for own in documents}
    name = name if name in list(documents) else known.get(tables.column_name(name), name)
    check_name(name, documents, "column of the documents")
    if documents[name].dtype == object and not documents[name].map(pd.api.types.is_hashable).all():
        raise WslabError(f"The column {name!r} holds lists; choose its documents with a mask.")
    return documents[name]


def key_of(column: pd.Series) -> Callable[[object], str]:
    """What is equal for the same value. Titles that differ in case are two documents'."""
    return cells.appearance if column.name in KEYS else cells.label


def having(column: pd.Series, given: Any) -> tuple[pd.Series, str]:
    """Which cells have the value, or one of several; and a message if one is in no cell."""
    distinct = pd.Series(column.dropna().unique()).astype(object)
    keys, wanted = distinct.map(key_of(column)), as_list(given)
    known = set(keys)
    found = [_equal(value, column, known) for value in wanted]
    kept = column.astype(object).isin(distinct[keys.isin(set().union(*found))])
    lacking = [value for value, equal in zip(wanted, found, strict=True) if not equal]
    spelt = list(map(cells.text, distinct[:50_000])) if lacking else []
    near = lacking and get_close_matches(str(lacking[0]), spelt, 3)
    said = f"{column.name}={display.some(list(map(repr, lacking)))}"
    return (
        kept,
        f"No document has {said}; some have {display.some(near or spelt, 8)}." if lacking else "",
    )


def _equal(value: object, column: pd.Series, keys: set[str]) -> set[str]:
    """The keys of the cells that have a value, however it is written. A day holds its moments."""
    exact = {key_of(column)(value)} & keys
    with suppress(WslabError):  # a date with two readings is only what it is written as
        for date in cells.dates([cells.text(value)]):
            return exact | {key for key in keys if key.replace("t", " ").startswith(date)}
    if exact or (isinstance(value, str) and not pd.api.types.is_numeric_dtype(column)):
        return exact  # the code 1.10 is not the code 1.1
    # Longer numbers, such as ids, would be rounded.
    number, *others = cells.numbers([cells.text(value), *keys], None)
    return {key for key, other in zip(keys, others, strict=True) if other == number < 1e15}


def matching(documents: pd.DataFrame, kept: np.ndarray, values: Mapping[str, Any]) -> pd.Index:
    """The numbers of those documents that are kept, and have one of each column's values."""
    found = [having(column(documents, name), given) for name, given in values.items()]
    kept = np.all([kept, *(mask for mask, _ in found)], axis=0)
    unmatched = [message for _, message in found if message]
    if not kept.any():
        raise WslabError(unmatched[0] if unmatched else "No document meets all these conditions.")
    for message in unmatched:
        warn(message)
    return documents.index[kept]


def kept_by(mask: Any, numbers: pd.Index, total: int, metadata: Metadata | None) -> np.ndarray:
    """True or False for each of these documents, among the `total` of their store."""
    if isinstance(mask, pd.Series) and mask.index.name == NUMBER:
        is_whole = mask.index.is_unique and numbers.isin(mask.index).all()
        mask = mask.reindex(numbers) if is_whole else ()
    elif isinstance(mask, pd.Series):  # another table's labels are no documents' numbers
        rows = pd.Index(
            range(total) if metadata is None or metadata.rows is None else metadata.rows
        )
        if mask.index.equals(rows):
            mask = mask.iloc[numbers]
        elif not mask.index.equals(rows[numbers]):
            raise WslabError(
                "The mask's rows are not in the order of the documents; make it from their own "
                "table, as in where(corpus.documents['year'] < 1900)."
            )
    mask = np.ones(len(numbers), bool) if mask is None else mask
    truths = pd.Series(mask).convert_dtypes() if np.shape(mask) == numbers.shape else None
    if truths is None or truths.dtype != "boolean":
        raise WslabError(
            "Give values, as in where(author='Austen'), or True or False for each document, "
            "as in where(corpus.documents['year'] < 1900)."
        )
    return truths.to_numpy(bool, na_value=False)
