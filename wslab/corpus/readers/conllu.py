"""CoNLL-U: sentences that bring their own lemmas, tags and dependencies."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options, Sentence, Token
from wslab.corpus.readers import annotated

MARK = re.compile(r"#\s*(newdoc|newpar)(?:\s+id\s*=\s*(.*)|\s*$)")
ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """`# newdoc` opens a document, titled by its id, and `# newpar` a paragraph."""
    return annotated.documents(_events(file), options)


def _events(file: IO[str]) -> Iterator[annotated.Event]:
    marks: dict[str, str] = {}
    rows: list[annotated.Row] = []
    for number, line in enumerate(chain(map(str.strip, file), [""]), 1):
        if not line and rows:
            if "newdoc" in marks:
                yield annotated.Opening(marks["newdoc"])
            elif marks:
                yield annotated.PARAGRAPH
            yield _sentence(rows)
            marks, rows = {}, []
        elif mark := MARK.match(line):
            marks[mark[1]] = mark[2] or ""
        elif line and not line.startswith("#"):
            fields = [field.strip() for field in line.split("\t" if "\t" in line else None)]
            if len(fields) != 10:
                raise WslabError(
                    f"line {number} has {len(fields)} fields; a CoNLL-U token has ten, "
                    "with tabs between them and _ for an empty one."
                )
            rows.append((number, fields))


def _sentence(rows: list[annotated.Row]) -> Sentence:
    """A multiword range gives the text of the words that it covers; an empty node is no token."""
    tokens: list[Token] = []
    text, covered, farthest = "", 0, (0, 0)
    for number, (name, form, lemma, tag, fine_tag, _, head, relation, _, misc) in rows:
        id_match = ID.fullmatch(name)
        if id_match and id_match[2] == ".":
            continue
        place = len(tokens) + 1
        if not id_match or int(id_match[1]) != place:
            raise WslabError(
                f"line {number} has the id {name!r} where {place} is due; number each "
                "sentence's words from 1, and leave an empty line after it."
            )
        if place > covered:
            text += form + " " * ("SpaceAfter=No" not in misc.split("|"))
        if id_match[2]:
            covered = int(id_match[3])
            continue
        if head != "_" and not head.isdecimal():
            raise WslabError(f"line {number} has the head {head!r}; give a word's id, 0 or _.")
        governor = (0 if head == "_" else int(head)) or place
        farthest = max(farthest, (governor, number))
        lemma = form if lemma in ("_", "") else annotated.one_lemma(form, lemma)
        tag = "X" if tag in ("_", "") else tag
        tokens.append(Token(form, lemma, tag, fine_tag.strip("_"), governor - 1, relation))
    if farthest[0] > len(tokens):
        raise WslabError(
            f"line {farthest[1]} has the head {farthest[0]} in a sentence of {len(tokens)} words; "
            "give the id of one of them, or 0."
        )
    return Sentence(text.rstrip() + " ", tuple(tokens))
