"""`wslab prepare`: run a copy of each notebook, for the sake of what it leaves in the cache."""

import json
import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab._base.paths import atomic_write, cache_folder
from wslab._base.version import __version__
from wslab.cli import classroom
from wslab.corpus.corpus import Corpus
from wslab.corpus.loading import load_corpus
from wslab.io import downloads

# A first run on `english`, on two cores, by the notebook's number. Only a forecast uses them.
SECONDS = {"00": 15, "01": 15, "05": 130, "07": 220, "08": 120, "09": 120, "13": 120, "14": 20}
USUAL_SECONDS, USUAL_TOKENS = 60, 12_000_000
FIXED_SHARE = 0.4  # of that time, which does not grow with the corpus
# A slider's other values may each need a fit or a parse.
EVERY_SETTING = "from wslab.ui import testing\ntesting.visit_all()"


def prepare(names: list[str] | None, source: str | None) -> None:
    """Rehearse the notebooks that are not ready yet, and say how it goes."""
    paths, corpus = classroom.notebooks(names), load_corpus(source)
    print(f"Preparing {corpus.name} in {cache_folder()}", flush=True)
    growth = FIXED_SHARE + (1 - FIXED_SHARE) * corpus.size / USUAL_TOKENS
    left = {}
    for path in paths:
        if _is_ready(path, corpus):
            print(f"{path.stem}: ready already")
        else:
            left[path] = growth * SECONDS.get(path.name[:2], USUAL_SECONDS)
    if left:
        total = _about(sum(left.values()))
        print(f"This will take {total}. Ctrl-C stops it, and the same command goes on.", flush=True)
    failed, taken, expected = 0, float(USUAL_SECONDS), float(USUAL_SECONDS)
    for number, path in enumerate(list(left), 1):
        start, step = time.monotonic(), f"[{number}/{number + len(left) - 1}] {path.stem}"
        try:
            with progress(doing=step, unit=" cells") as bar:
                classroom.rehearse(path, source, EVERY_SETTING, bar)
        except WslabError as error:
            print(f"{step}: failed. {error}", flush=True)
            failed += 1
            del left[path]
            continue
        except KeyboardInterrupt:
            print(f"{step}: stopped. What is done is kept; run the same command to go on.")
            raise
        _mark_ready(path, corpus)
        seconds = time.monotonic() - start
        taken, expected = taken + seconds, expected + left.pop(path)
        rest = f"; {_about(sum(left.values()) * taken / expected)} to go" if left else ""
        print(f"{step}: ready, after {seconds:.0f} s{rest}", flush=True)
    if failed:
        raise WslabError(f"{failed} of {len(paths)} notebooks failed; `wslab doctor` may say why.")


def _about(seconds: float) -> str:
    return "a minute or so" if seconds < 90 else f"about {seconds / 60:.0f} minutes"


def _mark(path: Path, corpus: Corpus) -> Path:
    """Another notebook, corpus, release or set of downloads gives another mark."""
    sets = list(filter(downloads.at_hand, downloads.gold_sets()))
    key = repr((__version__, corpus.fingerprint, sets))
    digest = sha256(key.encode() + path.read_bytes()).hexdigest()[:16]
    return cache_folder() / "prepared" / f"{path.stem}-{digest}.json"


def _mark_ready(path: Path, corpus: Corpus) -> None:
    """The mark lists what was there, so that clearing any of it undoes the mark."""
    kept = [*cache_folder().glob("*/[!.]*.npz"), *corpus.store.folder.glob("annotation/*/")]
    with suppress(WslabError):  # with a read-only cache, the rehearsal is all
        cache_folder("prepared")
        with atomic_write(_mark(path, corpus)) as draft:
            draft.write_text(json.dumps(list(map(str, kept))), "utf-8")


def _is_ready(path: Path, corpus: Corpus) -> bool:
    try:
        return all(map(os.path.exists, json.loads(_mark(path, corpus).read_bytes())))
    except (OSError, ValueError, TypeError):
        return False
