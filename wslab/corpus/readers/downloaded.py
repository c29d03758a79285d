"""The named corpora that are downloaded on first use."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import chain

from wslab.corpus import readers
from wslab.corpus.document import Document
from wslab.corpus.readers.detokenise import detokenise
from wslab.io import downloads

EDITION = 1  # Raise it whenever the text changes, so that stored copies are rebuilt.
ARTICLE = re.compile(r"= ([^=].*) =")


def _read_download(name: str) -> Iterator[Document]:
    for path in downloads.fetch(name).values():
        yield from readers.read(path)


def _wikitext() -> Iterator[Document]:
    """A row is a line of tokens. A table's key looks like a title, but follows no empty row."""
    title, lines, after_a_gap = "", list[str](), True
    for row in chain(_read_download("wikitext103"), [Document(""), Document("= End =")]):
        line = re.sub(r" @([-,.])@ ", r"\1", row.text.strip())
        if after_a_gap and (heading := ARTICLE.fullmatch(line)):
            if lines:
                yield Document(detokenise("\n".join(lines)), detokenise(title))
            title, lines = heading[1], []
        elif line:
            lines.append(line.strip("= "))
        after_a_gap = not line


def _wiki_82m() -> Iterator[Document]:
    """The copies in JSON Lines keep WikiExtractor's entities, and leave out its empty pages."""
    for name, path in downloads.fetch("wiki-82m").items():
        for page in readers.read(path):
            text = _unescaped(page.text) if path.suffix == ".xz" else page.text
            if text:
                yield Document(text, page.title, name.split("/")[1])


def _unescaped(text: str) -> str:
    return "\n".join(html.unescape(line) if ";" in line else line for line in text.split("\n"))


CORPORA: dict[str, Callable[[], Iterator[Document]]] = {
    "wiki-82m": _wiki_82m,
    "simplewiki": lambda: _read_download("simplewiki"),
    "wikitext103": _wikitext,
    "text8": lambda: _read_download("text8"),
}
