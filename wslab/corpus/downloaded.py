"""The named corpora that are downloaded on first use."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from wslab.corpus import readers
from wslab.corpus.detokenise import detokenise
from wslab.corpus.document import Document
from wslab.io import downloads

EDITION = 1  # Raise it whenever the text changes, so that stored copies are rebuilt.
ARTICLE = re.compile(r"= ([^=].*) =")


def _read_download(name: str) -> Iterator[Document]:
    for path in downloads.fetch(name).values():
        yield from readers.read(path, "", "utf-8")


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


CORPORA: dict[str, Callable[[], Iterator[Document]]] = {
    "simplewiki": lambda: _read_download("simplewiki"),
    "wikitext103": _wikitext,
    "text8": lambda: _read_download("text8"),
}
