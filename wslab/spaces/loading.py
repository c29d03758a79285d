"""Saving a space and loading one, in the format that a file's name tells."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from wslab._base.errors import WslabError, look_up, whole_number
from wslab.io.files import COMPRESSIONS, reading, replacing
from wslab.io.vectors import cluto, dense_vectors, native, triples
from wslab.spaces.space import Space

RECORD_FORMAT = 1
PICKLES = (".kv", ".model", ".pkl", ".pickle", ".wordvectors")


class Format(NamedTuple):
    read: Callable[[Path, int | None], Space]
    write: Callable[[Space, Path], None]
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "word2vec": Format(dense_vectors.read_text, dense_vectors.write_text),
    "word2vec-binary": Format(dense_vectors.read_binary, dense_vectors.write_binary, (".bin",)),
    "glove": Format(
        partial(dense_vectors.read_text, sizes=False),
        partial(dense_vectors.write_text, sizes=False),
    ),
    "cluto": Format(cluto.read, cluto.write, (".mat",)),
    "triples": Format(triples.read, triples.write, (".tsv", ".csv")),
    "wslab": Format(native.read, native.write, (".wslab",)),
}


def load_vectors(source: Any, format: str | None = None, *, limit: int | None = None) -> Space:
    """A space from a file, gensim's `KeyedVectors`, or a DataFrame of target, context and count.

    Parameters
    ----------
    format
        `word2vec` (text, or GloVe's), `word2vec-binary`, `glove`, `cluto`, `triples` or `wslab`. By
        default the suffix tells: `.bin`, `.mat`, `.tsv` or `.csv`, `.wslab`; any other is text.
    limit
        Keep only so many of the first words.
    """
    limit = None if limit is None else whole_number(limit, "The limit")
    source = getattr(source, "wv", source) if not isinstance(source, pd.DataFrame) else source
    if isinstance(source, pd.DataFrame):
        space, name = triples.from_frame(source), "a table"
        space = space if limit is None else space.select(space.rows[:limit])
    elif hasattr(source, "index_to_key"):
        space, name = dense_vectors.from_gensim(source, limit), "KeyedVectors"
    elif isinstance(source, str | os.PathLike):
        with reading(source) as path:
            kind = _format(path, format)
            space, name = FORMATS[kind].read(path, limit), repr(path.name)
        if kind == "wslab":
            return space
        if record := _record(path):
            space.record = record
            return space
    else:
        raise WslabError(f"{source!r:.60} holds no vectors; give a path, KeyedVectors or triples.")
    space.record["steps"] = [f"load_vectors({name})"]
    return space


def save_vectors(space: Space, target: str | os.PathLike[str], format: str | None) -> None:
    path = Path(target).expanduser()
    kind = _format(path, format)
    with replacing(path) as draft:
        FORMATS[kind].write(space, draft)
    if kind == "cluto":
        cluto.write_labels(space, path)
    if kind != "wslab":  # the others have no room for how the vectors were made
        about = {"format": RECORD_FORMAT, "bytes": path.stat().st_size, "record": space.record}
        with replacing(f"{path}.json") as draft:
            draft.write_text(json.dumps(about, indent=1), "utf-8")


def _format(path: Path, given: str | None) -> str:
    if given is not None:
        look_up(given, FORMATS, "format of vectors")
        return given
    suffix = (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()
    if suffix in PICKLES:
        raise WslabError(
            f"{path} would be a pickle, which can run code; if you trust it, open it with gensim "
            "and give the KeyedVectors. To save, use .bin or .wslab."
        )
    return next((name for name, kind in FORMATS.items() if suffix in kind.suffixes), "word2vec")


def _record(path: Path) -> dict[str, Any] | None:
    """The record beside a file, unless it is of other vectors or is not one of ours."""
    try:
        about = json.loads(Path(f"{path}.json").read_text("utf-8"))
        fits = about["format"] == RECORD_FORMAT and about["bytes"] == path.stat().st_size
        return dict(about["record"]) if fits else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
