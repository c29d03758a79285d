"""Readers: each turns one kind of file into documents. A file's name or start tells its kind."""

import io
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, TypeVar
from zipfile import BadZipFile, ZipFile

from wslab._base.errors import WslabError
from wslab.corpus.document import Columns, Document, Options
from wslab.corpus.readers import annotated, conllu, extracts, plain, records, tagged, tei, vertical
from wslab.io.files import COMPRESSIONS, uncompressed

NOT_CORPUS = re.compile(r"^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
P = TypeVar("P", bound=PurePath)
READERS: dict[str, Callable[[IO[Any], Options], Iterator[Document]]] = {
    "text": plain.read,
    "jsonl": records.read_jsonl,
    "csv": records.read_csv,
    "parquet": records.read_parquet,
    "conllu": conllu.read,
    "vertical": vertical.read,
    "tei": tei.read,
    "tagged": tagged.read,
    "wikiextractor": extracts.read_wikiextractor,
    "leipzig": extracts.read_leipzig,
}
BINARY = ("parquet", "tei")
BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".vrt", ".vert"], "vertical"),
    ".parquet": "parquet",
    ".conllu": "conllu",
}
TEI = re.compile(r"<(?:\w+:)?(?:TEI|teiCorpus|bncDoc|bnc)\b")
UPPER_TAG = re.compile(r"[A-Z][A-Z0-9$+-]*|\W+")


def read(
    path: Path, genre: str, encoding: str, format: str | None = None, columns: Columns = None
) -> Iterator[Document]:
    """The documents of one file or zip archive."""
    read_file = partial(_read, encoding=encoding, format=format, columns=columns)
    if path.suffix.lower() != ".zip":
        with _naming(path, encoding):
            yield from read_file(lambda: path.open("rb"), path, genre)
        return
    with _naming(path, encoding), ZipFile(path) as archive:
        names = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
        members = list(genres_of(names, PurePosixPath()))
        root = PurePosixPath(os.path.commonpath([str(member.parent) for member in members] or [""]))
        for member, subfolder in genres_of(members, root).items():
            with _naming(member, encoding):
                yield from read_file(
                    partial(archive.open, names[member]), member, subfolder or genre
                )


def genres_of(files: Iterable[P], root: PurePath) -> dict[P, str]:
    """The files in a fixed order, each with the subfolder that stands for its genre."""
    genres = {}
    for file in sorted(files, key=lambda file: file.parts):
        parts = file.relative_to(root).parts
        if not any(map(NOT_CORPUS.match, parts)):
            genres[file] = parts[0] if len(parts) > 1 else ""
    return genres


def _read(
    opened: Callable[[], IO[bytes]],
    name: PurePath,
    genre: str,
    encoding: str,
    format: str | None,
    columns: Columns,
) -> Iterator[Document]:
    inner = name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name
    format = format or BY_SUFFIX.get(inner.suffix.lower())
    if format is None:
        with opened() as raw, uncompressed(raw, name) as file:
            format = _by_content(file.read(2**15).decode(encoding, "replace"), inner.suffix.lower())
    with opened() as raw, uncompressed(raw, name) as file:
        stream = file if format in BINARY else io.TextIOWrapper(file, encoding)
        yield from READERS[format](stream, Options(inner.stem, genre, columns))


@contextmanager
def _naming(path: PurePath, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise WslabError(
            f"{path} is not {encoding.removesuffix('-sig')} text; name its encoding with the "
            "encoding option (latin-1 or utf-16, say)."
        ) from None
    except WslabError as error:
        raise WslabError(f"{path}: {error}") from None
    # A zip archive with a password raises RuntimeError.
    except (OSError, EOFError, lzma.LZMAError, zlib.error, BadZipFile, RuntimeError) as error:
        raise WslabError(f"{path} cannot be read ({error}); mend or remove the file.") from None


def _by_content(start: str, suffix: str) -> str:
    """The format of a file that begins so. ukWaC's vertical files, for one, are called `.xml`."""
    lines = [line for line in start.split("\n")[:200] if line.strip()]
    lines = lines[:-1] if len(lines) > 3 else lines  # the last may be cut short
    first = lines[0].lstrip() if lines else ""
    if first.startswith("<"):
        if TEI.search(start):
            return "tei"
        tokens = [line for line in lines if not vertical.TAG.match(line)]
        if _most([bool(re.match(r"[^\s<]+\t\S", line)) for line in tokens]):
            return "vertical"
        if first.startswith("<doc "):
            return "wikiextractor"
        if first.startswith(("<text", "<corpus")) and _most([" " not in t for t in tokens]):
            return "vertical"
    if suffix == ".xml":
        return "tei"
    if re.match(r'\{\s*"', first):
        return "jsonl"
    if any(re.match(r"1(\t[^\t]+){9}$", line) for line in lines):
        return "conllu"
    if _most([bool(re.match(r"\d+\t[^\t]+$", line)) for line in lines]):
        return "leipzig"
    matches = [tagged.TAGGED.fullmatch(item) for item in " ".join(lines).split()[:500]]
    return "tagged" if _most([bool(item and _is_a_tag(item[2])) for item in matches]) else "text"


def _is_a_tag(text: str) -> bool:
    return bool(UPPER_TAG.fullmatch(text)) or ("penn", text.upper()) in annotated.tagsets()


def _most(marks: list[bool]) -> bool:
    return sum(marks) > 0.7 * len(marks)
