"""A sweep's results on disk, a line of JSON for each setting, so that a sweep can be resumed."""

import json
import os
from pathlib import Path
from typing import Any

from wslab._base.errors import WslabError

FORMAT = 1
KIND = "wslab sweep"


class SweepFile:
    """Each line has a setting's `key`, which says all that its `scores` depend on."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self._scores: dict[str, dict[str, Any]] = {}
        lines = self.path.read_bytes().splitlines() if self.path.is_file() else []
        if not lines:
            self._append(json.dumps({"kind": KIND, "format": FORMAT}))
            return
        head, *rows = map(_parsed, lines)
        if head.get("kind") != KIND:
            raise WslabError(
                f"{path} is not a sweep's results file, and is left alone; name another."
            )
        if head.get("format", 0) > FORMAT:
            raise WslabError(f"A newer wslab wrote {path}; upgrade wslab to open it.")
        self._scores = {_text(row["key"]): row["scores"] for row in rows if "scores" in row}

    def get(self, key: dict[str, Any]) -> dict[str, Any] | None:
        scores = self._scores.get(_text(key))
        return scores and {name: float("nan") if v is None else v for name, v in scores.items()}

    def add(self, key: dict[str, Any], scores: dict[str, Any]) -> None:
        plain = {name: None if value != value else value for name, value in scores.items()}
        # The line end comes first, so that a line that a kill cut short spoils no other.
        self._append("\n" + _text({"key": key, "scores": plain}))

    def _append(self, text: str) -> None:
        try:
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
