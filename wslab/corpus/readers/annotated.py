"""Text of `word/TAG` or `word_TAG`, and what all the readers of annotated text share.

Penn, Brown and C5 tags become universal ones, if three in four of a file's tags are of one set.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import IO, NamedTuple

from wslab._base.paths import bundled_rows
from wslab.corpus.document import Document, Options, Sentence, Token

SENTENCES_IN_A_PART = 1_000
NO_LEMMA = {"", "_", "<unknown>", "<UNKNOWN>", "@card@", "@ord@"}
BLANKS = {"", "_", "-", "--", "–", "—", "|"}  # what fills a column that says nothing
UNIVERSAL = re.compile("ADJ|AD[PV]|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X")
# What a tag set adds to its tags: a second, less likely tag; marks of titles and contractions.
ADDITIONS = {"c5": re.compile(r"-.*"), "brown": re.compile(r"(?<=\w)[-+*$].*")}
TAGGED = re.compile(r"(.+)[/_]([^/_]+)")


class Opening(NamedTuple):
    """A new document begins."""

    title: str = ""
    genre: str = ""


PARAGRAPH = None  # between sentences, where a new paragraph begins
Event = Sentence | Opening | None


def read_tagged(file: IO[str], options: Options) -> Iterator[Document]:
    """A sentence a line. A word is its own lemma, and one with no tag gets `X`."""
    head = list(islice(file, 200))
    items = map(TAGGED.fullmatch, " ".join(head).split()[:5_000])
    tagset = tagset_of((item[2].upper() for item in items if item), options)
    return documents((_tagged_line(line, tagset) for line in chain(head, file)), options)


def _tagged_line(line: str, tagset: str) -> Event:
    tokens = []
    for place, item in enumerate(line.split()):
        form, tag = match.groups() if (match := TAGGED.fullmatch(item)) else (item, "")
        tokens.append(token(place, form.replace("\\/", "/"), "", tag.upper(), tagset))
    return spaced(tokens) if tokens else PARAGRAPH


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
        elif sentences:
            sentences[-1] = sentences[-1]._replace(text=sentences[-1].text.rstrip() + "\n")
        if isinstance(event, Opening):
            if sentences:
                yield part()
            sentences, opening, continues = [], event, False
    if sentences:
        yield part()


def token(place: int, form: str, lemma: str, tag: str, tagset: str = "") -> Token:
    """A token with no head. Its tag becomes a universal and a Penn tag, if `tagset` has it."""
    if lemma in NO_LEMMA or (lemma in BLANKS and any(map(str.isalnum, form))):
        lemma = form
    elif lemma not in BLANKS and "|" not in form:  # the first alternative, as in `say|said`
        lemma = lemma.strip("|").partition("|")[0] or form
    tag = "" if tag in BLANKS and form.isalnum() else tag
    universal, penn = mapped(tag, tagset) or (tag.upper() or "X", tag)
    if universal == "VERB" and lemma == "be":
        universal = "AUX"
    return Token(form, lemma, universal, penn, place, "")


def mapped(tag: str, tagset: str) -> tuple[str, str] | None:
    """The universal and the Penn tag."""
    if found := tagsets().get((tagset, tag)):
        return found
    bare = ADDITIONS[tagset].sub("", tag) if tagset in ADDITIONS else tag
    return tagsets().get((tagset, bare.upper()))


def known_tagset(tags: Iterable[str]) -> str:
    """The tag set that has most of these tags, if any. Many have `NN`, so one tag is no sign."""
    counts = Counter(tag for tag in tags if tag[:1].isalpha())
    known = {
        name: sum(n for t, n in counts.items() if mapped(t, name) or UNIVERSAL.fullmatch(t.upper()))
        for name in dict.fromkeys(name for name, _ in tagsets())
    }
    best = max(known, key=known.__getitem__)
    return best if known[best] >= 0.75 * counts.total() else ""


def tagset_of(tags: Iterable[str], options: Options) -> str:
    """As `known_tagset`, and says so if the tags must stay as they are."""
    if not (tagset := known_tagset(tags)):
        options.note(
            "has tags of an unknown tag set, which stay as they are written; for universal tags "
            "such as NOUN, name a spaCy model in the parser option."
        )
    return tagset


def spaced(tokens: Sequence[Token]) -> Sentence:
    return Sentence(" ".join(token.form for token in tokens) + " ", tuple(tokens))


@cache
def tagsets() -> dict[tuple[str, str], tuple[str, str]]:
    return {
        (row["tagset"], tag): (row["universal"], row["penn"] or tag)
        for row in bundled_rows("tagsets.csv")
        for tag in row["tags"].split()
    }
