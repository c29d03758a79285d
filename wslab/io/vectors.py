"""Loading vectors as a space."""

import json
import os
from pathlib import Path

from wslab.io import word2vec
from wslab.space import Space


def load_vectors(path: str | os.PathLike[str]) -> Space:
    """Read vectors in word2vec's text format."""
    words, matrix = word2vec.read_text(path)
    record = {"steps": [f"load_vectors({Path(path).name!r})"]}
    beside = word2vec.record_path(path)
    if beside.is_file():
        about = json.loads(beside.read_text("utf-8"))
        if about.get("bytes") == Path(path).expanduser().stat().st_size:
            record = about["record"]
    return Space(matrix, words, [f"d{i + 1}" for i in range(matrix.shape[1])], record=record)
