"""A sweep's results on disk, so that it can be resumed: a header, then a line for each setting."""

import json
import os
from pathlib import Path
from typing import Any

from wslab._base.errors import WslabError
from wslab.io.files import reading

FORMAT = 1
KIND = "wslab sweep"


class SweepFile:
    """Each line has a setting's `key`, which says all that its `scores` depend on."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        with reading(path):
            if not (self.path.is_file() and self.path.stat().st_size):
                self._append(json.dumps({"kind": KIND, "format": FORMAT}))
            with self.path.open("rb") as file:
                head = _parsed(file.readline(1_000))
                if head.get("kind") != KIND or not isinstance(head.get("format"), int):
                    raise WslabError(
                        f"{self.path} is not a sweep's results file, or is damaged in its first "
                        "line, and is left alone; name another."
                    )
                if head["format"] > FORMAT:
                    raise WslabError(f"A newer wslab wrote {self.path}; upgrade wslab to open it.")
                # A damaged line is passed over, and so its setting is scored again.
                rows = [row for row in map(_parsed, file) if isinstance(row.get("scores"), dict)]
        self._scores = {_text(row.get("key")): row["scores"] for row in rows}

    def get(self, key: dict[str, Any]) -> dict[str, Any] | None:
        scores = self._scores.get(_text(key))
        return scores and {name: float("nan") if v is None else v for name, v in scores.items()}

    def add(self, key: dict[str, Any], scores: dict[str, Any]) -> None:
        plain = {name: None if value != value else value for name, value in scores.items()}
        # The line end comes first, so that a line that a kill cut short spoils no other.
        self._append("\n" + _text({"key": key, "scores": plain}))

    def _append(self, text: str) -> None:
        try:
            if self.path.is_file() and not self.path.stat().st_mode & 0o222:
                raise PermissionError("it is read-only")
            with self.path.open("a", encoding="utf-8", newline="\n") as file:
                file.write(text)
        except OSError as error:
            cause = error.strerror or error
            raise WslabError(f"{self.path} cannot be written ({cause}); choose another.") from None


def _text(value: object) -> str:
    return json.dumps(value, default=lambda number: number.item())


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        return {}
