"""Which files are mapped into memory. Windows will not rename or remove those, or their folders."""

import atexit
import gc
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wslab._base.cache import in_memory

SMALLEST = 2**20  # bytes; a smaller file is read, since a map holds a file open

_maps: weakref.WeakValueDictionary[tuple[Path, int], Any] = weakref.WeakValueDictionary()
_held: dict[object, dict[Path, NDArray[Any]]] = {}
_scratch: set[Path] = set()
_unused: set[Path] = set()  # scratch folders that wait for their last map to go


def mapped(path: Path, dtype: DTypeLike) -> NDArray[Any]:
    if path.stat().st_size < SMALLEST:
        return np.frombuffer(path.read_bytes(), dtype)
    array = np.memmap(path, dtype, mode="r")
    _maps[path, id(array)] = array
    return np.asarray(array)


def held_by(owner: object) -> dict[Path, NDArray[Any]]:
    """Where an object keeps its arrays, so that `release` can take them away."""
    arrays = _held[key := object()] = {}
    weakref.finalize(owner, _held.pop, key)
    return arrays


def release(folder: Path) -> None:
    """Let go of this process's maps in a folder. Their owners open them again at need."""
    if _drop(folder):
        gc.collect()
    if _drop(folder):
        in_memory.clear()  # a cached value may be a slice of one
        gc.collect()


def _drop(folder: Path) -> bool:
    """Take the maps from their owners, and say whether one is still in use."""
    for arrays in _held.copy().values():
        for path, array in arrays.copy().items():
            if isinstance(array.base, np.memmap) and folder in path.parents:
                arrays.pop(path, None)
    return any(folder in path.parents for path, _ in _maps.copy())


class Scratch:
    """A temporary folder that lasts as long as this object, and as any map of its files."""

    def __init__(self, parent: Path | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="wslab-", dir=parent))
        _scratch.add(self.folder)
        self.remove = weakref.finalize(self, _remove, self.folder)


def _remove(folder: Path) -> None:
    _unused.add(folder)
    for unused in _unused.copy():
        if not _drop(unused):
            _unused.discard(unused)
            _scratch.discard(unused)
            shutil.rmtree(unused, ignore_errors=True)


@atexit.register
def _remove_all() -> None:
    for folder in _scratch.copy():
        release(folder)
        _remove(folder)
