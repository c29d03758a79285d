"""Finding a corpus by name or path, and its store in the cache."""

import glob
import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from wslab._base import display
from wslab._base.errors import WslabError, check_name, suggestion, warn
from wslab._base.parallel import Executor
from wslab._base.paths import cache_folder
from wslab._base.settings import name_of
from wslab._base.spelling import as_words
from wslab.corpus import metadata as described
from wslab.corpus import readers
from wslab.corpus.corpus import Corpus
from wslab.corpus.document import Columns, Document
from wslab.corpus.opening import open_or_build, open_own, temporary_store
from wslab.corpus.readers import english, in_memory, wikipedia
from wslab.corpus.readers.folders import ARCHIVE, File, genres_of
from wslab.corpus.readers.recognise import BY_SUFFIX
from wslab.corpus.store.encoder import encode
from wslab.corpus.store.language import ENGLISH, code_of
from wslab.corpus.store.store import Store, is_store
from wslab.corpus.store.tokenising import RULES, Tokeniser, Tokenising
from wslab.io.files import codec

Read = Callable[[], Iterable[Document]]
NAMED: dict[str, tuple[object, Read]] = {
    "english": (english.EDITION, english.documents),
    **{name: (wikipedia.EDITION, read) for name, read in wikipedia.CORPORA.items()},
}


def load_corpus(
    source: Any = None,
    *,
    encoding: str = "utf-8",
    format: str | None = None,
    columns: Columns = None,
    tokeniser: Tokeniser = None,
    keep_case: bool = False,
    parser: str | None = None,
    metadata: Any = None,
    phrases: Iterable[str] | None = None,
    language: str | None = None,
    executor: Executor = None,
) -> Corpus:
    """Open a corpus, encoding it first if it is new or has changed.

    A file has changed if its path, size, time of change, or first or last 64 kB differ.

    Parameters
    ----------
    source
        A name; a file, folder, glob, zip or tar archive, or a list of them; or else, with no
        caching, a DataFrame or an iterable of texts, records or lists of tokens, or a dict from
        title to text. A store's own folder opens as it is. By default
        `WSLAB_CORPUS`, or else `english`, downloaded if need be, or with no network `sample`.
    encoding
        The files' encoding.
    format
        `text`, `jsonl`, `csv`, `xlsx`, `parquet`, `conllu`, `vertical`, `tei`, `tagged`,
        `wikiextractor`, `leipzig`, `html` or `subtitles`. By default each file's name and first
        lines tell. `text` keeps any HTML; `html` reads a table's texts as web pages.
    columns
        For a table, the column with the text, or a dict such as `{"text": "body", "genre": "tag"}`.
        For a vertical file, its columns in order, such as `["word", "lemma", "tag"]`.
    tokeniser
        `"whitespace"` for text that is already tokenised, or a function from sentence to words.
        A function runs again at each load; open `corpus.store.folder` to skip that.
    keep_case
        Count `Turkey` and `turkey` apart. Dependencies and patterns refuse such a corpus.
    parser
        The spaCy model, by name or folder, that gives lemmas, tags and parses when they are needed.
        By default a file's own annotation is kept, and other text gets the language's small model.
    metadata
        A DataFrame, or the path of a CSV, TSV or xlsx file, whose column `file` or `title` names
        each document. Its columns join `documents`. Rows and documents with no partner are named.
    phrases
        Sequences such as `"New York"`, each of which becomes one word, from the left and the
        longest first. A full parse has its own tokens, and no phrases.
    language
        A code such as `"fr"`, or a name; by default English. It sets elision, abbreviations, the
        stop list and the parser.
    executor
        A Dask `Client`, or a `concurrent.futures` executor, to encode the shards.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.load_corpus(["The owl sleeps.", "An owl hoots."])
    <Corpus texts: 6 tokens>
    >>> rows = [{"body": "Turkey exports turkey.", "genre": "news"}]
    >>> ws.load_corpus(rows, columns="body", keep_case=True).vocabulary.to_dict()
    {'Turkey': 1, 'exports': 1, 'turkey': 1}
    """
    source = source if source is not None else os.environ.get("WSLAB_CORPUS") or _default()
    if tokeniser is not None and not callable(tokeniser):
        check_name(tokeniser, ["whitespace"], "named tokeniser")
    codec_name = codec(encoding)
    tokenising = Tokenising(tokeniser, bool(keep_case), code_of(language or ENGLISH))
    phrases = None if phrases is None else as_words(phrases)
    table = None if metadata is None else described.read(metadata)
    if format is not None:
        check_name(format, readers.READERS, "format")
    given = {"format": format, "columns": columns, "tokeniser": tokeniser, "keep_case": keep_case}
    given |= {"encoding": encoding != "utf-8" and encoding, "parser": parser}
    given |= {"phrases": phrases, "language": language}
    options = "".join(
        f", {name}={name_of(value) if callable(value) else repr(value)}"
        for name, value in given.items()
        if value
    )
    shown = repr(os.fspath(metadata)) if isinstance(metadata, str | os.PathLike) else "metadata"
    call = options + f", metadata={shown}" * (table is not None)
    paths, source = in_memory.paths_or_texts(source)
    if paths is None:
        documents, tokenising = in_memory.documents(source, columns, tokenising, format)
        rows: list[dict[str, Any]] = []
        tokenising = tokenising.with_phrases(phrases or ())
        store = temporary_store(described.noting(documents, rows), tokenising, executor)
        return _opened(store, f"ws.load_corpus(texts{call})", parser, pd.DataFrame(rows), table)

    code = f"ws.load_corpus({paths[0] if len(paths) == 1 else paths!r}{call})"
    tokenising, has_columns = tokenising.with_phrases(phrases or ()), False
    is_named = isinstance(source, str) and source in NAMED
    if is_named:
        name, (state, read) = source, NAMED[source]
    elif len(paths) == 1 and is_store(Path(paths[0]).expanduser()):
        store = open_own(Path(paths[0]).expanduser().resolve())
        stored = store.tokenising.language, store.tokenising.phrases
        if (phrases or language) and stored != (tokenising.language, tokenising.phrases):
            raise WslabError("A store's words are cut already; load the corpus's own files.")
        return _opened(store, code, parser, described.stored_columns(store.folder, None), table)
    else:
        name = Path(paths[0]).resolve().name
        reading = readers.Reading(codec_name, format, columns, is_cut=tokeniser == "whitespace")
        state, read, has_columns = _files(paths, reading, metadata)
    folder = _folder(name, [state, RULES, tokenising.edition(read)])
    origin = repr([os.path.abspath(os.path.expanduser(path)) for path in paths]) + options
    store = open_or_build(
        folder, name, tokenising, lambda to: encode(read(), to, name, tokenising, executor, origin)
    )
    if read is english.documents and tokenising == Tokenising():
        english.check_fingerprint(store.fingerprint)
    wanted = has_columns or (table is not None and not is_named)
    own = described.stored_columns(store.folder, read) if wanted else pd.DataFrame()
    if read is english.documents:
        store.metadata = described.Metadata(english.with_years, "years")
        own = own if table is None else store.described[["year"]]
    return _opened(store, code, parser, own, table)


