"""TEI XML, and the XML edition of the British National Corpus."""

import re
from collections.abc import Iterator
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

import regex

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options, Sentence, Token
from wslab.corpus.readers import annotated, hyphens

TEXTS = {"TEI", "TEI.2", "bncDoc"}
BODIES = {"body", "wtext", "stext"}
BLOCK = re.compile(
    r"body|[ws]text|div\d?|p|ab|head|lg|u|sp|item|row|quote|label|trailer|opener|closer|salute"
    "|signed|dateline|byline|postscript|epigraph|argument|list|table|figure|floatingText|castItem"
)
SPACED = {"l", "cell", "speaker", "stage", "s", "addrLine", "space"}
BREAKS = {"lb", "pb", "cb", "gb"}
# These hold whole words or stand between two, but punctuation may touch them.
APART = re.compile(
    r"w|q|said|cit|bibl|title|author|date|time|rs|name|\w+Name|forename|surname|address|role\w*"
    "|actor|doc[A-Z]\\w+|foreign|term|gloss|cl|phr|milestone|gap|note|fw|pause|vocal|incident"
)
EDITORIAL = {"note", "fw", "del", "desc", "figDesc", "index", "metamark", "surplus"}
REJECTED = {"sic", "orig", "abbr", "am"}  # within a choice
WORDS = {"w", "c", "pc"}
ANNOTATION = {"hw", "c5", "lemma", "pos"}
# Marks that XML cannot hold: a line break, one within a word, and a word's join to its neighbour.
BREAK, IN_A_WORD, JOIN = "\f", "\f\0", "\0"
# Two more round an element that is APART. Where two such meet, or one is empty, a word ends.
OPENS, CLOSES = "\1", "\2"
BETWEEN_WORDS = regex.compile(r"(?<=\w)(?:\x01+\x02|\x02+\x01)[\x01\x02]*(?=\w)")
EDGES = re.compile("[\1\2]")
JOINED = re.compile(r"(?<![^\S\n])[^\S\n]*\0(?:[^\S\n]|\0)*")


def read(file: IO[bytes], options: Options) -> Iterator[Document]:
    """A document for each text's body, without notes, deletions and rejected readings.

    `w` elements keep `lemma` and `pos`, or the BNC's `hw` and `c5`. XML names its own encoding.
    """
    has_text = False
    try:
        for _, element in iterparse(file):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag in TEXTS:
                has_text = True
                yield from _text(element, options)
                element.clear()
    except ParseError as error:
        raise WslabError(f"it is not well-formed XML ({error}); mend it.") from None
    if not has_text:
        raise WslabError(
            "it is XML, but has no TEI or bncDoc element; save its text as plain text."
        )


def _text(text: Element, options: Options) -> Iterator[Document]:
    heading = text.find(".//titleStmt/title")
    title = "" if heading is None else " ".join("".join(heading.itertext()).split())
    bodies = list(_bodies(text))
    genre = next((body.get("type", "") for body in bodies if body.tag != "body"), "")
    if any(ANNOTATION & word.attrib.keys() for body in bodies for word in body.iter("w")):
        words = (word for body in bodies for word in body.iter("w") if "c5" not in word.attrib)
        tagset = annotated.tagset_of((word.get("pos", "") for word in words), options)
        events = [annotated.Opening(title, genre), *_events(bodies, tagset)]
        return annotated.documents(events, options)
    lines = (" ".join(line.split()) for line in _running_text(bodies).split("\n"))
    whole = "\n".join(filter(None, lines))
    return iter([Document(whole, title or options.title, genre or options.genre)])


def _bodies(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag in BODIES else _bodies(child)


def _running_text(elements: list[Element]) -> str:
    pieces = (piece for e in elements for piece in _pieces(e, False) if isinstance(piece, str))
    text = EDGES.sub("", BETWEEN_WORDS.sub(" ", "".join(pieces)))
    return JOINED.sub("", hyphens.mended(text, hyphens.MARKED_BREAK))


def _pieces(element: Element, by_word: bool) -> Iterator[str | Element]:
    """Running text, with a line end round each block; `by_word`, also words and sentence ends."""
    if by_word and element.tag in WORDS:
        yield element
        return
    edge = IN_A_WORD if element.get("break") == "no" else _edge(element.tag)
    join = element.get("join") if element.tag in WORDS else None
    yield edge + JOIN * (join in ("left", "both"))
    if element.tag in ("app", "choice"):
        yield from (piece for one in _readings(element)[:1] for piece in _pieces(one, by_word))
    elif element.tag not in EDITORIAL:
        yield (element.text or "").replace("\n", " ")
        for child in element:
            if element.tag == child.tag == "w":  # a part of a compound
                child.tag = "m"
            yield from _pieces(child, by_word)
            yield (child.tail or "").replace("\n", " ")
    if by_word and element.tag == "s":
        yield element
    yield JOIN * (join in ("right", "both")) + edge.replace(OPENS, CLOSES)


@cache
def _edge(tag: str) -> str:
    if BLOCK.fullmatch(tag):
        return "\n"
    return BREAK if tag in BREAKS else " " if tag in SPACED else OPENS * bool(APART.fullmatch(tag))


def _readings(element: Element) -> list[Element]:
    """The alternatives of an `app` or a `choice`, the editor's first."""
    if element.tag == "choice":
        return sorted(element, key=lambda child: child.tag in REJECTED)
    paths = ("lem", "rdgGrp/lem", "rdg", "rdgGrp/rdg")
    return [reading for path in paths for reading in element.findall(path)]


def _events(bodies: list[Element], tagset: str) -> Iterator[annotated.Event]:
    tokens: list[Token] = []
    text = ""
    for piece in (piece for body in bodies for piece in _pieces(body, True)):
        if isinstance(piece, str):
            ends = "\n" in piece
            for form in EDGES.sub(" ", piece).replace(JOIN, "").split():  # the tagger left it
                tokens.append(annotated.token(len(tokens), form, "", ""))
                text += form + " "
        elif not (ends := piece.tag == "s"):
            written = _running_text([piece]) if len(piece) else piece.text or ""
            if form := " ".join(written.split()):
                is_bnc, join = "c5" in piece.attrib, piece.get("join")
                lemma = piece.get("hw") or piece.get("lemma") or ""
                tag = piece.get("c5" if is_bnc else "pos", "" if piece.tag == "w" else "PUNCT")
                token = annotated.token(len(tokens), form, lemma, tag, "c5" if is_bnc else tagset)
                tokens.append(token)
                # The BNC keeps a word's space inside its element.
                joined = written[-1].strip() if is_bnc else join in ("right", "both")
                text = text.rstrip() if join in ("left", "both") else text
                text += form + " " * (not joined)
        if ends and tokens:
            yield Sentence(text.rstrip() + " ", tuple(tokens))
            tokens, text = [], ""
        if ends and isinstance(piece, str):
            yield annotated.PARAGRAPH
