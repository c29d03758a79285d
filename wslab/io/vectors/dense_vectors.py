"""Words with their numbers: word2vec's formats, which start with the sizes, and GloVe's.

gensim's reader fails on GloVe's words with spaces, and miscounts after a repeated word.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from wslab._base.arrays import check_fits, dense
from wslab._base.errors import WslabError
from wslab.io.cells import is_number
from wslab.io.files import opened
from wslab.io.vectors.foreign import LONGEST_LINE, refuse_matrix, usable_rows

SIZES = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+)\s+(\d+)\s*")
SMALLER = "reduce the space or select rows first"


def to_gensim(space: Any) -> Any:
    from gensim.models import KeyedVectors

    check_fits(len(space.rows), len(space.columns), "A set of dense vectors", SMALLER)
    vectors = KeyedVectors(space.matrix.shape[1])
    vectors.add_vectors(list(space.rows), dense(space.matrix).astype(np.float32))
    vectors.expandos["count"] = np.arange(len(space.rows), 0, -1)  # gensim saves in this order
    return vectors


def from_gensim(vectors: Any, limit: int | None = None) -> dict[str, Any]:
    # gensim leaves a row unnamed for each word that came twice in its file.
    words = ["" if key is None else str(key) for key in vectors.index_to_key[:limit]]
    return _numbered(words, vectors.vectors[:limit].copy(), "the KeyedVectors")


def write(space: Any, path: Path, binary: bool = False, sizes: bool = True) -> None:
    """Text keeps every digit; the binary format has single precision."""
    check_fits(len(space.rows), len(space.columns), "A file of dense vectors", SMALLER)
    with opened(path, "wb") as file:
        file.write(b"%d %d\n" % space.matrix.shape if sizes else b"")
        for row, word in enumerate(space.rows):
            if word.split() != [word]:
                raise WslabError(
                    f"The word {word!r} is empty or holds white space, which this format cannot; "
                    "rename it, with underscores say, or save as .wslab."
                )
            vector = dense(space.matrix[row : row + 1])[0]
            if binary:
                file.write(b"%b %b\n" % (word.encode(), vector.astype("<f4").tobytes()))
            else:
                file.write(f"{word} {' '.join(map(repr, vector.tolist()))}\n".encode())


def read_bin(path: Path, limit: int | None) -> dict[str, Any]:
    """word2vec writes text unless it is told otherwise, whatever the file is called."""
    with opened(path, "rb") as file:
        first, second = file.readline(LONGEST_LINE), file.readline(LONGEST_LINE)
    stated = SIZES.fullmatch(first)
    cells = (second if stated else first).decode("latin-1").split()
    dims = int(stated[2]) if stated else len(cells) - 1
    is_text = 0 < dims <= len(cells) and all(map(is_number, cells[-dims:]))
    if not (is_text or stated):
        raise WslabError(
            f"{path} does not start as word2vec's binary format does; if it is a model of "
            "fastText's, give the .vec file that is published with it, or else name its format."
        )
    return read(path, limit, binary=not is_text)


def read(path: Path, limit: int | None, binary: bool = False, sizes: bool = True) -> dict[str, Any]:
    """The line of sizes is optional. As bytes, since a word may hold a no-break space."""
    with opened(path, "rb") as file:
        lines = _lines(file)
        _, first = next(lines, (1, b""))
        if stated := SIZES.fullmatch(first) if sizes else None:
            count, dims = map(int, stated.groups())
        else:
            count, dims = 1 + sum(1 for _ in islice(lines, limit)), len(first.split()) - 1
            if dims < 1 or first[:1].isspace():
                refuse_matrix(path)
            file.seek(0)
            lines = _lines(file)
        if dims < 1:
            raise WslabError(f"The first line of {path} has neither sizes nor a vector; mend it.")
        count = min(count, limit or count)
        check_fits(count, dims, "A set of vectors", "read fewer words, with the limit option")
        words, matrix = list[str](), np.empty((count, dims), np.float32 if binary else float)
        entries = _binary_entries(file, dims) if binary else _text_entries(lines, dims, path)
        for row, (word, vector) in enumerate(islice(entries, count)):
            words.append(word.decode(errors="surrogateescape"))
            matrix[row] = vector
        if len(words) < count:
            raise WslabError(f"{path} has {len(words):,} of {count:,} words; get a whole copy.")
        if limit is None and next(lines, None):
            raise WslabError(f"{path} holds more than its first line says; mend that line.")
    if not stated and all(re.fullmatch('".+"', word) for word in words):  # from R's write.table
        words = [word[1:-1].replace('\\"', '"') for word in words]
    return _numbered(words, matrix, path)


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    return ((n, line.removeprefix(BOM_UTF8)) for n, line in enumerate(file, 1) if line.strip())


def _binary_entries(file: IO[bytes], dims: int) -> Iterator[tuple[bytes, Any]]:
    word = bytearray()
    while byte := file.read(1):
        if byte != b" ":
            word += byte
        elif len(numbers := file.read(4 * dims)) == 4 * dims:
            yield bytes(word).lstrip(b"\n"), np.frombuffer(numbers, "<f4")
            word.clear()


def _text_entries(
    lines: Iterator[tuple[int, bytes]], dims: int, path: Path
) -> Iterator[tuple[bytes, Any]]:
    for number, line in lines:
        cells = line.strip().rsplit(None, dims)  # some of GloVe's words hold spaces
        word, *numbers = [b"", *cells] if len(cells) == dims and line[:1].isspace() else cells
        try:
            if re.search(rb"\s-?\d[\d.eE+-]*$", word):
                raise ValueError("one number too many")
            yield word, np.asarray_chkfinite(numbers, float).reshape(dims)
        except ValueError:
            if number == 1:
                refuse_matrix(path)
            if number > 2 and not line.endswith(b"\n"):
                raise WslabError(f"{path} is cut short in line {number}; mend it.") from None
            raise WslabError(
                f"Line {number} of {path} is not a word and {dims} finite numbers; mend that line, "
                "or name the file's format, as in format='word2vec-binary' or format='triples'."
            ) from None


def _numbered(words: list[str], matrix: Any, source: object) -> dict[str, Any]:
    if not np.isfinite(matrix).all():
        raise WslabError(f"Some vectors of {source} hold a NaN or an infinity; mend them first.")
    columns = [f"d{i + 1}" for i in range(matrix.shape[1])]
    return usable_rows(words, matrix, source) | {"columns": columns}
