"""`wslab prepare`: run a copy of each notebook, for the sake of what it leaves in the cache."""

import time

import nbformat
from nbclient.exceptions import CellExecutionError, DeadKernelError

from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab._base.paths import cache_folder
from wslab.cli import classroom
from wslab.corpus.loading import load_corpus

# A slider's other values may each need a fit or a parse.
EVERY_SETTING = "from wslab.ui import testing\ntesting.visit_all()"


def prepare(names: list[str] | None, source: str | None) -> None:
    """Run the notebooks, and say how it goes. What is cached is not computed again."""
    paths, failed = classroom.notebooks(names), 0
    environment = classroom.kernel_environment(source)
    print(f"Preparing {load_corpus(source).name} in {cache_folder()}", flush=True)
    for number, path in enumerate(paths, 1):
        start, step = time.monotonic(), f"[{number}/{len(paths)}] {path.stem}"
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(EVERY_SETTING))
        try:
            with progress(doing=step, unit=" cells", total=len(notebook.cells)) as bar:
                classroom.execute(notebook, environment, on_cell_start=lambda **_: bar.update())
            print(f"{step}: ready, after {time.monotonic() - start:.0f} s", flush=True)
        except CellExecutionError as error:
            print(f"{step}: failed. {error.ename}: {error.evalue}", flush=True)
            failed += 1
        except DeadKernelError:
            print(f"{step}: failed. Its kernel died, perhaps for lack of memory.", flush=True)
            failed += 1
        except KeyboardInterrupt:
            print(f"{step}: stopped. What is computed is kept for the next run.")
            raise
    if failed:
        raise WslabError(f"{failed} of {len(paths)} notebooks failed; `wslab doctor` may say why.")
