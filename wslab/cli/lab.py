"""A working copy of the notebooks, and JupyterLab on it."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wslab._base.display import some
from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write, bundled
from wslab.cli import manual
from wslab.cli.classroom import has_solutions, notebooks, without_solutions

DEFAULT_FOLDER = "wslab-notebooks"
RECORD = ".wslab-copies.json"
RECORD_VERSION = 1


def open_lab(folder: Path | None, jupyter_args: list[str], student: bool = False) -> None:
    """Copy the notebooks to a working folder, and run JupyterLab there until it is stopped.

    Parameters
    ----------
    folder
        The working folder; by default `wslab-notebooks` in the current one, or the current one
        itself if it is a working folder already.
    jupyter_args
        Further arguments for JupyterLab, such as `--no-browser`.
    student
        Leave the solutions out. A folder that was made so stays so.
    """
    # Otherwise a "python3" kernel that the user once registered could hide this environment's.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    folder = working_copy(folder, student)

    from jupyterlab.labapp import LabApp

    start = min((path.name for path in notebooks()), default="")
    settings = {
        "--ServerApp.root_dir": str(folder),
        "--LabApp.default_url": f"/lab/tree/{quote(start)}",
        "--ServerApp.allow_root": "True",  # containers often have no other user
    }
    # Jupyter refuses a setting that is given twice, and the user's should win.
    overridden = {argument.partition("=")[0] for argument in jupyter_args}
    defaults = [f"{name}={value}" for name, value in settings.items() if name not in overridden]
    LabApp.launch_instance(argv=[*defaults, *jupyter_args])


def working_copy(folder: Path | None, student: bool = False) -> Path:
    """Make or renew the working folder, and say where it is and which edition it holds."""
    source = bundled("notebooks")
    default = "." if Path(RECORD).is_file() else DEFAULT_FOLDER
    folder = Path(os.path.realpath(os.path.expanduser(folder or default)))
    try:
        copied, outdated = copy_notebooks(source, folder, student)
        student = _is_students(source, folder)
        solved = [name for name, has in _solved(source, folder).items() if has]
    except OSError as error:
        raise WslabError(
            f"Cannot copy the notebooks to {folder} ({error.strerror}); "
            "choose another place with --folder."
        ) from error
    with suppress(OSError):  # with no home to keep signatures in, only some styles are lost
        _trust(copied)
    lines = [f"Your notebooks are in {folder}"]
    if student:
        lines += ["It holds the student edition, without solutions; for those, use a new --folder."]
        lines += [
            f"Your {name} has its solutions; rename it to get one without." for name in solved
        ]
    else:
        lines += ["It holds the full edition, with solutions."]
    for path in outdated:
        lines += [f"Kept your {path.name}; rename it to get the current version beside it."]
    print("\n".join(lines), flush=True)
    return folder


def copy_notebooks(
    source: Path, folder: Path, student: bool = False
) -> tuple[list[Path], list[Path]]:
    """Bring `folder` up to date, replacing only files that are exactly as they were copied.

    A student's folder stays one. Another becomes one only if no solution would be left in it.

    Returns
    -------
    copied, outdated : list of Path
        The files written, and the user's own files of which `source` has another version.
    """
    copied: list[Path] = []
    outdated: list[Path] = []
    if folder.resolve() == source.resolve():
        if student:
            raise WslabError("These are the originals, with solutions; choose another --folder.")
        return copied, outdated
    folder.mkdir(parents=True, exist_ok=True)
    if not _writable(folder):
        raise WslabError(f"{folder} is read-only; choose another place with --folder.")
    stored, originals = _read_record(folder), _originals(source)
    record = dict(stored.get("sha256", {}))

    def untouched(name: str) -> bool:
        copy, known = folder / name, (record.get(name), _digest(originals[name]))
        return not copy.is_symlink() and _writable(copy) and _digest(copy.read_bytes()) in known

    kept = [name for name, has in _solved(source, folder).items() if has and not untouched(name)]
    if _is_students(source, folder):
        student = True
    elif student and kept:
        raise WslabError(
            f"{folder} holds the full edition, and your saved {some(kept, 3)} would keep the "
            "solutions; choose another --folder for the student edition."
        )
    for name, content in originals.items():
        copy = folder / name
        if student and copy.suffix == ".ipynb":
            content = without_solutions(content)
        if copy.exists() and copy.read_bytes() == content:
            record[name] = _digest(content)
        elif not os.path.lexists(copy) or untouched(name):
            _write(copy, content)
            record[name] = _digest(content)
            copied.append(copy)
        elif record.get(name) != _digest(content):
            outdated.append(copy)
    renewed = {"version": RECORD_VERSION, "student": student, "sha256": record}
    if renewed != stored:
        _write(folder / RECORD, json.dumps(renewed).encode())
    return copied, outdated


def _originals(source: Path) -> dict[str, bytes]:
    """What a working folder gets, by name: the notebooks' folder, and the manual."""
    paths = {path.relative_to(source).as_posix(): path for path in sorted(source.rglob("*"))}
    return {
        name: manual.relinked(path)
        for name, path in (paths | manual.files(source.parent)).items()
        if path.is_file() and "/." not in f"/{name}"
    }


def _solved(source: Path, folder: Path) -> dict[str, bool]:
    """For each readable copy of a notebook that has solutions, whether the copy has them too."""
    found = {
        path.name: has_solutions((folder / path.name).read_bytes())
        for path in sorted(source.glob("*.ipynb"))
        if (folder / path.name).is_file() and has_solutions(path.read_bytes())
    }
    return {name: has for name, has in found.items() if has is not None}


def _is_students(source: Path, folder: Path) -> bool:
    """The edition, by the record; where that does not tell, by most of the notebooks."""
    if isinstance(recorded := _read_record(folder).get("student"), bool):
        return recorded
    solved = _solved(source, folder).values()
    return bool(solved) and 2 * sum(solved) <= len(solved)


def _read_record(folder: Path) -> dict[str, Any]:
    """The edition, and each file's checksum as copied. A file without one counts as edited."""
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        usable = stored["version"] == RECORD_VERSION and isinstance(stored["sha256"], dict)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    return dict(stored) if usable else {}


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
    import nbformat
    from nbformat.sign import NotebookNotary

    with NotebookNotary() as notary:
        for path in paths:
            if path.suffix == ".ipynb":
                notary.sign(nbformat.read(path, as_version=4))
