"""NLTK's data, as wslab downloads it (zips), or as conda-forge or NLTK's downloader installs it.

A package is named as in NLTK's data folder, such as `corpora/brown` or
`taggers/universal_tagset`; a bare name is a corpus.
"""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write, cache_folder
from wslab.io import downloads
from wslab.io.files import UNREADABLE

COPY_FORMAT = "v1"


def search_path() -> list[Path]:
    """Where NLTK looks for data, in its order, worked out without its slow import."""
    folders = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    folders += [os.path.join(sys.prefix, part, "nltk_data") for part in ("", "share", "lib")]
    if os.name == "nt":
        folders.append(os.path.join(os.environ.get("APPDATA", "C:\\"), "nltk_data"))
        folders += [rf"{drive}:\nltk_data" for drive in "CDE"]
    else:
        folders += [f"/usr/{a}{b}/nltk_data" for b in ("share", "lib") for a in ("", "local/")]
    return [Path(os.path.expanduser(folder)) for folder in folders if folder]


def _qualified(package: str) -> str:
    return package if "/" in package else f"corpora/{package}"


def _pinned(package: str) -> tuple[str, downloads.Download] | None:
    """A package's download, and the name of its set, if it is one that the notebooks need."""
    file = f"nltk_data/{_qualified(package)}.zip"
    pins = ((name, pin) for name, pins in downloads.sets().items() for pin in pins)
    return next(((name, pin) for name, pin in pins if pin.file == file), None)


def packages_of(name: str) -> list[str]:
    """The packages in a downloadable set."""
    matches = (re.fullmatch(r"nltk_data/(.*)\.zip", pin.file) for pin in downloads.sets()[name])
    return [match[1] for match in matches if match]


def installed(package: str) -> Path | None:
    """The folder or zip file of a package, where NLTK itself would find it."""
    names = _qualified(package), f"{_qualified(package)}.zip"
    return next(filter(os.path.exists, (root / n for root in search_path() for n in names)), None)


def find(package: str) -> Path | None:
    """The folder or zip file of a package, or None. It never downloads.

    `WSLAB_DATA` and wslab's downloads are searched before NLTK's own folders.
    """
    pinned = _pinned(package)
    return (downloads.local(pinned[1]) if pinned else None) or installed(package)


def download(package: str, purpose: str = "") -> Path:
    """The pinned zip file of a package, whatever edition is installed."""
    if pinned := _pinned(package):
        return downloads.fetch_file(*pinned, purpose)
    # The user's `python` may not be ours: `run.py` makes an environment of its own.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    raise WslabError(
        f"{purpose or 'This'} needs NLTK data that is not installed; "
        f"get it with `{python} -m nltk.downloader {package.split('/')[-1]}`."
    )


def require(*packages: str, purpose: str = "") -> list[Path]:
    """The packages' folders or zip files, downloaded if need be."""
    return [find(package) or download(package, purpose) for package in packages]


def files(package: str, pattern: str = ".*") -> Iterator[tuple[str, bytes]]:
    """The path and content of each file of a package whose whole path matches, sorted by path.

    A package that the notebooks need is downloaded if it is missing.
    """
    (source,) = require(package)
    wanted = re.compile(pattern).fullmatch
    if source.is_dir():
        paths = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
        for name in sorted(filter(wanted, (path.relative_to(source).as_posix() for path in paths))):
            yield name, (source / name).read_bytes()
        return
    try:
        with ZipFile(source) as archive:
            for member in sorted(archive.namelist()):
                name = member.partition("/")[2]
                # Neither a folder, nor a path that leads out of the package.
                if wanted(name) and not {"", ".."} & set(re.split(r"[/\\:]", name)):
                    yield name, archive.read(member)
    except UNREADABLE:
        raise WslabError(f"{source} is damaged; delete it, and try again.") from None


def prepare(package: str) -> Path:
    """Make a package readable by NLTK's own readers, and return the data folder that has it.

    NLTK refuses hard-linked files, and conda installs hard links. So the package is copied into
    the cache, and that folder is put first on `nltk.data.path`.
    """
    import nltk.data

    root = cache_folder() / "nltk_data" / COPY_FORMAT
    for name, content in files(package):
        copy = root / _qualified(package) / name
        if not (copy.is_file() and copy.stat().st_size == len(content)):
            cache_folder(*copy.parent.relative_to(cache_folder()).parts)
            with atomic_write(copy) as draft:
                draft.write_bytes(content)
    nltk.data.path[:] = [str(root), *(path for path in nltk.data.path if path != str(root))]
    return root


@cache
def wordnet() -> Any:
    """NLTK's `WordNetCorpusReader` on the English WordNet 3.0, which is downloaded if need be."""
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping for other languages, which takes most of the loading time."""

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishWordNet(str(prepare("wordnet") / "corpora" / "wordnet"), None)
