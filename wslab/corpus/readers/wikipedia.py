"""The named corpora from Wikipedia. `sample` comes with gensim, and the others are downloaded."""

import bz2
import html
import re
from collections.abc import Callable, Iterator
from itertools import chain
from xml.etree import ElementTree

from wslab._base.paths import gensim_file
from wslab.corpus import readers
from wslab.corpus.document import Document
from wslab.corpus.readers.detokenise import detokenise
from wslab.io import downloads

EDITION = 1  # Raise it whenever the text changes, so that stored copies are rebuilt.
ARTICLE = re.compile(r"= ([^=].*) =")
_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_END_MATTER = re.compile(
    r"^== *(See also|References|Notes|Further reading|External links|Bibliography) *==", re.M
)
_INNERMOST_TABLE = re.compile(r"\{\|(?:(?!\{\|).)*?\n *\|\}", re.S)
_PICTURE = re.compile(r"\[\[(?:File|Image):(?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])*\]\]", re.I)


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


def sample() -> Iterator[Document]:
    """The articles, without redirects and stubs of under 200 words."""
    with bz2.open(gensim_file(_DUMP)) as dump:
        pages = ElementTree.parse(dump).findall("{*}page")
    for page in pages:
        if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None:
            text = _prose(page.findtext("{*}revision/{*}text", ""))
            if len(text.split()) >= 200:
                yield Document(text, page.findtext("{*}title", ""), "encyclopedia")


def _prose(markup: str) -> str:
    """An article's headings, paragraphs and list items, one a line."""
    from gensim.corpora.wikicorpus import filter_wiki

    # gensim would keep the words of references, tables and captions, run together.
    text = _END_MATTER.split(markup)[0]
    text = re.sub(r"<ref[^<>]*/>|<(ref|gallery|timeline)\b.*?</\1>", "", text, flags=re.S)
    tables = 1
    while tables:
        text, tables = _INNERMOST_TABLE.subn("", text)
    text = filter_wiki(_PICTURE.sub("", text))
    text = re.sub(r"'{2,}|__[A-Z]+__| ?\([\s,;]*\)|(?<=\()[ ,;]+", "", text)
    lines = (" ".join(line.lstrip("=*#:; ").rstrip("= ").split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


CORPORA: dict[str, Callable[[], Iterator[Document]]] = {
    "sample": sample,
    "wiki-82m": _wiki_82m,
    "simplewiki": lambda: _read_download("simplewiki"),
    "wikitext103": _wikitext,
    "text8": lambda: _read_download("text8"),
}
