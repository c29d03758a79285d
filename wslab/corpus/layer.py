"""A layer: the corpus as one stream of word ids, with an index from each word to its positions."""

import json
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numba
import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

from wslab.corpus.tokeniser import flatten, starts_of

LONGEST_FOR_32_BITS = 2**32 - 1


def open_array(path: Path, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only array on a file. Small ones are read, since a map holds a file open."""
    if path.stat().st_size >= 2**20:
        return np.asarray(np.memmap(path, dtype, mode="r"))
    return np.frombuffer(path.read_bytes(), dtype)


class Layer:
    """Ids count from the commonest word down, with ties in alphabetical order."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        about = json.loads((folder / "layer.json").read_text("utf-8"))
        self.words = open_array(folder / "words.bin", "<i4")
        self.positions = open_array(folder / "positions.bin", about["positions"])
        self.offsets = open_array(folder / "offsets.bin", "<i8")
        self.alphabetical = open_array(folder / "alphabetical.bin", "<i4")
        self.sentence_starts = open_array(folder / "sentences.bin", "<i8")

    @cached_property
    def vocabulary(self) -> NDArray[np.object_]:
        with (self.folder / "vocabulary.parquet").open("rb") as file:
            return pl.read_parquet(file)["word"].to_numpy()

    def find(self, word: str) -> int | None:
        """The id of exactly this word."""
        found = self.beginning_with(word, most=1)
        return int(found[0]) if len(found) and self.vocabulary[found[0]] == word else None

    def beginning_with(self, prefix: str, most: int | None = None) -> NDArray[np.int32]:
        """The ids of the words with this prefix, in alphabetical order."""
        spelling = self.vocabulary.__getitem__
        first = bisect_left(self.alphabetical, prefix, key=spelling)
        high = len(self.alphabetical) if most is None else min(first + most, len(self.alphabetical))
        last = bisect_left(self.alphabetical, prefix + "\U0010ffff", first, high, key=spelling)
        return self.alphabetical[first:last]

    def occurrences(self, word: int) -> NDArray[np.int64]:
        """The word's positions, in rising order."""
        return self.positions[self.offsets[word] : self.offsets[word + 1]].astype(np.int64)

    def sentence_of(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.sentence_starts, positions, side="right") - 1


def write_piece(
    folder: Path, sentences: pl.Series, spell: Callable[[pl.Series], pl.Series] | None = None
) -> int:
    """Save one shard's lists of words under ids of its own, and return the number of tokens.

    `spell` runs on each distinct word once, which is far cheaper than on each token.
    """
    tokens = flatten(sentences).cast(pl.Categorical(pl.Categories.random()))
    ids = tokens.to_physical().to_numpy()
    counts = np.bincount(ids)
    an_example = np.zeros(len(counts), np.int64)
    an_example[ids] = np.arange(len(ids))
    types = tokens.gather(an_example).cast(pl.String)
    folder.mkdir(parents=True, exist_ok=True)
    table = pl.DataFrame({"word": spell(types) if spell else types, "count": counts})
    with (folder / "types.parquet").open("wb") as file:
        table.write_parquet(file, compression="lz4")
    ids.astype("<u4", copy=False).tofile(folder / "ids.bin")
    sentences.list.len().to_numpy().astype("<u4").tofile(folder / "lengths.bin")
    return len(ids)


def _types(piece: Path) -> pl.DataFrame:
    with (piece / "types.parquet").open("rb") as file:
        return pl.read_parquet(file)


def link(pieces: Sequence[Path], folder: Path) -> None:
    """Join the shards' pieces into a layer, holding only the vocabulary and a piece in memory."""
    table = pl.DataFrame(schema={"word": pl.String, "count": pl.Int64})
    remaining = iter(pieces)
    while some := list(islice(remaining, 32)):
        table = pl.concat([table, *map(_types, some)]).group_by("word").sum()
    table = table.filter(pl.col("count") > 0).sort("word")
    by_frequency = np.argsort(-table["count"].to_numpy(), kind="stable")
    table = table[by_frequency]
    offsets = starts_of(table["count"].to_numpy())
    dtype = "<u4" if offsets[-1] <= LONGEST_FOR_32_BITS else "<i8"

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "vocabulary.parquet").open("wb") as file:
        table.select("word").write_parquet(file, compression="lz4")
    np.argsort(by_frequency).astype("<i4").tofile(folder / "alphabetical.bin")
    offsets.astype("<i8").tofile(folder / "offsets.bin")

    in_vocabulary = pl.Enum(table["word"])
    with (
        (folder / "words.bin").open("wb") as words,
        (folder / "sentences.bin").open("wb") as sentences,
        (folder / "positions.bin").open("wb") as room,
    ):
        start = 0
        for piece in pieces:
            ids = _types(piece)["word"].cast(in_vocabulary, strict=False).to_physical()
            stream = (
                ids.fill_null(0).to_numpy().astype("<i4")[np.fromfile(piece / "ids.bin", "<u4")]
            )
            words.write(stream.data)
            sentences.write(
                (start + starts_of(np.fromfile(piece / "lengths.bin", "<u4"))[:-1]).data
            )
            # Real zeros: a full disk must raise here, not crash the process inside the map.
            room.write(bytes(len(stream) * np.dtype(dtype).itemsize))
            start += len(stream)
        sentences.write(np.array([start], "<i8").data)

    if start:
        positions = np.memmap(folder / "positions.bin", dtype, mode="r+")
        _index(open_array(folder / "words.bin", "<i4"), offsets[:-1].copy(), np.asarray(positions))
        del positions
    (folder / "layer.json").write_text(json.dumps({"positions": dtype}), "utf-8")


@numba.njit(cache=True, nogil=True)
def _index(words: NDArray[np.int32], next_free: NDArray[np.int64], positions: NDArray[Any]) -> None:
    for position in range(len(words)):
        word = words[position]
        positions[next_free[word]] = position
        next_free[word] += 1
