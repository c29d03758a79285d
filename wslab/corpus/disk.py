"""The arrays and tables of a store, as files."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray


def open_array(path: Path, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only array on a file. Small ones are read, since a map holds a file open."""
    if path.stat().st_size >= 2**20:
        return np.asarray(np.memmap(path, dtype, mode="r"))
    return np.frombuffer(path.read_bytes(), dtype)


def write_array(array: NDArray[Any], path: Path, dtype: DTypeLike) -> None:
    # Python does all the writing, so that a full disk is always an OSError.
    path.write_bytes(np.ascontiguousarray(array, dtype).data)


def read_frame(path: Path) -> pl.DataFrame:
    with path.open("rb") as file:  # Polars would take brackets in a path for a pattern
        return pl.read_parquet(file)


def write_frame(table: pl.DataFrame, path: Path, **options: Any) -> None:
    table.write_parquet(content := BytesIO(), **options)
    path.write_bytes(content.getbuffer())
