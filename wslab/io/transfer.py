"""Getting one file over HTTP, going on from where a broken connection left it."""

import time
from pathlib import Path

import requests

from wslab._base.parallel import progress

STALL = 15.0  # seconds of silence that break a connection
PAUSES = (0.5, 1.0, 2.0)  # seconds before each new try, for as long as none gets any further


def complete(part: Path, url: str, doing: str) -> None:
    """Add to `part` what it lacks of the file at `url`. After an error it keeps what came."""
    furthest, pauses = _size(part), iter(PAUSES)
    while True:
        try:
            return _extend(part, url, doing)
        except requests.HTTPError:
            raise
        except requests.RequestException:
            if _size(part) > furthest:
                furthest, pauses = _size(part), iter(PAUSES)
            if (pause := next(pauses, None)) is None:
                raise
            time.sleep(pause)


def _size(part: Path) -> int:
    return part.stat().st_size if part.exists() else 0


def _extend(part: Path, url: str, doing: str) -> None:
    headers = {"Accept-Encoding": "identity"}  # or a range would count compressed bytes
    if start := _size(part):
        headers["Range"] = f"bytes={start}-"
    with requests.get(url, headers=headers, stream=True, timeout=STALL) as response:
        if start and response.status_code == requests.codes.range_not_satisfiable:
            return  # nothing is left to get
        response.raise_for_status()
        if response.status_code != requests.codes.partial:
            start = 0  # the server sends it all again
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdecimal() else None
        with (
            part.open("ab" if start else "wb") as file,
            progress(doing=doing, initial=start, total=total, unit="B", unit_scale=True) as bar,
        ):
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))
    if total and _size(part) < total:  # urllib3 1 does not notice
        raise requests.ConnectionError("The connection was closed early.")
