"""word2vec's text format: a line of sizes, then a word and its numbers on each line."""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wslab.arrays import Matrix, check_fits, dense
from wslab.errors import WslabError
from wslab.io.files import reading, replacing

RECORD_FORMAT = 1


def record_path(path: str | os.PathLike[str]) -> Path:
    """The format has no room for how the vectors were made, so that goes in a file beside it."""
    return Path(f"{os.fspath(path)}.json").expanduser()


def read_record(path: str | os.PathLike[str]) -> dict[str, Any] | None:
    """The record beside a file, unless it is of other vectors or is not one of ours."""
    try:
        about = json.loads(record_path(path).read_text("utf-8"))
        size = Path(path).expanduser().stat().st_size
        fits = about["format"] == RECORD_FORMAT and about["bytes"] == size
        return dict(about["record"]) if fits else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def write_text(
    path: str | os.PathLike[str], words: Sequence[str], matrix: Matrix, record: Mapping[str, Any]
) -> None:
    rows, dims = matrix.shape
    check_fits(rows, dims, "A file of dense vectors", "reduce the space or select rows first")
    for word in words:
        if word.split() != [word]:
            raise WslabError(
                f"The word {word!r} is empty or holds white space, which this format cannot; "
                "rename it, with underscores say."
            )
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{rows} {dims}\n")
        for row, word in enumerate(words):
            numbers = dense(matrix[row : row + 1])[0].tolist()
            file.write(f"{word} {' '.join(map(repr, numbers))}\n")
    with replacing(record_path(path)) as draft:
        about = {"format": RECORD_FORMAT, "bytes": Path(path).expanduser().stat().st_size}
        draft.write_text(json.dumps(about | {"record": record}, indent=1), "utf-8")


def read_text(path: str | os.PathLike[str]) -> tuple[list[str], NDArray[np.float64]]:
    words, vectors = [], []
    # As bytes, which split at ASCII white space only: a word may hold a no-break space.
    with reading(path) as source, source.open("rb") as file:
        header = file.readline(200).removeprefix(BOM_UTF8).split()
        if len(header) != 2 or not all(map(bytes.isdigit, header)):
            raise WslabError(
                f"{path} does not start as word2vec's text format does; make its first line the "
                "number of words and the number of dimensions."
            )
        count, dims = map(int, header)
        for number, line in enumerate(file, 2):
            if line.isspace():
                continue
            word, *numbers = line.split()
            try:
                vectors.append(np.asarray_chkfinite([float(x) for x in numbers]).reshape(dims))
                words.append(word.decode())
            except ValueError:
                raise WslabError(
                    f"Line {number} of {path} is not a word in UTF-8 and {dims} finite numbers; "
                    "mend that line, or if the file is binary, save it as text."
                ) from None
    if len(words) != count:
        raise WslabError(f"{path} has {len(words):,} of {count:,} words; get a whole copy of it.")
    return words, np.array(vectors).reshape(count, dims)
