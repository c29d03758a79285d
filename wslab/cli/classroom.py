"""The notebooks for a class: without their solutions, run ahead of time, or as web pages."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wslab._base.errors import WslabError
from wslab._base.paths import atomic_write, bundled

BLANK = "# Your answer"
LINK = re.compile(r"(\]\(\w+)\.ipynb")
MARK = '<meta name="generator" content="wslab export">'


def notebooks(names: list[str] | None = None) -> list[Path]:
    """The series, or the notebooks whose names start with these."""
    series = sorted(bundled("notebooks").glob("*.ipynb"))
    for name in names or ():
        if not any(path.name.startswith(name) for path in series):
            raise WslabError(f"No notebook starts with {name!r}; give a number such as 03.")
    return [path for path in series if path.name.startswith(tuple(names or [""]))]


def without_solutions(content: bytes) -> bytes:
    """A notebook with an empty cell in place of each that is tagged `solution`."""
    import nbformat

    notebook = nbformat.reads(content.decode(), as_version=4)
    for cell in notebook.cells:
        if "solution" in cell.metadata.get("tags", ()):
            cell.update(source=BLANK, metadata={})
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
    return nbformat.writes(notebook).encode()


def execute(notebook: Any, environment: dict[str, str], timeout: int | None = None) -> None:
    """Run every cell in an empty folder."""
    from nbclient import NotebookClient

    with TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=timeout,
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": folder}},
        )
        client.execute(env=environment)


def rehearse(path: Path, corpus: str | None) -> None:
    """Run a copy of a notebook, for the sake of what it leaves in the cache."""
    import nbformat
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # as in `wslab lab`
    environment = os.environ | ({"WSLAB_CORPUS": corpus} if corpus else {})
    for name in ("WSLAB_CORPUS", "WSLAB_CACHE", "WSLAB_DATA"):  # the kernel runs in another folder
        if (value := environment.get(name)) and (os.path.exists(value) or "*" in value):
            environment[name] = os.path.abspath(value)
    try:
        execute(nbformat.read(path, as_version=4), environment)
    except CellExecutionError as error:
        raise WslabError(f"{error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise WslabError("Its kernel died, perhaps for lack of memory.") from None


def export(folder: Path, student: bool = False) -> Iterator[Path]:
    """Write each notebook, with its stored outputs, as a page that links to the others."""
    import nbformat
    from nbconvert import HTMLExporter

    pages = {folder / f"{path.stem}.html": path for path in notebooks()}
    for page in [*pages, folder / "index.html"]:
        if page.exists() and MARK.encode() not in page.read_bytes():
            raise WslabError(f"{page} is not a page that wslab exported; choose another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WslabError(f"Cannot make {folder} ({error.strerror}); choose another.") from None
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    for page, path in pages.items():
        content = without_solutions(path.read_bytes()) if student else path.read_bytes()
        notebook = nbformat.reads(content.decode(), as_version=4)
        notebook.metadata["title"] = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = LINK.sub(r"\1.html", cell.source)
        html = _self_contained(exporter.from_notebook_node(notebook)[0])
        with atomic_write(page) as draft:
            draft.write_text(html.replace("<head>", f"<head>{MARK}", 1), "utf-8")
        yield page
    shutil.copyfile(next(iter(pages)), folder / "index.html")


def _self_contained(html: str) -> str:
    """Formulas as MathML, and no scripts: nbconvert's would be fetched from the network."""
    from bs4 import BeautifulSoup
    from latex2mathml.converter import convert

    page = BeautifulSoup(html, "html.parser")
    for script in page.find_all("script"):
        script.decompose()
    for text in page.select(".jp-RenderedMarkdown"):
        for piece in text.find_all(string=re.compile(r"\$")):
            if not piece.find_parent(["code", "pre"]):
                parts = re.split(r"(?s)(\$\$.+?\$\$|\$.+?\$)", str(piece))
                piece.replace_with(
                    *(
                        BeautifulSoup(
                            convert(part.strip("$"), display="block" if "$$" in part else "inline"),
                            "html.parser",
                        )
                        if i % 2
                        else part
                        for i, part in enumerate(parts)
                    )
                )
    return str(page)
