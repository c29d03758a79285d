"""What the readers of annotated text share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from wslab._base.paths import bundled_rows
from wslab.corpus.document import Document, Options, Sentence, Token

SENTENCES_IN_A_PART = 1_000
NO_LEMMA = {"", "_", "<unknown>", "<UNKNOWN>", "@card@", "@ord@"}
BLANKS = {"", "_", "-", "--", "–", "—", "|"}  # what fills a column that says nothing
UNIVERSAL = re.compile("ADJ|AD[PV]|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X")
# What a tag set adds to its tags: a second, less likely tag; marks of titles and contractions.
ADDITIONS = {"c5": re.compile(r"-.*"), "brown": re.compile(r"(?<=\w)[-+*$].*")}
KNOWN_SHARE = 0.75  # of a file's tags, for a tag set to be the file's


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


def token(place: int, form: str, lemma: str, tag: str, tagset: str = "") -> Token:
    """A token with no head. Its tag becomes a universal and a Penn tag, if `tagset` has it."""
    lemma = form if lemma in NO_LEMMA else one_lemma(form, lemma)
    tag = "" if tag in BLANKS and form.isalnum() else tag
    universal, penn = mapped(tag, tagset) or (tag.upper() or "X", tag)
    if universal == "VERB" and lemma == "be":
        universal = "AUX"
    return Token(form, lemma, universal, penn, place, "")


def one_lemma(form: str, lemma: str) -> str:
    """The first of a tagger's alternatives, as in `say|said`; the form, where it gave none."""
    if lemma in BLANKS:
        return form if any(map(str.isalnum, form)) else lemma
    return lemma if "|" in form else lemma.strip("|").partition("|")[0] or form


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
    return best if known[best] >= KNOWN_SHARE * counts.total() else ""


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
