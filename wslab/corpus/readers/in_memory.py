"""Documents from Python's own objects: texts, lists of tokens, and tables.

A list of strings names files instead if the first is a file, or if half of the first 50 exist or
look like paths.
"""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, groupby, islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from wslab._base.errors import WslabError
from wslab.corpus.document import INNER_SPACE, ROW, Columns, Document, Options
from wslab.corpus.readers import records
from wslab.corpus.readers.markup import tidied
from wslab.corpus.store.tokenising import Tokenising
from wslab.io.cells import text as as_text

TOKENS = (list, tuple, np.ndarray)
LOOKED_AT = 50  # items
LONGEST_PATH = 1_000
FILE_NAME = re.compile(
    r"(?i)(?!.*://).*\w\*?\.(txt|md|[ct]sv|jsonl?|xml|html?|conllu|vrt|srt|parquet|zip|gz|bz2|xz"
    r"|docx|xlsx|pdf)|\S*\*\.\w+|[\w.~/\\:-]+[/\\]\**"
)


def documents(
    source: Any, columns: Columns, tokenising: Tokenising, format: str | None = None
) -> tuple[Iterator[Document], Tokenising]:
    """The documents, and how to cut them: lists of tokens are cut already."""
    of_table = partial(records.of_table, options=Options(columns=columns))
    if isinstance(source, pd.DataFrame):
        found = of_table([ROW, *source.columns], source.itertuples(True, None))
    elif isinstance(source, pl.DataFrame):
        found = of_table(source.columns, source.iter_rows())
    elif isinstance(source, Mapping):
        found = _labelled(source.values(), source.keys(), None)
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        raise WslabError(f"{source!r:.60} is not a corpus; give a name, a path, a table or texts.")
    else:
        items = iter(source)
        head = list(islice(items, 100))
        first, items = next((i for i in head if not _is_missing(i)), ""), chain(head, items)
        if isinstance(first, TOKENS):
            return map(Document, map(_joined, items)), tokenising._replace(tokeniser="whitespace")
        if isinstance(first, Mapping):
            alike = groupby(map(_record, items), tuple)
            tables = (of_table(keys, ([*r.values()] for r in rows)) for keys, rows in alike)
            found = chain.from_iterable(tables)
        else:
            found = _labelled(items, None, None)
    return tidied(found, format), tokenising


def labelled(
    texts: Iterable[str], titles: Iterable[str] | None, genres: Iterable[str] | None
) -> Iterator[Document]:
    """A dict's keys are its texts' titles. One string is the title or genre of all the texts."""
    if isinstance(texts, Mapping):
        titles = texts.keys() if titles is None else titles
        texts = texts.values()
    for name, given in {"texts": texts, "titles": titles, "genres": genres}.items():
        if isinstance(given, pd.DataFrame | pl.DataFrame | Mapping):
            raise WslabError(
                f"The {name} are a whole table or dict; give one column, such as "
                f"frame[{name[:-1]!r}], or give the table to ws.load_corpus."
            )
        if not isinstance(given, Iterable) and (given is not None or name == "texts"):
            raise WslabError(f"The {name} are {given!r:.40}; give a list of strings.")
    if isinstance(titles, str) or isinstance(genres, str):
        texts = list(texts)
        titles, genres = ([s] * len(texts) if isinstance(s, str) else s for s in (titles, genres))
    return tidied(_labelled(texts, titles, genres), None)


def _labelled(
    texts: Iterable[object], titles: Iterable[object] | None, genres: Iterable[object] | None
) -> Iterator[Document]:
    given = {k: v for k, v in {"title": titles, "genre": genres}.items() if v is not None}
    absent = object()
    for number, cells in enumerate(zip_longest(texts, *given.values(), fillvalue=absent)):
        if any(cell is absent for cell in cells):
            raise WslabError(
                "The texts, titles and genres differ in number; give one for each text."
            )
        text, *labels = ("" if _is_missing(cell) else cell for cell in cells)
        if not isinstance(text, str):
            raise WslabError(
                f"Text {number} is {text!r:.40}, not a string; give only strings, or a DataFrame."
            )
        row = dict(zip(given, map(as_text, labels), strict=True))
        yield Document(text, row.get("title", ""), row.get("genre", ""))


def _is_missing(cell: object) -> bool:
    return not isinstance(cell, (str, *TOKENS)) and pd.isna(cell) is True


def _record(item: object) -> Mapping[str, object]:
    if not isinstance(item, Mapping):
        raise WslabError(f"{item!r:.40} is not a dict, as the first record was; make it so.")
    return item


def _joined(tokens: object) -> str:
    if _is_missing(tokens):
        return ""
    if not isinstance(tokens, TOKENS) or not all(isinstance(t, str) for t in tokens):
        raise WslabError(
            f"{tokens!r:.40} is not a list of words, as the first text was; make it so."
        )
    return " ".join(INNER_SPACE.join(token.split()) for token in tokens)


def paths_or_texts(source: Any) -> tuple[list[str] | None, Any]:
    """The source as paths, if it is such; and the source again, as looking uses up an iterator."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)], source
    is_a_column = isinstance(source, np.ndarray | pd.Series) and source.ndim == 1
    if not (is_a_column or isinstance(source, list | tuple | set | Iterator)):
        return None, source
    head = list(islice(source, LOOKED_AT))
    source = chain(head, source) if isinstance(source, Iterator) else source
    if not (head and _all_names(head) and _are_paths(head)):
        return None, source
    items = sorted(source, key=str) if isinstance(source, set) else list(source)
    return list(map(os.fspath, items)) if _all_names(items) else None, items


def _all_names(items: list[Any]) -> bool:
    return all(isinstance(item, str | os.PathLike) for item in items)


def _are_paths(items: list[Any]) -> bool:
    """One misspelt path must not make words of the rest, nor one word that is a folder's name."""
    return (
        any(isinstance(item, os.PathLike) for item in items)
        or os.path.isfile(items[0])
        or 2 * sum(map(_is_a_path, items)) >= len(items)
    )


def _is_a_path(item: str) -> bool:
    if len(item) > LONGEST_PATH or "\n" in item or "\0" in item or not re.search(r"\w", item):
        return False
    path = os.path.expanduser(item)
    folder = os.path.dirname(path)
    return bool(
        os.path.exists(path)
        or (re.search(r"\w", folder) and os.path.isdir(folder))
        or (FILE_NAME.fullmatch(item) and " " not in item)
        or next(glob.iglob(path), None)
    )
