"""A corpus on disk: its text in shards, its structure, and its layer of words.

Format 1 has these files, whose arrays are little-endian:

- `store.json`: format, name, fingerprint, tokens, each shard's first sentence, language, phrases,
  and the manifest of the next two.
- `documents.bin`, `paragraphs.bin`: the first sentence of each, and then the end (int64).
- `shards/N/`: about 4 MB of the text as written, each sentence's byte offset, titles and genres.
- `layers/word/`: the vocabulary and the arrays of a `Layer`, with their manifest `layer.json`.
- `columns-1.parquet`: where needed, each document's file and its table's other columns, as text.
- `annotation/`: see `wslab.corpus.annotation`.

A store without checksums is checked against its own counts: the lengths and order of its arrays,
and the index against the tokens. That finds a file that is cut short, but not a changed letter.
"""

import os
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.paths import cache_root
from wslab.corpus.metadata import Metadata
from wslab.corpus.store import disk
from wslab.corpus.store.disk import (
    Scratch,
    open_array,
    read_frame,
    read_json,
    reading,
    require,
    require_size,
    writing,
)
from wslab.corpus.store.language import ENGLISH
from wslab.corpus.store.layer import Layer, rises
from wslab.corpus.store.tokenising import Tokenising

FORMAT = 1
BLOCK = 1_000


def shard_folder(store: Path, number: int) -> Path:
    return store / "shards" / f"{number:06}"


def text_files(store: Path, shards: int) -> list[Path]:
    """The files that hold the text and its structure, as against its layers."""
    names = ("text.bin", "offsets.bin", "documents.parquet")
    in_shards = (shard_folder(store, n) / name for n in range(shards) for name in names)
    return [store / "documents.bin", store / "paragraphs.bin", *in_shards]


def is_store(folder: Path) -> bool:
    """Whether a folder is a store, even one that has lost files."""
    signs = ("store.json", "layers/word/layer.json", "shards/000000/text.bin")
    return any(os.path.isfile(folder / sign) for sign in signs)


