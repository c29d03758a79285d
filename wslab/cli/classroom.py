"""The notebooks and manual for a class: finding them, leaving solutions out, and running them."""

import ast
import asyncio
import os
import re
import signal
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from wslab._base.errors import WslabError
from wslab._base.paths import bundled

BLANK, BLANK_SENTENCE = "# Your answer", "*What does it show? Say it here, in a sentence.*"
MANUAL = "manual"  # its folder, beside copies of the notebooks
DATA_LINK = re.compile(r"\]\(\.\./(data/[^)#]+)")


def notebooks(names: list[str] | None = None) -> list[Path]:
    """The series, or the notebooks whose names start with these."""
    series = sorted(bundled("notebooks").glob("*.ipynb"))
    for name in names or ():
        if not any(path.name.startswith(name) for path in series):
            raise WslabError(f"No notebook starts with {name!r}; give a number such as 03.")
    return [path for path in series if path.name.startswith(tuple(names or [""]))]


def is_tagged(cell: Any, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def starter(solution: str) -> str:
    """A solution ends by naming its answer, or defining it. This leaves only that name."""
    match ast.parse(solution).body[-1:]:
        case [ast.FunctionDef(name=name, args=arguments)]:
            return f"{BLANK}\ndef {name}({ast.unparse(arguments)}):\n    return ..."
        case [ast.Assign(targets=[ast.Name(id=name)])]:
            return f"{BLANK}\n{name} = ..."
        case [ast.Expr(value=ast.Name(id=name))]:
            return f"{BLANK}\n{name} = ...\n{name}"
    return BLANK


def without_solutions(content: bytes) -> bytes:
    """A notebook with a blank in place of each cell that is tagged `solution`."""
    notebook = nbformat.reads(content.decode(), as_version=4)
    for cell in notebook.cells:
        is_code, is_solution = cell.cell_type == "code", is_tagged(cell, "solution")
        if is_solution:
            cell.update(source=starter(cell.source) if is_code else BLANK_SENTENCE, metadata={})
        if is_code and (is_solution or is_tagged(cell, "check")):
            cell.update(outputs=[], execution_count=None)
    return nbformat.writes(notebook).encode()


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