def _opened(
    store: Store, code: str, parser: str | None, own: pd.DataFrame, table: pd.DataFrame | None
) -> Corpus:
    """The corpus with its own columns and a user's table, and a word on what is amiss."""
    if table is not None:
        own = described.joined(table, store.documents["title"], own)
    if not own.empty:
        store.metadata = described.Metadata.of(own)
    if absent := [p for p in store.tokenising.phrases if store.layer.find(p) is None]:
        warn(f"These phrases are not in the corpus: {display.some(absent)}.")
    return Corpus(store, code, parser=parser)


def _folder(name: str, state: object) -> Path:
    """Where the cache has the store of a corpus in this state."""
    key = hashlib.sha256(json.dumps(state).encode()).hexdigest()[:16]
    label = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:40] or "corpus"
    return cache_folder("corpora") / f"{label}-{key}"


def _files(
    paths: list[str], reading: readers.Reading, metadata: object
) -> tuple[object, Read, bool]:
    """What tells the files' state, how to read them, and whether some may be tables."""
    matches = [path for name in paths for path in _matches(name)]
    files: dict[Path, str] = {}
    for drive in sorted({path.anchor for path in matches}):  # two drives share no folder
        here = [path for path in matches if path.anchor == drive]
        root = Path(os.path.commonpath([p if p.is_dir() else p.parent for p in here]))
        all_files = {file for p in here for file in (p.rglob("*") if p.is_dir() else [p])}
        files |= genres_of(filter(Path.is_file, all_files), root)
    if isinstance(metadata, str | os.PathLike):  # it may lie among the texts
        files.pop(_absolute(Path(metadata).expanduser()), None)
    if not files and len(matches) == 1 and matches[0].is_file():  # hidden, but asked for by name
        files = {matches[0]: ""}
    if not files:
        raise WslabError(f"There are no files in {paths[0]}; put the corpus's text files there.")

    named = {_absolute(Path(name).expanduser()) for name in paths}
    found = [File(p, partial(p.open, "rb"), genre, p in named) for p, genre in files.items()]
    state = [(genre, *_state(file)) for file, genre in files.items()]
    formats = {reading.format, *(BY_SUFFIX.get(s.lower()) for file in files for s in file.suffixes)}
    has_columns = bool(formats & {*readers.TABLES}) or any(ARCHIVE.search(f.name) for f in files)
    how = [readers.EDITION, reading.encoding, reading.format, repr(reading.columns)]
    return [how, state], partial(reading.documents, found), has_columns


def _matches(name: str) -> list[Path]:
    if not name:
        raise WslabError(f"The corpus has no name; give one of {', '.join(NAMED)}, or a path.")
    path = Path(name).expanduser()
    matches = (
        [path] if os.path.exists(path) else list(map(Path, glob.glob(str(path), recursive=True)))
    )
    if not matches and name in NAMED:
        raise WslabError(f"The corpus {name!r} cannot be one of a list; load it by itself.")
    if not matches:
        siblings = map(str, path.parent.glob("*")) if os.path.isdir(path.parent) else ()
        hint = suggestion(str(path), [*NAMED, *siblings], f"give {', '.join(NAMED)} or a path")
        raise WslabError(f"There is no corpus, file or folder {str(path)!r:.200}; {hint}")
    return list(map(_absolute, matches))


def _absolute(path: Path) -> Path:
    """Without `..`, which would pass for a hidden folder."""
    if ".." not in path.parts:
        return path.absolute()
    return path.resolve() if path.name == ".." else path.parent.resolve() / path.name


def _default() -> str:
    try:
        english.require()
    except WslabError as error:
        print(f"Using the small corpus 'sample'. {error}", file=sys.stderr)
        return "sample"
    return "english"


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
