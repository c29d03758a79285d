"""Line by line: WikiExtractor's `<doc>` files, and the Leipzig collection's sentences."""

import html
from collections.abc import Iterator
from itertools import chain
from typing import IO

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options
from wslab.corpus.readers.vertical import attributes


def read_wikiextractor(file: IO[str], options: Options) -> Iterator[Document]:
    """The title, which WikiExtractor repeats as the first line, is not counted as text."""
    title, lines = options.title, list[str]()
    for line in chain(map(str.strip, file), ["</doc>"]):
        if line.startswith("<doc ") or line == "</doc>":
            if lines:
                yield Document("\n".join(lines[lines[0] == title :]), title, options.genre)
            title, lines = attributes(line).get("title", options.title), []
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
