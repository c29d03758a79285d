"""`wslab prepare`: run a copy of each notebook, for the sake of what it leaves in the cache."""

import time

from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab._base.paths import cache_folder
from wslab.cli import classroom
from wslab.corpus.loading import load_corpus

# A slider's other values may each need a fit or a parse.
EVERY_SETTING = "from wslab.ui import testing\ntesting.visit_all()"


def prepare(names: list[str] | None, source: str | None) -> None:
    """Rehearse the notebooks, and say how it goes. What is cached is not computed again."""
    paths, failed = classroom.notebooks(names), 0
    print(f"Preparing {load_corpus(source).name} in {cache_folder()}", flush=True)
    for number, path in enumerate(paths, 1):
        start, step = time.monotonic(), f"[{number}/{len(paths)}] {path.stem}"
        try:
            with progress(doing=step, unit=" cells") as bar:
                classroom.rehearse(path, source, EVERY_SETTING, bar)
            print(f"{step}: ready, after {time.monotonic() - start:.0f} s", flush=True)
        except WslabError as error:
            print(f"{step}: failed. {error}", flush=True)
            failed += 1
        except KeyboardInterrupt:
            print(f"{step}: stopped. What is computed is kept for the next run.")
            raise
    if failed:
        raise WslabError(f"{failed} of {len(paths)} notebooks failed; `wslab doctor` may say why.")
