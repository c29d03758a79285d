"""Loading vectors as a space."""

import os
from pathlib import Path

from wslab.io import word2vec
from wslab.space import Space


def load_vectors(path: str | os.PathLike[str]) -> Space:
    """Read vectors in word2vec's text format."""
    words, matrix = word2vec.read_text(path)
    record = word2vec.read_record(path) or {"steps": [f"load_vectors({Path(path).name!r})"]}
    return Space(matrix, words, [f"d{i + 1}" for i in range(matrix.shape[1])], record=record)
