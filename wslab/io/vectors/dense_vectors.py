"""Words with their numbers: word2vec's formats, which start with the sizes, and GloVe's."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from wslab._base.arrays import check_fits, dense
from wslab._base.errors import WslabError
from wslab.io.files import opened
from wslab.io.tables import is_number
from wslab.io.vectors.foreign import LONGEST_LINE, refuse_matrix
from wslab.io.vectors.labelled import Labelled, Parts, sound_rows

ONE_NUMBER_TOO_MANY = re.compile(rb"\s-?\d[\d.eE+-]*$")
QUOTED = re.compile('".+"')
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
FEWER = "read the first words only, with the limit option"
SMALLER = "reduce the space or select rows first"


def _numbered(words: list[str], matrix: Any, source: object) -> Parts:
    if not np.isfinite(matrix).all():
        raise WslabError(f"Some vectors of {source} hold a NaN or an infinity; mend them first.")
    columns = [f"d{i + 1}" for i in range(matrix.shape[1])]
    return sound_rows(words, matrix, source) | {"columns": columns}


def to_gensim(space: Labelled) -> Any:
    from gensim.models import KeyedVectors

    check_fits(len(space.rows), len(space.columns), "A set of dense vectors", SMALLER)
    vectors = KeyedVectors(space.matrix.shape[1])
    vectors.add_vectors(list(space.rows), dense(space.matrix).astype(np.float32))
    for row, word in enumerate(space.rows):  # gensim writes words in the order of this
        vectors.set_vecattr(word, "count", len(space.rows) - row)
    return vectors


def from_gensim(vectors: Any, limit: int | None = None) -> Parts:
    # gensim leaves a row unnamed for each word that came twice in its file.
    words = ["" if key is None else str(key) for key in vectors.index_to_key[:limit]]
    return _numbered(words, vectors.vectors[:limit].copy(), "the KeyedVectors")


def write_text(space: Labelled, path: Path, sizes: bool = True) -> None:
    _check_writable(space)
    with opened(path, "wt", encoding="utf-8", newline="\n") as file:
        file.write("{} {}\n".format(*space.matrix.shape) * sizes)
        for row, word in enumerate(space.rows):
            numbers = dense(space.matrix[row : row + 1])[0].tolist()
            file.write(f"{word} {' '.join(map(repr, numbers))}\n")


def write_binary(space: Labelled, path: Path) -> None:
    _check_writable(space)
    to_gensim(space).save_word2vec_format(str(path.absolute()), binary=True)


def _check_writable(space: Labelled) -> None:
    check_fits(len(space.rows), len(space.columns), "A file of dense vectors", SMALLER)
    for word in space.rows:
        if word.split() != [word]:
            raise WslabError(
                f"The word {word!r} is empty or holds white space, which this format cannot; "
                "rename it, with underscores say, or save as .wslab."
            )


def _sizes(line: bytes) -> tuple[int, int] | None:
    fields = line.removeprefix(BOM_UTF8).split()
    is_sizes = len(fields) == 2 and all(map(bytes.isdigit, fields))
    return (int(fields[0]), int(fields[1])) if is_sizes else None


def read_binary(path: Path, limit: int | None) -> Parts:
    with opened(path, "rb") as file:
        first, second = file.readline(LONGEST_LINE), file.readline(LONGEST_LINE)
    sizes = _sizes(first)
    # word2vec writes text unless it is told otherwise, whatever the file is called.
    cells = (second if sizes else first).decode("latin-1").split()
    dims = sizes[1] if sizes else len(cells) - 1
    if 0 < dims <= len(cells) and all(map(is_number, cells[-dims:])):
        return read_text(path, limit)
    if sizes is None:
        raise WslabError(
            f"{path} does not start as word2vec's binary format does; if it is a model of "
            "fastText's, give the .vec file that is published with it, or else name its format."
        )
    count = min(sizes[0], limit or sizes[0])
    check_fits(count, dims, "A set of vectors", FEWER)
    # Not gensim's reader: it miscounts after a repeated word, and then takes the file for cut.
    words, matrix = list[str](), np.empty((count, dims), np.float32)
    with opened(path, "rb") as file:
        file.readline()
        for row in range(count):
            word, numbers = _up_to_a_space(file), file.read(4 * dims)
            if len(numbers) < 4 * dims:
                raise WslabError(f"{path} has {row:,} of {count:,} words; get a whole copy of it.")
            words.append(word.lstrip(b"\n").decode(errors="surrogateescape"))
            matrix[row] = np.frombuffer(numbers, "<f4")
        if limit is None and file.read(100).strip():
            raise WslabError(f"{path} holds more than its first line says; get a sound copy of it.")
    return _numbered(words, matrix, path)


def _up_to_a_space(file: IO[bytes]) -> bytes:
    word = bytearray()
    while (byte := file.read(1)) not in (b" ", b""):
        word += byte
    return bytes(word)


def read_text(path: Path, limit: int | None, sizes: bool = True) -> Parts:
    """The line of sizes is optional. As bytes, since a word may hold a no-break space."""
    with opened(path, "rb") as file:
        lines: Iterator[tuple[int, bytes]] = (x for x in enumerate(file, 1) if not x[1].isspace())
        number, first = next(lines, (1, b""))
        stated = _sizes(first) if sizes else None
        dims = stated[1] if stated else len(first.split()) - 1
        if dims < 1 or first[:1].isspace():
            refuse_matrix(path)
        if dims < 1:
            raise WslabError(
                f"{path} does not start as word2vec's or GloVe's text does; make its first line "
                "the numbers of words and dimensions, or a word and its vector."
            )
        count = min(stated[0], limit or stated[0]) if stated else None
        if count is None:
            lines = chain([(number, first.removeprefix(BOM_UTF8))], lines)
            with opened(path, "rb") as again:
                count = sum(not line.isspace() for line in islice(again, limit))
        check_fits(count, dims, "A set of vectors", FEWER)
        words, matrix = list[str](), np.empty((count, dims))
        for row, (number, line) in enumerate(islice(lines, count)):
            try:
                word, matrix[row] = _word_and_vector(line, dims)
            except ValueError:
                if not (stated or words):
                    refuse_matrix(path)
                raise _bad_line(path, number, line, dims) from None
            words.append(word)
        if len(words) < count:
            raise WslabError(
                f"{path} has {len(words):,} of {count:,} words; get a whole copy of it."
            )
        if limit is None and next(lines, None):
            raise WslabError(f"{path} has more words than its first line says; mend that line.")
    if not stated and all(map(QUOTED.fullmatch, words)):  # as R's write.table has them
        words = [word[1:-1].replace('\\"', '"') for word in words]
    return _numbered(words, matrix, path)


def _word_and_vector(line: bytes, dims: int) -> tuple[str, Any]:
    cells = line.strip().rsplit(None, dims)  # some of GloVe's words hold spaces
    is_blank = len(cells) == dims and line[:1].isspace()
    word, *numbers = [b"", *cells] if is_blank else cells
    if ONE_NUMBER_TOO_MANY.search(word):
        raise ValueError
    return word.decode(errors="surrogateescape"), np.asarray_chkfinite(numbers, float).reshape(dims)


def _bad_line(path: Path, number: int, line: bytes, dims: int) -> WslabError:
    if CONTROL.search(line):
        return WslabError(f"{path} is not text; if it is binary, give format='word2vec-binary'.")
    if number > 2 and not line.endswith(b"\n"):
        return WslabError(f"{path} is cut short in line {number}; get a whole copy, or mend it.")
    return WslabError(
        f"Line {number} of {path} is not a word and {dims} finite numbers; mend that line, or "
        "name the file's format, such as 'triples' or 'word2vec-binary'."
    )
