"""Whether a list of strings names files, or is the texts themselves.

It names files if the first is a file, or if half of the first 50 exist or look like paths.
"""

import glob
import os
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

LOOKED_AT = 50  # items
LONGEST_PATH = 1_000
FILE_NAME = re.compile(
    r"(?i)(?!.*://).*\w\*?\.(txt|md|[ct]sv|jsonl?|xml|html?|conllu|vrt|srt|parquet|zip|gz|bz2|xz"
    r"|docx|xlsx|pdf)|\S*\*\.\w+|[\w.~/\\:-]+[/\\]\**"
)


def paths_or_texts(source: Any) -> tuple[list[str] | None, Any]:
    """The source as paths, if it is such; and the source again, as looking uses up an iterator."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)], source
    is_a_column = isinstance(source, np.ndarray | pd.Series) and source.ndim == 1
    if not (is_a_column or isinstance(source, list | tuple | set | Iterator)):
        return None, source
    head = list(islice(source, LOOKED_AT))
    source = chain(head, source) if isinstance(source, Iterator) else source
    if not (head and _all_names(head) and _are_paths(head)):
        return None, source
    items = sorted(source, key=str) if isinstance(source, set) else list(source)
    return list(map(os.fspath, items)) if _all_names(items) else None, items


def _all_names(items: list[Any]) -> bool:
    return all(isinstance(item, str | os.PathLike) for item in items)


def _are_paths(items: list[Any]) -> bool:
    """One misspelt path must not make words of the rest, nor one word that is a folder's name."""
    if any(isinstance(item, os.PathLike) for item in items) or os.path.isfile(items[0]):
        return True
    return 2 * sum(map(_is_a_path, items)) >= len(items)


def _is_a_path(item: str) -> bool:
    if len(item) > LONGEST_PATH or "\n" in item or "\0" in item or not re.search(r"\w", item):
        return False
    path = os.path.expanduser(item)
    folder = os.path.dirname(path)
    return bool(
        os.path.exists(path)
        or (re.search(r"\w", folder) and os.path.isdir(folder))
        or (FILE_NAME.fullmatch(item) and " " not in item)
        or next(glob.iglob(path), None)
    )
