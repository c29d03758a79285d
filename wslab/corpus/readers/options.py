"""What a reader is told about a file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

Columns: TypeAlias = str | Sequence[str] | Mapping[str, str] | None


class Options(NamedTuple):
    """`title` and `genre` are for documents that bring none of their own."""

    title: str = ""
    genre: str = ""
    columns: Columns = None
