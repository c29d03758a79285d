"""The notebooks for a class: without their solutions, run ahead of time, or as web pages."""

import ast
import asyncio
import json
import os
import re
import signal
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write, bundled
from wslab.cli import manual, pages

BLANK, BLANK_SENTENCE = "# Your answer", "*What does it show? Say it here, in a sentence.*"
MARK = b'<meta name="generator" content="wslab export">'
SEAL = re.compile(rb'<meta name="sha256" content="\w+">')


def notebooks(names: list[str] | None = None) -> list[Path]:
    """The series, or the notebooks whose names start with these."""
    series = sorted(bundled("notebooks").glob("*.ipynb"))
    for name in names or ():
        if not any(path.name.startswith(name) for path in series):
            raise WslabError(f"No notebook starts with {name!r}; give a number such as 03.")
    return [path for path in series if path.name.startswith(tuple(names or [""]))]


def has_solutions(content: bytes) -> bool | None:
    """Whether a notebook has a cell that is tagged `solution`; None if it is no notebook."""
    try:
        cells = json.loads(content)["cells"]
        return any("solution" in cell["metadata"].get("tags", ()) for cell in cells)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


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
    import nbformat

    notebook = nbformat.reads(content.decode(), as_version=4)
    for cell in notebook.cells:
        is_code, is_solution = cell.cell_type == "code", is_tagged(cell, "solution")
        if is_solution:
            cell.update(source=starter(cell.source) if is_code else BLANK_SENTENCE, metadata={})
        if is_code and (is_solution or is_tagged(cell, "check")):
            cell.update(outputs=[], execution_count=None)
    return nbformat.writes(notebook).encode()


def execute(
    notebook: Any,
    environment: dict[str, str],
    timeout: int | None = None,
    bar: Any = None,
    allow_errors: bool = False,
) -> None:
    """Run every cell in an empty folder, and count them on the progress `bar`."""
    from nbclient import NotebookClient

    stopping = []

    def stop() -> None:
        stopping.append(asyncio.ensure_future(manager.signal_kernel(signal.SIGKILL)))

    def started(**_: Any) -> None:
        # nbclient's own answer to Ctrl-C cannot be told from a kernel that has died.
        with suppress(RuntimeError, ValueError):  # on Windows or in a thread, it gives none
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, stop)

    if bar is not None:
        bar.total = sum(cell.cell_type == "code" for cell in notebook.cells)
    with TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=timeout,
            allow_errors=allow_errors,
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": folder}},
            on_notebook_start=started,
            on_cell_executed=lambda **_: bar is None or bar.update(),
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


def rehearse(path: Path, corpus: str | None, last_cell: str = "", bar: Any = None) -> None:
    """Run a copy of a notebook, with one more cell, and put any failure in a sentence."""
    import nbformat
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(last_cell))
    try:
        execute(notebook, kernel_environment(corpus), bar=bar)
    except CellExecutionError as error:
        raise WslabError(f"{error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise WslabError("Its kernel died, perhaps for lack of memory.") from None


def export(folder: Path, student: bool = False, slides: bool = False) -> Iterator[Path]:
    """Write the notebooks, with their stored outputs, and the manual as linked pages.

    Yields the notebooks' pages. With `slides`, one that has cells tagged `slide` gets a deck too.
    """
    from nbconvert import HTMLExporter

    series = {f"{path.stem}.html": path for path in notebooks()}
    chapters = {
        Path(name).with_suffix(".html").as_posix(): path
        for name, path in manual.files(bundled("docs").parent).items()
        if path.suffix in (".md", ".csv")
    }
    start, contents = next(iter(series)), f"{manual.FOLDER}/index.html"
    decks = {
        f"{path.stem}_slides.html": path
        for path in notebooks()
        if slides and any(is_tagged(cell, "slide") for cell in _as_notebook(path, student).cells)
    }
    sources = series | decks | chapters | {"index.html": series[start]}
    try:
        for name in [*sources, contents]:
            _check_replaceable(folder / name)
        for name in [*sources, contents]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WslabError(f"Cannot write in {folder} ({error.strerror}); choose another.") from None
    exporter = HTMLExporter(
        exclude_input_prompt=True, exclude_output_prompt=True, embed_images=True
    )

    def write(name: str, notebook: Any, pictures: Path) -> None:
        top = "../" * name.count("/")
        menu = {"Notebooks": top + start, "Manual": top + contents}
        html = pages.render(exporter, notebook, pictures, menu, name in decks).encode()
        with atomic_write(folder / name) as draft:
            draft.write_bytes(html.replace(b"<head>", b"<head>" + MARK + _seal(html), 1))

    write(contents, _one_cell(_contents(chapters)), folder)
    for name, path in sources.items():
        write(name, _as_notebook(path, student), path.parent)
        if name in series:
            yield folder / name


def _seal(html: bytes) -> bytes:
    return f'<meta name="sha256" content="{sha256(html).hexdigest()}">'.encode()


def _check_replaceable(page: Path) -> None:
    if not page.exists():
        return
    before, mark, after = page.read_bytes().partition(MARK)
    if not mark:
        raise WslabError(f"{page} is not a page that wslab exported; choose another folder.")
    seal = SEAL.match(after)  # the first release's pages have none
    if seal and seal[0] != _seal(before + after[seal.end() :]):
        raise WslabError(f"{page} was changed after its export; move it, or choose another folder.")


def _as_notebook(path: Path, student: bool) -> Any:
    import nbformat

    content = manual.relinked(path)
    if path.suffix == ".ipynb":
        return nbformat.reads((without_solutions(content) if student else content).decode(), 4)
    text = content.decode()
    return _one_cell(text if path.suffix == ".md" else f"# {path.name}\n\n```\n{text}\n```")


def _contents(chapters: dict[str, Path]) -> str:
    titles = {
        name.removeprefix(f"{manual.FOLDER}/"): path.read_text("utf-8").partition("\n")[0][2:]
        for name, path in chapters.items()
        if path.parent.name == "docs"
    }
    return "# Manual\n\n" + "\n".join(sorted(f"- [{t}]({name})" for name, t in titles.items()))


def _one_cell(markdown: str) -> Any:
    from nbformat.v4 import new_markdown_cell, new_notebook

    return new_notebook(cells=[new_markdown_cell(markdown, id="text")])
