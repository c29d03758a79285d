"""A list of words and their counts, as people keep one, in the spelling of a corpus."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
import polars as pl

from wslab._base.errors import WslabError
from wslab.corpus.corpus import Corpus
from wslab.corpus.store.tokenising import normalise
from wslab.io import cells
from wslab.io.tables import column_name, read_table, unguarded, without_header

FrequencyList: TypeAlias = Mapping[str, int] | pd.Series | pd.DataFrame | str | os.PathLike[str]
WORD = ("word", "type", "token", "term", "item", "form", "lemma")
COUNT = ("frequency", "count", "freq", "freq.", "freqcount", "f", "n")
TOTAL = ("total", "total:", "grand total", "sum")
FORMS = "give a corpus, or a frequency list as a dict, or as a table or file of word and frequency"


def read_frequencies(source: FrequencyList, corpus: Corpus) -> pd.Series:
    """The count of each word. Those that the corpus would spell alike are added up."""
    column, thousands = _column(source)
    words = [unguarded(cells.text(word)) for word in column.index]
    texts = [cells.text(cell).replace(thousands, "") for cell in column]
    counts = pd.Series(cells.numbers(texts, None), words)[lambda row: row.index != ""]
    if len(odd := counts.index[(counts % 1 != 0) | (counts < 0)]):
        raise WslabError(
            f"The frequency list gives {odd[0]!r:.40} no whole number; give counts, since rates "
            "such as those per million do not tell how much text there was."
        )
    is_total = counts.index.map(cells.label).isin(TOTAL) & (2 * counts == counts.sum())
    counts = counts[~is_total]
    if len(counts) > 3 and np.array_equal(counts, np.arange(len(counts)) + 1):
        raise WslabError("The frequency list has ranks (1, 2, 3 and so on); give counts instead.")
    if not corpus.view.layer.tagged:
        rules = corpus.store.tokenising
        written = pl.Series(list(counts.index), dtype=pl.String)
        counts.index = pd.Index(normalise(written, rules.keep_case, rules.language).to_numpy())
    counts = counts.groupby(level=0).sum().astype(np.int64)
    shared = counts[counts.index.isin(corpus.vocabulary.index) & (counts > 0)]
    if all(map(cells.is_number, shared.index)):  # row numbers may have stood for the words
        raise WslabError(f"The frequency list counts no word of {corpus.name}; {FORMS}.")
    return counts


def _column(source: object) -> tuple[pd.Series, str]:
    """The counts as they were given, by word, and the mark that may part their thousands."""
    if isinstance(source, Mapping | pd.Series):
        return pd.Series(source), ","
    table = source
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        table = read_table(source, _places)
        if table is None:
            table = read_table(source, _guessed_header, find=without_header)
            table = (
                table if table is None else table.set_axis(_guessed_header(table.iloc[0]), axis=1)
            )
    elif isinstance(source, pd.DataFrame):
        table = source.reset_index(allow_duplicates=True)
    if not isinstance(table, pd.DataFrame) or not (places := _places(table.columns)):
        raise WslabError(f"{source!r:.60} is not a corpus or a frequency list; {FORMS}.")
    words, counts = (table.iloc[:, place] for place in places)
    return counts.set_axis(words), table.attrs.get("thousands", ",")


def _places(header: Iterable[str]) -> list[int]:
    """Those of the words and of the counts, if there are both."""
    names = list(map(column_name, header))
    found = [[names.index(name) for name in kind if name in names] for kind in (WORD, COUNT)]
    return [places[0] for places in found] if all(found) else []


def _guessed_header(row: Iterable[str]) -> list[str]:
    """That of a file that begins with a word and a number, in either order."""
    names = ["word" if np.isnan(number) else "count" for number in cells.numbers(list(row), None)]
    return names if sorted(names) == ["count", "word"] else []
