"""Reading, writing, checking and replacing the files of a store.

Each part of a store has a manifest: a JSON file that lists the size and CRC-32 of its `files`.
A file that differs from it, or that cannot be read, is `Damaged`.
"""

import gc
import hashlib
import json
import os
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from filelock import FileLock
from numpy.typing import DTypeLike, NDArray
from polars.exceptions import PanicException, PolarsError

from wslab._base.cache import in_memory
from wslab._base.errors import WslabError
from wslab._base.paths import atomic_writes, cache_root

ALWAYS_READ = 2**22  # bytes; files that have more between them are checked only when they change
SMALLEST_MAPPED = 2**20  # bytes; a smaller file is read, since a map holds a file open

_scratches: "weakref.WeakValueDictionary[Path, Scratch]" = weakref.WeakValueDictionary()


class Damaged(WslabError):
    """A file of a store is missing, cut short or changed."""

    def __init__(self, path: Path, how: str = "is damaged") -> None:
        super().__init__(path, how)
        self.path, self.how = path, how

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
    except (ValueError, LookupError, TypeError, PolarsError, PanicException):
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


class Scratch:
    """A temporary folder that lasts as long as this object."""

    def __init__(self, parent: Path | None = None) -> None:
        with writing(parent or Path(tempfile.gettempdir())):
            self.folder = Path(tempfile.mkdtemp(prefix="wslab-", dir=parent))
        self._maps: dict[Path, NDArray[Any]] = {}
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        _scratches[self.folder] = self

    def mapped(self, path: Path, dtype: DTypeLike) -> NDArray[Any]:
        """Windows will not remove a mapped file. So this maps a copy, which goes with its map."""
        if path not in self._maps:
            with writing(self.folder), tempfile.TemporaryFile(dir=self.folder.parent) as copy:
                with path.open("rb") as file:
                    shutil.copyfileobj(file, copy)
                self._maps[path] = np.asarray(np.memmap(copy, dtype, mode="r"))
        return self._maps[path]


def open_array(path: Path, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only array on a file."""
    with reading(path):
        if path.stat().st_size < SMALLEST_MAPPED:
            return np.frombuffer(path.read_bytes(), dtype)
        if scratch := next(filter(None, map(_scratches.get, path.parents)), None):
            return scratch.mapped(path, dtype)
        return np.asarray(np.memmap(path, dtype, mode="r"))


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


def checksums(folder: Path, files: Iterable[Path]) -> dict[str, list[int]]:
    """Each file's size and CRC-32, by its path in the folder."""
    return {f.relative_to(folder).as_posix(): [f.stat().st_size, _crc(f)] for f in files}


def write_table(table: pl.DataFrame, path: Path) -> None:
    """With its manifest in a `.json` of the same name, which covers any `.bin` of that name too."""
    with atomic_writes(path.with_suffix(".json"), path) as (sidecar, draft):
        write_frame(table, draft)
        files = checksums(path.parent, filter(Path.exists, [draft, path.with_suffix(".bin")]))
        files[path.name] = files.pop(draft.name)
        sidecar.write_text(json.dumps({"files": files}), "utf-8")


def compare(manifest: Path, files: Iterable[Path]) -> None:
    """Raise `Damaged` for the first file that differs from its manifest."""
    recorded = read_json(manifest)
    for file in files:
        with reading(manifest):
            size, crc = map(int, recorded["files"][file.relative_to(manifest.parent).as_posix()])
        require_size(file, size)
        with reading(file):
            require(_crc(file) == crc, file, "has changed since it was written")


def check_once(files: Sequence[Path], check: Callable[[], object], verify: bool = False) -> None:
    """Call `check`, unless these files are large and have passed it, and `verify` is false.

    So a large store is read once after it is made, copied or touched, and then opens at the cost
    of listing it. An empty file in the cache, named after the files' state, says that they passed.
    """
    states = []
    for file in files:
        with reading(file):
            status = file.stat()
        # A copy has other inodes, while a folder that is renamed keeps them.
        states.append((status.st_size, file.name, status.st_mtime_ns, status.st_ino))
    mark = cache_root() / "checks" / hashlib.sha256(ascii(states).encode()).hexdigest()[:24]
    if verify:  # the mark goes, so that the next opening finds any damage too
        in_memory.clear("checked")
        with suppress(OSError):
            mark.unlink()
    if sum(state[0] for state in states) <= ALWAYS_READ:
        check()
    elif verify or not os.path.exists(mark):
        in_memory.get(("checked", mark), check)  # for a cache that cannot take the mark
        with suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            crc = zlib.crc32(block, crc)
    return crc


def lock(folder: Path, timeout: float = -1) -> FileLock:
    """What is held while a store of the cache is built or removed."""
    stem = folder.name.removesuffix(".partial").removesuffix(".deleted")
    return FileLock(folder.with_name(f"{stem}.lock"), timeout=timeout)


def set_aside(folder: Path) -> Path:
    """Rename a store that is to be removed, so that half of it is never opened."""
    # Windows will not rename it while a corpus that is out of use still has its files mapped.
    in_memory.clear()
    gc.collect()
    aside = folder.with_suffix(".deleted")
    if aside != folder:
        shutil.rmtree(aside, ignore_errors=True)
        try:
            folder.rename(aside)
        except PermissionError as error:
            raise WslabError(
                f"{folder} cannot be removed ({error.strerror}); check its rights, "
                "and shut down any notebook that has this corpus open."
            ) from None
    return aside
