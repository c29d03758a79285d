"""What the cache holds, and clearing it."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from wslab._base.errors import WslabError, check_name
from wslab._base.paths import cache_folder

OTHERS = {
    "bases": "fitted reductions",
    "texts": "LSA and topic models",
    "word2vec": "trained word2vec models",
    "scores": "scores of the shared task",
    "downloads": "downloaded sets",
    "nltk_data": "copies of NLTK's data",
    "temporary": "corpora made for workers",
}


class Entry(NamedTuple):
    name: str
    what: str
    size: int
    folder: Path


def entries() -> list[Entry]:
    """The stores of corpora, and then the other kinds of thing."""
    root = cache_folder()
    stores = sorted(path for path in root.glob("corpora/*") if path.is_dir())
    others = [root / name for name in OTHERS if (root / name).is_dir()]
    return [
        Entry(folder.name, _described(folder), _size(folder), folder) for folder in stores + others
    ]


def clear(names: Iterable[str] | None) -> list[Entry]:
    """Delete some entries, or with None all. A corpus's name stands for all its stores."""
    selected = entries()
    spellings = {entry: {entry.name, entry.name.rpartition("-")[0]} - {""} for entry in selected}
    if names is not None:
        wanted = set(names)
        for name in wanted:
            check_name(name, sorted(set().union(*spellings.values())), "entry of the cache")
        selected = [entry for entry in selected if wanted & spellings[entry]]
    for entry in selected:
        stem = entry.folder.name.removesuffix(".partial").removesuffix(".deleted")
        try:
            with FileLock(entry.folder.with_name(f"{stem}.lock"), timeout=0):
                # Renamed first, so that half a store is never opened.
                doomed = entry.folder.with_name(f"{stem}.deleted")
                if doomed != entry.folder:
                    shutil.rmtree(doomed, ignore_errors=True)
                    entry.folder.rename(doomed)
                shutil.rmtree(doomed)
        except Timeout:
            raise WslabError(f"{entry.name} is being built; stop that first.") from None
        except OSError as error:
            raise WslabError(f"{entry.folder} cannot be deleted ({error.strerror}).") from None
    return selected


def _described(folder: Path) -> str:
    if folder.name in OTHERS:
        return OTHERS[folder.name]
    if folder.suffix == ".partial":
        return "unfinished: loading the corpus again resumes it"
    try:
        record = json.loads((folder / "store.json").read_bytes())
        return f"corpus {record['name']}, {record['tokens']:,} tokens"
    except (OSError, ValueError, KeyError):
        return "damaged"


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
