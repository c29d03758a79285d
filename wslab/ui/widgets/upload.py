"""A button that turns a user's table into a task, with the options that a file can need."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import ipywidgets as widgets

from wslab._base.errors import WslabError
from wslab.scoring.datasets.catalogue import load_task
from wslab.scoring.task import Task
from wslab.ui.widgets.controls import choice

HINT = (
    "Upload a CSV, TSV or xlsx table with a header such as “word, class” or “word1, word2, score”."
)
ENCODINGS = {
    "UTF-8": "utf-8",
    "Western (Windows-1252)": "cp1252",
    "Western (Mac Roman)": "mac-roman",
    "UTF-16": "utf-16",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Cyrillic (KOI8-R)": "koi8-r",
    "Greek (Windows-1253)": "cp1253",
    "Turkish (Windows-1254)": "cp1254",
    "Hebrew (Windows-1255)": "cp1255",
    "Arabic (Windows-1256)": "cp1256",
    "Baltic (Windows-1257)": "cp1257",
    "Vietnamese (Windows-1258)": "cp1258",
    "Thai (Windows-874)": "cp874",
    "Japanese (Shift JIS)": "cp932",
    "Chinese (GB 18030)": "gb18030",
    "Chinese (Big5)": "cp950",
    "Korean (Windows-949)": "cp949",
}


class Upload:
    """The button, and once it has a file, a choice of encoding or of sheet."""

    def __init__(self) -> None:
        self._button = widgets.FileUpload(
            description="Upload a task", accept=".csv,.tsv,.txt,.xlsx", layout={"width": "auto"}
        )
        self._encoding = choice("encoding", ENCODINGS, "utf-8")
        self._sheet = choice("sheet", {"–": None}, None)
        self._encoding.layout.display = self._sheet.layout.display = "none"
        self.controls = {"upload": self._button, "encoding": self._encoding, "sheet": self._sheet}
        self._resetting, self._file = False, dict[str, Any]()
        self._button.observe(self._reset, "value")

    def observe(self, callback: Callable[[], None]) -> None:
        """Call back when the file or one of its options changes."""
        for control in self.controls.values():
            control.observe(lambda _: None if self._resetting else callback(), "value")

    def task(self) -> Task | None:
        """The task in the file, if there is a file."""
        if not self._file:
            return None
        name = Path(self._file["name"]).name
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            path.write_bytes(self._file["content"])
            try:
                return load_task(path, encoding=self._encoding.chosen, sheet=self._sheet.chosen)
            except WslabError as error:
                raise WslabError(str(error).replace(str(path), name)) from None

    def _reset(self, _change: object) -> None:
        """The last file's encoding would misread this one in silence."""
        if not self._button.value:
            return
        self._resetting, self._file = True, self._button.value[0]
        self._button.value = ()  # or the same file again would be no change
        self._button.index = uuid4()  # a panel tells settings apart by it
        sheets = _sheets(self._file["content"])
        self._encoding.choose("utf-8")
        self._sheet.offer({"–": None} | {name: name for name in sheets}, None)
        self._resetting = False
        self._encoding.layout.display = "none" if sheets else None
        self._sheet.layout.display = None if len(sheets) > 1 else "none"


def _sheets(content: Any) -> list[str]:
    from openpyxl import load_workbook

    try:
        return list(load_workbook(BytesIO(content), read_only=True).sheetnames)
    except Exception:  # no workbook, or a broken one, which `load_task` will say
        return []
