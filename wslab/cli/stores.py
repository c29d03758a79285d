"""What the cache holds, verifying it, and clearing it.

`WSLAB_CACHE` may be a folder with other things in it. So nothing is listed or deleted for lying
there, but only if it has a name that wslab gives.
"""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import Timeout

from wslab._base.cache import SAVED, load_arrays
from wslab._base.errors import WslabError, check_name
from wslab._base.paths import abandoned_drafts, cache_folder
from wslab.corpus.opening import inspect
from wslab.corpus.store import disk
from wslab.corpus.store.store import is_store
from wslab.io import downloads, nltk_data

OLD = "old"  # to `clear`: outdated stores, and what killed jobs left
STORE = r"[A-Za-z0-9-]+-[0-9a-f]{16}(\.partial|\.deleted)?"
# Each other folder of the cache, what it holds, and the names that wslab gives in it.
OTHERS = {
    "bases": ("fitted reductions", SAVED.pattern),
    "texts": ("LSA and topic models", SAVED.pattern),
    "word2vec": ("trained word2vec models", SAVED.pattern),
    "scores": ("scores of the shared task", SAVED.pattern),
    "front": ("the book's front page", SAVED.pattern),
    "downloads": ("downloaded sets", re.escape(downloads.UNFINISHED)),
    "nltk_data": ("copies of NLTK's data", nltk_data.COPY_FORMAT),
    "temporary": ("corpora made for workers", r"wslab-\w{8}"),
    "prepared": ("notes of an earlier `wslab prepare`", r".+-[0-9a-f]{16}\.json"),
    "checks": ("which stores were found sound", r"[0-9a-f]{24}"),
}


class Entry(NamedTuple):
    name: str
    what: str
    paths: list[Path]  # all that wslab made of it
    old: list[Path]  # what `--clear old` deletes
    size: int


def entries() -> list[Entry]:
    """The stores of corpora, and then the other kinds of thing."""
    records = {folder: _record(folder) for folder in _made("corpora", STORE)}
    by_age = sorted(records, key=lambda folder: records[folder].get("made", 0))
    newest = {records[folder].get("source") or folder: folder for folder in by_age}
    listed = []
    for folder, record in records.items():
        is_old = folder not in newest.values() or folder.suffix == ".deleted"
        drafts = [d for part in folder.glob("annotation/*/*/") for d in abandoned_drafts(part)]
        what = "corpus {name}, {tokens:,} tokens".format(**record) if record else "damaged"
        what = "unfinished" if folder.suffix else what
        listed.append(_entry(folder.name, what, [folder], [folder] if is_old else drafts))
    for name, (what, pattern) in OTHERS.items():
        drafts = list(abandoned_drafts(cache_folder() / name))
        if paths := _made(name, pattern) + drafts:
            listed.append(_entry(name, what, paths, drafts))
    return listed


def clear(names: Iterable[str] | None) -> list[Entry]:
    """Delete some entries, or with None all. A corpus's name stands for all its stores."""
    listed = entries()
    known = {name for entry in listed for name in _spellings(entry)}
    wanted = known if names is None else set(names)
    for name in wanted:
        check_name(name, sorted({*known, *OTHERS, OLD}), "entry of the cache")
    # A corpus may be called "old" too, and then goes by its full name.
    doomed = {
        path
        for entry in listed
        for path in (entry.paths if wanted & _spellings(entry) - {OLD} else [])
        + (entry.old if OLD in wanted else [])
    }
    # Fits go with the last store that has their fingerprint.
    stores = {folder: _record(folder).get("fingerprint") for folder in _made("corpora", STORE)}
    gone = set(stores.values()) - {stores[folder] for folder in stores.keys() - doomed}
    doomed |= {p for entry in listed for p in entry.paths if p.name.partition("-")[0] in gone}
    parts = ((entry, [*doomed & {*entry.paths, *entry.old}]) for entry in listed)
    deleted = [_entry(entry.name, entry.what, paths, []) for entry, paths in parts if paths]
    for path in sorted(doomed):
        _delete(path)
    return deleted


def _made(kind: str, pattern: str) -> list[Path]:
    """What wslab made in a folder of the cache."""
    folder = cache_folder() / kind
    paths = [path for path in sorted(folder.glob("*")) if re.fullmatch(pattern, path.name)]
    if kind == "downloads":
        pins = [pin for pins in downloads.sets().values() for pin in pins]
        paths += [folder / pin.file for pin in pins if downloads.is_intact(folder / pin.file, pin)]
        paths += [folder / f"{pin.file}.part" for pin in pins]
    signs = {
        "corpora": ("store.json", "shards/000000"),
        "temporary": ("store.json", "shards/000000"),
        "nltk_data": ("corpora", "taggers"),
    }.get(kind, [""])
    return [
        path
        for path in paths
        if not path.is_symlink()
        and (path.suffix in (".partial", ".deleted") or any((path / s).exists() for s in signs))
    ]


def _entry(name: str, what: str, paths: list[Path], old: list[Path]) -> Entry:
    if old:
        what += f"; {'outdated' if old[0].is_dir() else 'with killed saves'}: --clear {OLD}"
    size = sum(_size(file) for path in paths for file in [path, *path.rglob("*")])
    return Entry(name, what, paths, old, size)


def _spellings(entry: Entry) -> set[str]:
    return {entry.name, entry.name.rpartition("-")[0] or entry.name}


def _delete(path: Path) -> None:
    try:
        if path.parent.name == "corpora" and path.is_dir():
            with disk.lock(path, timeout=0):
                shutil.rmtree(disk.set_aside(path))
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except Timeout:
        raise WslabError(f"{path.name} is being built; stop that first.") from None
    except OSError as error:
        raise WslabError(f"{path} cannot be deleted ({error.strerror}).") from None


def report(stores: Iterable[Path] = ()) -> bool:
    """Read all of some stores, or else of the cache; print any damage, and say if all is sound."""
    own = [folder.expanduser().resolve() for folder in stores]
    is_sound = True
    for name, fault, remedy in map(_verify_own, own) if own else _verify_cache():
        print(f"DAMAGED  {name}: {fault}; {remedy}" if fault else f"ok       {name}", flush=True)
        is_sound &= not fault
    return is_sound


def _verify_own(folder: Path) -> tuple[str, str, str]:
    if not is_store(folder):
        raise WslabError(f"{folder} is not a store; name a folder that has a store.json.")
    return str(folder), inspect(folder, verify=True)[1], "copy the store again"


def _verify_cache() -> Iterator[tuple[str, str, str]]:
    for entry in entries():
        if fits := [file for file in entry.paths if SAVED.fullmatch(file.name)]:
            damaged = [f"{file.name} is damaged" for file in fits if load_arrays(file) is None]
            yield entry.name, ", ".join(damaged), "it is made again at need"
        elif entry.name not in OTHERS and "." not in entry.name:
            yield entry.name, inspect(entry.paths[0], verify=True)[1], "loading the corpus mends it"


def _record(folder: Path) -> dict[str, Any]:
    """What a finished store says of itself, or nothing if that is damaged."""
    with suppress(WslabError, OSError):
        record = disk.read_json(path := folder / "store.json")
        if not folder.suffix and "name" in record and isinstance(record.get("tokens"), int):
            return record | {"made": path.stat().st_mtime_ns}
    return {}


def _size(path: Path) -> int:
    with suppress(OSError):  # another process may have just removed it
        return path.stat().st_size * path.is_file()
    return 0
