"""Reading and writing vectors, in the format that a file's name tells."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from wslab._base.errors import WslabError, check_name, warn
from wslab._base.paths import atomic_write, atomic_writes
from wslab.io.files import plain_suffix, reading
from wslab.io.tables import WORKBOOKS
from wslab.io.vectors import cluto, dense_vectors, foreign, native, sidecar, triples
from wslab.io.vectors.labelled import Parts

PICKLES = (".kv", ".model", ".pkl", ".pickle", ".wordvectors")
TEXT = ("", ".txt", ".vec", ".w2v", ".emb")


class Format(NamedTuple):
    read: Callable[[Path, int | None], Parts]
    write: Callable[[Any, Path], None]
    suffixes: tuple[str, ...] = ()


FORMATS = {
    "word2vec": Format(dense_vectors.read_text, dense_vectors.write_text, TEXT),
    "word2vec-binary": Format(dense_vectors.read_binary, dense_vectors.write_binary, (".bin",)),
    "glove": Format(
        partial(dense_vectors.read_text, sizes=False),
        partial(dense_vectors.write_text, sizes=False),
    ),
    "cluto": Format(cluto.read, cluto.write, (".mat",)),
    "triples": Format(triples.read, triples.write, (".tsv", ".csv", *WORKBOOKS)),
    "wslab": Format(native.read, native.write, (".wslab",)),
}


def read(source: str | os.PathLike[str], format: str | None, limit: int | None) -> Parts:
    """A file's vectors, with the record of how they were made. Some formats ignore the limit."""
    with reading(source) as path:
        kind = _format(path, format) or "word2vec"  # published files have many suffixes
        if kind == "wslab":  # it holds its own record and checksums
            return native.read(path, limit)
        about = sidecar.read(path)
        labels = cluto.label_files(path) if kind == "cluto" else {}
        name = sidecar.beside(path, ".json").name
        if fault := about and sidecar.fault(about, path, labels):
            raise WslabError(f"{fault}; get a whole copy, or if you changed it, delete {name}.")
        parts = _parts(path, kind, limit)
    if about == {}:
        warn(f"{name} is damaged, so {path} is unchecked and has no record; delete or restore it.")
    record = about["record"] if about else {"steps": [f"load_vectors({path.name!r})"]}
    return parts | {"record": record}


def _parts(path: Path, kind: str, limit: int | None) -> Parts:
    if kind == "triples" and path.suffix.lower() in WORKBOOKS:
        return triples.read_workbook(path)
    foreign.refuse_by_signature(path)
    try:
        return FORMATS[kind].read(path, limit)
    except UnicodeError:
        raise WslabError(f"{path} is not text in UTF-8; save it so, or name its format.") from None


def write(space: Any, target: str | os.PathLike[str], format: str | None) -> None:
    """Write a space, and beside it what the format has no room for: all the files, or none."""
    path = Path(target).expanduser()
    if (kind := _format(path, format)) is None:
        known = ", ".join(suffix for each in FORMATS.values() for suffix in each.suffixes if suffix)
        raise WslabError(
            f"wslab writes no {plain_suffix(path)} files; end the name in one of {known}, or give "
            "format=."
        )
    if kind == "wslab":
        with atomic_write(path) as draft:
            native.write(space, draft)
        return
    texts = cluto.label_texts(space) if kind == "cluto" else {}
    files = {"": path} | {suffix: sidecar.beside(path, suffix) for suffix in (*texts, ".json")}
    if sidecar.read(path) is None:  # nothing says that the files beside it are ours
        for suffix in texts:
            if os.path.exists(files[suffix]) and not path.exists():
                raise WslabError(f"{files[suffix]} would be lost; move it, or choose another name.")
        if os.path.exists(files[".json"]):
            del files[".json"]
    with atomic_writes(*files.values()) as paths:
        drafts = dict(zip(files, paths, strict=True))
        FORMATS[kind].write(space, drafts[""])
        for suffix, text in texts.items():
            drafts[suffix].write_text(text, "utf-8", newline="\n")
        if draft_of_sidecar := drafts.pop(".json", None):
            sidecar.write(space.record, drafts, draft_of_sidecar)
    if ".json" not in files:
        warn(
            f"{path}.json is not wslab's and is left alone, so {path.name} is saved with no record "
            "or checksum; choose another name to have them."
        )


def _format(path: Path, given: str | None) -> str | None:
    if given is not None:
        check_name(given, FORMATS, "format of vectors")
        return given
    suffix = plain_suffix(path)
    if suffix in PICKLES:
        raise WslabError(f"{path} would be {foreign.PICKLE}. To save, use .bin or .wslab.")
    return next((name for name, kind in FORMATS.items() if suffix in kind.suffixes), None)
