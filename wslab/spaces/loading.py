"""`load_vectors`: a space that was made elsewhere."""

import os
from typing import Any

import pandas as pd

from wslab._base.arrays import digest, normalise
from wslab._base.errors import WslabError, whole_number
from wslab._base.paths import bundled
from wslab.io.vectors import dense_vectors, formats, triples
from wslab.spaces.space import Space

BUNDLED = "wikipedia"


def load_vectors(source: Any, format: str | None = None, *, limit: int | None = None) -> Space:
    """A space from a file, gensim's `KeyedVectors`, or a DataFrame of target, context and count.

    Parameters
    ----------
    source
        `"wikipedia"`, the space that comes with wslab; a path; `KeyedVectors` or a gensim model;
        or the DataFrame. One of numbers alone, with words as its index, is a matrix.
    format
        `word2vec` (text, or GloVe's), `word2vec-binary`, `glove`, `cluto`, `triples` or
        `wslab`. By default the suffix tells: `.bin`, `.mat`, `.tsv`, `.csv` or `.xlsx`,
        `.wslab`; any other is text.
    limit
        Keep only so many of the first words.

    Returns
    -------
    Space

    Examples
    --------
    >>> import wslab as ws
    >>> cells = pd.DataFrame({"target": ["owl", "bat"], "context": "flies", "count": [3, 1]})
    >>> ws.load_vectors(cells)
    <Space: 2 words by 1 dimensions>
    """
    limit = None if limit is None else whole_number(limit, "The limit")
    source = getattr(source, "wv", source) if not isinstance(source, pd.DataFrame) else source
    if isinstance(source, pd.DataFrame) and _is_matrix(source):
        space = Space.from_frame(source)
    elif isinstance(source, pd.DataFrame):
        space = Space(**triples.from_frame(source), record={"steps": ["load_vectors(a table)"]})
    elif hasattr(source, "index_to_key"):
        parts = dense_vectors.from_gensim(source, limit)
        space = Space(**parts, record={"steps": ["load_vectors(KeyedVectors)"]})
    elif str(source) == BUNDLED and not os.path.isfile(source):
        space = Space(**formats.read(bundled("data") / f"{BUNDLED}.wslab", None, limit))
        space = space.copy_with(matrix=normalise(space.matrix))  # it is stored in whole numbers
    elif isinstance(source, str | os.PathLike):
        space = Space(**formats.read(source, format, limit))
    else:
        raise WslabError(f"{source!r:.60} holds no vectors; give a path, KeyedVectors or triples.")
    if list(space.columns[:1]) == ["d1"] and "corpus" not in space.record:  # no contexts
        space.record.setdefault("axes", digest(space.matrix[:1]))
    if limit and len(space.rows) > limit:
        space = space.select(space.rows[:limit]).copy_with(record=space.record)
    return space


def as_model(given: Any) -> Any:
    """The space in a file, a DataFrame or an object of gensim's; anything else as it is."""
    if hasattr(given, "distances"):  # gensim's method of this name takes other arguments
        holds_vectors = str(getattr(given.distances, "__module__", "")).startswith("gensim.")
    else:
        holds_vectors = isinstance(given, pd.DataFrame | os.PathLike) or hasattr(given, "wv")
    is_file = isinstance(given, str) and os.path.isfile(os.path.expanduser(given))
    return load_vectors(given) if holds_vectors or is_file else given


def _is_matrix(frame: pd.DataFrame) -> bool:
    all_numbers = all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    has_words = frame.index.inferred_type == "string"
    return all_numbers and has_words and not triples.columns_of(frame.columns)
