"""Opening a corpus's store: building it if it is new, and mending it if it is damaged."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from wslab._base.errors import WslabError, warn
from wslab._base.parallel import Executor
from wslab._base.paths import cache_folder, clear_drafts
from wslab.corpus import folders
from wslab.corpus.annotation import damage
from wslab.corpus.disk import Damaged, writing
from wslab.corpus.document import Document
from wslab.corpus.encoder import encode
from wslab.corpus.maps import Scratch
from wslab.corpus.store import Store
from wslab.corpus.tokenising import Tokenising

Read = Callable[[], Iterable[Document]]


class Source(NamedTuple):
    """What a store is made from. Its `origin`, the paths and options, outlasts an edit."""

    name: str
    read: Read
    tokenising: Tokenising
    origin: str


def open_or_build(source: Source, folder: Path, earlier: Path, executor: Executor = None) -> Store:
    """The store in `folder` of the cache, which one process builds or mends while others wait.

    `earlier` is where the first rules for words put it. That store stays in use if it is alike.
    """
    alike = earlier / f"same-as-{folder.name}"
    in_use = earlier if os.path.exists(alike) else folder
    store, found = _inspect(in_use, source.tokenising)
    if store and not found:
        for part in store.folder.glob("annotation/*/*/"):
            clear_drafts(part)
        return store
    try:
        with folders.lock(folder):
            if os.path.exists(earlier) and not os.path.exists(alike) and not folder.exists():
                _upgrade(source, folder, alike, executor)
            return _mended(source, earlier if os.path.exists(alike) else folder, executor)
    except OSError as error:
        fault = f"is damaged ({found[0].within(in_use)}), and " if found else ""
        problem = (
            f"The store of {source.name} {fault}cannot be written in {folder.parent} "
            f"({error.strerror or error})"
        )
    store, found = _inspect(earlier, source.tokenising)
    if not store or found:
        raise WslabError(f"{problem}; make room or move WSLAB_CACHE, and load it again.")
    warn(f"{problem}, so an earlier wslab's is used. It may keep look-alike spellings apart.")
    return store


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


def _upgrade(source: Source, folder: Path, alike: Path, executor: Executor) -> None:
    """Encode by today's rules, and either mark the earlier store as alike or keep both."""
    earlier, new = alike.parent, _build(source, folder, executor)
    if folders.are_alike(earlier, new):
        alike.touch()
        folders.remove(new)
        return
    folders.carry_parses(earlier, new)
    folders.replace_store(folder, new)
    if _inspect(earlier)[0]:
        warn(
            f"The words of {source.name} differ a little from those in its earlier store, so it has"
            f" a new fingerprint. To go on with the earlier one, load {str(earlier)!r}."
        )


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
    return partial
