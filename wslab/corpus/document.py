"""What every reader is told about a file, and what it hands to the encoder."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import polars as pl

from wslab._base.errors import WslabError

SENTENCE_BREAK = "\u2028"
INNER_SPACE = "\x1f"  # in a token such as "ice cream": white space to Python, but not to Polars
FILE = "\0file"  # the name of the column that has a document's path
ROW = "\0row"  # and of that with the label of its row in a user's table
Columns: TypeAlias = str | Sequence[str] | Mapping[str, str] | None


class Token(NamedTuple):
    """`head` counts from the start of the sentence; a root is its own head."""

    form: str
    lemma: str
    tag: str
    fine_tag: str
    head: int
    relation: str


# The table of a text's tokens, whether a parser or the corpus's own files gave them.
TOKENS = pl.Schema(
    {"sentence": pl.Int64(), "form": pl.String(), "lemma": pl.String(), "tag": pl.String()}
    | {"fine_tag": pl.String(), "head": pl.Int32(), "relation": pl.String()}
)


class Sentence(NamedTuple):
    """A sentence as written, with the white space after it, and its annotation."""

    text: str
    tokens: tuple[Token, ...]
    words: tuple[str, ...] = ()  # as written, where they are not the tokens' forms


class Document(NamedTuple):
    """A text whose lines are paragraphs.

    The encoder finds sentences itself; a reader that knows where one ends marks the place with
    `SENTENCE_BREAK`. A long file comes in parts, and each part but the first `continues`.
    An annotated text lists its `sentences`, which join up to it and are kept as they are.
    `columns` are the other fields of its record.
    """

    text: str
    title: str = ""
    genre: str = ""
    continues: bool = False
    sentences: tuple[Sentence, ...] = ()
    columns: tuple[tuple[str, object], ...] = ()


class Options(NamedTuple):
    """`title` and `genre` are for documents that bring none of their own.

    `note` takes a doubt about the file, as the rest of a sentence that begins with its name.
    """

    title: str = ""
    genre: str = ""
    columns: Columns = None
    note: Callable[[str], None] = lambda doubt: None
    is_cut: bool = False  # into tokens, a sentence a line


class NoText(WslabError):
    """A file that holds no texts, such as a picture. In a folder, it is passed over."""


class OtherFormat(NoText):
    """A file with text in a format that is not read, such as PDF."""
