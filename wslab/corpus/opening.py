"""Opening a corpus's store, and building it if it is new or damaged."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from wslab._base.errors import WslabError, warn
from wslab._base.parallel import Executor
from wslab._base.paths import cache_folder
from wslab.corpus.annotation import parses
from wslab.corpus.document import Document
from wslab.corpus.store import disk
from wslab.corpus.store.encoder import encode
from wslab.corpus.store.store import Store
from wslab.corpus.store.tokenising import Tokenising


def inspect(
    folder: Path, tokenising: Tokenising | None = None, verify: bool = False
) -> tuple[Store | None, str]:
    """The store if all of it is sound, or else what is damaged. To `verify` is to read it all."""
    try:
        store = Store(folder, verify=verify, tokenising=tokenising)
        parses.check_annotation(store, verify)
    except disk.Damaged as error:
        fault = f"{error.path.relative_to(folder).as_posix()} {error.how}"
        return None, fault if os.path.exists(folder) else ""
    return store, ""


def open_or_build(
    folder: Path, name: str, tokenising: Tokenising, encode_into: Callable[[Path], None]
) -> Store:
    """The store in `folder` of the cache, which one process builds while any others wait."""
    store, fault = inspect(folder, tokenising)
    if store:
        return store
    try:
        with disk.lock(folder):
            store, fault = inspect(folder, tokenising)
            if not store:
                _build(folder, encode_into)
    except OSError as error:
        fault = fault and f"is damaged ({fault}), and "
        raise WslabError(
            f"The store of {name} {fault}cannot be written in {folder.parent} "
            f"({error.strerror or error}); make room or move WSLAB_CACHE, and load it again."
        ) from None
    if fault:
        warn(f"The cached store of {name} was damaged ({fault}), and is mended.")
    return store or Store(folder, tokenising=tokenising)


def open_own(folder: Path) -> Store:
    """A store that the user named. We have no text to build it from, and delete nothing of it."""
    store, fault = inspect(folder)
    if not store:
        raise WslabError(
            f"The store {folder} is damaged: {fault}; "
            "copy the store again, or load the corpus's own files."
        )
    return store


def temporary_store(
    documents: Iterable[Document], tokenising: Tokenising, executor: Executor = None
) -> Store:
    """A store that lasts as long as it is used. Workers can reach it only in the cache."""
    temporary = disk.Scratch(None if executor is None else cache_folder("temporary"))
    with disk.writing(temporary.folder.parent):
        encode(documents, temporary.folder, "texts", tokenising, executor)
    return Store(temporary.folder, temporary, tokenising=tokenising)


def _build(folder: Path, encode_into: Callable[[Path], None]) -> None:
    """Encode a store beside `folder`, and put it in its place when it is whole."""
    partial = folder.with_name(folder.name + ".partial")
    for stale in ("layers", "annotation"):
        shutil.rmtree(partial / stale, ignore_errors=True)
    try:
        encode_into(partial)
    except WslabError:  # the files must change, and this store's name with them
        shutil.rmtree(partial, ignore_errors=True)
        raise
    if disk.read_json(partial / "store.json")["annotated"]:
        parses.keep_given(Store(partial))
    # Parsing takes hours, so a store that is damaged, or whose files were saved again, hands it on.
    for old in folder.parent.glob(folder.name.rpartition("-")[0] + "-" + "[0-9a-f]" * 16):
        if (old / "annotation").exists() and _have_same_sentences(old, partial):
            parses.copy_parses(old, partial)
    if folder.exists():
        disk.set_aside(folder)
    partial.rename(folder)
    shutil.rmtree(folder.with_suffix(".deleted"), ignore_errors=True)


def _have_same_sentences(old: Path, new: Path) -> bool:
    """By their records or by their texts, since either may be the damaged file."""
    with suppress(disk.Damaged, KeyError):
        before, after = (disk.read_json(store / "store.json") for store in (old, new))
        if all(before[key] == after[key] for key in ("shard_starts", "fingerprint")):
            return True
    names = {path.relative_to(s) for s in (old, new) for path in s.glob("shards/*/*.bin")}
    return len(filecmp.cmpfiles(old, new, list(names), shallow=False)[0]) == len(names)
