"""The arrays and tables of a store, as files. One that is not as it should be is `Damaged`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

from wslab._base.errors import WslabError
from wslab.corpus.store import maps


class Damaged(WslabError):
    """A file of a store is missing, cut short or changed."""

    def __init__(self, path: Path, how: str = "is damaged") -> None:
        super().__init__(path, how)
        self.path, self.how = path, how

    def within(self, store: Path) -> str:
        return f"{self.path.relative_to(store).as_posix()} {self.how}"

    def __str__(self) -> str:
        return (
            f"{self.path} {self.how}, so the store is damaged or was cleared from the cache; "
            "load the corpus again."
        )


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blame this file for whatever goes wrong in making sense of it."""
    try:
        yield
    except WslabError:
        raise
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise Damaged(path, "is missing") from None
    except OSError as error:
        if error.errno is None:  # Polars, on bytes that it cannot unpack
            raise Damaged(path) from None
        raise WslabError(f"{path} cannot be read ({error.strerror}); check its rights.") from None
    except (ValueError, LookupError, TypeError, pl.exceptions.PolarsError):
        raise Damaged(path) from None
    except pl.exceptions.PanicException:  # which is no Exception
        raise Damaged(path) from None


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Name the cause if the disk is full or closed to us."""
    try:
        yield
    except OSError as error:
        raise WslabError(
            f"{folder} cannot be written ({error.strerror or error}); make room, and try again."
        ) from None


def require(holds: object, path: Path, how: str = "is damaged") -> None:
    if not holds:
        raise Damaged(path, how)


def require_size(path: Path, size: int) -> None:
    with reading(path):
        found = path.stat().st_size
    require(found == size, path, f"has {found:,} bytes instead of {size:,}")


def open_array(path: Path, dtype: DTypeLike, length: int | None = None) -> NDArray[Any]:
    """A read-only array on a file, which must have `length` items if that is given."""
    if length is not None:
        require_size(path, length * np.dtype(dtype).itemsize)
    with reading(path):
        return maps.mapped(path, dtype)


def write_array(array: NDArray[Any], path: Path, dtype: DTypeLike) -> None:
    # Python does all the writing, so that a full disk is always an OSError.
    path.write_bytes(np.ascontiguousarray(array, dtype).data)


def read_json(path: Path) -> dict[str, Any]:
    with reading(path):
        return dict(json.loads(path.read_bytes()))


def read_frame(path: Path) -> pl.DataFrame:
    # Given the path, Polars would map the file, and take brackets in its name for a pattern.
    with reading(path):
        return pl.read_parquet(path.read_bytes())


def write_frame(table: pl.DataFrame, path: Path, **options: Any) -> None:
    table.write_parquet(content := BytesIO(), **options)
    path.write_bytes(content.getbuffer())
