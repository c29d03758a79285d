"""What was typed into a widget's boxes, kept beside the notebook so that it outlasts the kernel."""

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ipywidgets import Text, Textarea

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write
from wslab.ui.widgets.live import moved_in_browser

FILE, FORMAT = ".wslab-typed.json", 1


def restore(widget: str, controls: dict[str, Any]) -> None:
    """Give each text box what was last typed into it, and save what is typed from now on.

    A box is known by its notebook, widget, name and first text, so new code starts afresh.
    """
    path, notebook = Path(FILE).resolve(), Path(os.environ.get("JPY_SESSION_NAME", "")).name
    for name, box in controls.items():
        if isinstance(box, Text | Textarea):
            key = repr((notebook, widget, name, box.value))
            box.value = _read(path).get(key, box.value)
            box.observe(partial(_save, path, key), "value")


def _read(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads(path.read_bytes())["typed"])
    return {}


def _save(path: Path, key: str, change: Any) -> None:
    if moved_in_browser():
        typed = _read(path) | {key: change.new}
        with suppress(WslabError), atomic_write(path) as draft:  # the folder may be read-only
            draft.write_text(json.dumps({"format": FORMAT, "typed": typed}), "utf-8")
