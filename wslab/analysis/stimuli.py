"""What a corpus or a space says of a table of stimuli."""

import os
from collections.abc import Sequence
from itertools import chain, product
from typing import Any

import numpy as np
import pandas as pd

from wslab._base.display import Table
from wslab._base.errors import WslabError, check_name, warn
from wslab._base.record import with_record
from wslab._base.spelling import as_list
from wslab.corpus import sequences
from wslab.corpus.corpus import Corpus
from wslab.counting.context import Context
from wslab.counting.count import DEFAULT_CONTEXT, count
from wslab.io import tables
from wslab.methods.named import load_recipe
from wslab.model import Model
from wslab.neighbourhoods import reference_words, relative_density
from wslab.scoring.kinds.kind import item_distances
from wslab.spaces.loading import as_model
from wslab.spaces.space import Space

FEWEST = 1_000  # a smaller space is a list of chosen words, and says nothing of their density


def measure(
    table: pd.DataFrame | str | os.PathLike[str],
    corpus: Corpus | Space,
    words: str | Sequence[str] = "word",
    recipe: Model | str | None = None,
) -> pd.DataFrame:
    """A table of stimuli with what a corpus or a space says of them. Nothing is dropped or moved.

    Parameters
    ----------
    table
        A DataFrame, or the path of a CSV, TSV or xlsx file, whose cells are kept as text.
    corpus
        The text to measure in, or a space such as `load_vectors` gives.
    words
        The column with the words, or the two columns of a pair. A word is never a pattern.
    recipe
        With a corpus: a recipe, its name, or another model that builds a space; by default
        `Recipe()`. Its context is the one for `together` and `pmi`, or else `Window(2)` is.

    Returns
    -------
    pandas.DataFrame
        The table with `frequency` and `density`: the share of words about as frequent whose ten
        nearest neighbours, by the cosine and among the 5,000 commonest words, lie further off.
        For pairs these are named as in `prime_frequency`, and there are also `similarity` (the
        cosine), `distance` (by the space's own metric), `together` (the second word's count around
        the first) and its `pmi`, which a pair never seen lacks. `problem` says why a word has no
        values. A new column whose name is taken gets `corpus_` before it.

        A space gives no `together` or `pmi`. It gives `frequency` if it has frequencies, and then
        `density` if it has 1,000 words or more. `attrs["record"]` says how the table was made.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> pairs = pd.DataFrame({"prime": ["owl", "owl"], "target": ["bat", "wug"]})
    >>> ws.measure(pairs, toy, ("prime", "target"))["problem"].tolist()
    ['', "'wug' is not in the corpus"]
    """
    table, cells = _stimuli(table, as_list(words))
    distinct = list(pd.unique(cells.to_numpy().ravel()))
    source, settings = as_model(corpus), dict[str, Any](words=list(cells))
    if isinstance(source, Corpus):
        model = recipe if isinstance(recipe, Model) else load_recipe(recipe or "default")
        source = model.in_units(source)
        space, of_words = _in_corpus(source, model, distinct)
        settings |= {"recipe": model, "context": getattr(model, "context", DEFAULT_CONTEXT)}
    elif isinstance(source, Space) and recipe is None:
        space, of_words = source, _in_space(source, distinct)
    else:
        raise WslabError(
            f"Words cannot be measured in {corpus!r:.60} like this; give a corpus from "
            "ws.load_corpus or a space from ws.load_vectors, and a space takes no recipe."
        )

    new: dict[str, Any] = {}
    for (what, values), name in product(of_words.items(), cells):
        new[f"{name}_{what}" if cells.shape[1] > 1 else what] = cells[name].map(values)
    if cells.shape[1] > 1:
        first, second = (list(cells[name]) for name in cells)
        cosine, own = (
            item_distances(space, first, second, metric)[:, 0] if first else np.zeros(0)
            for metric in ("cosine", space.metric)
        )
        new |= {"similarity": 1 - cosine, "distance": own}
        if isinstance(source, Corpus):
            new |= _association(source, settings["context"], first, second)
    causes = {word: _cause(word, source) for word in distinct if not word or word not in space}
    new["problem"] = ["; ".join({causes[w]: 0 for w in row if w in causes}) for row in cells.values]

    result = Table(table.copy()).__finalize__(table)
    for name, values in new.items():
        label = name
        while label in result:
            label = f"corpus_{label}"
        if label != name:
            warn(f"The table has a column {name!r} already, so the new one is {label!r}.")
        result[label] = np.asarray(values)
    kind = "corpus" if isinstance(source, Corpus) else "space"
    return with_record(result, "measure", settings, **{kind: source})


def _in_corpus(corpus: Corpus, model: Model, words: list[str]) -> tuple[Space, dict[str, Any]]:
    """The space that the words need, and each word's measures."""
    ranked, present = model.vocabulary(corpus), [word for word in words if word in corpus]
    # Where rows are weighed together, only the whole matrix is the same for any stimuli.
    needed = None if model.weighs_rows_together else [*chain(*reference_words(ranked)), *present]
    space = model.build(corpus, needed)
    if not isinstance(space, Space):
        raise WslabError("This model gives words no vectors; give one such as ws.Recipe().")
    return space, {
        "frequency": {word: sequences.frequency(corpus.view, word, literal=True) for word in words},
        "density": relative_density(space, [word for word in present if word in space], ranked),
    }


def _in_space(space: Space, words: list[str]) -> dict[str, Any]:
    """Those measures of each word that the space can give."""
    if space.frequencies is None:
        return {}
    found: dict[str, Any] = {
        "frequency": {w: n for w in words if (n := space.frequency(w)) is not None}
    }
    if space.filled.sum() >= FEWEST:
        ranked = space.rows[np.argsort(-space.frequencies.astype(float), kind="stable")].tolist()
        found["density"] = relative_density(space, [w for w in words if w in space], ranked)
    return found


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
    corpus: Corpus, context: Context, first: list[str], second: list[str]
) -> dict[str, np.ndarray]:
    counts = count(
        corpus, context.vary({"side": "both"}), [word for word in first if word in corpus]
    )
    rows = counts.rows.get_indexer(pd.Index(map(corpus.label, first), object))
    columns = counts.columns.get_indexer(pd.Index(map(corpus.label, second), object))
    both = (rows >= 0) & (columns >= 0)
    together, pmi = np.full((2, len(first)), np.nan)
    if both.any():
        together[both] = counts.matrix[rows[both], columns[both]]
        pmi[both] = counts.weight("pmi").matrix[rows[both], columns[both]]
    return {"together": together, "pmi": np.where(together > 0, pmi, np.nan)}  # 0 would mean chance


def _cause(word: str, source: Corpus | Space) -> str:
    if not word:
        return "a cell is empty"
    if isinstance(source, Space):
        return f"{word!r} has no vector in the space"
    if word in source:
        return f"{word!r} has no contexts"
    if sequences.frequency(source.view, word, literal=True):
        return f"{word!r} is no single word here; load the corpus with phrases="
    return f"{word!r} is not in the corpus"
