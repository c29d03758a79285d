"""NLTK's data, as conda-forge installs it (folders) or NLTK's downloader leaves it (zips).

A package is named as in NLTK's data folder, such as `corpora/brown` or
`taggers/universal_tagset`; a bare name is a corpus.
"""

import os
import re
import shutil
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from filelock import FileLock

from wslab._base.errors import WslabError
from wslab._base.paths import cache_folder

COPY_FORMAT = "v1"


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


def find(package: str) -> Path | None:
    """The folder or zip file of a package, or None where it is not installed.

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
    for root in search_path():
        for path in (root / _qualified(package), root / f"{_qualified(package)}.zip"):
            if os.path.exists(path):
                return path
    return None


def download_command(packages: list[str]) -> str:
    # The user's `python` may not be ours: `run.py` makes an environment of its own.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m nltk.downloader " + " ".join(name.split("/")[-1] for name in packages)


def require(*packages: str, purpose: str = "This") -> list[Path]:
    """The packages' folders or zip files, or an error with the command that fetches them."""
    paths = {package: find(package) for package in packages}
    if missing := [package for package, path in paths.items() if path is None]:
        raise WslabError(
            f"{purpose} needs NLTK data that is not installed; "
            f"get it with `{download_command(missing)}`."
        )
    return [path for path in paths.values() if path]


def files(package: str, pattern: str = ".*") -> Iterator[tuple[str, bytes]]:
    """The name and content of each file whose path in the package matches, sorted by name.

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
    if source.is_dir():
        names = [
            Path(folder, name).relative_to(source).as_posix()
            for folder, _, leaves in os.walk(source)
            for name in leaves
        ]
        for name in sorted(filter(wanted, names)):
            yield name, (source / name).read_bytes()
        return
    try:
        with ZipFile(source) as archive:
            members = {
                m.filename.partition("/")[2]: m for m in archive.infolist() if not m.is_dir()
            }
            for name in sorted(filter(wanted, members)):
                yield name, archive.read(members[name])
    except BadZipFile:
        raise WslabError(
            f"{source} is damaged; delete it and run `{download_command([package])}`."
        ) from None


def prepare(*packages: str) -> Path:
    """Make packages readable by NLTK's own readers, and return the data folder that has them.

    NLTK refuses hard-linked files, and conda installs hard links. So each package is copied into
    the cache, once, and that folder is put first on `nltk.data.path`. Call this before the first
    read: after `prepare("brown", "taggers/universal_tagset")`, for instance,
    `nltk.corpus.brown.tagged_words(tagset="universal")` works.
    """
    root = cache_folder("nltk_data", COPY_FORMAT)
    with FileLock(root / "copy.lock"):
        absent = [package for package in packages if not (root / _qualified(package)).exists()]
        for package, source in zip(absent, require(*absent), strict=True):
            _copy(source, root / _qualified(package))

        import nltk.data

        nltk.data.path[:] = [str(root), *(path for path in nltk.data.path if path != str(root))]
    return root


def _copy(source: Path, target: Path) -> None:
    """Copy or unpack a package so that an interrupted copy leaves nothing at `target`."""
    target.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        staged = Path(scratch, target.name)
        if source.is_dir():
            shutil.copytree(source, staged, copy_function=shutil.copyfile)
        else:
            try:
                with ZipFile(source) as archive:
                    archive.extractall(scratch)
            except BadZipFile:
                raise WslabError(
                    f"{source} is damaged; delete it and run `{download_command([target.name])}`."
                ) from None
        staged.rename(target)


@cache
def wordnet() -> Any:
    """NLTK's `WordNetCorpusReader` on the English WordNet 3.0.

    Returns
    -------
    nltk.corpus.reader.WordNetCorpusReader
        The same one at every call. The first call copies WordNet into the cache if need be.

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
