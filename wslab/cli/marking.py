"""`wslab mark`: run a notebook's checks on each submission in a folder."""

from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab.cli import classroom
from wslab.io.tables import write_csv
from wslab.ui.checks import CHECK_TYPE


def mark(folder: Path, name: str, out: Path, seconds: int) -> pd.DataFrame:
    """Write and return a row for each submission: 1 or 0 for each check, their sum, and a note."""
    original, *others = classroom.notebooks([name])
    if others:
        raise WslabError(f"Several notebooks start with {name!r}; give a number such as 03.")
    checks = [c for c in nbformat.read(original, 4).cells if classroom.is_tagged(c, "check")]
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() == ".ipynb"
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    if not paths:
        raise WslabError(f"There is no notebook in {folder}; name the folder of submissions.")
    if out.exists() or not out.parent.is_dir():
        raise WslabError(f"{out} exists already, or its folder does not; choose another --out.")
    rows = []
    for path in progress(paths, doing="Marking"):
        passed, note = _checked(path, checks, seconds)
        marks = {f"check {number}": int(each) for number, each in enumerate(passed, 1)}
        submission = path.relative_to(folder).as_posix()
        rows.append({"submission": submission, **marks, "passed": sum(passed), "note": note})
    write_csv(table := pd.DataFrame(rows), out)
    return table


def _checked(path: Path, checks: list[Any], seconds: int) -> tuple[list[bool], str]:
    """Our own checks run after the student's cells, so an edited or deleted one is no matter."""
    try:
        cells = nbformat.reads(path.read_text("utf-8-sig"), 4).cells
    except (ValueError, AttributeError, OSError, nbformat.ValidationError):
        return [False] * len(checks), "It cannot be read as a notebook."
    own = [c for c in cells if c.cell_type == "code" and not classroom.is_tagged(c, "check")]
    notebook = new_notebook(cells=[new_code_cell(cell.source) for cell in own + checks])
    try:
        classroom.execute(
            notebook, classroom.kernel_environment(), timeout=seconds, allow_errors=True
        )
    except CellTimeoutError:
        return [False] * len(checks), f"A cell took over {seconds} seconds."
    except DeadKernelError:
        return [False] * len(checks), "Its kernel died."
    passed = [
        any(output.get("data", {}).get(CHECK_TYPE, {}).get("passed") for output in cell.outputs)
        for cell in notebook.cells[len(own) :]
    ]
    errors = [o.ename for cell in notebook.cells for o in cell.outputs if o.output_type == "error"]
    return passed, f"Errors: {', '.join(errors)}." if errors else ""
