"""Writing a layer: the shards' pieces are joined, and every position is sorted by its word."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base import memory
from wslab._base.arrays import Numbers, starts_of
from wslab.corpus.store import disk
from wslab.corpus.store.disk import read_frame, write_array, write_frame
from wslab.corpus.store.layer import FILES

PIECES_AT_ONCE = 32  # whose words are added to the vocabulary
LONGEST_STRETCH = 2**25  # entries
LONGEST_FOR_32_BITS = 2**32 - 1


class Piece(NamedTuple):
    """One shard's tokens under ids of its own, before the shards are linked into a layer.

    Token i is `types[ids[i]]`; `lengths` are the sentences'. Two types may be spelt alike.
    """

    types: pl.Series
    ids: NDArray[np.uint32]
    lengths: NDArray[np.integer]

    @classmethod
    def of(cls, sentences: pl.Series) -> "Piece":
        """From a list of tokens for each sentence."""
        tokens = sentences.explode(empty_as_null=False).cast(pl.Categorical(pl.Categories.random()))
        ids = tokens.to_physical().to_numpy()
        an_example = np.zeros(int(ids.max()) + 1 if len(ids) else 0, np.int64)
        an_example[ids] = np.arange(len(ids))
        return cls(tokens.gather(an_example).cast(pl.String), ids, sentences.list.len().to_numpy())

    def split(self, function: Callable[[pl.Series], pl.Series]) -> "Piece":
        """Replace each token by a list of tokens. `function` sees each distinct token only once."""
        parts = Piece.of(function(self.types))
        sizes = parts.lengths[self.ids]
        starts = starts_of(sizes)
        shifts = starts_of(parts.lengths)[self.ids] - starts[:-1]
        ids = parts.ids[np.repeat(shifts, sizes) + np.arange(starts[-1])]
        return Piece(parts.types, ids, np.diff(starts[starts_of(self.lengths)]))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        counts = np.bincount(self.ids, minlength=len(self.types))
        table = pl.DataFrame({"word": self.types, "count": counts})
        write_frame(table, folder / "types.parquet", compression="uncompressed", statistics=False)
        write_array(self.ids, folder / "ids.bin", "<u4")
        write_array(self.lengths, folder / "lengths.bin", "<u4")


def link(pieces: Sequence[Path], folder: Path) -> None:
    """Join the shards' pieces into a layer, holding only the vocabulary and a piece in memory."""
    table = pl.DataFrame(schema={"word": pl.String, "count": pl.Int64})
    for first in range(0, len(pieces), PIECES_AT_ONCE):
        more = [read_frame(p / "types.parquet") for p in pieces[first : first + PIECES_AT_ONCE]]
        table = pl.concat([table, *more]).group_by("word").sum()
    table = table.filter(pl.col("count") > 0).sort("word")
    by_frequency = np.argsort(-table["count"].to_numpy(), kind="stable")
    table = table[by_frequency]
    words = table["word"].cast(pl.Categorical(pl.Categories.random()))
    codes = words.to_physical().to_numpy()
    id_of = np.zeros(int(codes.max(initial=0)) + 1, "<i4")
    id_of[codes] = np.arange(len(table))
    offsets = starts_of(table["count"].to_numpy())
    dtype = "<u4" if offsets[-1] <= LONGEST_FOR_32_BITS else "<i8"

    folder.mkdir(parents=True, exist_ok=True)
    write_frame(table.select("word"), folder / "vocabulary.parquet", compression="lz4")
    write_array(np.argsort(by_frequency), folder / "alphabetical.bin", "<i4")
    write_array(offsets, folder / "offsets.bin", "<i8")

    with (
        (folder / "words.bin").open("wb") as tokens,
        (folder / "sentences.bin").open("wb") as sentences,
    ):
        start = 0
        for piece in pieces:
            types = read_frame(piece / "types.parquet")["word"].cast(words.dtype)
            stream = id_of[types.to_physical().to_numpy()[np.fromfile(piece / "ids.bin", "<u4")]]
            tokens.write(stream.data)
            sentences.write(
                (start + starts_of(np.fromfile(piece / "lengths.bin", "<u4"))[:-1]).data
            )
            start += len(stream)
        sentences.write(np.array([start], "<i8").data)

    _write_index(folder / "words.bin", offsets, dtype, folder / "positions.bin")
    files = disk.checksums(folder, (folder / name for name in FILES))
    (folder / "layer.json").write_text(json.dumps({"positions": dtype, "files": files}), "utf-8")


def _write_index(words: Path, offsets: Numbers, dtype: str, path: Path) -> None:
    """Two passes in bounded memory, however long the corpus is.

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
