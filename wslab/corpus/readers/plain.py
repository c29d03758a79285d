"""Plain text: books, WikiExtractor's articles, and the Leipzig collection's sentences."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import IO

import regex

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options
from wslab.corpus.readers import hyphens, vertical

CHUNK = 500_000
WITHIN_A_PARAGRAPH = re.compile(r"(?<=\S)[ \t]*\n(?=[ \t]*\S)")
BROKEN_LINE = regex.compile(rf"(?r).*[\p{{L}}\p{{M}}][{hyphens.HYPHENS}]\s*")
# Unicode does not count an ellipsis, Greek's question mark or Tibetan's shad as a sentence's end.
STOPPED = regex.compile(
    r"""(?r)(?:["”]|[\p{Sentence_Terminal}…\u037e།][ '\xa0\p{Pe}\p{Pi}\p{Pf}\p{Cf}]*)$"""
)
# Project Gutenberg's marks round a book. The second form of each is that of older files.
GUTENBERG = re.compile(
    r"^[ \t]*(?:(?P<start>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?"
    r"|\*END\*? ?THE SMALL PRINT)|\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|End of (?:the |this )?Project Gutenberg(?:['’]s| E-?(?:book|text))).*",
    re.IGNORECASE | re.MULTILINE,
)
LONGEST_LICENCE = 50_000  # characters; more text than this is somebody's own


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """One document, without Project Gutenberg's header and licence.

    Lines are paragraphs, unless the text is wrapped and has empty lines between paragraphs.
    Text that `is_cut` into tokens is not wrapped, and has no broken words.
    """
    for number, text in enumerate(_without_licence(_parts(file), options)):
        if number == 0:
            is_wrapped = not options.is_cut and _is_wrapped(text)
        text = text if options.is_cut else hyphens.mended(text)
        text = WITHIN_A_PARAGRAPH.sub(" ", text) if is_wrapped else text
        yield Document(text, options.title, options.genre, continues=number > 0)


def read_wikiextractor(file: IO[str], options: Options) -> Iterator[Document]:
    """The title, which WikiExtractor repeats as the first line, is not counted as text."""
    title, lines = options.title, list[str]()
    for line in chain(map(str.strip, file), ["</doc>"]):
        if line.startswith("<doc ") or line == "</doc>":
            if lines:
                yield Document("\n".join(lines[lines[0] == title :]), title, options.genre)
            title, lines = vertical.attributes(line).get("title", options.title), []
        elif line:
            lines.append(html.unescape(line) if ";" in line else line)


def read_leipzig(file: IO[str], options: Options) -> Iterator[Document]:
    """Each sentence is a document, since the collection has shuffled them."""
    for number, line in enumerate(file, 1):
        name, tab, sentence = line.partition("\t")
        if tab and name.strip().isdecimal():
            yield Document(sentence.strip(), options.title, options.genre)
        elif line.strip():
            raise WslabError(
                f"line {number} is not a number, a tab and a sentence; mend it, or give "
                "format='text'."
            )


def _without_licence(parts: Iterable[str], options: Options) -> Iterator[str]:
    """What lies between the marks, of one book or of several. Other text is left as it is."""
    in_licence, in_book, held = False, False, ""
    for part in parts:
        if not (in_licence or "GUTENBERG" in part or "Gutenberg" in part):
            yield part
            continue
        text, start, kept = held + part, 0, []
        for mark in GUTENBERG.finditer(text):
            if "*" not in mark[0] and not in_book:  # a sentence about the project, perhaps
                continue
            options.note("is from Project Gutenberg; the header and the licence are left out.")
            before = text[start : mark.start()]
            is_theirs = in_licence or (mark["start"] and not in_book)
            if not is_theirs or len(before) > LONGEST_LICENCE:
                kept.append(before)
            in_book = bool(mark["start"])
            in_licence, start = not in_book, mark.end()
        held = text[start:]
        if not in_licence or len(held) > LONGEST_LICENCE:
            kept.append(held)
            in_licence, held = False, ""
        if book := "".join(kept):
            yield book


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
