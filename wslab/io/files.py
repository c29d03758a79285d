"""Reading and writing files, with errors that name the file."""

import bz2
import codecs
import gzip
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tarfile import TarError
from typing import IO, Any
from zipfile import BadZipFile

from wslab._base.errors import WslabError

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error, BadZipFile, TarError)


class EncodingError(WslabError):
    """A caller that has an option for the encoding adds it to the advice."""


def uncompressed(file: IO[bytes], name: PurePath) -> IO[bytes]:
    """An open file's content, by the suffix of its name."""
    opener = COMPRESSIONS.get(name.suffix.lower())
    return opener(file) if opener else file


def plain_suffix(path: PurePath) -> str:
    """The suffix in lower case, before that of any compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def opened(path: Path, mode: str, **options: Any) -> IO[Any]:
    """Like `open`, but through the compression that the path's suffix names."""
    return COMPRESSIONS.get(path.suffix.lower(), open)(path, mode, **options)


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[Path]:
    """The path to read from; a failure to open or decode it becomes one sentence."""
    try:
        yield Path(path).expanduser()
    except UnicodeError:
        raise EncodingError(
            f"{path} is not in the expected encoding; save it as UTF-8 (in Excel, 'CSV UTF-8')."
        ) from None
    except UNREADABLE as error:
        cause = getattr(error, "strerror", None) or error
        raise WslabError(f"{path} cannot be read ({cause}); check the path and the file.") from None


def codec(encoding: str) -> str:
    """The codec to read with; UTF-8's passes over a byte order mark."""
    try:
        "a".encode(encoding)  # unlike the look-up, this refuses codecs that are not for text
    except LookupError:
        raise WslabError(f"There is no encoding {encoding!r}; try utf-8 or cp1252.") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name
