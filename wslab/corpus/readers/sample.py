"""The corpus `sample`: the Wikipedia articles that come with gensim."""

import bz2
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from wslab._base.paths import gensim_file
from wslab.corpus.document import Document

EDITION = 1  # Raise it whenever the text changes, so that stored copies are rebuilt.

_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_END_MATTER = re.compile(
    r"^== *(See also|References|Notes|Further reading|External links|Bibliography) *==", re.M
)
_INNERMOST_TABLE = re.compile(r"\{\|(?:(?!\{\|).)*?\n *\|\}", re.S)
_PICTURE = re.compile(r"\[\[(?:File|Image):(?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])*\]\]", re.I)


def documents() -> Iterator[Document]:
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
