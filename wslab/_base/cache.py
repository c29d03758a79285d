"""Keeping what was slow to compute: one cache in memory, with one budget, and one on disk."""

import hashlib
import math
import os
import re
import sys
import weakref
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import wraps
from operator import itemgetter
from pathlib import Path
from threading import Lock, RLock
from typing import Any, ParamSpec, TypeVar
from zipfile import ZipFile

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from scipy import sparse

from wslab._base import memory
from wslab._base.errors import WslabError, warn
from wslab._base.paths import atomic_write, cache_folder, cache_root, clear_drafts

T = TypeVar("T")
P = ParamSpec("P")
Arrays = dict[str, NDArray[Any]]
Key = tuple[Hashable, ...]

FORMAT = 2  # part of each key on disk: raise it when a cached computation changes
BYTES_ON_DISK = 4_000_000_000  # for each kind of value
SAVED = re.compile(r"(?:[0-9a-f]{16}-)?[0-9a-f]{24}\.npz")  # the store's fingerprint, and the key
SHARE_OF_MEMORY = 1 / 4
SMALL, SHARE_FOR_SMALL = 1 / 20, 1 / 4  # of the cache: a small value, and all that are spared
BYTES_PER_ENTRY = 1_000  # its key and bookkeeping
BYTES_PER_STRING = 64


class MemoryCache:
    """Values by key. Past the budget the least recently used go, but the newest always stays.

    Small values have a share to themselves, or each large count would push out what took the
    last one to make. A value also goes when an object in its key does, such as its corpus.
    """

    def __init__(self) -> None:
        # Each holds values with their sizes. The budget may change, so `get` does the evicting.
        self._small, self._large = self._parts = [
            LRUCache[Key, tuple[Any, int]](math.inf, itemgetter(1)) for _ in range(2)
        ]
        self._orphans: list[Key] = []
        self._lock = Lock()
        self._computing: weakref.WeakValueDictionary[Key, Any] = weakref.WeakValueDictionary()

    def __contains__(self, key: Key) -> bool:
        return any(_weak(key) in part for part in self._parts)

    @property
    def size(self) -> float:
        return self._small.currsize + self._large.currsize

    def get(self, key: Key, compute: Callable[[], T]) -> T:
        """The value under `key`, computed if it is not there."""
        weak = _weak(key)
        with self._lock:
            turn = self._computing.setdefault(weak, RLock())
        with turn:  # a second thread waits for the first one's value
            with self._lock:
                if entry := self._small.get(weak) or self._large.get(weak):
                    return entry[0]
            value = compute()
            self._add(key, value)
            return value

    def clear(self, kind: str | None = None) -> None:
        """Forget everything, or the values whose keys start with `kind`."""
        with self._lock:
            for part in self._parts:
                for key in [key for key in part if kind in (None, key[0])]:
                    del part[key]

    def _add(self, key: Key, value: object) -> None:
        def orphaned(_: object) -> None:  # the collector may call this under our own lock
            self._orphans.append(weak)

        weak: Key = _weak(key, orphaned)
        size = BYTES_PER_ENTRY + size_of((weak, value))
        budget = memory.budget() * SHARE_OF_MEMORY
        with self._lock:
            while self._orphans:
                orphan = self._orphans.pop()
                self._small.pop(orphan, None) or self._large.pop(orphan, None)
            while self.size + size > budget and (part := self._first_to_go(budget)):
                part.popitem()
            (self._small if size <= SMALL * budget else self._large)[weak] = value, size

    def _first_to_go(self, budget: float) -> LRUCache[Key, tuple[Any, int]]:
        return self._small if self._small.currsize > SHARE_FOR_SMALL * budget else self._large


in_memory = MemoryCache()
_told: set[Path] = set()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """A decorator that keeps a function's values in the memory cache, by its arguments."""

    @wraps(function)
    def through_cache(*arguments: P.args, **options: P.kwargs) -> T:
        key = (through_cache, *arguments, *options.items())
        return in_memory.get(key, lambda: function(*arguments, **options))

    return through_cache


