"""The corpus `english`: running text from eleven of NLTK's corpora.

The files are read directly: NLTK's readers would take minutes, most of them on FrameNet's XML.
"""

import hashlib
import html
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import pandas as pd

from wslab._base.errors import WslabError, warn
from wslab._base.paths import bundled_rows
from wslab.corpus.document import SENTENCE_BREAK, Document
from wslab.corpus.readers.detokenise import detokenise
from wslab.io import nltk_data

EDITION = 1  # Raise it whenever the text changes, so that stored copies are rebuilt.
FINGERPRINT = "4ea443066801fe9c"  # of the text whose parts `data/english.csv` pins

# Brown's and MASC's own categories, in the genres that all sources share. The rest is nonfiction.
_CATEGORIES = {
    "news": "news editorial newspaper",
    "fiction": "fiction mystery science_fiction adventure romance humor ficlets",
    "drama": "movie-script",
    "religion": "religion",
    "reviews": "reviews",
    "politics": "government govt-docs debate-transcript",
    "spoken": "court-transcript face-to-face telephone",
    "web": "blog email spam twitter jokes",
}
_GENRES = {category: genre for genre, names in _CATEGORIES.items() for category in names.split()}
_AUTHOR_GENRES = {
    "bible": "religion",
    "blake": "poetry",
    "milton": "poetry",
    "whitman": "poetry",
    "shakespeare": "drama",
}
# These speeches have their dashes and apostrophes in a Chinese encoding.
_BIG5 = re.compile(r"197[0-4]-Nixon|2005-Bush")


def require() -> None:
    """Download the parts that are missing."""
    nltk_data.require(*SOURCES)


def documents() -> Iterator[Document]:
    """The documents, always in the same order, with exact repeats left out."""
    require()
    pinned = {row["part"]: row["sha256"] for row in bundled_rows("english.csv")}
    return _distinct(document for name in SOURCES for document in _part(name, pinned[name]))


def check_fingerprint(fingerprint: str) -> None:
    """Warn if a store of `english` was made of other text than everyone else's."""
    if fingerprint != FINGERPRINT:
        warn(
            f"This copy of 'english' was made from another edition of NLTK's data (fingerprint "
            f"{fingerprint}, not {FINGERPRINT}), so scores may differ from the notebooks'; "
            "with a network, run `wslab cache --clear english` and load it again."
        )


def digest(documents: Iterable[Document]) -> str:
    """The checksum of a part, as `data/english.csv` has it."""
    fields = (f"{d.title}\0{d.genre}\0{d.text}\0" for d in documents)
    return hashlib.sha256("".join(fields).encode()).hexdigest()


def _part(name: str, pinned: str) -> list[Document]:
    """A source's documents. Another edition is used only if the pinned one cannot be had."""
    found = list(SOURCES[name]())
    if digest(found) != pinned:
        with suppress(WslabError):
            nltk_data.download(name)
            return list(SOURCES[name]())
    return found


def _distinct(documents: Iterable[Document]) -> Iterator[Document]:
    seen = {""}
    for document in documents:
        if document.text not in seen:
            seen.add(document.text)
            yield document


def _texts(package: str, pattern: str, encoding: str = "utf-8") -> Iterator[tuple[str, str]]:
    for name, content in nltk_data.files(package, pattern):
        text = content.decode("big5" if _BIG5.match(name) else encoding, errors="replace")
        text = re.sub(r"& ?nbsp(?: ?;)?", " ", text).replace("\x12", "'")  # Left by web pages.
        yield name, text.replace("\r\n", "\n").replace("\r", "\n")


def _blocks(text: str) -> list[str]:
    """The stretches of text between blank lines."""
    return [block for block in re.split(r"\n\s*\n", text) if block.strip()]


def _lines(paragraphs: Iterable[str]) -> str:
    """Each paragraph on one line, with single spaces."""
    return "\n".join(" ".join(words) for words in map(str.split, paragraphs) if words)


def _from_sentence_lines(text: str) -> str:
    """Natural text from one tokenised sentence a line, with blank lines between paragraphs."""
    paragraphs = (detokenise(_lines(block.split("\n"))) for block in _blocks(text))
    return "\n".join(paragraph.replace("\n", " " + SENTENCE_BREAK) for paragraph in paragraphs)


def _genres(package: str, listing: str) -> dict[str, str]:
    rows = (line.split() for _, text in _texts(package, listing) for line in text.split("\n"))
    return {row[0]: _GENRES.get(row[1], "nonfiction") for row in rows if row}


def _brown() -> Iterator[Document]:
    genres = _genres("brown", "cats.txt")
    for name, tagged in _texts("brown", r"c[a-z]\d\d"):
        text = re.sub(r"/[^/\s]*(?!\S)", "", tagged)
        text = re.sub(r"([;?!]) \1", r"\1", text)  # Brown doubles these.
        text = re.sub(r" Af\b", "", text)  # Its stand-in for a formula.
        yield Document(_from_sentence_lines(text), f"Brown {name}", genres[name])


