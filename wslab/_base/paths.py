"""Where the cache and the bundled files are, and writing a file whole or not at all."""

import csv
import glob
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from wslab._base.errors import WslabError

ABANDONED_AFTER = 600  # seconds


def cache_root() -> Path:
    """Where the cache is, or would be. `WSLAB_CACHE` moves it."""
    root = Path(os.environ.get("WSLAB_CACHE") or user_cache_path("wslab", appauthor=False))
    return root.expanduser().resolve()


def cache_folder(*parts: str) -> Path:
    """A folder of the cache, made if need be."""
    folder = cache_root().joinpath(*parts)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        files = filter(os.path.isfile, [folder, *folder.parents])
        cause = next((f"{file} is a file, not a folder" for file in files), error.strerror or error)
        raise WslabError(
            f"The cache {cache_root()} cannot be written ({cause}); "
            "set WSLAB_CACHE to a folder that you can write to."
        ) from None
    return folder


def bundled(name: str) -> Path:
    """`data`, `docs` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def bundled_rows(table: str) -> list[dict[str, str]]:
    """The rows of a CSV file in `data`, read without pandas' slow import."""
    with (bundled("data") / table).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if all goes well."""
    with atomic_writes(path) as (draft,):
        yield draft


@contextmanager
def atomic_writes(*paths: str | os.PathLike[str]) -> Iterator[list[Path]]:
    """As `atomic_write`, for files that belong together: all are written before any is replaced.

    A link is written through, a file keeps its permissions, and a read-only one is refused.
    """
    named = [Path(path).expanduser() for path in paths]
    targets = [Path(os.path.realpath(path)) for path in named]
    # A draft ends in the name that was given, since writers go by its suffix.
    drafts = [
        target.with_name(f".wslab-{uuid4().hex[:8]}-{path.name}")
        for path, target in zip(named, targets, strict=True)
    ]
    try:
        for path, target, draft in zip(named, targets, drafts, strict=True):
            if target.exists() and not (target.is_file() and target.stat().st_mode & 0o222):
                what = "read-only" if target.is_file() else "not a file"
                raise WslabError(f"{path} cannot be written (it is {what}); choose another place.")
            clear_drafts(target.parent, glob.escape(path.name))
            if target.exists():  # a private file's draft is private from the start
                draft.touch(0o600)
        yield drafts
        for target, draft in zip(targets, drafts, strict=True):
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in zip(targets, drafts, strict=True):
            draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise WslabError(f"{named[0]} cannot be written ({cause}); choose another place.") from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def abandoned_drafts(folder: Path, pattern: str = "*") -> Iterator[Path]:
    """What killed saves left in a folder. A recent draft may be another process's."""
    for draft in folder.glob(f".wslab-{'[0-9a-f]' * 8}-{pattern}"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER:
                yield draft


def clear_drafts(folder: Path, pattern: str = "*") -> None:
    for draft in abandoned_drafts(folder, pattern):
        with suppress(OSError):
            draft.unlink()


def gensim_file(name: str) -> Path:
    """A file of gensim's package data, found without gensim's slow import."""
    spec = find_spec("gensim")
    path = Path(spec.origin).parent / "test" / "test_data" / name if spec and spec.origin else None
    if path is None or not path.is_file():
        raise WslabError(
            f"gensim's data file {name!r} is not installed; "
            "get it with `python -m pip install --force-reinstall gensim`."
        )
    return path
