"""Web pages and subtitles: the text that a reader sees."""

import html
import re
import warnings
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import IO, Any

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options
from wslab.corpus.readers import hyphens

UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "nav", "select", "rt", "rp"}
BLOCK = re.compile(
    "p|div|br|hr|h[1-6]|li|[duo]l|d[dt]|tr|table|caption|pre|blockquote|section|article|aside"
    "|header|footer|main|figure|figcaption|address|details|summary|form|center"
)
SPACED = {"td", "th", "button", "label", "img"}
INLINE = (
    "a|abbr|b|big|body|cite|code|del|em|font|head|html|i|iframe|input|ins|kbd|link|mark|meta|o:p|q"
    "|small|span|strike|strong|sub|sup|t(?:body|head|foot)|tt|u|wbr"
)
ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)[^<>]*)?"""
# Only HTML's own names, so that <unk>, <s> and a<b stay.
TAG = re.compile(
    rf"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->"
    rf"|</?({BLOCK.pattern}|{'|'.join(sorted(SPACED))}|{INLINE}){ATTRIBUTES}\s*/?>",
    re.IGNORECASE,
)
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,32};)")
TIME = r"(?:\d+:)?\d\d?:\d\d[.,]\d+"
CUE = re.compile(rf"\s*{TIME}(?: *--> *{TIME}|,{TIME}\s*$)")
STYLING = re.compile(r"</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}")


def read_html(file: IO[str], options: Options) -> Iterator[Document]:
    yield Document(text_of_html(file.read()), options.title, options.genre)


def text_of_html(source: str) -> str:
    """A line for each block, without scripts, styles and menus."""
    from bs4 import BeautifulSoup, NavigableString, ParserRejectedMarkup, Tag

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that a short text looks like a file's name, say
        try:
            page = BeautifulSoup(source, "html.parser")
        except ParserRejectedMarkup:
            raise WslabError("its HTML is broken; save it as plain text.") from None
    # Not recursive, since tags that are never closed nest without limit.
    pieces, to_visit = [], list[Any]([page])
    while to_visit:
        node = to_visit.pop()
        if isinstance(node, Tag) and node.name not in UNSEEN:
            edge = "\n" if BLOCK.fullmatch(node.name) else " " * (node.name in SPACED)
            to_visit += [edge, *reversed(node.contents), edge]
        elif type(node) is NavigableString:  # its subclasses are comments and declarations
            pieces.append(node.replace("\n", " "))
        elif type(node) is str:
            pieces.append(node)
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    return "\n".join(filter(None, lines))


def without_html(text: str) -> str:
    """Plain text without the tags and entities that a web page left in it. Its lines stay."""
    closed = {name.lower() for name in re.findall(r"</([\w:]+)", text)}

    def edge(tag: re.Match[str]) -> str:
        name = (tag[2] or "").lower()
        if BLOCK.fullmatch(name):
            return "\n"
        if tag[0][1:-1].lower() == name and name not in closed | SPACED:  # as in "a<b>c"
            return tag[0]
        return " " * (not name or name in SPACED)

    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])

    return ENTITY.sub(character, TAG.sub(edge, text))


def tidied(documents: Iterable[Document], format: str | None) -> Iterator[Document]:
    """The texts of a table or a list, which may have come from the web or from a PDF."""
    for document in documents:
        if format == "html":
            text = text_of_html(document.text)
        else:
            text = document.text if format == "text" else without_html(document.text)
            text = hyphens.mended(text)
        yield document if text is document.text else document._replace(text=text)


def read_subtitles(file: IO[str], options: Options) -> Iterator[Document]:
    """SRT, WebVTT and SBV. A cue is a paragraph, unless it goes on with the last one's sentence."""
    source = file.read()
    rolls = "<c>" in source  # automatic captions show each line again above the next
    cues, in_cue = list[list[str]](), False
    for line in source.split("\n"):
        if CUE.match(line):
            if in_cue and cues[-1] and cues[-1][-1].isdecimal():  # its number, with no gap above
                cues[-1].pop()
            cues.append([])
            in_cue = True
        elif not line:
            in_cue = in_cue and not cues[-1]
        elif in_cue and (said := html.unescape(STYLING.sub("", line)).strip()):
            cues[-1].append(said)
    if source.strip() and not cues:
        raise WslabError("it has no subtitles' times; give format='text' if it is plain text.")
    pieces, last = [], ""
    for cue in cues:
        for place, line in enumerate(cue):
            if not (rolls and line == last):
                pieces += [" " if place or line[0].islower() else "\n", line]
            last = line
    yield Document("".join(pieces[1:]), options.title, options.genre)
