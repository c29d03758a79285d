"""Readers: each turns one kind of file into documents."""

import io
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, TypeVar
from zipfile import BadZipFile, ZipFile

from wslab._base.errors import WslabError
from wslab.corpus.document import Document
from wslab.corpus.readers.formats import BINARY, BY_SUFFIX, READERS, by_content
from wslab.corpus.readers.options import Columns, Options
from wslab.io.files import COMPRESSIONS, uncompressed

NOT_CORPUS = re.compile(r"^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
P = TypeVar("P", bound=PurePath)


def read(
    path: Path, genre: str, encoding: str, format: str | None = None, columns: Columns = None
) -> Iterator[Document]:
    """The documents of one file or zip archive."""
    one = partial(_read, encoding=encoding, format=format, columns=columns)
    if path.suffix.lower() != ".zip":
        with _naming(path, encoding):
            yield from one(lambda: path.open("rb"), path, genre)
        return
    with _naming(path, encoding), ZipFile(path) as archive:
        names = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
        members = list(genres_of(names, PurePosixPath()))
        root = PurePosixPath(os.path.commonpath([str(member.parent) for member in members] or [""]))
        for member, own in genres_of(members, root).items():
            with _naming(member, encoding):
                yield from one(partial(archive.open, names[member]), member, own or genre)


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
            format = by_content(file.read(2**15).decode(encoding, "replace"), inner.suffix.lower())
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
