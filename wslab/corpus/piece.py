"""One shard's tokens under ids of its own, before the shards are linked into a layer."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.arrays import starts_of
from wslab.corpus.disk import write_array, write_frame
from wslab.corpus.tokeniser import flatten


class Piece(NamedTuple):
    """Token i is `types[ids[i]]`; `lengths` are the sentences'. Two types may be spelt alike."""

    types: pl.Series
    ids: NDArray[np.uint32]
    lengths: NDArray[np.integer]

    @classmethod
    def of(cls, sentences: pl.Series) -> "Piece":
        """From a list of tokens for each sentence."""
        tokens = flatten(sentences).cast(pl.Categorical(pl.Categories.random()))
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

    def spelt(self, function: Callable[[pl.Series], pl.Series]) -> "Piece":
        return self._replace(types=function(self.types))

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        counts = np.bincount(self.ids, minlength=len(self.types))
        table = pl.DataFrame({"word": self.types, "count": counts})
        write_frame(table, folder / "types.parquet", compression="uncompressed", statistics=False)
        write_array(self.ids, folder / "ids.bin", "<u4")
        write_array(self.lengths, folder / "lengths.bin", "<u4")