def on_disk(kind: str, key: str, compute: Callable[[], Arrays], store: Any = None) -> Arrays:
    """Named arrays from memory or the cache folder `kind`, computed and saved if need be.

    They are cleared with the `store` that they come from. If that is temporary, they are not saved.
    """
    if store and store.temporary:
        return in_memory.get((kind, key), compute)
    digest = hashlib.sha256(f"{FORMAT} {key}".encode()).hexdigest()[:24]
    name = f"{store.fingerprint}-{digest}.npz" if store else f"{digest}.npz"
    return in_memory.get((kind, key), lambda: _saved(cache_root() / kind / name, compute))


def tell_unwritable(folder: Path, cause: object) -> None:
    """Say that what is computed cannot be kept: once for the cache, or for a store outside it."""
    place = cache_root() if folder.is_relative_to(cache_root()) else folder
    if place not in _told:
        _told.add(place)
        warn(
            f"{place} cannot be written ({cause}), so new fits and parses last only until Python "
            "ends; to keep them, work on a copy that you can write to."
        )


def size_of(value: Any) -> int:
    """About how many bytes a value holds. An object of our own tells by its `nbytes`."""
    if sparse.issparse(value):
        return value.data.nbytes + value.indices.nbytes + value.indptr.nbytes
    if hasattr(value, "estimated_size") and hasattr(value, "dtypes"):  # Polars omits strings' views
        string_columns = list(map(str, value.dtypes)).count("String")
        return value.estimated_size() + 16 * len(value) * string_columns
    if hasattr(value, "columns") and hasattr(value, "dtypes"):  # a table of pandas
        return 2 * 8 * len(value) * len(value.columns)
    if isinstance(value, tuple | list) and set(map(type, value)) == {str}:
        return BYTES_PER_STRING * len(value)
    if isinstance(value, tuple | list | Mapping):
        return sum(map(size_of, value.values() if isinstance(value, Mapping) else value))
    if getattr(value, "dtype", None) == np.dtype(object):
        return BYTES_PER_STRING * value.size
    return getattr(value, "nbytes", None) or sys.getsizeof(value)


def _weak(key: Key, gone: Callable[[Any], None] | None = None) -> Key:
    """An object that equals only itself can never be asked for again once it is gone."""
    return tuple(
        weakref.ref(part, gone)
        if type(part).__hash__ is object.__hash__ and hasattr(part, "__weakref__")
        else part
        for part in key
    )


def _saved(path: Path, compute: Callable[[], Arrays]) -> Arrays:
    if os.access(path, os.R_OK):
        if (saved := load_arrays(path)) is not None:
            with suppress(OSError):
                os.utime(path)  # marks it as used
            return saved
        warn(f"{path} in the cache is damaged, and is being computed again.")
    arrays = compute()
    try:
        clear_drafts(cache_folder(path.parent.name))
        with atomic_write(path) as draft:
            np.savez(draft, **arrays)  # type: ignore[arg-type]
        _evict_beside(path)
    except WslabError as error:
        tell_unwritable(path.parent, getattr(error.__context__, "strerror", "read-only"))
    return arrays


def _evict_beside(newest: Path) -> None:
    """Delete the least recently used of our files, until their folder is within its bound."""
    with suppress(OSError):  # another process may be at it too
        files = {
            file: file.stat() for file in newest.parent.iterdir() if SAVED.fullmatch(file.name)
        }
        size = 0
        for file in sorted(files, key=lambda file: -files[file].st_mtime_ns):
            size += files[file].st_size
            if size > BYTES_ON_DISK and file != newest:
                file.unlink()


def load_arrays(path: Path) -> Arrays | None:
    """The arrays of a file of the cache, or None if it is damaged."""
    try:
        # NumPy may stop short of a member's end, which is where its checksum is compared.
        with ZipFile(path) as archive:
            if archive.testzip() or any(member.comment for member in archive.infolist()):
                return None  # a comment is a damaged length, which hides the members after it
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            return dict(saved)
    except MemoryError:
        raise
    except Exception:  # a damaged zip raises errors of a dozen kinds
        return None
