"""Readers: each turns one kind of file into documents."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from wslab.corpus.document import Document
from wslab.corpus.readers import conllu, jsonl, plain
from wslab.errors import WslabError

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
READERS: dict[str, Callable[[IO[str], str, str], Iterator[Document]]] = {
    ".conllu": conllu.read,
    ".jsonl": jsonl.read,
    ".ndjson": jsonl.read,
    ".json": jsonl.read,
}


def read(path: Path, genre: str, encoding: str) -> Iterator[Document]:
    """The documents of one file, whose name tells its kind and its compression."""
    opener = OPENERS.get(path.suffix.lower(), open)
    inner = path if opener is open else path.with_suffix("")
    reader = READERS.get(inner.suffix.lower(), plain.read)
    try:
        with opener(path, "rt", encoding=encoding) as file:
            yield from reader(file, inner.stem, genre)
    except UnicodeError:
        raise WslabError(
            f"{path} is not {encoding.removesuffix('-sig')} text; name its encoding with the "
            "encoding option (latin-1 or utf-16, say)."
        ) from None
    except WslabError as error:
        raise WslabError(f"{path}: {error}") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise WslabError(f"{path} cannot be read ({error}); mend or remove the file.") from None
