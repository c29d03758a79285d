"""Opening a corpus's store: building it if it is new, and mending it if it is damaged."""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from wslab._base.errors import WslabError, warn
from wslab._base.parallel import Executor
from wslab._base.paths import cache_folder, clear_drafts
from wslab.corpus.annotation import damage
from wslab.corpus.document import Document
from wslab.corpus.encoder import encode
from wslab.corpus.store import folders
from wslab.corpus.store.disk import Damaged, read_json, writing
from wslab.corpus.store.maps import Scratch
from wslab.corpus.store.store import Store
from wslab.corpus.store.tokenising import Tokenising

Read = Callable[[], Iterable[Document]]


class Source(NamedTuple):
    """What a store is made from. Its `origin`, the paths and options, outlasts an edit."""

    name: str
    read: Read
    tokenising: Tokenising
    origin: str


def open_or_build(source: Source, folder: Path, executor: Executor = None) -> Store:
    """The store in `folder` of the cache, which one process builds or mends while others wait."""
    store, found = _inspect(folder, source.tokenising)
    if store and not found:
        for part in store.folder.glob("annotation/*/*/"):
            clear_drafts(part)
        return store
    try:
        with folders.lock(folder):
            return _mended(source, folder, executor)
    except OSError as error:
        fault = f"is damaged ({found[0].within(folder)}), and " if found else ""
        raise WslabError(
            f"The store of {source.name} {fault}cannot be written in {folder.parent} "
            f"({error.strerror or error}); make room or move WSLAB_CACHE, and load it again."
        ) from None


def open_own(folder: Path) -> Store:
    """A store that the user named. We have no text to mend it from, and delete nothing of it."""
    store, found = _inspect(folder)
    if store and not found:
        return store
    raise WslabError(
        f"The store {folder} is damaged: {found[0].within(folder)}; "
        "copy the store again, or load the corpus's own files."
    )


def temporary_store(
    documents: Iterable[Document], tokenising: Tokenising, executor: Executor = None
) -> Store:
    """A store that lasts as long as it is used. Workers can reach it only in the cache."""
    parent = Path(gettempdir()) if executor is None else cache_folder("temporary")
    with writing(parent):
        temporary = Scratch(parent)
        try:
            encode(documents, temporary.folder, "texts", tokenising, executor)
        except BaseException:
            temporary.remove()
            raise
    return Store(temporary.folder, temporary, tokenising=tokenising)


def _inspect(
    folder: Path, tokenising: Tokenising | None = None
) -> tuple[Store | None, list[Damaged]]:
    """The store if its text and words are sound, and whatever is damaged."""
    if not os.path.exists(folder):
        return None, []
    try:
        store = Store(folder, tokenising=tokenising)
    except Damaged as error:
        return None, [Damaged(error.path, error.how)]  # with no traceback to keep its maps open
    return store, damage.damage_in(store)


def _mended(source: Source, folder: Path, executor: Executor) -> Store:
    store, found = _inspect(folder, source.tokenising)
    to_discard = found
    if not store or any(damage.is_given(error.path) for error in found):
        folders.replace_store(folder, _build(source, folder, executor))
        store = Store(folder, tokenising=source.tokenising)
        to_discard = damage.damage_in(store)  # among the parses that were kept
    for error in to_discard:
        damage.discard(error.path)
    if found:
        fault = found[0].within(folder)
        warn(f"The cached store of {source.name} was damaged ({fault}), and is mended.")
    return store


def _build(source: Source, folder: Path, executor: Executor) -> Path:
    """Encode a store beside `folder`. The caller holds the lock."""
    partial = folder.with_name(folder.name + ".partial")
    for stale in ("layers", "annotation"):
        shutil.rmtree(partial / stale, ignore_errors=True)
    try:
        encode(source.read(), partial, source.name, source.tokenising, executor, source.origin)
    except WslabError:  # the files must change, and this store's name with them
        shutil.rmtree(partial, ignore_errors=True)
        raise
    # A file that is saved again, or read by other rules, has a new store with the same name.
    others = folder.parent.glob(folder.name.rpartition("-")[0] + "-" + "[0-9a-f]" * 16)
    for old in sorted(others, key=lambda old: old != folder):
        _keep_parses(old, partial, and_lemmas=old == folder)
    return partial


def _keep_parses(old: Path, new: Path, and_lemmas: bool) -> None:
    """Parsing takes hours, and depends on nothing but the sentences and the model."""
    derived = [] if and_lemmas else ["form*", "*lemma*"]
    passed_over = shutil.ignore_patterns(".*", "*.lock", "*.partial", "*.deleted", *derived)
    for edition in old.glob("annotation/*/"):
        copy = new / "annotation" / edition.name
        is_further = (edition / "full/done").exists() and not (copy / "full/done").exists()
        is_wanted = edition.name != damage.GIVEN and (is_further or not copy.exists())
        if is_wanted and _have_same_sentences(old, new):
            shutil.copytree(edition, copy, ignore=passed_over, dirs_exist_ok=True)


def _have_same_sentences(old: Path, new: Path) -> bool:
    """By their records or by their texts, since either may be the damaged file."""
    with suppress(Damaged, KeyError):
        before, after = (read_json(store / "store.json") for store in (old, new))
        if all(before[key] == after[key] for key in ("shard_starts", "fingerprint")):
            return True
    names = {path.relative_to(s) for s in (old, new) for path in s.glob("shards/*/*.bin")}
    return len(filecmp.cmpfiles(old, new, list(names), shallow=False)[0]) == len(names)
