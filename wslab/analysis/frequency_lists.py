"""A list of words and their counts, as people keep one, in the spelling of a corpus."""

import os
from collections.abc import Mapping, Sequence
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
    if not corpus.view.layer.tagged:
        rules = corpus.store.tokenising
        spelt = normalise(pl.Series(list(counts.index), dtype=str), rules.keep_case, rules.language)
        counts.index = pd.Index(spelt.to_numpy())
    counts = counts.groupby(level=0).sum().astype(np.int64)
    if not counts[counts.index.isin(corpus.vocabulary.index)].any():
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
            table = read_table(source, _is_row, find=without_header)
            table = table if table is None else table.set_axis(["word", "count"], axis=1)
    elif isinstance(source, pd.DataFrame):
        table = source.rename_axis(source.index.name or "word").reset_index(allow_duplicates=True)
        table = source if _places(source.columns) else table
    if not isinstance(table, pd.DataFrame) or not (places := _places(table.columns)):
        raise WslabError(f"{source!r:.60} is not a corpus or a frequency list; {FORMS}.")
    words, counts = (table.iloc[:, place] for place in places)
    return counts.set_axis(words), table.attrs.get("thousands", ",")


def _places(header: Sequence[str] | pd.Index) -> list[int]:
    """Those of the words and of the counts, if there are both."""
    names = list(map(column_name, header))
    found = [[names.index(name) for name in kind if name in names] for kind in (WORD, COUNT)]
    return [places[0] for places in found] if all(found) else []


def _is_row(row: Sequence[str]) -> bool:
    return len(row) == 2 and not np.isnan(cells.numbers([row[1]], None)[0])
