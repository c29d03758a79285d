"""What the readers of annotated text share."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from wslab._base.paths import bundled
from wslab.corpus.document import Document, Options, Sentence, Token

SENTENCES_IN_A_PART = 1_000
NO_LEMMA = {"", "_", "<unknown>", "@card@", "@ord@"}


class Opening(NamedTuple):
    """A new document begins."""

    title: str = ""
    genre: str = ""


PARAGRAPH = None  # between sentences, where a new paragraph begins
Event = Sentence | Opening | None
Row = tuple[int, list[str]]  # a token's line number and fields


def documents(events: Iterable[Event], options: Options) -> Iterator[Document]:
    """Sentences as documents, a long one in parts."""
    sentences: list[Sentence] = []
    opening, continues = Opening(), False

    def part() -> Document:
        title, genre = opening.title or options.title, opening.genre or options.genre
        return Document(
            "".join(s.text for s in sentences), title, genre, continues, tuple(sentences)
        )

    for event in events:
        if isinstance(event, Sentence):
            if len(sentences) == SENTENCES_IN_A_PART:
                yield part()
                sentences, continues = [], True
            sentences.append(event)
            continue
        if sentences:
            sentences[-1] = sentences[-1]._replace(text=sentences[-1].text.rstrip() + "\n")
        if isinstance(event, Opening):
            if sentences:
                yield part()
            sentences, opening, continues = [], event, False
    if sentences:
        yield part()


def token(place: int, form: str, lemma: str, tag: str, tagset: str = "penn") -> Token:
    """A token with no head. Its tag becomes a universal and a Penn tag, if `tagsets` lists it."""
    lemma = form if lemma in NO_LEMMA else lemma
    if tagset == "c5":
        tag = tag.partition("-")[0]  # of two tags, the first is the likelier
    universal, penn = tagsets().get((tagset, tag), (tag.upper() or "X", tag))
    if universal == "VERB" and lemma == "be":
        universal = "AUX"
    return Token(form, lemma, universal, penn, place, "")


def spaced(tokens: Sequence[Token]) -> Sentence:
    return Sentence(" ".join(token.form for token in tokens) + " ", tuple(tokens))


@cache
def tagsets() -> dict[tuple[str, str], tuple[str, str]]:
    with (bundled("data") / "tagsets.csv").open(encoding="utf-8", newline="") as file:
        return {
            (row["tagset"], tag): (row["universal"], row["penn"] or tag)
            for row in csv.DictReader(file)
            for tag in row["tags"].split()
        }
