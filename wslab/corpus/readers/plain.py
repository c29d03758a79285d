"""Plain text: a file is one document."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options

CHUNK = 500_000
WITHIN_A_PARAGRAPH = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """Lines are paragraphs, unless the text is wrapped and has empty lines between paragraphs."""
    wrapped = None
    rest = ""
    while text := rest + (chunk := file.read(CHUNK)):
        if "\0" in text:
            raise WslabError(
                "it holds NUL bytes, so it is no plain text; if it is UTF-16, say so with the "
                "encoding option."
            )
        ends = (text.rfind(mark) + len(mark) for mark in ("\n\n", "\n", ". ", " ") if mark in text)
        end = next(ends, len(text)) if len(chunk) == CHUNK else len(text)
        text, rest = text[:end], text[end:]
        continues = wrapped is not None
        wrapped = _is_wrapped(text) if wrapped is None else wrapped
        text = WITHIN_A_PARAGRAPH.sub(" ", text) if wrapped else text
        yield Document(text, options.title, options.genre, continues)


def _is_wrapped(text: str) -> bool:
    """Most lines that another follows are as long as a page is wide, and stop in mid-sentence."""
    lines = [line.strip() for line in text.strip().split("\n")]
    followed = [a for a, b in pairwise(lines) if a and b]
    broken = sum(40 <= len(line) <= 120 and line[-1] not in '.!?"”' for line in followed)
    return "" in lines and broken > len(followed) / 2
