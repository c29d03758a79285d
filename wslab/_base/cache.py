"""Keeping what was slow to compute."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock, RLock
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from wslab._base import memory
from wslab._base.paths import cache_folder
from wslab.io.files import replacing

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]

FORMAT = 2  # part of each key: raise it when a cached computation changes


class Recent(Generic[T]):
    """The most recently used values, up to a number of bytes that scales with the memory setting.

    The newest always stays.
    """

    def __init__(self, most_bytes: int, size: Callable[[T], int]) -> None:
        self._most, self._size = most_bytes, size
        self._kept: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = Lock()
        self._turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            turn = self._turns.setdefault(key, RLock())
        with turn:  # a second thread waits for the first one's value
            with self._lock:
                if key in self._kept:
                    self._kept.move_to_end(key)
                    return self._kept[key][0]
            value = compute()
            most = self._most * memory.budget() / memory.USUAL
            with self._lock:
                self._kept[key] = value, self._size(value)
                while len(self._kept) > 1 and sum(n for _, n in self._kept.values()) > most:
                    self._kept.popitem(last=False)
            return value

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()


def on_disk(kind: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """Named arrays from the cache folder `kind`, computed and saved if they are not there."""
    digest = hashlib.sha256(f"{FORMAT} {key}".encode()).hexdigest()[:24]
    path = cache_folder(kind) / f"{digest}.npz"
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            return dict(saved)
    except (FileNotFoundError, BadZipFile, EOFError, ValueError):
        arrays = compute()
    with replacing(path) as draft:
        np.savez(draft, **arrays)  # type: ignore[arg-type]
    return arrays
