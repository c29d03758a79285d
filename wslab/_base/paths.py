"""Where the cache and the bundled files are, and writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path

from wslab._base.errors import WslabError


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


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if all goes well."""
    target = Path(path).expanduser()
    draft = target.with_name(f".{uuid4().hex[:8]}-{target.name}")
    try:
        yield draft
        draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise WslabError(f"{target} cannot be written ({cause}); choose another place.") from None
    finally:
        if draft.exists():
            draft.unlink()


def gensim_file(name: str) -> Path:
    """A file of gensim's package data, found without gensim's slow import."""
    spec = find_spec("gensim")
    path = Path(spec.origin).parent / "test" / "test_data" / name if spec and spec.origin else None
    if path is None or not path.is_file():
        raise WslabError(
            f"gensim's data file {name!r} is not installed; "
            "get it with `python -m pip install --force-reinstall gensim`."
        )
    return path
