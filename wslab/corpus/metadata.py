"""What is known of each document besides its title and genre. It is no part of the fingerprint."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
import polars as pl

from wslab._base import display
from wslab._base.errors import WslabError, check_name, warn
from wslab._base.paths import atomic_write
from wslab._base.spelling import lower
from wslab.corpus.document import FILE, Document
from wslab.io import tables

KEYS = ("file", "title")
OWN_COLUMNS = "columns-1.parquet"  # in a store; 1 is its format


@dataclass(frozen=True)
class Metadata:
    """`add` takes the table of titles and genres, and returns it with more columns."""

    add: Callable[[pd.DataFrame], pd.DataFrame] = field(compare=False)
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, columns: pd.DataFrame) -> "Metadata":
        return cls(partial(_with, columns.drop(columns=FILE, errors="ignore")))


def _with(columns: pd.DataFrame, documents: pd.DataFrame) -> pd.DataFrame:
    named = columns.rename(columns={"tokens": "own_tokens"})
    return documents.assign(**{str(name): named[name] for name in named})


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
        rows = [{k: _cell(v) for k, v in d.columns} for d in read() if not d.continues]
        table = pl.DataFrame(rows, infer_schema_length=None).fill_null("")
        with suppress(WslabError, OSError), atomic_write(folder / OWN_COLUMNS) as draft:
            table.write_parquet(draft)
    return _typed(pd.DataFrame({name: table[name].to_numpy() for name in table.columns}))


def _cell(value: object) -> str:
    return "" if value is None or value != value else str(value)


def _typed(texts: pd.DataFrame) -> pd.DataFrame:
    """Columns of numbers as numbers. A code such as 007 stays a text."""

    def typed(cells: pd.Series) -> pd.Series:
        cells = cells.str.strip().replace("", None)
        given = cells.dropna()
        if cells.name in (FILE, *KEYS, "genre") or given.empty:
            return cells
        if given.str.lower().isin(["true", "false"]).all():
            return cells.str.lower().map({"true": True, "false": False})
        is_number = given.str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?").all()
        return pd.to_numeric(cells) if is_number else cells

    return pd.DataFrame({name: typed(texts[name]) for name in texts})


def read(source: Any) -> pd.DataFrame:
    """A user's table, with its key column under the name `file` or `title`."""
    if isinstance(source, pl.DataFrame):
        source = pd.DataFrame(source.to_dict(as_series=False))
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        cells = tables.read_table(path, lambda names: any(key in names for key in KEYS), "utf-8")
        source = pd.DataFrame() if cells is None else cells.rename(columns=tables.column_name)
        source = source.loc[:, source.columns != ""]
        if source.columns.is_unique:
            source = _typed(source)
    if not isinstance(source, pd.DataFrame):
        raise WslabError(f"{source!r:.60} is no metadata; give a DataFrame, or a table's path.")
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
    return table.dropna(how="all").drop_duplicates(ignore_index=True)


def joined(table: pd.DataFrame, titles: pd.Series, own: pd.DataFrame) -> pd.DataFrame:
    """The documents' own columns, and those of their rows. What finds no partner is reported."""
    key = "file" if "file" in table and ("title" not in table or FILE in own) else "title"
    by_path = key == "file" and FILE in own
    names, written = own[FILE] if by_path else titles, table[key].fillna("").astype(str)
    rows: dict[str, int] = {}
    for number, name in enumerate(written):
        if name and rows.setdefault(_plain(name, key), number) != number:
            raise WslabError(f"The metadata has two different rows for {name!r}; keep one.")
    if key == "file" and not by_path:
        rows = {_stem(name): number for name, number in rows.items()} | rows
    found = {
        name: next((rows[n] for n in _spellings(name, key) if n in rows), -1)
        for name in names.unique()
    }
    places = names.map(found)
    if (places < 0).all():
        raise WslabError(
            f"No row of the metadata names a document: its `{key}` has "
            f"{display.some(list(written), 3)}, and the corpus {display.some(list(found), 3)}."
        )
    if unused := list(written.drop(places.unique(), errors="ignore")):
        warn(f"These rows of the metadata name no document: {display.some(unused)}.")
    if bare := [PurePosixPath(n).name if by_path else n for n, row in found.items() if row < 0]:
        warn(f"These documents have no row in the metadata: {display.some(bare)}.")
    matched = table.reindex(places).set_axis(titles.index)
    if "title" in matched:
        matched["title"] = titles if key == "title" else matched["title"].fillna(titles)
    if "genre" in matched:
        matched["genre"] = matched["genre"].fillna("")
    return matched.join(own.drop(columns=list(matched), errors="ignore"))


def _plain(name: str, key: str) -> str:
    name = lower(" ".join(name.split()))
    return name.replace("\\", "/").removeprefix("./") if key == "file" else name


def _stem(path: str) -> str:
    return PurePosixPath(path).stem


def _spellings(name: str, key: str) -> list[str]:
    """How a row may name a document: a file by any end of its path, with or without suffixes."""
    name = _plain(name, key)
    if key == "title":
        return [name]
    *folders, file = name.split("/")
    files = [file, _stem(file), _stem(_stem(file))]
    return ["/".join([*folders[n:], each]) for n in range(len(folders) + 1) for each in files]


def column(documents: pd.DataFrame, name: str) -> pd.Series:
    """A column by its name, in any letter case."""
    known = {tables.column_name(own): own for own in documents}
    name = name if name in list(documents) else known.get(tables.column_name(name), name)
    check_name(name, documents, "column of the documents")
    return documents[name]


def matching(documents: pd.DataFrame, mask: Any, values: Mapping[str, Any]) -> pd.Index:
    """The numbers of the documents that the mask keeps, and that have one of each's values."""
    kept, unmatched = _checked(mask, documents.index), []
    for name, given in values.items():
        cells = column(documents, name)
        wanted = list(given) if pd.api.types.is_list_like(given) else [given]
        present = cells.dropna()
        if pd.api.types.is_string_dtype(present):  # titles are too many to spell one by one
            spelt = present
        else:
            present = present.drop_duplicates()
            spelt = present.astype(object).map(_spelt)
        is_wanted = spelt.isin(list(map(_spelt, wanted)))
        found = set(spelt[is_wanted].unique())
        if lacking := [value for value in wanted if _spelt(value) not in found]:
            known = list(spelt.unique())
            near = get_close_matches(str(lacking[0]), known[:50_000], 3) or known
            said = display.some(list(map(repr, lacking)))
            unmatched.append(f"No document has {name}={said}; some have {display.some(near, 8)}.")
        kept = kept & cells.isin(present[is_wanted].unique())
    if not kept.any():
        raise WslabError(unmatched[0] if unmatched else "No document meets all these conditions.")
    for message in unmatched:
        warn(message)
    return documents.index[kept]


def _spelt(value: object) -> str:
    """1815, 1815.0 and "1815" are one value."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _checked(mask: Any, numbers: pd.Index) -> np.ndarray:
    if mask is None:
        return np.ones(len(numbers), bool)
    if isinstance(mask, pd.Series):
        is_whole = mask.index.is_unique and numbers.isin(mask.index).all()
        mask = mask.reindex(numbers) if is_whole else None
    cells = pd.Series(mask).convert_dtypes() if np.shape(mask) == numbers.shape else None
    if cells is None or cells.dtype != "boolean":
        raise WslabError(
            "Give values, as in where(author='Austen'), or True or False for each document, "
            "as in where(corpus.documents['year'] < 1900)."
        )
    return cells.to_numpy(bool, na_value=False)
