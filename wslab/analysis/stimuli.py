"""Corpus measures for a table of stimuli."""

import os
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from wslab._base.display import Table
from wslab._base.errors import WslabError, check_name, warn
from wslab._base.spelling import as_list
from wslab.corpus import sequences
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.counting.count import count
from wslab.io import tables
from wslab.neighbourhoods import crowding
from wslab.recipe import Recipe
from wslab.scoring.kinds.kind import item_distances

AMONG = 5_000  # commonest words that can be neighbours


def measure(
    table: pd.DataFrame | str | os.PathLike[str],
    corpus: Corpus,
    words: str | Sequence[str] = "word",
    recipe: Recipe | None = None,
) -> pd.DataFrame:
    """A table of stimuli with what the corpus says of them. No row or column is dropped or moved.

    Parameters
    ----------
    table
        A DataFrame, or the path of a CSV, TSV or xlsx file, whose cells are kept as text.
    corpus
        The text to measure in.
    words
        The column with the words, or the two columns of a pair. A word is never a pattern.
    recipe
        The space to measure in, and the window for `pmi`; by default `Recipe()`.

    Returns
    -------
    pandas.DataFrame
        The table with `frequency` and `density`, the number of close neighbours among the 5,000
        commonest words. For pairs these are named as in `prime_frequency`, and there are also
        `similarity` (1 less the distance), `together` (the second word's count around the first)
        and its `pmi`, which a pair never seen lacks. `problem` says why a word has no values.
        A new column whose name is taken gets `corpus_` before it.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> pairs = pd.DataFrame({"prime": ["owl", "owl"], "target": ["bat", "wug"]})
    >>> ws.measure(pairs, toy, ("prime", "target"))["problem"].tolist()
    ['', "'wug' is not in the corpus"]
    """
    check_corpus(corpus)
    if not isinstance(recipe := recipe or Recipe(), Recipe):
        raise WslabError(f"{recipe!r:.60} is not a recipe; give one like ws.Recipe().")
    table, cells = _stimuli(table, as_list(words))
    corpus = recipe.in_units(corpus)
    distinct = pd.unique(cells.to_numpy().ravel())
    frequency = {word: sequences.frequency(corpus.view, word, literal=True) for word in distinct}
    present = [word for word in distinct if word in corpus]
    common = recipe.vocabulary(corpus)[:AMONG]
    space = recipe.build(corpus, [*common, *present])
    known = [word for word in present if word in space]
    density = crowding(space, known, [word for word in common if word in space])["neighbours"]

    new: dict[str, Any] = {}
    for (what, values), name in product(
        {"frequency": frequency, "density": density}.items(), cells
    ):
        new[f"{name}_{what}" if cells.shape[1] > 1 else what] = cells[name].map(values)
    if cells.shape[1] > 1:
        first, second = (list(cells[name]) for name in cells)
        apart = item_distances(space, first, second, recipe.metric) if first else np.zeros((0, 1))
        new |= {"similarity": 1 - apart[:, 0], **_association(corpus, recipe, first, second)}
    causes = {word: _cause(word, frequency[word], corpus) for word in {*distinct} - {*known}}
    new["problem"] = ["; ".join({causes[w]: 0 for w in row if w in causes}) for row in cells.values]

    result = Table(table.copy()).__finalize__(table)
    for name, values in new.items():
        label = name
        while label in result:
            label = f"corpus_{label}"
        if label != name:
            warn(f"The table has a column {name!r} already, so the new one is {label!r}.")
        result[label] = np.asarray(values)
    return result


def _stimuli(table: Any, names: list[Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table, and its words without the spaces around them."""
    if len(set(names)) != len(names) or len(names) not in (1, 2):
        raise WslabError("Name one column of words or two, as in words=('prime', 'target').")
    if isinstance(table, str | os.PathLike):
        wanted = set(map(tables.column_name, names))
        read = tables.read_table(table, lambda header: wanted <= set(header), "utf-8")
        if read is None:
            raise WslabError(f"{table} has no header with {names}; name its columns in words=.")
        table = read.reset_index(drop=True)
    if not isinstance(table, pd.DataFrame):
        raise WslabError(f"{table!r:.60} is not a table; give a DataFrame, or a file's path.")
    cells = {}
    for name in names:
        alike = [own for own in table if tables.column_name(own) == tables.column_name(name)]
        alike = [own for own in alike if own == name] or alike
        if len(alike) > 1:
            raise WslabError(f"The table has two columns called {name!r}; rename one.")
        if not alike:
            check_name(name, map(str, table), "column of words")
        cells[name] = ["" if pd.isna(cell) else str(cell).strip() for cell in table[alike[0]]]
    return table, pd.DataFrame(cells, dtype=object)


def _association(
    corpus: Corpus, recipe: Recipe, first: list[str], second: list[str]
) -> dict[str, np.ndarray]:
    context = recipe.context.vary({"side": "both"})
    counts = count(corpus, context, [word for word in first if word in corpus])
    rows = counts.rows.get_indexer(pd.Index(map(corpus.label, first), object))
    columns = counts.columns.get_indexer(pd.Index(map(corpus.label, second), object))
    both = (rows >= 0) & (columns >= 0)
    together, pmi = np.full((2, len(first)), np.nan)
    if both.any():
        together[both] = counts.matrix[rows[both], columns[both]]
        pmi[both] = counts.weight("pmi").matrix[rows[both], columns[both]]
    return {"together": together, "pmi": np.where(together > 0, pmi, np.nan)}  # 0 would mean chance


def _cause(word: str, frequency: int, corpus: Corpus) -> str:
    if not word:
        return "a cell is empty"
    if not frequency:
        return f"{word!r} is not in the corpus"
    if word in corpus:
        return f"{word!r} has no contexts"
    return f"{word!r} is no single word here; load the corpus with phrases="
