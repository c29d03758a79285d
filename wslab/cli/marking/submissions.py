"""Reading what students hand in, and finding the place of each check in it."""

import json
import re
from pathlib import Path, PurePath
from typing import Any
from zipfile import ZipFile, is_zipfile

from wslab._base.errors import WslabError
from wslab.cli.running import Steps

LARGEST = 50_000_000  # bytes
# A call at the start of a line, with the lines that continue it.
CHECK_CALL = re.compile(r"^(from wslab import ui; )?ui\.check(_answer)?\(.*(\n[ \t)].*)*", re.M)


def files(folder: Path) -> list[Path]:
    """Every file in a folder or below it, but for those that Jupyter and systems leave there."""
    paths = (path for path in folder.rglob("*") if path.is_file() or path.is_symlink())
    return sorted(path for path in paths if not _is_litter(path.relative_to(folder)))


def _is_litter(path: PurePath) -> bool:
    return bool({".ipynb_checkpoints", ".git", ".DS_Store", "__MACOSX"} & set(path.parts))


def steps(path: Path, checks: list[tuple[str | None, str]]) -> Steps:
    """A submission's code up to its last check, with each check's question at its place.

    A check is a cell's id and an expression. Its place is the cell with that id; or else, if the
    submission has the right number of checks, the one with its number; or else the end.
    """
    try:
        cells = _cells(path)
        ids = [cell.get("id") for cell in cells]
        code = ["".join(c.get("source") or "") * (c.get("cell_type") == "code") for c in cells]
    except WslabError:
        raise
    except Exception as error:  # a damaged file or archive can fail in many ways
        raise WslabError(f"It cannot be read as a notebook ({error!s:.100}).") from None
    found = [at for at, source in enumerate(code) if CHECK_CALL.search(source)]
    found = found if len(found) == len(checks) else [len(cells)] * len(checks)
    ordered = [
        (at, f"cell {at + 1}", ("run", CHECK_CALL.sub("", source)))
        for at, source in enumerate(code)
        if source
    ]
    for number, (cell_id, expression) in enumerate(checks):
        place = ids.index(cell_id) if cell_id and cell_id in ids else found[number]
        ordered.append((place, f"check {number + 1}", ("ask", expression)))
    last = max(place for place, _, _ in ordered[-len(checks) :])
    return {name: step for at, name, step in sorted(ordered, key=lambda s: s[0]) if at <= last}


def _cells(path: Path) -> Any:
    """The cells of a notebook, whatever its file is called, or of the one notebook in a zip."""
    if path.is_symlink():  # it might lead to the solutions
        raise WslabError("It is a link to another file, and was not followed.")
    if is_zipfile(path):
        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not _is_litter(PurePath(name))]
            names = [name for name in names if name.lower().endswith((".ipynb", ".ipynb.json"))]
            if len(names) != 1:
                raise WslabError(f"This archive holds {len(names)} notebooks, and not one.")
            content = archive.open(names[0]).read(LARGEST + 1)
    else:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    if len(content) > LARGEST:
        raise WslabError(f"It is larger than {LARGEST // 10**6} MB.")
    return json.loads(content)["cells"]
