"""What the cache holds, verifying it, and clearing it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import Timeout

from wslab._base.cache import load_arrays
from wslab._base.errors import WslabError, check_name
from wslab._base.paths import abandoned_drafts, cache_folder, clear_drafts
from wslab.corpus import folders
from wslab.corpus.annotation.damage import damage_in
from wslab.corpus.disk import Damaged, read_json
from wslab.corpus.store import Store, is_store

OLD = "old"  # to `clear`: outdated stores, and what killed jobs left
OTHERS = {
    "bases": "fitted reductions",
    "texts": "LSA and topic models",
    "word2vec": "trained word2vec models",
    "scores": "scores of the shared task",
    "downloads": "downloaded sets",
    "nltk_data": "copies of NLTK's data",
    "temporary": "corpora made for workers",
    "prepared": "which notebooks are prepared",
    "checks": "which stores were found sound",
}


class Entry(NamedTuple):
    name: str
    what: str
    size: int
    folder: Path
    is_old: bool = False


def entries() -> list[Entry]:
    """The stores of corpora, and then the other kinds of thing."""
    root = cache_folder()
    stores = sorted(root.glob("corpora/*/"))
    others = [root / name for name in OTHERS if (root / name).is_dir()]
    records = {folder: _record(folder) for folder in stores}
    by_age = sorted(stores, key=lambda folder: records[folder].get("made", 0))
    newest = {records[folder].get("source"): folder for folder in by_age}
    listed = []
    for folder in stores + others:
        record = records.get(folder, {})
        is_outdated = bool(record.get("source")) and newest[record["source"]] != folder
        what = _described(folder, record)
        if is_outdated:
            what += f"; outdated by a later store: --clear {OLD}"
        if drafts := [draft for part in _within(folder) for draft in abandoned_drafts(part)]:
            what += f"; killed saves left {sum(map(_size, drafts)) / 1e6:,.0f} MB: --clear {OLD}"
        size = sum(map(_size, filter(os.path.isfile, folder.rglob("*"))))
        listed.append(
            Entry(folder.name, what, size, folder, is_outdated or folder.suffix == ".deleted")
        )
    return listed


def clear(names: Iterable[str] | None) -> list[Entry]:
    """Delete some entries, or with None all. A corpus's name stands for all its stores."""
    selected = entries()
    spellings = {entry: {entry.name, entry.name.rpartition("-")[0]} - {""} for entry in selected}
    if names is not None:
        wanted, known = set(names), set().union(*spellings.values())
        for name in wanted:
            check_name(name, sorted(known | {OLD}), "entry of the cache")
        if OLD in wanted:
            wanted.remove(OLD)  # a corpus may be called so too, and then goes by its full name
            wanted |= {entry.name for entry in selected if entry.is_old}
            for part in [part for entry in selected for part in _within(entry.folder)]:
                clear_drafts(part)
        selected = [entry for entry in selected if wanted & spellings[entry]]
    for entry in selected:
        try:
            with folders.lock(entry.folder, timeout=0):
                if entry.folder.exists():
                    folders.remove(entry.folder)
        except Timeout:
            raise WslabError(f"{entry.name} is being built; stop that first.") from None
        except OSError as error:
            raise WslabError(f"{entry.folder} cannot be deleted ({error.strerror}).") from None
    return selected


def report(stores: Iterable[Path] = ()) -> bool:
    """Print what `verify` finds, and say whether all is sound."""
    is_sound = True
    for name, faults in verify(stores):
        print("\n".join(f"DAMAGED  {name}: {fault}" for fault in faults) or f"ok       {name}")
        is_sound &= not faults
    return is_sound


def verify(stores: Iterable[Path] = ()) -> Iterator[tuple[str, list[str]]]:
    """Read all of some stores, or else of the cache. Gives each one's name and its faults."""
    own = [folder.expanduser().resolve() for folder in stores]
    for folder in own:
        if not is_store(folder):
            raise WslabError(f"{folder} is not a store; name a folder that has a store.json.")
        yield str(folder), [f"{fault}; copy the store again" for fault in _faults(folder)]
    for entry in [] if own else entries():
        if entry.name in OTHERS:
            if files := sorted(entry.folder.glob("[!.]*.npz")):
                damaged = (file for file in files if load_arrays(file) is None)
                yield (
                    entry.name,
                    [f"{f.name} is damaged; it is made again at need" for f in damaged],
                )
        elif not entry.folder.suffix:
            faults = _faults(entry.folder)
            yield entry.name, [f"{fault}; loading the corpus mends it" for fault in faults]


def _faults(folder: Path) -> list[str]:
    try:
        found = damage_in(Store(folder, verify=True), verify=True)
    except Damaged as error:
        found = [error]
    return [error.within(folder) for error in found]


def _record(folder: Path) -> dict[str, Any]:
    with suppress(WslabError, OSError):
        if not folder.suffix:
            path = folder / "store.json"
            return read_json(path) | {"made": path.stat().st_mtime_ns}
    return {}


def _described(folder: Path, record: dict[str, Any]) -> str:
    if folder.name in OTHERS:
        return OTHERS[folder.name]
    if folder.suffix == ".partial":
        return "unfinished: loading the corpus again resumes it"
    if folder.suffix == ".deleted":
        return f"half deleted: --clear {OLD}"
    try:
        return f"corpus {record['name']}, {record['tokens']:,} tokens"
    except (ValueError, KeyError, TypeError):
        return "damaged"


def _within(folder: Path) -> list[Path]:
    """The folders of an entry in which files are saved one by one."""
    return [folder, *folder.glob("annotation/*/*/")]


def _size(file: Path) -> int:
    with suppress(OSError):  # another process may have just removed it
        return file.stat().st_size
    return 0
