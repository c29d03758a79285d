"""Reading and writing vectors, in the format that a file's name tells."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from wslab._base.errors import WslabError, look_up
from wslab._base.paths import atomic_write
from wslab.io.files import COMPRESSIONS, reading
from wslab.io.vectors import cluto, dense_vectors, native, triples
from wslab.io.vectors.labelled import Parts

RECORD_FORMAT = 1
PICKLES = (".kv", ".model", ".pkl", ".pickle", ".wordvectors")


class Format(NamedTuple):
    read: Callable[[Path, int | None], Parts]
    write: Callable[[Any, Path], None]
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


def read(source: str | os.PathLike[str], format: str | None, limit: int | None) -> Parts:
    """A file's vectors, with the record of how they were made. Some formats ignore the limit."""
    with reading(source) as path:
        parts = FORMATS[_format(path, format)].read(path, limit)
    return {"record": _record(path) or {"steps": [f"load_vectors({path.name!r})"]}} | parts


def write(space: Any, target: str | os.PathLike[str], format: str | None) -> None:
    """Write a space, and beside it what the format has no room for."""
    path = Path(target).expanduser()
    kind = _format(path, format)
    with atomic_write(path) as draft:
        FORMATS[kind].write(space, draft)
    if kind == "cluto":
        cluto.write_labels(space, path)
    if kind != "wslab":  # the others have no room for how the vectors were made
        about = {"format": RECORD_FORMAT, "bytes": path.stat().st_size, "record": space.record}
        with atomic_write(f"{path}.json") as draft:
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
