"""NLTK's data, as wslab downloads it (zips), or as conda-forge or NLTK's downloader installs it.

A package is named as in NLTK's data folder, such as `corpora/brown` or
`taggers/universal_tagset`; a bare name is a corpus.
"""

import os
import re
import shutil
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from filelock import FileLock

from wslab._base.errors import WslabError
from wslab._base.paths import cache_folder
from wslab.io import downloads

COPY_FORMAT = "v1"
_changing_path = Lock()


def search_path() -> list[Path]:
    """Where NLTK looks for data, in its order, worked out without its slow import."""
    folders = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    folders += [os.path.join(sys.prefix, part, "nltk_data") for part in ("", "share", "lib")]
    if os.name == "nt":
        folders.append(os.path.join(os.environ.get("APPDATA", "C:\\"), "nltk_data"))
        folders += [rf"{drive}:\nltk_data" for drive in "CDE"]
    else:
        folders += [
            f"/usr/{part}/nltk_data" for part in ("share", "local/share", "lib", "local/lib")
        ]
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
    for root in search_path():
        for path in (root / _qualified(package), root / f"{_qualified(package)}.zip"):
            if os.path.exists(path):
                return path
    return None


def find(package: str) -> Path | None:
    """The folder or zip file of a package, or None where it is not at hand. It never downloads.

    `WSLAB_DATA` and wslab's downloads are searched before NLTK's own folders.

    Parameters
    ----------
    package
        A corpus such as `"brown"`, or a path in NLTK's data such as `"taggers/universal_tagset"`.

    Returns
    -------
    pathlib.Path or None

    Examples
    --------
    >>> from wslab.io import nltk_data
    >>> nltk_data.find("no_such_corpus") is None
    True
    """
    pinned = _pinned(package)
    return (downloads.local(pinned[1]) if pinned else None) or installed(package)


def download(package: str, purpose: str = "") -> Path:
    """The pinned zip file of a package, whatever edition is installed."""
    if pinned := _pinned(package):
        return downloads.fetch_file(*pinned, purpose)
    raise WslabError(
        f"{purpose or 'This'} needs NLTK data that is not installed; "
        f"get it with `{download_command(package)}`."
    )


def download_command(package: str) -> str:
    # The user's `python` may not be ours: `run.py` makes an environment of its own.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m nltk.downloader {package.split('/')[-1]}"


def require(*packages: str, purpose: str = "") -> list[Path]:
    """The packages' folders or zip files, downloaded if need be."""
    return [find(package) or download(package, purpose) for package in packages]


def files(package: str, pattern: str = ".*") -> Iterator[tuple[str, bytes]]:
    """The name and content of each file whose path in the package matches, sorted by name.

    A package that the notebooks need is downloaded if it is not at hand.

    Parameters
    ----------
    package
        A corpus such as `"brown"`, or a path in NLTK's data such as `"taggers/universal_tagset"`.
    pattern
        A regular expression that the whole path must match.

    Returns
    -------
    iterator of (str, bytes)
        Each path within the package, with `/` between its parts, and the undecoded content.

    Examples
    --------
    >>> from wslab.io import nltk_data
    >>> [name for name, content in nltk_data.files("brown", "ca0[12]")]  # doctest: +SKIP
    ['ca01', 'ca02']
    """
    (source,) = require(package)
    wanted = re.compile(pattern).fullmatch
    names = sorted(filter(wanted, _sizes(source)))
    if source.is_dir():
        for name in names:
            yield name, (source / name).read_bytes()
        return
    with _opened(source) as archive:
        members = _members(archive)
        for name in names:
            yield name, archive.read(members[name])


def _sizes(source: Path) -> dict[str, int]:
    """The size of each file of a package, by its path in it."""
    if source.is_dir():
        paths = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
        return {path.relative_to(source).as_posix(): path.stat().st_size for path in paths}
    with _opened(source) as archive:
        return {name: member.file_size for name, member in _members(archive).items()}


def _members(archive: ZipFile) -> dict[str, ZipInfo]:
    return {m.filename.partition("/")[2]: m for m in archive.infolist() if not m.is_dir()}


@contextmanager
def _opened(source: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(source) as archive:
            yield archive
    except (BadZipFile, zlib.error):
        raise WslabError(f"{source} is damaged; delete it, and try again.") from None


def prepare(*packages: str) -> Path:
    """Make packages readable by NLTK's own readers, and return the data folder that has them.

    NLTK refuses hard-linked files, and conda installs hard links. So each package is copied into
    the cache, once, and that folder is put first on `nltk.data.path`. Call this before the first
    read: after `prepare("brown", "taggers/universal_tagset")`, for instance,
    `nltk.corpus.brown.tagged_words(tagset="universal")` works.
    """
    root = cache_folder() / "nltk_data" / COPY_FORMAT
    for package in packages:
        target = root / _qualified(package)
        if target.is_dir() and not find(package):
            continue  # the copy is all there is
        (source,) = require(package)
        try:
            _copy(source, target, root / "copy.lock")
        except OSError as error:
            raise WslabError(
                f"NLTK's {package} cannot be copied into {root} ({error.strerror or error}); "
                "make room or move WSLAB_CACHE."
            ) from None

    with _changing_path:
        import nltk.data

        nltk.data.path[:] = [str(root), *(path for path in nltk.data.path if path != str(root))]
    return root


def _copy(source: Path, target: Path, lock: Path) -> None:
    """Copy or unpack a package, unless `target` has each of its files at its full size."""

    def is_whole() -> bool:
        return target.is_dir() and _sizes(source).items() <= _sizes(target).items()

    if is_whole():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock), TemporaryDirectory(dir=target.parent) as scratch:
        if is_whole():  # another process was first
            return
        staged = Path(scratch, target.name)
        if source.is_dir():
            shutil.copytree(source, staged, copy_function=shutil.copyfile)
        else:
            with _opened(source) as archive:
                archive.extractall(scratch)
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)


@cache
def wordnet() -> Any:
    """NLTK's `WordNetCorpusReader` on the English WordNet 3.0.

    Returns
    -------
    nltk.corpus.reader.WordNetCorpusReader
        The same one at every call. If need be, the first call downloads WordNet into the cache.

    Examples
    --------
    >>> from wslab.io import nltk_data
    >>> nltk_data.wordnet().synset("owl.n.01").hypernyms()  # doctest: +SKIP
    [Synset('bird_of_prey.n.01')]
    """
    root = prepare("wordnet")

    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping for other languages, which takes most of the loading time."""

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishWordNet(str(root / "corpora" / "wordnet"), None)
