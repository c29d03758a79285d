"""A layer: the corpus as one stream of word ids, with an index from each word to its positions."""

from bisect import bisect_left
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wslab.corpus.store import disk, maps
from wslab.corpus.store.disk import open_array, read_frame, read_json, require

TYPES = {"words": "<i4", "offsets": "<i8", "alphabetical": "<i4", "sentences": "<i8"}
FILES = ("vocabulary.parquet", *(f"{name}.bin" for name in (*TYPES, "positions")))
CHECKED_AT_ONCE = 2**22  # tokens
LOOKED_UP_BY_HASH = 100_000  # words; a rarer one is found by bisection


def _array(name: str) -> Any:
    """A property for the array in `name`.bin, which is opened again if it was released."""
    return property(lambda layer: layer.array(name))


class Layer:
    """Ids count from the commonest word down, with ties in alphabetical order.

    A layer of lemmas has a `surface`, the same tokens as they were written, and `aliases`, each
    form's usual lemma. It is `tagged` if its words read like `owl/NOUN`.

    Its files are checked when it is opened, since the kernels index by them unchecked.
    """

    words: NDArray[np.int32] = _array("words")  # each token's id
    sentence_starts: NDArray[np.int64] = _array("sentences")  # each one's first token, and the end
    positions: NDArray[Any] = _array("positions")  # of all tokens, sorted by id
    offsets: NDArray[np.int64] = _array("offsets")  # where each id's positions start
    alphabetical: NDArray[np.int32] = _array("alphabetical")  # the ids in that order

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
        files = [folder / name for name in ("layer.json", *FILES)]
        disk.check_once(files, partial(self._check, files, sentences), verify)
        for name in self._types:
            self.array(name)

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

    def array(self, name: str) -> NDArray[Any]:
        path = self._paths[name]
        if (array := self._arrays.get(path)) is None:
            self._require_unchanged()
            array = self._arrays[path] = open_array(path, self._types[name])
        return array

    def _require_unchanged(self) -> None:
        path = self.folder / "layer.json"
        require(read_json(path) == self._about, path, "was replaced while in use")

    def _check(self, files: list[Path], sentences: int) -> None:
        """Against the manifest or, if that has no checksums, against each other."""
        if "files" in self._about:
            return disk.compare(files[0], files[1:])

        def array(name: str, length: int) -> NDArray[Any]:
            return open_array(self._paths[name], self._types[name], length)

        with disk.reading(self.folder / "vocabulary.parquet"):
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
