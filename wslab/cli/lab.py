"""A working copy of the notebooks, and JupyterLab on it.

A copy of the series is kept whole and up to date. Any other folder of notebooks is a course, which
is written to only when `--from` says what to copy.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import nbformat
from nbformat.sign import NotebookNotary

from wslab._base.errors import WslabError
from wslab.cli import copies
from wslab.cli.classroom import MANUAL, handout
from wslab.cli.solutions import BLANK

RECORD = ".wslab-copies.json"
STUDENT_EDITION = "It holds the student edition, without solutions; for those, use a new --folder."
SOLUTION = re.compile(rb'(?i)"tags":\s*\[[^]]*"\s*solution\s*"')  # as a notebook's file has it


def open_lab(
    folder: Path | None, jupyter_args: list[str], student: bool = False, source: Path | None = None
) -> None:
    """Run JupyterLab on the working folder. `jupyter_args` are such as `--no-browser`."""
    # Otherwise a "python3" kernel that the user once registered could hide this environment's.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp

    folder = working_copy(folder, student, source)
    first = min((path.name for path in folder.glob("[!.]*.ipynb")), default="")
    settings = {
        "--ServerApp.root_dir": folder,
        "--LabApp.default_url": f"/lab/tree/{quote(first)}",
        "--ServerApp.allow_root": True,  # containers often have no other user
    }
    # Jupyter refuses a setting that is given twice, and the user's should win.
    overridden = {argument.partition("=")[0] for argument in jupyter_args}
    defaults = [f"{name}={value}" for name, value in settings.items() if name not in overridden]
    LabApp.launch_instance(argv=[*defaults, *jupyter_args])


def working_copy(folder: Path | None, student: bool = False, source: Path | None = None) -> Path:
    """Make or renew the working folder, and say where it is and what it holds."""
    # A handout may have lost its hidden record on the way to a student.
    is_inside = Path(RECORD).is_file() or Path(MANUAL, "docs", "glossary.md").is_file()
    default = "." if is_inside else "wslab-notebooks"
    folder = Path(os.path.realpath(os.path.expanduser(folder or default)))
    try:
        lines = copy_notebooks(source and source.expanduser(), folder, student)
    except OSError as error:
        raise WslabError(
            f"Cannot copy the notebooks to {folder} ({error.strerror}: {error.filename}); "
            "mend that, or choose another place with --folder."
        ) from error
    print(f"Your notebooks are in {folder}", *lines, sep="\n", flush=True)
    return folder


def copy_notebooks(source: Path | None, folder: Path, student: bool = False) -> list[str]:
    """Bring `folder` up to date with a teacher's, or with the series, and return what to say.

    Only files that are exactly as they were copied are replaced. A student's folder stays one,
    and another becomes one only if no solution would be left in it.
    """
    record = _read_record(folder)
    if record["course"] and not source:
        if student and _with_solutions(folder.glob("*.ipynb")):
            raise WslabError(
                f"{folder} holds lessons with solutions; hand them out with --from {folder} "
                "--student, and another --folder."
            )
        return ["It holds a course, so nothing is copied; for wslab's series, use a new --folder."]
    if source and source.resolve() == folder.resolve():
        raise WslabError("--from and --folder name the same folder; choose another --folder.")
    if folder.exists() and not copies.is_writable(folder):
        raise WslabError(f"{folder} is read-only; choose another place with --folder.")
    files, checksums = handout(source, student or record["student"]), record["sha256"]
    kept = [n for n in files if not copies.is_replaceable(folder / n, checksums.get(n))]
    # A teacher will send the whole folder, with its checkpoints and subfolders.
    present = {*folder.glob("**/*.ipynb" if source else "*.ipynb")}
    staying = present - {folder / name for name in files if name not in kept}
    solved = [path.relative_to(folder).as_posix() for path in _with_solutions(staying)]
    if student and solved and (source or not record["student"]):
        raise WslabError(
            f"{folder} holds the full edition, and your saved {', '.join(solved)} would keep the "
            "solutions; choose another --folder for the student edition, and give --from for "
            "lessons of your own."
        )
    record |= {"student": student or record["student"], "course": bool(source)}
    copies.write_record(folder / RECORD, record)  # so that a copy cut short is resumed
    lines = [STUDENT_EDITION if record["student"] else "It holds the full edition, with solutions."]
    if record["student"]:
        lines += [f"Your {name} has its solutions; rename it for one without." for name in solved]
    if not source and (back := [n for n in files if n in checksums and not (folder / n).exists()]):
        lines += [f"Brought back {', '.join(back)}; for fewer, make a course with --from."]
    for name, content in files.items():
        copy, digest = folder / name, copies.checksum(content)
        if copy.is_file() and copy.read_bytes() == content:
            checksums[name] = digest
        elif name not in kept:
            copies.write(copy, content)
            checksums[name] = digest
            if not source and copy.suffix == ".ipynb":
                _trust(copy)
        elif source or checksums.get(name) != digest:
            lines.append(f"Kept your {name}; rename it to get the current one.")
    copies.write_record(folder / RECORD, record)
    return lines + (_contents(source, folder, files) if source else [])


def _contents(source: Path, folder: Path, files: dict[str, bytes]) -> list[str]:
    """What a teacher should know before sending the folder."""
    taken = {*files, *(parent.as_posix() for name in files for parent in Path(name).parents)}

    def others(root: Path) -> list[str]:
        paths = [*root.glob("[!.]*"), *(p for name in taken for p in (root / name).glob("[!.]*"))]
        return sorted({path.relative_to(root).as_posix() for path in paths} - taken)

    lists = {
        "Copied, with the manual": [name for name in files if not name.startswith(f"{MANUAL}/")],
        "Left out (put a file in data/ to hand it out)": others(source),
        "Also there, but not from your lessons": others(folder),
    }
    return [f"{title}: {', '.join(names)}" for title, names in lists.items() if names]


def _read_record(folder: Path) -> dict[str, Any]:
    """Whether the folder is a student's, whether it is a course, and the checksums as copied.

    If the record names no edition, a blank for an answer marks a student's folder.
    """
    record = copies.read_record(folder / RECORD)
    contents = [path.read_bytes() for path in folder.glob("[!.]*.ipynb") if path.is_file()]
    has_blank = any(BLANK.encode() in content for content in contents)
    return {"student": has_blank, "course": bool(contents) and not record, "sha256": {}} | record


def _with_solutions(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and SOLUTION.search(path.read_bytes()))


def _trust(path: Path) -> None:
    """Sign a fresh copy of ours: JupyterLab strips the styles from an unsigned one's tables."""
    # With no home to keep the signatures in, only those styles are lost.
    with suppress(OSError), NotebookNotary() as notary:
        notary.sign(nbformat.read(path, as_version=4))
