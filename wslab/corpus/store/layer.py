"""A layer: the corpus as one stream of word ids, with an index from each word to its positions."""

from bisect import bisect_left
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wslab.corpus.store import disk
from wslab.corpus.store.disk import open_array, read_frame, read_json, require

ARRAYS = ("words", "offsets", "alphabetical", "sentences", "positions")
FILES = ("vocabulary.parquet", *(f"{name}.bin" for name in ARRAYS))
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
        self.words = open_array(folder / "words.bin", "<i4")  # each token's id
        # Each sentence's first token, and then the end.
        self.sentence_starts = open_array(folder / "sentences.bin", "<i8")
        # The positions of all tokens, sorted by id, and where those of each id start.
        self.positions = open_array(folder / "positions.bin", self._about["positions"])
        self.offsets = open_array(folder / "offsets.bin", "<i8")
        self.alphabetical = open_array(folder / "alphabetical.bin", "<i4")  # the ids in that order
        files = [folder / name for name in ("layer.json", *FILES)]
        disk.check_once(files, partial(self._check, files, sentences), verify)

    @cached_property
    def vocabulary(self) -> NDArray[np.object_]:
        manifest = self.folder / "layer.json"
        require(read_json(manifest) == self._about, manifest, "was replaced while in use")
        with disk.reading(path := self.folder / "vocabulary.parquet"):
            return read_frame(path)["word"].to_numpy()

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

    def _check(self, files: list[Path], sentences: int) -> None:
        """Against the manifest or, if that has no checksums, against each other."""
        if "files" in self._about:
            return disk.compare(files[0], files[1:])
        folder, ids, offsets = self.folder, np.arange(len(self.vocabulary)), self.offsets
        require(np.array_equal(np.sort(self.alphabetical), ids), folder / "alphabetical.bin")
        require(
            len(offsets) == len(ids) + 1 and rises(offsets, offsets[-1]), folder / "offsets.bin"
        )
        tokens, starts = offsets[-1], self.sentence_starts
        require(len(self.words) == tokens, folder / "words.bin")
        require(len(self.positions) == tokens, folder / "positions.bin")
        require(len(starts) == sentences + 1 and rises(starts, tokens), folder / "sentences.bin")
        for first in range(0, tokens, CHECKED_AT_ONCE):
            places = self.positions[first : first + CHECKED_AT_ONCE]
            require(0 <= places.min() <= places.max() < tokens, folder / "positions.bin")
            shares = np.diff(np.clip(offsets, first, first + len(places)))
            agree = np.array_equal(self.words[places], np.repeat(ids, shares))
            require(agree, folder / "words.bin", "does not agree with positions.bin")


def rises(starts: NDArray[np.int64], end: int) -> bool:
    """Whether the numbers go from 0 to `end`, and never down."""
    has_ends = len(starts) > 0 and starts[0] == 0 and starts[-1] == end
    return bool(has_ends and (starts[1:] >= starts[:-1]).all())
