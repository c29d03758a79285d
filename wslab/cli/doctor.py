"""What is installed and what is missing. Nothing is downloaded or built."""

import platform
import shutil
import sys
from collections.abc import Iterator
from importlib import metadata, util
from typing import NamedTuple

from wslab._base import memory
from wslab._base.parallel import cores
from wslab._base.paths import cache_folder
from wslab._base.version import __version__
from wslab.cli import stores
from wslab.io import downloads, needed

FREE_DISK = 5e9
# Each module, the name of its distribution, and what it is for; None if nothing works without it.
PACKAGES = {
    **{name: (name, None) for name in ("numba", "polars", "gensim", "nltk", "spacy")},
    **{name: (name, None) for name in ("jupyterlab", "ipywidgets", "matplotlib")},
    "sklearn": ("scikit-learn", None),
    "tomotopy": ("tomotopy", "topic models, in notebook 07"),
    "distributed": ("distributed", "Dask clusters"),
}


class Finding(NamedTuple):
    present: bool
    what: str
    detail: str
    essential: bool = False


def findings() -> Iterator[Finding]:
    machine = f"{cores()} cores, a memory budget of {memory.budget() / 1e9:g} GB"
    yield Finding(True, f"wslab {__version__}", f"Python {platform.python_version()}, {machine}")
    for module, (name, purpose) in PACKAGES.items():
        if util.find_spec(module):
            yield Finding(True, name, metadata.version(name))
        else:
            remedy = f"{purpose or 'Everything'}: {sys.executable} -m pip install {name}"
            yield Finding(False, name, remedy, essential=purpose is None)
    for name, use in needed.purposes().items():
        yield _finding(needed.is_present(name), name, use, f"wslab fetch {name}")
    for name in downloads.gold_sets():
        yield _finding(downloads.at_hand(name), name, "an optional gold set", f"wslab fetch {name}")
    free = shutil.disk_usage(cache_folder()).free
    yield _finding(free >= FREE_DISK, "disk", f"{free / 1e9:.0f} GB free", "move WSLAB_CACHE")
    size = sum(entry.size for entry in stores.entries())
    yield _finding(size > 0, "cache", f"{size / 1e6:,.0f} MB in {cache_folder()}", "wslab prepare")


def _finding(present: bool, what: str, purpose: str, remedy: str) -> Finding:
    return Finding(present, what, purpose if present else f"{purpose}: {remedy}")
