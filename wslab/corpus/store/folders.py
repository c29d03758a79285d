"""Removing and replacing a store's folder, so that half a store is never opened."""

import shutil
from pathlib import Path

from filelock import FileLock

from wslab._base.errors import WslabError
from wslab.corpus.store import maps


def lock(folder: Path, timeout: float = -1) -> FileLock:
    """What is held while a store of the cache is built, mended or removed."""
    stem = folder.name.removesuffix(".partial").removesuffix(".deleted")
    return FileLock(folder.with_name(f"{stem}.lock"), timeout=timeout)


def remove(folder: Path) -> None:
    shutil.rmtree(_set_aside(folder))


def replace_store(folder: Path, new: Path) -> None:
    """Put the finished store `new` in the place of `folder`. The caller holds its `lock`.

    The old store may be damaged, or open in this process.
    """
    maps.release(new)
    if not folder.exists():
        new.rename(folder)
        return
    old = _set_aside(folder)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def _set_aside(folder: Path) -> Path:
    maps.release(folder)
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
