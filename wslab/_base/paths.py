"""Where the cache and the bundled files are."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(*parts: str) -> Path:
    """A folder of the cache, made if need be. `WSLAB_CACHE` moves the cache."""
    root = Path(os.environ.get("WSLAB_CACHE") or user_cache_path("wslab", appauthor=False))
    folder = root.expanduser().resolve().joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def bundled(name: str) -> Path:
    """`data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name
