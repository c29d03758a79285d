"""Files that wslab puts in a user's folder. A record of checksums tells them from the user's."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from wslab._base.paths import atomic_write

VERSION = 1


def read_record(path: Path) -> dict[str, Any]:
    """A record, with the checksums by name under `sha256`. It is empty if lost or damaged."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        record = json.loads(path.read_bytes())
        if record["version"] == VERSION and isinstance(record["sha256"], dict):
            return record
    return {}


def write_record(path: Path, record: dict[str, Any]) -> None:
    write(path, json.dumps({"version": VERSION} | record).encode())


def checksum(content: bytes) -> str:
    return sha256(content).hexdigest()


def is_replaceable(path: Path, recorded: str | None) -> bool:
    """Whether nothing is there, or a plain file that is exactly as it was written."""
    is_plain = path.is_file() and not path.is_symlink() and is_writable(path)
    return checksum(path.read_bytes()) == recorded if is_plain else not os.path.lexists(path)


def is_writable(path: Path) -> bool:
    # The mode too, since root may write anywhere.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as draft:  # a half-written copy would pass for an edited one
        draft.write_bytes(content)
