"""word2vec's text format: a line of sizes, then a word and its numbers on each line."""

import json
import os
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


def write_text(
    path: str | os.PathLike[str], words: Sequence[str], matrix: Matrix, record: Mapping[str, Any]
) -> None:
    check_fits(*matrix.shape, "A file of dense vectors", "reduce the space or select rows first")
    for word in words:
        if word.split() != [word]:
            raise WslabError(
                f"The word {word!r} is empty or holds white space, which this format cannot; "
                "rename it, with underscores say."
            )
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{matrix.shape[0]} {matrix.shape[1]}\n")
        for row, word in enumerate(words):
            numbers = dense(matrix[row : row + 1])[0].tolist()
            file.write(f"{word} {' '.join(map(repr, numbers))}\n")
    with replacing(record_path(path)) as draft:
        about = {"format": RECORD_FORMAT, "bytes": Path(path).expanduser().stat().st_size}
        draft.write_text(json.dumps(about | {"record": record}, indent=1), "utf-8")


def read_text(path: str | os.PathLike[str]) -> tuple[list[str], NDArray[np.float64]]:
    words, vectors = [], []
    with reading(path) as source, source.open(encoding="utf-8-sig") as file:
        header = file.readline().split()
        if len(header) != 2 or not all(map(str.isdecimal, header)):
            raise WslabError(f"{path} does not start with its two sizes, as word2vec's text does.")
        count, dims = map(int, header)
        for number, line in enumerate(file, 2):
            if line.isspace():
                continue
            word, *numbers = line.rstrip().split(" ")
            try:
                vectors.append(np.array(numbers, float).reshape(dims))
            except ValueError:
                raise WslabError(
                    f"Line {number} of {path} is not a word and {dims} numbers; mend that line."
                ) from None
            words.append(word)
    if len(words) != count:
        raise WslabError(f"{path} has {len(words):,} of {count:,} words; get a whole copy of it.")
    return words, np.array(vectors).reshape(count, dims)
