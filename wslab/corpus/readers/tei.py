"""TEI XML, and the XML edition of the British National Corpus."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options, Sentence, Token
from wslab.corpus.readers import annotated

TEXTS = {"TEI", "TEI.2", "bncDoc"}
BODIES = {"body", "wtext", "stext"}
BLOCKS = {"p", "ab", "head", "lg", "u", "sp", "item", "row", "div", "quote", "label", "trailer"}
SPACED = {"l", "lb", "cell", "speaker", "stage", "s"}
EDITORIAL = {"note", "fw", "del", "desc", "figDesc", "rdg"}
REJECTED = {"sic", "orig", "abbr"}  # within a choice
WORDS = {"w", "c", "pc"}
ANNOTATION = {"hw", "c5", "lemma", "pos"}


def read(file: IO[bytes], options: Options) -> Iterator[Document]:
    """A document for each text's body, without the editors' notes. XML names its own encoding."""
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
        return annotated.documents([annotated.Opening(title, genre), *_events(bodies)], options)
    pieces = (piece for body in bodies for piece in _pieces(body, False) if isinstance(piece, str))
    lines = (" ".join(line.split()) for line in "".join(pieces).split("\n"))
    whole = "\n".join(filter(None, lines))
    return iter([Document(whole, title or options.title, genre or options.genre)])


def _bodies(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag in BODIES else _bodies(child)


def _pieces(element: Element, by_word: bool) -> Iterator[str | Element]:
    """Running text, with a line end round each block; `by_word`, also words and sentence ends."""
    if by_word and element.tag in WORDS:
        yield element
        return
    is_spaced = element.tag in SPACED and element.get("break") != "no"
    edge = "\n" if element.tag in BLOCKS | BODIES else " " * is_spaced
    yield edge + (element.text or "").replace("\n", " ")
    for child in element:
        if child.tag not in EDITORIAL and not (element.tag == "choice" and child.tag in REJECTED):
            yield from _pieces(child, by_word)
        yield (child.tail or "").replace("\n", " ")
    if by_word and element.tag == "s":
        yield element
    yield edge


def _events(bodies: list[Element]) -> Iterator[annotated.Event]:
    tokens: list[Token] = []
    text = ""
    for piece in (piece for body in bodies for piece in _pieces(body, True)):
        if isinstance(piece, str):
            ends = "\n" in piece
            for form in piece.split():  # text that the tagger passed over
                tokens.append(annotated.token(len(tokens), form, "", ""))
                text += form + " "
        elif not (ends := piece.tag == "s"):
            written = "".join(piece.itertext())
            if form := " ".join(written.split()):
                tagset, name = ("c5", "c5") if "c5" in piece.attrib else ("penn", "pos")
                lemma = piece.get("hw") or piece.get("lemma") or ""
                tag = piece.get(name, "" if piece.tag == "w" else "PUNCT")
                tokens.append(annotated.token(len(tokens), form, lemma, tag, tagset))
                # The BNC keeps a word's space inside its element.
                joined = written[-1].strip() if tagset == "c5" else piece.get("join") == "right"
                text += form + " " * (not joined)
        if ends and tokens:
            yield Sentence(text.rstrip() + " ", tuple(tokens))
            tokens, text = [], ""
        if ends and isinstance(piece, str):
            yield annotated.PARAGRAPH
