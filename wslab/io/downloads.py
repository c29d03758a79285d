"""The sets that may not be bundled: found in the mirror or the cache, or else downloaded.

A broken connection or a wrong checksum is retried twice, and a busy host five times.
"""

import os
import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from wslab._base.cache import cached
from wslab._base.errors import WslabError, look_up
from wslab._base.parallel import progress
from wslab._base.paths import atomic_write, bundled_rows, cache_folder, cache_root

TIMEOUT = 5.0, 15.0  # seconds to connect, and of silence after that
BUSY = (429, 500, 502, 503, 504)
RETRIES, LONGEST_WAIT = 5, 120  # for a busy host; the wait is in seconds
UNFINISHED = ".wslab-unfinished"  # the folder of `downloads` that Pooch works in
NOT_GOLD = ("corpora/", "nltk_data/", "spacy/")  # folders of a mirror

_timed_out: set[str] = set()  # hosts that are not asked again in this process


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
    """Whether a downloadable set is whole in `WSLAB_DATA` or the cache. It never downloads."""
    return all(map(local, _files_of(name)))


def _files_of(name: str) -> list[Download]:
    """The set's files, or the smaller copies of `data/copies.csv` if all of those are there."""
    copies = _pinned("copies.csv").get(name)
    return copies if copies and all(map(local, copies)) else look_up(name, sets(), "download")


def fetch(name: str, to: str | os.PathLike[str] | None = None) -> dict[str, Path]:
    """Where each file of a set is, by its path in a mirror; what is missing is downloaded.

    With `to`, the files are also copied into that folder, which can then serve as `WSLAB_DATA`.
    """
    paths = {}
    for download in _files_of(name):
        copy = None if to is None else Path(to).expanduser() / download.file
        if copy and not is_intact(copy, download):
            source = fetch_file(name, download)
            with atomic_write(copy) as draft:
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, draft)
        paths[download.file] = copy or fetch_file(name, download)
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
    return next((copy for copy in copies if is_intact(copy, download)), None)


def is_intact(path: Path, download: Download) -> bool:
    try:
        status = path.stat()
        return _matches(path, download.checksum, status.st_size, status.st_mtime_ns)
    except OSError:
        return False


@cached
def _matches(path: Path, checksum: str, size: int, changed: int) -> bool:
    """The size and time are arguments so that a changed file is read again."""
    from pooch.hashes import hash_matches

    return hash_matches(path, checksum)


def _download(download: Download) -> Path:
    """Get a file into the cache. An error's text is the cause alone."""
    if os.environ.get("WSLAB_OFFLINE", "") not in ("", "0"):
        raise WslabError("WSLAB_OFFLINE forbids downloads")

    import pooch
    from requests import RequestException

    pooch.get_logger().setLevel("WARNING")
    host, target = urlsplit(download.url).netloc, cache_root() / "downloads" / download.file
    source = pooch.Pooch(
        cache_folder("downloads", UNFINISHED),
        base_url="",
        registry={target.name: download.checksum},
        urls={target.name: download.url},
        retry_if_failed=2,  # for a broken connection or a wrong checksum
    )
    try:
        with FileLock(cache_root() / "downloads.lock"):
            if not is_intact(target, download):  # another process may have been first
                target.parent.mkdir(parents=True, exist_ok=True)
                os.replace(source.fetch(target.name, downloader=_receive), target)
        return target
    except RequestException:
        cause = f"the download from {host} kept breaking off"
    except ValueError:
        cause = f"the file from {host} had the wrong checksum and was discarded"
    except ConnectionError as error:
        cause = f"{host} {error}"
    except OSError as error:
        cause = f"the cache cannot be written ({error.strerror or error})"
    raise WslabError(cause)


def _receive(url: str, path: str, _: object) -> None:
    """Pooch's downloader, since its own ignores Retry-After. It retries no `ConnectionError`."""
    import requests
    from urllib3 import Retry

    host, name = urlsplit(url).netloc, url.rpartition("/")[2]
    if host in _timed_out:
        raise ConnectionError("did not answer")
    retry = Retry(
        RETRIES,
        connect=0,
        read=2,
        other=0,
        status_forcelist=BUSY,
        backoff_factor=0.5,
        retry_after_max=LONGEST_WAIT,
        raise_on_status=False,
    )
    with requests.Session() as session:
        session.adapters.update(
            dict.fromkeys(session.adapters, requests.adapters.HTTPAdapter(max_retries=retry))
        )
        try:
            response = session.get(url, stream=True, timeout=TIMEOUT)
        except requests.exceptions.SSLError:
            raise ConnectionError(
                "has no certificate that can be verified (if your network has its own, "
                "name that file in REQUESTS_CA_BUNDLE)"
            ) from None
        except requests.exceptions.ProxyError:
            raise ConnectionError("cannot be reached through your proxy") from None
        except requests.RequestException as error:
            if isinstance(error, requests.ConnectTimeout):
                _timed_out.add(host)
            raise ConnectionError("did not answer") from None
        if not response.ok:
            raise ConnectionError(f"answered with error {response.status_code}")
        os.remove(path)  # Pooch made it private, and a class may share the cache
        size = response.raw.length_remaining
        bar = progress(doing=f"Downloading {name}", total=size, unit="B", unit_scale=True)
        with open(path, "wb") as file, bar:
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))


def _absent(name: str, download: Download, cause: str, purpose: str) -> WslabError:
    state = "is not on this machine"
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
