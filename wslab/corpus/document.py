"""What every reader hands to the encoder."""

from typing import NamedTuple

SENTENCE_BREAK = "\u2028"


class Document(NamedTuple):
    """A text whose lines are paragraphs.

    The encoder finds sentences itself; a reader that knows where one ends marks the place with
    `SENTENCE_BREAK`. A long file comes in parts, and each part but the first `continues`.
    """

    text: str
    title: str = ""
    genre: str = ""
    continues: bool = False
