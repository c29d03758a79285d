"""Execute notebooks in place, ready to commit.

    python scripts/execute_notebooks.py [NAME ...] [--corpus CORPUS --to FOLDER]

A name is a path, or the start of a file name in notebooks/, such as 01. The default is all.
"""

import argparse
import os
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import probes
import psutil
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from wslab.ui.widgets import still

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOKS = ROOT / "notebooks"
SIZE_LIMIT = 1_000_000
WIDGET_VIEW = still.WIDGET_VIEW
PROGRESS_BAR = re.compile(r"\d%\||\[\d+:\d\d[<,].*(/s|s/\w+)")
LOCAL_PATH = re.compile(
    r"(?<![\w./-])/(home|Users|root|tmp|work|opt|private|var/folders)/|\b[A-Z]:\\+Users\\"
)
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def execute(notebook: NotebookNode, **variables: str) -> None:
    """Run every cell on the default corpus, with this checkout's wslab, in an empty folder."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "WSLAB_OFFLINE": "1", **variables}
    for name in ("WSLAB_CORPUS", "MPLBACKEND"):
        if name not in variables:
            environment.pop(name, None)
    with TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=3600,
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": folder}},
        )
        client.create_kernel_manager().transport_encryption = "auto"  # or the kernel warns
        client.execute(env=environment)


def tidy(notebook: NotebookNode) -> None:
    """Drop what means nothing without the kernel: live widgets, progress bars and timings."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["kernelspec"] = KERNEL
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _tidy_output(output)]


def _tidy_output(output: NotebookNode) -> bool:
    """Tidy one output, and say whether anything is left of it."""
    if output.get("name") == "stderr":
        lines = re.split(r"[\r\n]|\x1b\[A", output.text)
        kept = [line for line in lines if line.strip() and not PROGRESS_BAR.search(line)]
        output.text = "".join(f"{line}\n" for line in kept)
        return bool(kept)
    data = output.get("data", {})
    html = data.get("text/html", "")
    if still.CLASS in html:
        # The widget's id differs from run to run, and with no widget there is nothing to hide.
        data["text/html"] = re.sub(rf" {still.CLASS}-\w+|<style>.*?</style>", "", html, count=2)
        if "data:image/png" in html:
            data.pop("image/png", None)  # the HTML holds the same picture
    if WIDGET_VIEW in data:
        if html == still.NOTHING["text/html"]:
            return False  # its still is the next output
        if "image/png" not in data:
            # A widget without a picture stays, for `problems` to report.
            return not PROGRESS_BAR.search(data.get("text/plain", ""))
        # JupyterLab prefers the live view, and would show an error in place of the picture.
        del data[WIDGET_VIEW]
        data["text/plain"] = "<A picture of the widget: run the cell to use it>"
    return data != {} or output.output_type != "display_data"  # a finished bar leaves an empty one


def problems(notebook: NotebookNode) -> list[str]:
    """Why the notebook is not fit to commit; empty if it is."""
    found = []
    if len(nbformat.writes(notebook).encode()) >= SIZE_LIMIT:
        found.append("the file is 1 MB or more")
    if "widgets" in notebook.metadata:
        found.append("it holds widget state")
    executed = 0
    for number, cell in enumerate(notebook.cells, 1):
        texts = [cell.source]
        if cell.cell_type == "code" and cell.source.strip():
            executed += 1
            if cell.execution_count != executed:
                found.append(f"cell {number} was not executed in order")
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            texts.append(output.get("text", ""))
            texts += [value for kind, value in data.items() if kind.startswith("text/")]
            if output.output_type == "error":
                found.append(f"cell {number} ends in an error")
            if output.get("name") == "stderr":
                found.append(f"cell {number} writes to stderr: {output.text[:200]!r}")
            if WIDGET_VIEW in data:
                found.append(f"cell {number} has a widget that leaves no static picture")
        if any(LOCAL_PATH.search(text) for text in texts):
            found.append(f"cell {number} shows a local path")
    return found


def execute_measured(notebook: NotebookNode, **variables: str) -> tuple[float, int]:
    """Execute; return the seconds taken and the kernel's peak resident bytes, as sampled."""
    start, peak = time.perf_counter(), 0
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(execute, notebook, **variables)
        while not wait([job], timeout=0.1).done:
            with suppress(psutil.Error):
                kernels = psutil.Process().children(recursive=True)
                peak = max(peak, sum(kernel.memory_info().rss for kernel in kernels))
        job.result()
    return time.perf_counter() - start, peak


def main() -> int:
    parser = argparse.ArgumentParser(description="Execute notebooks in place, ready to commit.")
    parser.add_argument("names", nargs="*", help="paths, or starts of names in notebooks/")
    parser.add_argument("--corpus", help="run on this corpus instead; needs --to")
    parser.add_argument("--to", type=Path, help="write the executed notebooks into this folder")
    arguments = parser.parse_args()
    variables = {}
    if corpus := arguments.corpus:
        if not arguments.to:
            parser.error("the notebooks are kept as executed on english: give --to FOLDER")
        variables["WSLAB_CORPUS"] = str(Path(corpus).resolve()) if Path(corpus).exists() else corpus
    paths = []
    for name in arguments.names or [""]:
        if Path(name).is_file():
            paths.append(Path(name))
        elif matches := sorted(p for p in NOTEBOOKS.glob("*.ipynb") if p.name.startswith(name)):
            paths += matches
        else:
            parser.error(f"no notebook in notebooks/ starts with {name!r}")

    failed = False
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        probes.insert(notebook, prose=not corpus)
        try:
            seconds, peak = execute_measured(notebook, **variables)
        except CellExecutionError as error:
            print(f"{path.name} failed, and is left as it was.\n{error}", flush=True)
            failed = True
            continue
        untrue = probes.remove(notebook)
        tidy(notebook)
        if arguments.to:
            arguments.to.mkdir(parents=True, exist_ok=True)
            path = arguments.to / path.name
        nbformat.write(notebook, path)
        size = path.stat().st_size
        print(f"{path.name}: {seconds:.0f} s, peak {peak / 1e9:.2f} GB, file {size / 1e3:.0f} kB")
        for problem in untrue + problems(notebook):
            print(f"  Not fit to commit: {problem}")
            failed = True
        sys.stdout.flush()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
