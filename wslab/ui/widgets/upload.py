"""A button that turns a user's table into a task."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as widgets

from wslab._base.errors import WslabError
from wslab.scoring.datasets.catalogue import load_task
from wslab.scoring.task import Task

HINT = (
    "Upload a CSV, TSV or xlsx table with a header such as “word, class” or “word1, word2, score”."
)


def upload_button() -> widgets.FileUpload:
    accept = ".csv,.tsv,.txt,.xlsx"
    return widgets.FileUpload(description="Upload a task", accept=accept, layout={"width": "auto"})


def uploaded(button: Any) -> Task | None:
    """The task in the button's file, if it has one."""
    if not button.value:
        return None
    name = Path(button.value[0]["name"]).name
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(button.value[0]["content"])
        try:
            return load_task(path)
        except WslabError as error:
            raise WslabError(str(error).replace(str(path), name)) from None
