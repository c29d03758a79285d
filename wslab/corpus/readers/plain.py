"""Plain text: a file is one document."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import IO

import regex

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options
from wslab.corpus.readers import gutenberg, hyphens

CHUNK = 500_000
WITHIN_A_PARAGRAPH = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")
BROKEN_LINE = regex.compile(rf"(?r).*[\p{{L}}\p{{M}}][{hyphens.HYPHENS}]\s*")
# Unicode does not count an ellipsis, Greek's question mark or Tibetan's shad as a sentence's end.
STOPPED = regex.compile(
    r"""(?r)(?:["”]|[\p{Sentence_Terminal}…\u037e།][ '\xa0\p{Pe}\p{Pi}\p{Pf}\p{Cf}]*)$"""
)


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """Lines are paragraphs, unless the text is wrapped and has empty lines between paragraphs."""
    wrapped = None
    for text in gutenberg.without_licence(_parts(file), options):
        continues = wrapped is not None
        wrapped = _is_wrapped(text) if wrapped is None else wrapped
        text = hyphens.mended(text)
        text = WITHIN_A_PARAGRAPH.sub(" ", text) if wrapped else text
        yield Document(text, options.title, options.genre, continues)


def read_lines(file: IO[str], options: Options) -> Iterator[Document]:
    """Text that is cut into tokens is not wrapped, and has no broken words."""
    for number, text in enumerate(gutenberg.without_licence(_parts(file), options)):
        yield Document(text, options.title, options.genre, number > 0)


def _parts(file: IO[str]) -> Iterator[str]:
    """The text in parts that end with a paragraph, or else a line, a sentence or a word."""
    rest = ""
    while text := rest + (chunk := file.read(CHUNK)):
        if "\0" in text:
            raise WslabError(
                "it holds NUL bytes, so it is no plain text; if it is UTF-16, say so with the "
                "encoding option."
            )
        ends = (text.rfind(mark) + len(mark) for mark in ("\n\n", "\n", ". ", " ") if mark in text)
        end = next(ends, len(text)) if len(chunk) == CHUNK else len(text)
        if len(chunk) == CHUNK and (broken := BROKEN_LINE.match(text, 0, end)):
            end = broken.start() or end
        yield text[:end]
        rest = text[end:]


def _is_wrapped(text: str) -> bool:
    """Most lines that another follows are as long as a page is wide, and stop in mid-sentence."""
    lines = [line.strip() for line in text.strip().split("\n")]
    followed = [a for a, b in pairwise(lines) if a and b]
    broken = sum(40 <= len(line) <= 120 and not STOPPED.match(line) for line in followed)
    return "" in lines and broken > len(followed) / 2
