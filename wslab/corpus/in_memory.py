"""Documents from Python's own objects: texts, lists of tokens, and tables."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, zip_longest
from typing import Any

import pandas as pd
import polars as pl

from wslab._base.errors import WslabError
from wslab.corpus.document import INNER_SPACE, Columns, Document, Options
from wslab.corpus.readers import records
from wslab.corpus.tokenising import Tokenising


def documents(
    source: Any, columns: Columns, tokenising: Tokenising
) -> tuple[Iterator[Document], Tokenising]:
    """The documents, and how to cut them: lists of tokens are cut already."""
    options = Options(columns=columns)
    if isinstance(source, pd.DataFrame):
        return records.of_table(source.columns, source.itertuples(False, None), options), tokenising
    if isinstance(source, pl.DataFrame):
        return records.of_table(source.columns, source.iter_rows(), options), tokenising
    if isinstance(source, dict):
        return labelled(source.values(), source, None), tokenising
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise WslabError(f"{source!r:.60} is not a corpus; give a name, a path, a table or texts.")
    items = iter(source)
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and isinstance(first[0], dict):
        alike = groupby(items, tuple)
        tables = (records.of_table(k, ([*r.values()] for r in rows), options) for k, rows in alike)
        return chain.from_iterable(tables), tokenising
    if first and isinstance(first[0], list | tuple):
        return labelled(map(_joined, items), None, None), tokenising._replace(
            tokeniser="whitespace"
        )
    return labelled(items, None, None), tokenising


def labelled(
    texts: Iterable[str], titles: Iterable[str] | None, genres: Iterable[str] | None
) -> Iterator[Document]:
    given = {k: v for k, v in {"title": titles, "genre": genres}.items() if v is not None}
    absent = object()
    for number, (text, *labels) in enumerate(zip_longest(texts, *given.values(), fillvalue=absent)):
        if text is absent or any(label is absent for label in labels):
            raise WslabError(
                "The texts, titles and genres differ in number; give one for each text."
            )
        if not isinstance(text, str):
            raise WslabError(f"Text {number} is {text!r:.40}, not a string; give only strings.")
        row = dict(zip(given, map(str, labels), strict=True))
        yield Document(text, row.get("title", ""), row.get("genre", ""))


def _joined(tokens: object) -> str:
    if not isinstance(tokens, list | tuple) or not all(isinstance(t, str) for t in tokens):
        raise WslabError(
            f"{tokens!r:.40} is not a list of words, as the first text was; make it so."
        )
    return " ".join(INNER_SPACE.join(token.split()) for token in tokens)
