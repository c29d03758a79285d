"""The sets that may not be bundled: found in the mirror or the cache, or else downloaded."""

import hashlib
import os
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from wslab._base.cache import cached
from wslab._base.errors import WslabError, look_up
from wslab._base.paths import atomic_write, bundled_rows, cache_folder, cache_root

FIRST_ANSWER = 5.0  # seconds that a host gets to show that it can be reached
NOT_GOLD = ("corpora/", "nltk_data/", "spacy/")  # folders of a mirror

# Whether each host answered. A silent one is not asked again in this process.
_answered: dict[str, bool] = {}


class Download(NamedTuple):
    file: str  # its path in a mirror and in the cache
    checksum: str  # algorithm:digest
    url: str = ""


@cache
def sets() -> dict[str, list[Download]]:
    """Each set's files, as `data/downloads.csv` pins them."""
    return _pinned("downloads.csv")


def _pinned(table: str) -> dict[str, list[Download]]:
    by_name: dict[str, list[Download]] = {}
    for row in bundled_rows(table):
        by_name.setdefault(row.pop("name"), []).append(Download(**row))
    return by_name


def gold_sets() -> list[str]:
    """The names of the optional sets that tasks are made of."""
    return [name for name, files in sets().items() if not files[0].file.startswith(NOT_GOLD)]


def at_hand(name: str) -> bool:
    """Whether a downloadable set is whole in `WSLAB_DATA` or the cache. It never downloads.

    Parameters
    ----------
    name
        A set that `wslab fetch` knows, such as `"battig"` or `"text8"`.

    Returns
    -------
    bool
        True if each of its files is there, with the right checksum.

    Examples
    --------
    >>> import wslab as ws
    >>> categories = "battig" if ws.at_hand("battig") else "semantic-categories"
    """
    return all(map(local, _files_of(name)))


def _files_of(name: str) -> list[Download]:
    """The set's files, or the smaller copies of `data/copies.csv` if all of those are at hand."""
    copies = _pinned("copies.csv").get(name)
    return copies if copies and all(map(local, copies)) else look_up(name, sets(), "download")


def fetch(name: str, to: str | os.PathLike[str] | None = None) -> dict[str, Path]:
    """Where each file of a set is, by its path in a mirror; what is not at hand is downloaded.

    With `to`, the files are also copied into that folder, which can then serve as `WSLAB_DATA`.
    """
    paths = {}
    for download in _files_of(name):
        copy = None if to is None else Path(to).expanduser() / download.file
        if copy and _intact(copy, download):
            paths[download.file] = copy
            continue
        path = fetch_file(name, download)
        paths[download.file] = _copied(path, copy) if copy else path
    return paths


def fetch_file(name: str, download: Download, purpose: str = "") -> Path:
    """Where one file of a set is. An error starts with `purpose`, which says what needed it."""
    try:
        return local(download) or _download(download)
    except WslabError as cause:
        raise _absent(name, download, str(cause), purpose) from None


def _mirror() -> Path | None:
    folder = os.environ.get("WSLAB_DATA")
    return Path(folder).expanduser() if folder else None


def local(download: Download) -> Path | None:
    """A whole copy of a file, in the mirror or else in the cache."""
    # A mirror may keep a corpus's folders at its top.
    names = dict.fromkeys([download.file, download.file.removeprefix("corpora/")])
    roots = filter(None, (_mirror(), cache_root() / "downloads"))
    copies = (root / name for root in roots for name in names)
    return next((copy for copy in copies if _intact(copy, download)), None)


def _intact(path: Path, download: Download) -> bool:
    try:
        status = path.stat()
        return _matches(path, download.checksum, status.st_size, status.st_mtime_ns)
    except OSError:
        return False


@cached
def _matches(path: Path, checksum: str, size: int, changed: int) -> bool:
    """The size and time are arguments so that a changed file is read again."""
    return _has_checksum(path, checksum)


def _has_checksum(path: Path, checksum: str) -> bool:
    algorithm, _, digest = checksum.partition(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == digest


def _copied(source: Path, target: Path) -> Path:
    with atomic_write(target) as draft:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, draft)
    return target


def _download(download: Download) -> Path:
    """Get a file into the cache. An error's text is the cause alone."""
    if os.environ.get("WSLAB_OFFLINE", "") not in ("", "0"):
        raise WslabError("WSLAB_OFFLINE forbids downloads")

    from requests import HTTPError, RequestException

    host = urlsplit(download.url).netloc
    if host not in _answered:
        _answered[host] = _answers(download.url)
    if not _answered[host]:
        raise WslabError(f"{host} did not answer")

    target = cache_folder() / "downloads" / download.file
    try:
        with FileLock(cache_folder() / "downloads.lock"):
            if _intact(target, download) or _receive(download, target):
                return target
        cause = f"the file from {host} had the wrong checksum and was discarded"
    except HTTPError as error:
        cause = f"{host} answered with error {getattr(error.response, 'status_code', '')}"
    except RequestException:
        _answered.pop(host, None)
        cause = f"the download from {host} broke off (the next one goes on from there)"
    except OSError as error:
        cause = f"the cache cannot be written ({error.strerror or error})"
    raise WslabError(cause)


def _receive(download: Download, target: Path) -> bool:
    """Whether the right file came. It gets its name only then."""
    from wslab.io import transfer

    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f"{target.name}.part")
    for _ in range(1 + part.exists()):  # what an earlier run left may be damaged
        transfer.complete(part, download.url, f"Downloading {target.name}")
        if _has_checksum(part, download.checksum):
            part.replace(target)
            return True
        part.unlink()
    return False


def _answers(url: str) -> bool:
    """Ask in a thread: a socket's timeout spares the name look-up, and restarts at each address."""
    import requests

    answered = Event()

    def ask() -> None:
        with suppress(requests.RequestException):
            requests.head(url, timeout=FIRST_ANSWER)
            answered.set()

    thread = Thread(target=ask, daemon=True)
    thread.start()
    thread.join(FIRST_ANSWER)
    return answered.is_set()


def _absent(name: str, download: Download, cause: str, purpose: str) -> WslabError:
    state = "is not at hand"
    if (mirror := _mirror()) and not os.path.isdir(mirror):
        state += f" (WSLAB_DATA names {mirror}, which is no folder)"
    elif mirror and os.path.exists(mirror / download.file):
        state = f"is damaged ({mirror / download.file} has the wrong checksum)"
    subject = f"{purpose} needs the set {name}, which" if purpose else f"The set {name}"
    return WslabError(
        f"{subject} {state}, and {cause}; with a network run `wslab fetch {name}`, or else on "
        f"another machine run `wslab fetch {name} --to FOLDER` (or save {download.url} as "
        f"FOLDER/{download.file}) and set WSLAB_DATA to that folder."
    )
