"""`NAME.json` beside a file of vectors, which tells how they were made and whether they are whole.

It has `format` (1), the file's size in `bytes`, the `record`, and in `sha256` the hashes of the
file (under `""`) and of its labels (under their suffixes).
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from wslab._base.errors import WslabError, warn

FORMAT = 1
START = '{\n "format": 1,\n "bytes": '  # by which one that is cut short is still known


def beside(path: Path, suffix: str) -> Path:
    """A file that goes with `path`: beside a link if it is there, or else beside its target."""
    near = Path(f"{path}{suffix}")
    is_elsewhere = os.path.islink(path) and not os.path.exists(near)
    return Path(os.path.realpath(path) + suffix) if is_elsewhere else near


def write(record: dict[str, Any], files: dict[str, Path], path: Path) -> None:
    hashes = {suffix: _digest(file) for suffix, file in files.items()}
    about = {"format": FORMAT, "bytes": files[""].stat().st_size, "sha256": hashes}
    path.write_text(json.dumps(about | {"record": record}, indent=1), "utf-8")


def read(vectors: Path) -> dict[str, Any] | None:
    """The sidecar of a file; empty if it is damaged, and None if there is none of ours."""
    try:
        text = beside(vectors, ".json").read_text("utf-8-sig")
        match about := json.loads(text):
            case {"format": 1, "bytes": int(), "record": dict()}:
                return about if isinstance(about.get("sha256", {}), dict) else {}
    except json.JSONDecodeError:
        return {} if START.startswith(text[: len(START)]) else None
    except (OSError, UnicodeError):
        pass
    return None


def checked(vectors: Path, labels: dict[str, Path]) -> dict[str, Any] | None:
    """As `read`, but files that differ from those that were saved are refused."""
    about, name = read(vectors), beside(vectors, ".json").name
    if about == {}:
        warn(f"{name} is damaged, so {vectors} is unchecked and has no record; delete it.")
    if not about:
        return about
    for suffix, file in {"": vectors, **labels}.items():
        if not file.is_file():
            is_whole = False
        elif "sha256" in about:
            is_whole = about["sha256"].get(suffix) == _digest(file)
        elif suffix:  # a sidecar with no hashes has only the size of the vectors' own file
            is_whole = file.read_bytes().endswith(b"\n")
        else:
            is_whole = file.stat().st_size == about["bytes"]
        if not is_whole:
            fault = "was changed, damaged or cut short" if file.is_file() else "is missing"
            raise WslabError(
                f"{file} {fault}; get a whole copy, or if you changed it, delete {name}."
            )
    return about


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
