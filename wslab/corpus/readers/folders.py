"""The files in a folder or an archive: their order, their genres, and which are no part of it."""

import re
import shutil
import tarfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import PurePath, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TypeVar
from zipfile import ZipFile

from wslab._base.errors import WslabError
from wslab.io.files import uncompressed

P = TypeVar("P", bound=PurePath)
NOT_CORPUS = re.compile(r"^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
ABOUT = re.compile(
    r"(?:\d*_?read_?me(?:[._-].*)?|liesmich|lisez-?moi|licen[cs]e|copying|citation|changelog"
    r"|contributing)(?:\.(?:txt|md|rst|cff|bib|html|pdf))?",
    re.IGNORECASE,
)
LEIPZIG_TABLE = re.compile(
    r"[-_](?:words|sources|co_[ns]|inv_so|inv_w(?:_\d)?|meta|import|sentences_tagged|words_pos_base)"
    r"\.(?:txt|sql)"
)
ARCHIVE = re.compile(r"\.(?:zip|tgz|tar(?:\.gz|\.bz2|\.xz)?)$", re.IGNORECASE)
PAGES = (".html", ".htm")
DEEPEST = 4  # archives within archives


class File(NamedTuple):
    """A file on disk or in an archive. One that the user did not name may be passed over."""

    name: PurePath
    open: Callable[[], IO[Any]]  # for bytes
    genre: str = ""
    is_named: bool = False
    depth: int = 0


def genres_of(files: Iterable[P], root: PurePath) -> dict[P, str]:
    """The files in a fixed order, each with the subfolder that stands for its genre."""
    genres = {}
    for file in sorted(files, key=lambda file: file.parts):
        parts = file.relative_to(root).parts
        if not any(map(NOT_CORPUS.match, parts)):
            genres[file] = parts[0] if len(parts) > 1 else ""
    return genres


def accompanying(files: Collection[File]) -> set[PurePath]:
    """What comes with a corpus: a README, Leipzig's tables, a saved web page's scripts."""
    names = {file.name for file in files}

    def accompanies(name: PurePath) -> bool:
        if table := LEIPZIG_TABLE.search(name.name):
            sentences = (f"{name.name[: table.start()]}{mark}sentences.txt" for mark in "-_")
            return any(name.with_name(other) in names for other in sentences)
        page = str(name.parent).removesuffix("_files")
        if page != str(name.parent) and {type(name)(page + end) for end in PAGES} & names:
            return True
        return bool(ABOUT.fullmatch(name.name))

    found = {file.name for file in files if not file.is_named and accompanies(file.name)}
    return found if len(found) < len(names) else set()


@contextmanager
def members(archive: File) -> Iterator[list[File]]:
    """An archive's files. The folders that they all lie in are no genres."""
    if archive.depth == DEEPEST:
        raise WslabError(f"it lies within {DEEPEST} other archives; unpack them.")
    is_zip = archive.name.suffix.lower() == ".zip"
    with ExitStack() as stack:
        stream = stack.enter_context(archive.open())
        packing = PurePath(re.sub(r"(?i)\.tgz$", ".gz", archive.name.name))
        if archive.depth or not is_zip:  # each step back in a compressed stream starts it again
            copy = stack.enter_context(TemporaryFile())
            shutil.copyfileobj(uncompressed(stream, packing), copy)
            copy.seek(0)
            stream = copy
        openers: dict[str, Callable[[], Any]]
        if is_zip:
            zipped = stack.enter_context(ZipFile(stream))
            openers = {m.filename: partial(zipped.open, m) for m in zipped.infolist()}
        else:
            tar = stack.enter_context(tarfile.open(fileobj=stream))
            openers = {m.name: partial(tar.extractfile, m) for m in tar if m.isfile() or m.islnk()}
        # Names are POSIX paths on every system, though some Windows programs write backslashes.
        names = {
            PurePosixPath(name.replace("\\", "/").lstrip("/")): opener
            for name, opener in openers.items()
            if not name.endswith(("/", "\\"))
        }
        shown = list(genres_of(names, PurePosixPath()))
        shared = set(shown[0].parents) & set(shown[-1].parents) if shown else set()  # as sorted
        root = max(shared, key=lambda folder: len(folder.parts), default=PurePosixPath())
        yield [
            File(name, names[name], genre or archive.genre, depth=archive.depth + 1)
            for name, genre in genres_of(shown, root).items()
        ]
