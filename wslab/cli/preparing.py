"""`wslab prepare`: run a copy of each notebook, for the sake of what it leaves in the cache."""

import time
from contextlib import closing
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab._base.paths import cache_folder
from wslab.cli import classroom, running, solutions
from wslab.corpus.loading import load_corpus

# A slider's other values may each need a fit or a parse.
EVERY_SETTING = "from wslab.ui import testing\ntesting.visit_all()"


def prepare(names: list[str] | None, source: str | None) -> None:
    """Run the notebooks, and say how it goes. What is cached is not computed again."""
    paths, failed = classroom.notebooks(names), 0
    print(f"Preparing {load_corpus(source).name} in {cache_folder()}", flush=True)
    for number, path in enumerate(paths, 1):
        start, step = time.monotonic(), f"[{number}/{len(paths)}] {path.stem}"
        try:
            error = _first_error(path, {"WSLAB_CORPUS": source} if source else {}, step)
        except KeyboardInterrupt:
            print(f"{step}: stopped. What is computed is kept for the next run.")
            raise
        outcome = f"failed. {error}" if error else f"ready, after {time.monotonic() - start:.0f} s"
        print(f"{step}: {outcome}", flush=True)
        failed += bool(error)
    if failed:
        raise WslabError(f"{failed} of {len(paths)} notebooks failed; `wslab doctor` may say why.")


def _first_error(notebook: Path, variables: dict[str, str], doing: str) -> str:
    cells = solutions.parse(notebook.read_bytes()).cells
    code = [cell.source for cell in cells if cell.cell_type == "code"] + [EVERY_SETTING]
    steps = {f"cell {number}": ("run", source) for number, source in enumerate(code)}
    try:
        with (
            TemporaryDirectory() as empty,
            closing(running.Run(Path(empty), inf, variables, memory=inf).once(steps)) as replies,
            progress(replies, doing=doing, unit=" cells", total=len(steps)) as bar,
        ):
            return next((reply["error"] for reply in bar if "error" in reply), "")
    except running.Stopped:
        return "Python died, perhaps for lack of memory."
