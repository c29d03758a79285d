"""Words with their numbers: word2vec's formats, which start with the sizes, and GloVe's."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from wslab._base.arrays import check_fits, dense
from wslab._base.errors import WslabError
from wslab.io.files import opened
from wslab.io.vectors.labelled import Labelled, Parts

ONE_NUMBER_TOO_MANY = re.compile(rb"\s-?\d[\d.eE+-]*$")
FEWER = "read the first words only, with the limit option"


def _numbered(words: Any, matrix: Any) -> Parts:
    if not np.isfinite(matrix).all():
        raise WslabError("Some vectors hold a NaN or an infinity; mend them first.")
    return {
        "matrix": matrix,
        "rows": words,
        "columns": [f"d{i + 1}" for i in range(matrix.shape[1])],
    }


def to_gensim(space: Labelled) -> Any:
    from gensim.models import KeyedVectors

    check_fits(
        len(space.rows),
        len(space.columns),
        "A set of dense vectors",
        "reduce the space or select rows first",
    )
    vectors = KeyedVectors(space.matrix.shape[1])
    vectors.add_vectors(list(space.rows), dense(space.matrix).astype(np.float32))
    for row, word in enumerate(space.rows):  # gensim writes words in the order of this
        vectors.set_vecattr(word, "count", len(space.rows) - row)
    return vectors


def from_gensim(vectors: Any, limit: int | None = None) -> Parts:
    return _numbered(map(str, vectors.index_to_key[:limit]), vectors.vectors[:limit].copy())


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
    check_fits(
        len(space.rows),
        len(space.columns),
        "A file of dense vectors",
        "reduce the space or select rows first",
    )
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
    from gensim.models import KeyedVectors

    with opened(path, "rb") as file:
        sizes = _sizes(file.readline(200))
    if sizes is None:
        raise WslabError(
            f"{path} does not start as word2vec's binary format does; name its format."
        )
    check_fits(min(sizes[0], limit or sizes[0]), sizes[1], "A set of vectors", FEWER)
    return from_gensim(KeyedVectors.load_word2vec_format(path.absolute(), binary=True, limit=limit))


def read_text(path: Path, limit: int | None, sizes: bool = True) -> Parts:
    """The line of sizes is optional. As bytes, since a word may hold a no-break space."""
    with opened(path, "rb") as file:
        lines: Iterator[tuple[int, bytes]] = (x for x in enumerate(file, 1) if not x[1].isspace())
        number, first = next(lines, (1, b""))
        stated = _sizes(first) if sizes else None
        dims = stated[1] if stated else len(first.split()) - 1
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
            word, *numbers = line.strip().rsplit(None, dims)  # some of GloVe's words hold spaces
            try:
                matrix[row] = np.asarray_chkfinite(numbers, float).reshape(dims)
                if ONE_NUMBER_TOO_MANY.search(word):
                    raise ValueError
                words.append(word.decode())
            except ValueError:
                raise WslabError(
                    f"Line {number} of {path} is not a word in UTF-8 and {dims} finite numbers; "
                    "mend that line, or if the file is binary, give format='word2vec-binary'."
                ) from None
        if len(words) < count:
            raise WslabError(
                f"{path} has {len(words):,} of {count:,} words; get a whole copy of it."
            )
        if limit is None and next(lines, None):
            raise WslabError(f"{path} has more words than its first line says; mend that line.")
    return _numbered(words, matrix)
