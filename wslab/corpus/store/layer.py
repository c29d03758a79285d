"""A layer: the corpus as one stream of word ids, with an index from each word to its positions."""

import json
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.arrays import starts_of
from wslab.corpus.store import checksums, maps
from wslab.corpus.store.disk import (
    open_array,
    read_frame,
    read_json,
    reading,
    require,
    write_array,
    write_frame,
)
from wslab.corpus.store.index import write_index

LONGEST_FOR_32_BITS = 2**32 - 1
TYPES = {"words": "<i4", "offsets": "<i8", "alphabetical": "<i4", "sentences": "<i8"}
FILES = ("vocabulary.parquet", *(f"{name}.bin" for name in (*TYPES, "positions")))
CHECKED_AT_ONCE = 2**22  # tokens
LOOKED_UP_BY_HASH = 100_000  # words; a rarer one is found by bisection


class Layer:
    """Ids count from the commonest word down, with ties in alphabetical order.

    A layer of lemmas has a `surface`, the same tokens as they were written, and `aliases`, each
    form's usual lemma. It is `tagged` if its words read like `owl/NOUN`.

    Its files are checked when it is opened, since the kernels index by them unchecked.
    """

    def __init__(
        self,
        folder: Path,
        sentences: int,
        surface: "Layer | None" = None,
        aliases: dict[str, str] | None = None,
        tagged: bool = False,
        verify: bool = False,
    ) -> None:
        self.folder, self.surface, self.tagged = folder, surface, tagged
        self.aliases = aliases or {}
        self._about = read_json(folder / "layer.json")
        require(self._about.get("positions") in ("<u4", "<i8"), folder / "layer.json")
        self._types = TYPES | {"positions": self._about["positions"]}
        self._paths = {name: folder / f"{name}.bin" for name in self._types}
        self._arrays = maps.held_by(self)
        checksums.check_once(_files(folder), partial(self._check, sentences), verify)
        for name in self._types:
            self._array(name)

    @property
    def words(self) -> NDArray[np.int32]:
        return self._array("words")

    @property
    def positions(self) -> NDArray[Any]:
        return self._array("positions")

    @property
    def offsets(self) -> NDArray[np.int64]:
        return self._array("offsets")

    @property
    def alphabetical(self) -> NDArray[np.int32]:
        return self._array("alphabetical")

    @property
    def sentence_starts(self) -> NDArray[np.int64]:
        return self._array("sentences")

    @cached_property
    def vocabulary(self) -> NDArray[np.object_]:
        self._require_unchanged()
        return read_frame(self.folder / "vocabulary.parquet")["word"].to_numpy()

    @cached_property
    def digest(self) -> str:
        """Tells apart layers of one text by their words, their order and their sentences."""
        digest = sha256("\0".join(self.vocabulary).encode())
        digest.update(self.words.data)
        digest.update(self.sentence_starts.data)
        return digest.hexdigest()[:8]

    @cached_property
    def _commonest(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.vocabulary[:LOOKED_UP_BY_HASH].tolist())}

    def find(self, word: str) -> int | None:
        """The id of exactly this word."""
        if (word_id := self._commonest.get(word)) is not None:
            return word_id
        word_ids = self.beginning_with(word, most=1)
        return int(word_ids[0]) if len(word_ids) and self.vocabulary[word_ids[0]] == word else None

    def with_any_tag(self, word: str) -> list[int]:
        """The ids of the word itself and, where words have tags, of `word/TAG`."""
        word_ids = [self.find(word), *(self.beginning_with(word + "/") if self.tagged else ())]
        labels = [(int(i), self.vocabulary[i]) for i in word_ids if i is not None]
        return [i for i, label in labels if word in (label, label.rpartition("/")[0])]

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

    def _array(self, name: str) -> NDArray[Any]:
        path = self._paths[name]
        if (array := self._arrays.get(path)) is None:
            self._require_unchanged()
            array = self._arrays[path] = open_array(path, self._types[name])
        return array

    def _require_unchanged(self) -> None:
        path = self.folder / "layer.json"
        require(read_json(path) == self._about, path, "was replaced while in use")

    def _check(self, sentences: int) -> None:
        """Against the checksums, or for want of those against each other."""
        if "files" in self._about:
            about, *files = _files(self.folder)
            return checksums.compare(about, files)

        def array(name: str, length: int) -> NDArray[Any]:
            return open_array(self._paths[name], self._types[name], length)

        with reading(self.folder / "vocabulary.parquet"):
            types = len(self.vocabulary)
        alphabetical, offsets = array("alphabetical", types), array("offsets", types + 1)
        starts, tokens = array("sentences", sentences + 1), int(offsets[-1])
        require(
            np.array_equal(np.sort(alphabetical), np.arange(types)), self._paths["alphabetical"]
        )
        require(rises(offsets, tokens), self._paths["offsets"])
        words, positions = array("words", tokens), array("positions", tokens)
        require(rises(starts, tokens), self._paths["sentences"])
        for first in range(0, tokens, CHECKED_AT_ONCE):
            places = positions[first : first + CHECKED_AT_ONCE]
            require(0 <= places.min() <= places.max() < tokens, self._paths["positions"])
            shares = np.diff(np.clip(offsets, first, first + len(places)))
            agree = np.array_equal(words[places], np.repeat(np.arange(types), shares))
            require(agree, self._paths["words"], "does not agree with positions.bin")


