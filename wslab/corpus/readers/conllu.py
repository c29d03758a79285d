"""CoNLL-U: sentences that bring their own lemmas, tags and dependencies."""

import re
from collections.abc import Iterator
from typing import IO

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Sentence, Token
from wslab.corpus.readers import annotated
from wslab.corpus.readers.options import Options

MARK = re.compile(r"#\s*(newdoc|newpar)(?:\s+id\s*=\s*(.*)|\s*$)")
ID = re.compile(r"([0-9]+)(?:([-.])([0-9]+))?")

Row = tuple[int, list[str]]  # a line's number and fields


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """`# newdoc` opens a document, titled by its id, and `# newpar` a paragraph."""

    def events() -> Iterator[annotated.Event]:
        for marks, rows in _blocks(file):
            if marks:
                yield (
                    annotated.Opening(marks["newdoc"]) if "newdoc" in marks else annotated.PARAGRAPH
                )
            yield _sentence(rows)

    return annotated.documents(events(), options)


def _blocks(file: IO[str]) -> Iterator[tuple[dict[str, str], list[Row]]]:
    """Each sentence's lines, with the marks before them."""
    marks: dict[str, str] = {}
    rows: list[Row] = []
    for number, line in enumerate(file, 1):
        line = line.strip()
        if not line and rows:
            yield marks, rows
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
    if rows:
        yield marks, rows


def _sentence(rows: list[Row]) -> Sentence:
    """A multiword range gives the text of the words that it covers; an empty node is no token."""
    tokens: list[Token] = []
    text, covered, farthest = "", 0, (0, 0)
    for number, (name, form, lemma, tag, fine_tag, _, head, relation, _, misc) in rows:
        found = ID.fullmatch(name)
        if found and found[2] == ".":
            continue
        place = len(tokens) + 1
        if not found or int(found[1]) != place:
            raise WslabError(
                f"line {number} has the id {name!r} where {place} is due; number each "
                "sentence's words from 1, and leave an empty line after it."
            )
        if place > covered:
            text += form + " " * ("SpaceAfter=No" not in misc.split("|"))
        if found[2]:
            covered = int(found[3])
            continue
        if head != "_" and not head.isdecimal():
            raise WslabError(f"line {number} has the head {head!r}; give a word's id, 0 or _.")
        governor = (0 if head == "_" else int(head)) or place
        farthest = max(farthest, (governor, number))
        lemma = form if lemma in ("_", "") else lemma
        tag = "X" if tag in ("_", "") else tag
        tokens.append(Token(form, lemma, tag, fine_tag.strip("_"), governor - 1, relation))
    if farthest[0] > len(tokens):
        raise WslabError(
            f"line {farthest[1]} has the head {farthest[0]} in a sentence of {len(tokens)} words; "
            "give the id of one of them, or 0."
        )
    return Sentence(text.rstrip() + " ", tuple(tokens))
