"""Writing the inverted index: every position, sorted by its word, in bounded memory."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numba
import numpy as np
from numpy.typing import NDArray

from wslab._base import memory
from wslab._base.arrays import Numbers

LONGEST_STRETCH = 2**25  # entries


def write_index(words: Path, offsets: Numbers, dtype: str, path: Path) -> None:
    """Two passes, however long the corpus is.

    The first deals each position to its stretch of the index, and notes its slot there. The second
    puts one stretch at a time in order.
    """
    tokens = int(offsets[-1])
    bits = min(LONGEST_STRETCH, memory.budget() // 64).bit_length() - 1
    stretch, piece = 1 << bits, 1 << max(0, bits - 3)
    next_free, ends = offsets[:-1].copy(), np.arange(0, tokens, stretch)
    with (
        words.open("rb") as stream,
        path.open("w+b") as positions,
        TemporaryFile(dir=path.parent) as slots,
    ):
        for start in range(0, tokens, piece):
            word_ids = _read(stream, start, piece, "<i4")
            marks, places, in_stretch = _deal(word_ids, next_free, bits, len(ends))
            for number in np.flatnonzero(np.diff(marks)):
                own = slice(marks[number], marks[number + 1])
                _write(positions, ends[number], (start + places[own]).astype(dtype))
                _write(slots, ends[number], in_stretch[own])
            ends += np.diff(marks)
        for start in range(0, tokens, stretch):
            ordered = np.empty(min(stretch, tokens - start), dtype)
            for first in range(start, start + len(ordered), piece):
                ordered[_read(slots, first, piece, "=u4")] = _read(positions, first, piece, dtype)
            _write(positions, start, ordered)


def _read(file: IO[bytes], first: int, most: int, dtype: str) -> NDArray[Any]:
    size = np.dtype(dtype).itemsize
    file.seek(first * size)
    return np.frombuffer(file.read(most * size), dtype)


def _write(file: IO[bytes], first: int, array: NDArray[Any]) -> None:
    file.seek(first * array.itemsize)
    file.write(array.data)


@numba.njit(cache=True, nogil=True)
def _deal(
    words: NDArray[np.int32], next_free: Numbers, bits: int, stretches: int
) -> tuple[Numbers, Numbers, NDArray[np.uint32]]:
    """By stretch of the index: where its tokens start, their places in `words`, and their slots."""
    entries, counts = np.empty(len(words), np.int64), np.zeros(stretches + 1, np.int64)
    for place, word in enumerate(words):
        entries[place] = next_free[word]
        next_free[word] += 1
        counts[(entries[place] >> bits) + 1] += 1
    marks = np.cumsum(counts)
    free, places, slots = marks.copy(), np.empty_like(entries), np.empty(len(words), np.uint32)
    for place, entry in enumerate(entries):
        places[free[entry >> bits]] = place
        slots[free[entry >> bits]] = entry & ((1 << bits) - 1)
        free[entry >> bits] += 1
    return marks, places, slots
