"""Reading and writing vectors, in the format that a file's name tells."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from wslab._base.errors import WslabError, check_name, warn
from wslab._base.paths import atomic_writes
from wslab.io.files import plain_suffix, reading
from wslab.io.tables import WORKBOOKS
from wslab.io.vectors import cluto, foreign, native, sidecar, triples
from wslab.io.vectors import dense_vectors as dense

# A reader takes a path and a limit, and gives the arguments of `Space`. Then comes the writer.
FORMATS: dict[str, tuple[Callable[..., dict[str, Any]], Callable[[Any, Path], None]]] = {
    "word2vec": (dense.read, dense.write),
    "word2vec-binary": (dense.read_bin, partial(dense.write, binary=True)),
    "glove": (partial(dense.read, sizes=False), partial(dense.write, sizes=False)),
    "cluto": (cluto.read, cluto.write),
    "triples": (triples.read, triples.write),
    "wslab": (native.read, native.write),
}
BY_SUFFIX = {
    **dict.fromkeys(["", ".txt", ".vec", ".w2v", ".emb"], "word2vec"),
    **dict.fromkeys([".tsv", ".csv", *WORKBOOKS], "triples"),
    ".bin": "word2vec-binary",
    ".mat": "cluto",
    ".wslab": "wslab",
}


def read(source: str | os.PathLike[str], format: str | None, limit: int | None) -> dict[str, Any]:
    """A file's vectors, with the record of how they were made. Some formats ignore the limit."""
    with reading(source) as path:
        kind = _format(path, format) or "word2vec"  # published files have many suffixes
        if kind == "wslab":  # it holds its own record and checksums
            return native.read(path, limit)
        about = sidecar.checked(path, cluto.label_files(path) if kind == "cluto" else {})
        if path.is_file() and path.suffix.lower() not in WORKBOOKS:  # a pipe is read only once
            foreign.refuse_by_signature(path)
        try:
            parts = FORMATS[kind][0](path, limit)
        except UnicodeError:
            raise WslabError(f"{path} is not text in UTF-8; save it so.") from None
    record = about["record"] if about else {"steps": [f"load_vectors({path.name!r})"]}
    return parts | {"record": record}


def write(space: Any, target: str | os.PathLike[str], format: str | None) -> None:
    """Write a space, and beside it what the format has no room for: all the files, or none."""
    path = Path(target).expanduser()
    if (kind := _format(path, format)) is None:
        raise WslabError(
            f"wslab writes no {plain_suffix(path)} files; end the name in one of "
            ".wslab, .vec, .bin, .mat, .tsv, .csv and .xlsx, or give format=."
        )
    suffixes = {"wslab": (), "cluto": (*cluto.LABELS, ".json")}.get(kind, (".json",))
    files = {"": path} | {suffix: sidecar.beside(path, suffix) for suffix in suffixes}
    for suffix in suffixes:
        if os.path.exists(files[suffix]) and sidecar.read(path) is None:  # it may not be ours
            if suffix == ".json":
                warn(
                    f"{files.pop(suffix)} is not wslab's and is left alone, so {path.name} is "
                    "saved with no record or checksum; choose another name to have them."
                )
            elif not path.exists():
                raise WslabError(f"{files[suffix]} would be lost; move it, or choose another name.")
    with atomic_writes(*files.values()) as paths:
        drafts = dict(zip(files, paths, strict=True))
        FORMATS[kind][1](space, drafts[""])
        if kind == "cluto":
            for suffix, labels in zip(cluto.LABELS, (space.rows, space.columns), strict=True):
                drafts[suffix].write_text("\n".join([*labels, ""]), "utf-8", newline="\n")
        if draft := drafts.pop(".json", None):
            sidecar.write(space.record, drafts, draft)


def _format(path: Path, given: str | None) -> str | None:
    if given is not None:
        check_name(given, FORMATS, "format of vectors")
    elif plain_suffix(path) in (".kv", ".model", ".pkl", ".pickle", ".wordvectors"):
        raise WslabError(f"{path} would be {foreign.PICKLE}. To save, use .bin or .wslab.")
    return given or BY_SUFFIX.get(plain_suffix(path))