def _masc() -> Iterator[Document]:
    genres = _genres("masc_tagged", "categories.txt")
    for name, tagged in _texts("masc_tagged", r"(spoken|written)/.*\.txt"):
        text = re.sub(r"_[^_\s]*(?!\S)", "", tagged)
        text = re.sub(r"https?://\S+|< ?/?[A-Za-z][^<>\n]*>", "", text)
        title = "MASC " + name.split("/")[-1].removesuffix(".txt")
        yield Document(_from_sentence_lines(text), title, genres.get(name, "nonfiction"))


def _gutenberg() -> Iterator[Document]:
    for name, text in _texts("gutenberg", r".*\.txt", "cp1252"):
        heading, _, body = text.partition("\n")
        body = re.sub(r"[_}\x1a]", "", body)  # Italics, Whitman's titles, an end-of-file mark.
        if name.startswith("bible"):
            body = re.sub(r"\d+:\d+", "\n\n", body)  # Verse numbers.
        genre = _AUTHOR_GENRES.get(name.split("-")[0], "fiction")
        yield Document(_lines(_blocks(body)), heading.strip("[] "), genre)


def _reuters() -> Iterator[Document]:
    for _, text in _texts("reuters", r"(test|training)/\d+", "latin-1"):
        yield reuters_story(text)


def reuters_story(text: str) -> Document:
    text = re.sub(r"&lt;([^<>]*)>", r"\1", text)  # Company names and symbols.
    headline, _, body = html.unescape(text).partition("\n")
    paragraphs = re.split(r"\n {4,}", body)
    return Document(_lines([headline, *paragraphs]), _lines([headline]), "news")


def _abc() -> Iterator[Document]:
    for name, encoding, genre in [("rural", "utf-8", "news"), ("science", "cp1252", "science")]:
        for _, text in _texts("abc", rf"{name}\.txt", encoding):
            for story in _blocks(text):
                lines = _lines(story.split("\n"))
                yield Document(lines, lines.partition("\n")[0], genre)


def _movie_reviews() -> Iterator[Document]:
    for name, text in _texts("movie_reviews", r"(neg|pos)/.*\.txt"):
        title = "Film review " + name.removesuffix(".txt")
        yield Document(_from_sentence_lines(text.replace("_", " ")), title, "reviews")


def _webtext() -> Iterator[Document]:
    for name, title, genre, separator in [
        ("firefox", "Firefox bug report", "web", r"\n"),
        ("grail", "Monty Python and the Holy Grail", "drama", r"\n(?=SCENE)"),
        ("overheard", "Overheard in New York", "spoken", r"\n\s*\n"),
        ("pirates", "Pirates of the Caribbean 2", "drama", r"\n(?=Scene)"),
        ("singles", "Personal advertisement", "web", r"\n"),
        ("wine", "Wine tasting note", "reviews", r"\n"),
    ]:
        for _, text in _texts("webtext", rf"{name}\.txt", "cp1252"):
            for part in re.split(separator, text):
                yield Document(_lines(part.split("\n")), title, genre)


def with_years(documents: pd.DataFrame) -> pd.DataFrame:
    """The speeches' titles give their years."""
    years = documents["title"].str.extract(r"^(?:State of the Union|Inaugural address) (\d{4})")
    return documents.assign(year=pd.to_numeric(years[0]))


def _speeches(package: str, occasion: str, encoding: str, last_year: int) -> Iterator[Document]:
    for name, text in _texts(package, r"\d{4}-.*\.txt", encoding):
        if int(name[:4]) > last_year:  # NLTK goes on adding speeches
            continue
        text = re.sub(r"[(\[](?:Applause|Laughter)\.?[)\]]", "", text, flags=re.IGNORECASE)
        title = f"{occasion} {name.removesuffix('.txt').replace('-', ' ')}"
        yield Document(_lines(text.split("\n")), title, "politics")


def _europarl() -> Iterator[Document]:
    for name, text in _texts("europarl_raw", r"english/ep-.*\.en"):
        title = "European Parliament " + name.removeprefix("english/ep-").removesuffix(".en")
        yield Document(_from_sentence_lines(text), title, "politics")


def _framenet() -> Iterator[Document]:
    sentences: dict[bytes, None] = {}
    for _, xml in nltk_data.files("framenet_v17", r"lu/lu\d+\.xml"):
        sentences.update(dict.fromkeys(re.findall(rb"<text>([^<]*)</text>", xml)))
    text = _lines(html.unescape(sentence.decode()) for sentence in sentences)
    for sentence in detokenise(text).split("\n"):
        yield Document(sentence, "FrameNet example", "examples")


SOURCES: dict[str, Callable[[], Iterator[Document]]] = {
    "brown": _brown,
    "masc_tagged": _masc,
    "gutenberg": _gutenberg,
    "reuters": _reuters,
    "abc": _abc,
    "movie_reviews": _movie_reviews,
    "webtext": _webtext,
    "state_union": lambda: _speeches("state_union", "State of the Union", "cp1252", 2006),
    "inaugural": lambda: _speeches("inaugural", "Inaugural address", "utf-8", 2021),
    "europarl_raw": _europarl,
    "framenet_v17": _framenet,
}
