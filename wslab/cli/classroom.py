"""The files of a course: its notebooks, the data that they name, and the manual."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote

from wslab._base.errors import WslabError
from wslab._base.paths import bundled
from wslab.cli.solutions import parse, without_solutions
from wslab.io.tables import naming

MANUAL = "manual"  # its folder, beside copies of the notebooks
DATA_LINK = re.compile(r"\]\(\.\./(data/[^)#]+)")
QUOTED = r'"(?=([^"\n]+)")', r"'(?=([^'\n]+)')"
LINKED = r"\]\(<([^>\n]+)>", r"\]\(((?:[^\s()]|\(\S*?\))+)"  # as in ](<a b.png>) and ](a(1).png)
IMPORTED = r"(?m)^(?:from|import) (\w+)"


def notebooks(names: list[str] | None = None, source: Path | None = None) -> list[Path]:
    """The series or a teacher's folder: every notebook, or those whose names start with these."""
    series = sorted((source or bundled("notebooks")).glob("[!.]*.ipynb"))
    if not series:
        raise WslabError(f"There is no notebook in {source}; give --from the folder of lessons.")
    for name in names or ():
        if not any(path.name.startswith(name) for path in series):
            raise WslabError(f"No notebook starts with {name!r}; give a number such as 03.")
    return [path for path in series if path.name.startswith(tuple(names or [""]))]


def handout(source: Path | None, student: bool, unsolved: Collection[str] = ()) -> dict[str, bytes]:
    """Each file of a working folder, by name. The `unsolved` notebooks never have solutions."""
    files, data = {}, dict[str, Path]()
    for path in notebooks(source=source):
        content = path.read_bytes().replace(b"](../docs/", f"]({MANUAL}/docs/".encode())
        is_blanked = student or path.name in unsolved
        with naming(path):
            files[path.name] = without_solutions(content) if is_blanked else content
            data |= data_files(path.parent, files[path.name])
    return files | _manual() | {name: path.read_bytes() for name, path in sorted(data.items())}


def data_files(folder: Path, notebook: bytes) -> dict[str, Path]:
    """The files in `data/` and the manual, and those that a notebook quotes, links to or imports.

    Nothing else is taken, since a teacher's folder may also hold marks and answers.
    """
    text = "\n".join(cell.source for cell in parse(notebook).cells)
    names = [name for pattern in QUOTED + LINKED for name in re.findall(pattern, text)]
    names += [*map(unquote, names), *(f"{module}.py" for module in re.findall(IMPORTED, text))]
    listed = [*folder.glob("data/**/*"), *folder.glob(f"{MANUAL}/**/*")]
    found = {*map(Path, names), *(path.relative_to(folder) for path in listed)}
    return {
        name.as_posix(): folder / name
        for name in found
        if not (name.anchor or re.search(r"(?i)(^|/)\.|\.ipynb", name.as_posix()))
        and os.path.isfile(folder / name)
    }


def _manual() -> dict[str, bytes]:
    """The manual and the tables that it links to, with its links turned to copies of notebooks."""
    docs = bundled("docs")
    names = {f"docs/{path.name}" for path in docs.glob("[!.]*") if path.is_file()}
    for page in docs.glob("[!.]*.md"):
        names.update(DATA_LINK.findall(page.read_text("utf-8")))
    return {
        f"{MANUAL}/{name}": (docs.parent / name)
        .read_bytes()
        .replace(b"](../notebooks/", b"](../../")
        for name in sorted(names)
    }
