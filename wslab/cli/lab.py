"""A working copy of the notebooks, and JupyterLab on it."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat.sign import NotebookNotary

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write, bundled
from wslab.cli.classroom import BLANK, manual_files, notebooks, relinked, without_solutions

RECORD = ".wslab-copies.json"
RECORD_VERSION = 1
SOLUTION = '"solution"'  # a cell's tag, as it stands in a notebook's file


def open_lab(folder: Path | None, jupyter_args: list[str], student: bool = False) -> None:
    """Run JupyterLab on the working folder. `jupyter_args` are such as `--no-browser`."""
    # Otherwise a "python3" kernel that the user once registered could hide this environment's.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    from jupyterlab.labapp import LabApp

    settings = {
        "--ServerApp.root_dir": working_copy(folder, student),
        "--LabApp.default_url": f"/lab/tree/{quote(notebooks()[0].name)}",
        "--ServerApp.allow_root": True,  # containers often have no other user
    }
    # Jupyter refuses a setting that is given twice, and the user's should win.
    overridden = {argument.partition("=")[0] for argument in jupyter_args}
    defaults = [f"{name}={value}" for name, value in settings.items() if name not in overridden]
    LabApp.launch_instance(argv=[*defaults, *jupyter_args])


def working_copy(folder: Path | None, student: bool = False) -> Path:
    """Make or renew the working folder, and say where it is and which edition it holds."""
    source = bundled("notebooks")
    default = "." if Path(RECORD).is_file() else "wslab-notebooks"
    folder = Path(os.path.realpath(os.path.expanduser(folder or default)))
    try:
        copied, outdated = copy_notebooks(source, folder, student)
        student, _ = _read_record(source, folder)
    except OSError as error:
        raise WslabError(
            f"Cannot copy the notebooks to {folder} ({error.strerror}); "
            "choose another place with --folder."
        ) from error
    _trust(copied)
    lines = [f"Your notebooks are in {folder}"]
    if student:
        lines += ["It holds the student edition, without solutions; for those, use a new --folder."]
        solved = _copies_with(SOLUTION, source, folder)
        lines += [f"Your {name} has its solutions; rename it for one without." for name in solved]
    else:
        lines += ["It holds the full edition, with solutions."]
    lines += [f"Kept your {path.name}; rename it to get the current one." for path in outdated]
    print("\n".join(lines), flush=True)
    return folder


def copy_notebooks(
    source: Path, folder: Path, student: bool = False
) -> tuple[list[Path], list[Path]]:
    """Bring `folder` up to date, replacing only files that are exactly as they were copied.

    A student's folder stays one. Another becomes one only if no solution would be left in it.
    Returns the files written, and the user's own files of which `source` has another version.
    """
    if folder.resolve() == source.resolve():
        if student:
            raise WslabError("These are the originals, with solutions; choose another --folder.")
        return [], []
    folder.mkdir(parents=True, exist_ok=True)
    if not _writable(folder):
        raise WslabError(f"{folder} is read-only; choose another place with --folder.")
    was_student, checksums = _read_record(source, folder)
    originals = _originals(source)

    def untouched(name: str) -> bool:
        copy, known = folder / name, (checksums.get(name), _digest(originals[name]))
        return not copy.is_symlink() and _writable(copy) and _digest(copy.read_bytes()) in known

    saved = [name for name in _copies_with(SOLUTION, source, folder) if not untouched(name)]
    if student and saved and not was_student:
        raise WslabError(
            f"{folder} holds the full edition, and your saved {', '.join(saved)} would keep the "
            "solutions; choose another --folder for the student edition."
        )
    student = student or was_student
    copied, outdated = [], []
    for name, content in originals.items():
        copy = folder / name
        if student and copy.suffix == ".ipynb":
            content = without_solutions(content)
        if copy.exists() and copy.read_bytes() == content:
            checksums[name] = _digest(content)
        elif not os.path.lexists(copy) or untouched(name):
            _write(copy, content)
            checksums[name] = _digest(content)
            copied.append(copy)
        elif checksums.get(name) != _digest(content):
            outdated.append(copy)
    record = {"version": RECORD_VERSION, "student": student, "sha256": checksums}
    _write(folder / RECORD, json.dumps(record).encode())
    return copied, outdated


def _originals(source: Path) -> dict[str, bytes]:
    """What a working folder gets, by name: the notebooks' folder, and the manual."""
    paths = {path.relative_to(source).as_posix(): path for path in sorted(source.rglob("*"))}
    return {
        name: relinked(path)
        for name, path in (paths | manual_files(source.parent)).items()
        if path.is_file() and "/." not in f"/{name}"
    }


def _copies_with(text: str, source: Path, folder: Path) -> list[str]:
    """The names of the folder's copies of the series that hold this text."""
    copies = (folder / path.name for path in sorted(source.glob("[!.]*.ipynb")))
    return [copy.name for copy in copies if copy.is_file() and text.encode() in copy.read_bytes()]


def _read_record(source: Path, folder: Path) -> tuple[bool, dict[str, str]]:
    """Whether the folder is a student's, and each file's checksum as it was copied.

    If the record names no edition, a blank for an answer marks a student's folder.
    """
    has_blank = bool(_copies_with(BLANK, source, folder))
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if record["version"] == RECORD_VERSION:
            return record.get("student", has_blank), dict(record["sha256"])
    return has_blank, {}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _writable(path: Path) -> bool:
    # The mode too, since root may write anywhere.
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as draft:  # a half-written copy would pass for an edited one
        draft.write_bytes(content)


def _trust(paths: list[Path]) -> None:
    """Sign our own fresh copies: JupyterLab strips the styles from an unsigned one's tables."""
    # With no home to keep the signatures in, only those styles are lost.
    with suppress(OSError), NotebookNotary() as notary:
        for path in paths:
            if path.suffix == ".ipynb":
                notary.sign(nbformat.read(path, as_version=4))
