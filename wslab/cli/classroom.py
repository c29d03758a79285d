"""The notebooks and manual for a class: finding them, handing them out, and running them."""

import asyncio
import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from wslab._base.errors import WslabError
from wslab._base.paths import bundled
from wslab.cli.solutions import is_tagged as is_tagged
from wslab.cli.solutions import parse, without_solutions
from wslab.cli.solutions import starter as starter

MANUAL = "manual"  # its folder, beside copies of the notebooks
DATA_LINK = re.compile(r"\]\(\.\./(data/[^)#]+)")
QUOTED_OR_LINKED = re.compile(r"""(?:["']|\]\()(?:\./)?([^"'()\n]+?) ?(?=["')])""")
IMPORTED = re.compile(r"^(?:from|import) (\w+)", re.MULTILINE)


def notebooks(names: list[str] | None = None, source: Path | None = None) -> list[Path]:
    """The series or a teacher's folder: every notebook, or those whose names start with these."""
    series = sorted((source or bundled("notebooks")).glob("[!.]*.ipynb"))
    if not series:
        raise WslabError(f"There is no notebook in {source}; give --from the folder of lessons.")
    for name in names or ():
        if not any(path.name.startswith(name) for path in series):
            raise WslabError(f"No notebook starts with {name!r}; give a number such as 03.")
    return [path for path in series if path.name.startswith(tuple(names or [""]))]


def handout(source: Path | None, student: bool) -> dict[str, bytes]:
    """Each file of a working folder, by name: the notebooks, the manual, and their data.

    Data is what lies in `data/`, or what this edition names in quotes, a link or an import.
    Nothing else is taken, since a teacher's folder may also hold marks and answers.
    """
    folder, files, text = source or bundled("notebooks"), {}, ""
    for path in notebooks(source=source):
        try:
            files[path.name] = without_solutions(relinked(path)) if student else relinked(path)
            text += "".join(f"{cell.source}\n" for cell in parse(files[path.name]).cells)
        except WslabError as error:
            raise WslabError(f"{path}: {error}") from None
    named = {*map(unquote, QUOTED_OR_LINKED.findall(text))}
    named |= {f"{module}.py" for module in IMPORTED.findall(text)}
    files |= {name: relinked(path) for name, path in manual_files(bundled("docs").parent).items()}
    for path in sorted(folder.glob("[!.]*")) + sorted(folder.glob("[!.]*/**/*")):
        name = path.relative_to(folder).as_posix()
        is_wanted = name in named or name.startswith(("data/", f"{MANUAL}/"))
        if is_wanted and path.is_file() and "/." not in name and ".ipynb" not in name.lower():
            files[name] = path.read_bytes()
    return files


def execute(notebook: Any, environment: dict[str, str], **options: Any) -> None:
    """Run every cell in an empty folder. The options are nbclient's, such as `timeout`."""
    from nbclient import NotebookClient

    stopping = []

    def stop() -> None:
        stopping.append(asyncio.ensure_future(manager.signal_kernel(signal.SIGKILL)))

    def started(**_: Any) -> None:
        # nbclient's own answer to Ctrl-C cannot be told from a kernel that has died.
        with suppress(RuntimeError, ValueError):  # on Windows or in a thread, it gives none
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop)

    with TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": folder}},
            on_notebook_start=started,
            **options,
        )
        manager: Any = client.create_kernel_manager()
        manager.transport_encryption = "auto"  # or the kernel warns that it has none
        try:
            client.execute(env=environment)
        finally:
            if stopping:
                raise KeyboardInterrupt


def kernel_environment(corpus: str | None = None) -> dict[str, str]:
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # as in `wslab lab`
    environment = os.environ | ({"WSLAB_CORPUS": corpus} if corpus else {})
    for name in ("WSLAB_CORPUS", "WSLAB_CACHE", "WSLAB_DATA"):  # the kernel runs in another folder
        if (value := environment.get(name)) and (os.path.exists(value) or "*" in value):
            environment[name] = os.path.abspath(value)
    return environment


def manual_files(root: Path) -> dict[str, Path]:
    """Each file of `root/docs`, and those of `root/data` that it links to, by its copy's name."""
    paths = {path for path in root.glob("docs/[!.]*") if path.is_file()}
    for page in root.glob("docs/[!.]*.md"):
        paths |= {root / name for name in DATA_LINK.findall(page.read_text("utf-8"))}
    return {f"{MANUAL}/{path.relative_to(root).as_posix()}": path for path in sorted(paths)}


def relinked(path: Path) -> bytes:
    """A file's content, with its links between notebooks and manual as the copies need them."""
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        return content.replace(b"](../docs/", f"]({MANUAL}/docs/".encode())
    if path.suffix == ".md":
        return content.replace(b"](../notebooks/", b"](../../")
    return content
