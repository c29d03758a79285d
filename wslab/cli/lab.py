"""A working copy of the notebooks, and JupyterLab on it."""

import json
import os
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from wslab._base.errors import WslabError
from wslab._base.paths import bundled
from wslab.cli.classroom import without_solutions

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
        Leave the solutions out.
    """
    # Otherwise a "python3" kernel that the user once registered could hide this environment's.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    source = bundled("notebooks")
    default = "." if Path(RECORD).is_file() else DEFAULT_FOLDER
    folder = Path(folder or default).expanduser().resolve()
    try:
        copied, outdated = copy_notebooks(source, folder, student)
    except OSError as error:
        raise WslabError(
            f"Cannot copy the notebooks to {folder} ({error.strerror}); "
            "choose another place with --folder."
        ) from error
    _trust(copied)
    print(f"Your notebooks are in {folder}", flush=True)
    for path in outdated:
        print(f"Kept your {path.name}; rename it to get the current edition beside it.", flush=True)

    from jupyterlab.labapp import LabApp

    start = min((path.name for path in source.glob("*.ipynb")), default="")
    settings = {
        "--ServerApp.root_dir": str(folder),
        "--LabApp.default_url": f"/lab/tree/{quote(start)}",
        "--ServerApp.allow_root": "True",  # containers often have no other user
    }
    # Jupyter refuses a setting that is given twice, and the user's should win.
    overridden = {argument.partition("=")[0] for argument in jupyter_args}
    defaults = [f"{name}={value}" for name, value in settings.items() if name not in overridden]
    LabApp.launch_instance(argv=[*defaults, *jupyter_args])


def copy_notebooks(
    source: Path, folder: Path, student: bool = False
) -> tuple[list[Path], list[Path]]:
    """Bring `folder` up to date, replacing only files that are exactly as they were copied.

    Returns
    -------
    copied, outdated : list of Path
        The files written, and the user's own files of which `source` has another edition.
    """
    copied: list[Path] = []
    outdated: list[Path] = []
    if folder.resolve() == source.resolve():
        if student:
            raise WslabError("These are the originals, with solutions; choose another --folder.")
        return copied, outdated
    folder.mkdir(parents=True, exist_ok=True)
    record = _read_record(folder / RECORD)
    for original in sorted(source.rglob("*")):
        relative = original.relative_to(source)
        if not original.is_file() or any(part.startswith(".") for part in relative.parts):
            continue
        name, copy, content = relative.as_posix(), folder / relative, original.read_bytes()
        if student and original.suffix == ".ipynb":
            content = without_solutions(content)
        original_digest = sha256(content).hexdigest()
        copy_digest = sha256(copy.read_bytes()).hexdigest() if copy.exists() else None
        if copy_digest == original_digest:
            record[name] = original_digest
        elif copy_digest is None or copy_digest == record.get(name):
            _write(copy, content)
            record[name] = original_digest
            copied.append(copy)
        elif record.get(name) != original_digest:
            outdated.append(copy)
    _write(folder / RECORD, json.dumps({"version": RECORD_VERSION, "sha256": record}).encode())
    return copied, outdated


def _read_record(path: Path) -> dict[str, str]:
    """Each file's checksum when it was copied. Without one, a file counts as edited."""
    try:
        stored = json.loads(path.read_bytes())
        return dict(stored["sha256"]) if stored["version"] == RECORD_VERSION else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _write(path: Path, content: bytes) -> None:
    # A half-written copy would pass for an edited one, and never be mended.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)


def _trust(paths: list[Path]) -> None:
    """Sign our own fresh copies: JupyterLab strips the styles from an unsigned one's tables."""
    import nbformat
    from nbformat.sign import NotebookNotary

    notary = NotebookNotary()
    for path in paths:
        if path.suffix == ".ipynb":
            notary.sign(nbformat.read(path, as_version=4))
    notary.store.close()