class Store:
    """Paragraphs, documents and blocks are given in sentence numbers, which all layers share.

    Opening one raises `Damaged` for a file that is not sound; to `verify` is to read them all.
    """

    def __init__(
        self,
        folder: Path,
        temporary: Scratch | None = None,
        verify: bool = False,
        tokenising: Tokenising | None = None,
    ) -> None:
        self.folder = folder
        self.temporary = temporary  # held so that the files last as long as the store
        self.annotations: dict[str | None, Any] = {}  # by model, as they are opened
        self.metadata: Metadata | None = None  # of this opening; it is set before any use
        record = folder / "store.json"
        self.about = read_json(record)
        with reading(record):
            if self.about["format"] > FORMAT:
                raise WslabError(
                    f"A newer wslab made the store {folder}; upgrade wslab to open it."
                )
            self.fingerprint: str = self.about["fingerprint"]
            # How to cut what is asked for. A user's function cannot be stored.
            self.tokenising = tokenising or Tokenising(
                "whitespace" if self.about.get("own_tokens") else None,
                self.about.get("keep_case", False),
                self.about.get("language", ENGLISH),
                tuple(self.about.get("phrases", ())),
            )
            self.shard_starts = np.array(self.about["shard_starts"])
            self.sentence_count = int(self.shard_starts[-1])
            require("name" in self.about and rises(self.shard_starts, self.sentence_count), record)
            self.layer = Layer(folder / "layers" / "word", self.sentence_count, verify=verify)
            require(len(self.layer.words) == self.about["tokens"], record)
            require(len(self.layer.sentence_starts) == self.sentence_count + 1, record)
        self.document_starts = open_array(folder / "documents.bin", "<i8")
        self.paragraph_starts = open_array(folder / "paragraphs.bin", "<i8")
        files = text_files(folder, len(self.shard_starts) - 1)
        disk.check_once([record, *files], partial(self._check, files), verify)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the folder's path. A store that will vanish takes its files along."""
        if self.temporary is None or self.folder.is_relative_to(cache_root()):
            return _reopened, (self.folder, self.fingerprint, self.metadata)
        files = sorted(filter(Path.is_file, self.folder.rglob("*")))
        packed = ((f.relative_to(self.folder).parts, f.read_bytes()) for f in files)
        return _unpacked, (self.metadata, *packed)

    @cached_property
    def documents(self) -> pd.DataFrame:
        """Each document's title and genre."""
        shards = (shard_folder(self.folder, n) for n in range(len(self.shard_starts) - 1))
        table = pl.concat(read_frame(shard / "documents.parquet") for shard in shards)
        return pd.DataFrame({name: table[name].to_numpy() for name in ("title", "genre")})

    @cached_property
    def described(self) -> pd.DataFrame:
        """`documents`, with the metadata."""
        return self.metadata.add(self.documents) if self.metadata else self.documents

    def fully_parsed_by(self) -> list[str]:
        """The annotations that are complete, and so change the scores that a cache may hold."""
        return sorted({marker.parts[-3] for marker in self.folder.glob("annotation/*/full/done*")})

    def starts(self, boundary: str) -> NDArray[np.int64]:
        """The first sentence of each document, paragraph or sentence, and then the end."""
        if boundary == "sentence":
            return np.arange(self.sentence_count + 1)
        return self.document_starts if boundary == "document" else self.paragraph_starts

    @cached_property
    def block_starts(self) -> NDArray[np.int64]:
        """Runs of whole sentences with about `BLOCK` tokens."""
        marks = np.arange(0, len(self.layer.words), BLOCK)
        firsts = np.searchsorted(self.layer.sentence_starts, marks)
        return np.unique(np.append(firsts, self.sentence_count))

    def document_of(self, sentences: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.document_starts, sentences, side="right") - 1

    def sentences(self, numbers: Iterable[int]) -> list[str]:
        """Sentences as they were written, with the white space after them."""
        wanted = np.fromiter(numbers, np.int64)
        shards = np.searchsorted(self.shard_starts, wanted, side="right") - 1
        texts = [""] * len(wanted)
        for shard in np.unique(shards):
            path, offsets = shard_folder(self.folder, shard) / "text.bin", self._offsets(shard)
            with reading(path), path.open("rb") as file:
                for i in np.flatnonzero(shards == shard):
                    local = wanted[i] - self.shard_starts[shard]
                    file.seek(offsets[local])
                    texts[i] = file.read(offsets[local + 1] - offsets[local]).decode()
        return texts

    def _offsets(self, shard: int) -> NDArray[np.int64]:
        """Where each of a shard's sentences starts in its text, which must be whole."""
        folder = shard_folder(self.folder, shard)
        first, end = self.shard_starts[shard : shard + 2]
        offsets = open_array(folder / "offsets.bin", "<i8")
        require(len(offsets) == end - first + 1, folder / "offsets.bin")
        require_size(folder / "text.bin", int(offsets[-1]))
        return offsets

    def _check(self, files: list[Path]) -> None:
        """Against the manifest or, if that has no checksums, against the counts."""
        if "files" in self.about:
            return disk.compare(self.folder / "store.json", files)
        require(rises(self.document_starts, self.sentence_count), self.folder / "documents.bin")
        require(rises(self.paragraph_starts, self.sentence_count), self.folder / "paragraphs.bin")
        for shard in range(len(self.shard_starts) - 1):
            folder, offsets = shard_folder(self.folder, shard), self._offsets(shard)
            require(rises(offsets, offsets[-1]), folder / "offsets.bin")
            read_frame(folder / "documents.parquet")
            with reading(folder / "text.bin"):
                (folder / "text.bin").read_bytes().decode()


@cached
def _reopened(folder: Path, fingerprint: str, metadata: Metadata | None) -> Store:
    store = Store(folder)
    store.metadata = metadata
    require(store.fingerprint == fingerprint, folder / "store.json", "was replaced")
    return store


@cached
def _unpacked(metadata: Metadata | None, *files: tuple[tuple[str, ...], bytes]) -> Store:
    temporary = Scratch()
    with writing(temporary.folder):
        for parts, content in files:
            path = temporary.folder.joinpath(*parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    store = Store(temporary.folder, temporary)
    store.metadata = metadata
    return store
