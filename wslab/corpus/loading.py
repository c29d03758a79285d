"""Finding a corpus by name or path, and its store in the cache."""

import glob
import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from wslab.corpus import readers
from wslab.corpus.annotation.parser import DEFAULT_MODEL
from wslab.corpus.corpus import Corpus
from wslab.corpus.document import Document
from wslab.corpus.encoder import open_or_build
from wslab.corpus.store import Store
from wslab.errors import WslabError, suggestion
from wslab.io.files import codec
from wslab.paths import cache_folder

NAMED = ("english", "sample")
NOT_CORPUS = re.compile(r"^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)


def load_corpus(
    source: str | os.PathLike[str] | None = None,
    *,
    encoding: str = "utf-8",
    parser: str = DEFAULT_MODEL,
) -> Corpus:
    """Open a corpus, encoding it first if it is new or has changed.

    Parameters
    ----------
    source
        `"english"`, `"sample"`, or a file, folder or glob of text, JSON Lines or CoNLL-U files,
        which may be compressed. By default `WSLAB_CORPUS`, or else `english` where it is installed.
    encoding
        The files' encoding.
    parser
        The spaCy model, by name or folder, that gives lemmas, tags and parses when they are needed.
        CoNLL-U keeps its own, unless another model than the default is named.
    """
    source = source if source is not None else os.environ.get("WSLAB_CORPUS") or _default()
    options = "" if encoding == "utf-8" else f", encoding={encoding!r}"
    options += "" if parser == DEFAULT_MODEL else f", parser={parser!r}"
    code = f"ws.load_corpus({os.fspath(source)!r}{options})"
    return Corpus(_store(source, encoding), code, parser=parser)


def _store(source: str | os.PathLike[str], encoding: str) -> Store:
    if isinstance(source, str) and source in NAMED:
        module = import_module(f"wslab.corpus.{source}")
        return _cached(source, module.EDITION, module.documents)

    path = Path(source).expanduser()
    if (path / "store.json").is_file():
        return Store(path)
    files = _files(path if os.fspath(source) else None)
    encoding = codec(encoding)

    def documents() -> Iterator[Document]:
        for file, genre in files.items():
            yield from readers.read(file, genre, encoding)

    state = [encoding, [(genre, *_state(file)) for file, genre in files.items()]]
    name = path.resolve().name
    return _cached(name, state, documents)


def _default() -> str:
    from wslab.corpus import english

    if english.available():
        return "english"
    print(
        "Using the small corpus 'sample', since NLTK's data for 'english' is not installed; "
        "ws.load_corpus('english') says how to get it.",
        file=sys.stderr,
    )
    return "sample"


def _cached(name: str, state: object, read: Callable[[], Iterable[Document]]) -> Store:
    key = hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]
    label = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:40] or "corpus"
    return open_or_build(cache_folder("corpora") / f"{label}-{key}", name, read)


def _files(path: Path | None) -> dict[Path, str]:
    """The files in a fixed order, each with the subfolder that stands for its genre."""
    if path is None:
        raise WslabError(f"The corpus has no name; give {' or '.join(NAMED)}, or a path.")
    found = [path] if path.exists() else list(map(Path, glob.glob(str(path), recursive=True)))
    if not found:
        beside = [str(other) for other in path.parent.glob("*")] if path.parent.is_dir() else []
        hint = suggestion(str(path), [*NAMED, *beside], f"give {', '.join(NAMED)} or a path")
        raise WslabError(f"There is no corpus, file or folder {str(path)!r}; {hint}")
    root = Path(os.path.commonpath([p if p.is_dir() else p.parent for p in found]))
    files = {file for p in found for file in (p.rglob("*") if p.is_dir() else [p])}
    genres = {}
    for file in sorted(files, key=lambda file: file.parts):
        parts = file.relative_to(root).parts
        if file.is_file() and (file == path or not any(map(NOT_CORPUS.match, parts))):
            genres[file] = parts[0] if len(parts) > 1 else ""
    if not genres:
        raise WslabError(f"There are no files in {path}; put the corpus's text files there.")
    return genres


def _state(file: Path) -> tuple[str, int, int, str]:
    """What tells that a file has changed, without reading all of it."""
    try:
        status = file.stat()
        with file.open("rb") as stream:
            head = stream.read(2**16)
            stream.seek(max(0, status.st_size - 2**16))
            ends = hashlib.sha256(head + stream.read()).hexdigest()
    except OSError as error:
        raise WslabError(f"{file} cannot be read ({error.strerror}); check its rights.") from None
    return str(file.resolve()), status.st_size, status.st_mtime_ns, ends
