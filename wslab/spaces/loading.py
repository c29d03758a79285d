"""`load_vectors`: a space that was made elsewhere."""

import os
from typing import Any

import pandas as pd

from wslab._base.errors import WslabError, whole_number
from wslab.io.vectors import dense_vectors, formats, triples
from wslab.spaces.space import Space


def load_vectors(source: Any, format: str | None = None, *, limit: int | None = None) -> Space:
    """A space from a file, gensim's `KeyedVectors`, or a DataFrame of target, context and count.

    Parameters
    ----------
    source
        A path, `KeyedVectors` or a gensim model, or the DataFrame.
    format
        `word2vec` (text, or GloVe's), `word2vec-binary`, `glove`, `cluto`, `triples` or
        `wslab`. By default the suffix tells: `.bin`, `.mat`, `.tsv` or `.csv`, `.wslab`; any
        other is text.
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
    if isinstance(source, pd.DataFrame):
        space = Space(**triples.from_frame(source), record={"steps": ["load_vectors(a table)"]})
    elif hasattr(source, "index_to_key"):
        parts = dense_vectors.from_gensim(source, limit)
        space = Space(**parts, record={"steps": ["load_vectors(KeyedVectors)"]})
    elif isinstance(source, str | os.PathLike):
        space = Space(**formats.read(source, format, limit))
    else:
        raise WslabError(f"{source!r:.60} holds no vectors; give a path, KeyedVectors or triples.")
    return space.select(space.rows[:limit]) if limit and len(space.rows) > limit else space
