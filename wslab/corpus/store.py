"""A corpus on disk: its text in shards, its structure, and its layers."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from wslab._base.cache import cached
from wslab._base.errors import WslabError
from wslab._base.paths import cache_folder
from wslab.corpus.disk import open_array, read_frame
from wslab.corpus.layer import Layer

FORMAT = 1
BLOCK = 1_000


def shard_folder(store: Path, number: int) -> Path:
    return store / "shards" / f"{number:06}"


class Store:
    """Paragraphs, documents and blocks are given in sentence numbers, which all layers share."""

    def __init__(self, folder: Path, temporary: TemporaryDirectory[str] | None = None) -> None:
        self.folder = folder
        self.temporary = temporary  # held so that the files last as long as the store
        try:
            self.about = json.loads((folder / "store.json").read_text("utf-8"))
            if self.about["format"] > FORMAT:
                raise WslabError(
                    f"A newer wslab made the store {folder}; upgrade wslab to open it."
                )
            self.layer = Layer(folder / "layers" / "word")
            self.paragraph_starts = open_array(folder / "paragraphs.bin", "<i8")
            self.document_starts = open_array(folder / "documents.bin", "<i8")
            is_intact = len(self.layer.words) == len(self.layer.positions) == self.about["tokens"]
        except WslabError:
            raise
        except (OSError, ValueError, KeyError):
            is_intact = False
        if not is_intact:
            raise WslabError(f"The store {folder} is damaged; delete that folder to build it anew.")
        self.fingerprint: str = self.about["fingerprint"]
        self.shard_starts = np.array(self.about["shard_starts"])
        self.annotations: dict[str | None, Any] = {}  # by model, as they are opened
        self.sentence_count = len(self.layer.sentence_starts) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the folder's path. A store that will vanish takes its files along."""
        if self.temporary is None or self.folder.is_relative_to(cache_folder()):
            return _reopened, (self.folder, self.fingerprint)
        files = sorted(filter(Path.is_file, self.folder.rglob("*")))
        return _unpacked, tuple((f.relative_to(self.folder).parts, f.read_bytes()) for f in files)

    @cached_property
    def documents(self) -> pd.DataFrame:
        """Each document's title and genre."""
        shards = (shard_folder(self.folder, n) for n in range(len(self.shard_starts) - 1))
        table = pl.concat(read_frame(shard / "documents.parquet") for shard in shards)
        return pd.DataFrame({name: table[name].to_numpy() for name in ("title", "genre")})

    def fully_parsed_by(self) -> list[str]:
        """The annotations that are complete, and so change the scores that a cache may hold."""
        return sorted(marker.parts[-3] for marker in self.folder.glob("annotation/*/full/done"))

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
            folder = shard_folder(self.folder, shard)
            offsets = open_array(folder / "offsets.bin", "<i8")
            with (folder / "text.bin").open("rb") as file:
                for i in np.flatnonzero(shards == shard):
                    local = wanted[i] - self.shard_starts[shard]
                    file.seek(offsets[local])
                    texts[i] = file.read(offsets[local + 1] - offsets[local]).decode()
        return texts


@cached
def _reopened(folder: Path, fingerprint: str) -> Store:
    return Store(folder)


@cached
def _unpacked(*files: tuple[tuple[str, ...], bytes]) -> Store:
    temporary = TemporaryDirectory(prefix="wslab-", ignore_cleanup_errors=True)
    for parts, content in files:
        path = Path(temporary.name, *parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return Store(Path(temporary.name), temporary)