def rises(starts: NDArray[np.int64], end: int) -> bool:
    """Whether the numbers go from 0 to `end`, and never down."""
    has_ends = len(starts) > 0 and starts[0] == 0 and starts[-1] == end
    return bool(has_ends and (starts[1:] >= starts[:-1]).all())


def _files(folder: Path) -> list[Path]:
    return [folder / name for name in ("layer.json", *FILES)]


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
    categorical = pl.Categorical(pl.Categories.random())
    new_words, counts, known = [], np.zeros(0, np.int64), np.zeros(0, bool)
    for piece in pieces:
        types = read_frame(piece / "types.parquet")
        words = types["word"].cast(categorical)
        codes = words.to_physical().to_numpy()
        if (highest := int(codes.max(initial=0))) >= len(counts):
            growth = highest + 1 - len(counts) // 2  # to spare, so that growing is rare
            counts, known = np.pad(counts, (0, growth)), np.pad(known, (0, growth))
        np.add.at(counts, codes, types["count"].to_numpy())
        new_words.append(words.filter(~known[codes]))  # which also keeps the codes alive
        known[codes] = True
        write_array(codes, piece / "codes.bin", "<u4")
    words = pl.concat(new_words).unique()
    codes = words.to_physical().to_numpy()
    table = pl.DataFrame({"word": words.cast(pl.String), "code": codes, "count": counts[codes]})
    table = table.filter(pl.col("count") > 0).sort("word")
    by_frequency = np.argsort(-table["count"].to_numpy(), kind="stable")
    table = table[by_frequency]
    id_of = np.zeros(len(counts), "<i4")
    id_of[table["code"].to_numpy()] = np.arange(len(table))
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
            ids = id_of[np.fromfile(piece / "codes.bin", "<u4")]
            stream = ids[np.fromfile(piece / "ids.bin", "<u4")]
            tokens.write(stream.data)
            sentences.write(
                (start + starts_of(np.fromfile(piece / "lengths.bin", "<u4"))[:-1]).data
            )
            start += len(stream)
        sentences.write(np.array([start], "<i8").data)

    write_index(folder / "words.bin", offsets, dtype, folder / "positions.bin")
    files = checksums.record(folder, (folder / name for name in FILES))
    (folder / "layer.json").write_text(json.dumps({"positions": dtype, "files": files}), "utf-8")
    checksums.trust(_files(folder))
