"""`NAME.json` beside a file of vectors: how they were made, and the hashes of their files."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FORMAT = 1
START = '{\n "format": 1,\n "bytes": '  # by which one that is cut short is still known
LONGEST = 100_000_000  # characters


def beside(path: Path, suffix: str) -> Path:
    """A file that goes with `path`: beside a link if it is there, or else beside its target."""
    near = Path(f"{path}{suffix}")
    is_elsewhere = os.path.islink(path) and not os.path.exists(near)
    return Path(os.path.realpath(path) + suffix) if is_elsewhere else near


def write(record: Mapping[str, Any], files: Mapping[str, Path], path: Path) -> None:
    """`files` go by what they add to the name of the vectors' own, which adds nothing."""
    about = {
        "format": FORMAT,
        "bytes": files[""].stat().st_size,
        "sha256": {suffix: _digest(file) for suffix, file in files.items()},
        "record": record,
    }
    path.write_text(json.dumps(about, indent=1), "utf-8")


def read(vectors: Path) -> dict[str, Any] | None:
    """The sidecar of a file; empty if it is damaged, and None if there is none of ours."""
    try:
        with beside(vectors, ".json").open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST)
    except (OSError, UnicodeError):
        return None
    try:
        about = json.loads(text)
    except ValueError:
        return {} if START.startswith(text[: len(START)]) else None
    match about:
        case {"format": 1, "bytes": int(), "record": dict()}:
            return about if isinstance(about.get("sha256", {}), dict) else {}
    return None


def fault(about: Mapping[str, Any], vectors: Path, labels: Mapping[str, Path]) -> str:
    """How the files differ from those that were saved, if they do."""
    if (size := vectors.stat().st_size) < about["bytes"]:
        return f"{vectors} was cut short or changed ({size:,} of its {about['bytes']:,} bytes)"
    for suffix, file in {"": vectors, **labels}.items():
        if not file.is_file():
            return f"{file} is missing"
        if "sha256" in about:
            is_whole = about["sha256"].get(suffix) == _digest(file)
        else:  # such a sidecar has only the size of the vectors' own file
            is_whole = file.read_bytes().endswith(b"\n") if suffix else size == about["bytes"]
        if not is_whole:
            return f"{file} was changed or damaged after it was saved"
    return ""


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
