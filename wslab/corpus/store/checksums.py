"""Recording what a store's files hold, and checking that they still do."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import polars as pl

from wslab._base.cache import in_memory
from wslab._base.paths import atomic_writes, cache_root
from wslab.corpus.store.disk import read_json, reading, require, require_size, write_frame

ALWAYS_READ = 2**22  # bytes; files that have more between them are checked only when they change


def record(folder: Path, files: Iterable[Path]) -> dict[str, list[int]]:
    """Each file's size and CRC-32, by its path in the folder."""
    return {f.relative_to(folder).as_posix(): [f.stat().st_size, _crc(f)] for f in files}


def write_table(table: pl.DataFrame, path: Path) -> None:
    """With its record in a `.json` of the same name, which covers any `.bin` of that name too."""
    with atomic_writes(path.with_suffix(".json"), path) as (sidecar, draft):
        write_frame(table, draft)
        files = record(path.parent, filter(Path.exists, [draft, path.with_suffix(".bin")]))
        files[path.name] = files.pop(draft.name)
        sidecar.write_text(json.dumps({"files": files}), "utf-8")


def compare(about: Path, files: Iterable[Path]) -> None:
    """Raise `Damaged` for the first file that differs from its `record`, the `files` of `about`."""
    recorded = read_json(about)
    for file in files:
        with reading(about):
            size, crc = map(int, recorded["files"][file.relative_to(about.parent).as_posix()])
        require_size(file, size)
        with reading(file):
            require(_crc(file) == crc, file, "has changed since it was written")


def check_once(files: Sequence[Path], check: Callable[[], object], verify: bool = False) -> None:
    """Call `check`, unless these very files have passed it before and `verify` is false.

    So a large store is read once after it is copied or touched, and then opens at the cost of
    listing it.
    """
    size, mark = _state(files)
    is_passed = ("passed", mark) in in_memory
    with suppress(OSError):
        is_passed |= mark.exists()
    if is_passed and not verify:
        return
    if is_passed:  # so that the next opening finds the damage too
        in_memory.clear("passed")
        with suppress(OSError):
            mark.unlink()
    check()
    _remember(size, mark)


def trust(files: Sequence[Path]) -> None:
    """Spare files that were only just recorded their first check."""
    _remember(*_state(files))


def _state(files: Sequence[Path]) -> tuple[int, Path]:
    """The files' size, and the name of the empty file that says that they have passed."""
    states = []
    for file in files:
        with reading(file):
            status = file.stat()
        # A copy has other inodes, while a folder that is renamed keeps them.
        states.append((status.st_size, file.name, status.st_mtime_ns, status.st_ino))
    digest = hashlib.sha256(ascii(states).encode()).hexdigest()[:24]
    return sum(state[0] for state in states), cache_root() / "checks" / digest


def _remember(size: int, mark: Path) -> None:
    if size > ALWAYS_READ:
        in_memory.get(("passed", mark), bool)
        with suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()


def _crc(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            crc = zlib.crc32(block, crc)
    return crc
