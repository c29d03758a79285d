"""CoNLL-U: sentences that bring their own lemmas, tags and dependencies."""

from collections.abc import Iterator
from itertools import count
from typing import IO, Any

import conllu
from conllu.exceptions import ParseException

from wslab._base.errors import WslabError
from wslab.corpus.document import Document, Options, Sentence, Token
from wslab.corpus.readers import annotated

MARKS = ("newdoc", "newdoc id", "newpar", "newpar id")
# The library leaves a field as text if it does not know its name.
FIELDS = ("id", "form", "lemma", "upos", "xpos", "-", "governor", "deprel", "-", "misc", "line")


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """`# newdoc` opens a document, titled by its id, and `# newpar` a paragraph."""
    return annotated.documents(_events(file), options)


def _events(file: IO[str]) -> Iterator[annotated.Event]:
    lines: Any = map(_numbered, count(1), file)
    for block in conllu.parse_sentences(lines):
        try:
            rows = conllu.parse_token_and_metadata(block, FIELDS)
        except ParseException as error:
            raise WslabError(
                f"a sentence that ends {block[-60:]!r} is not CoNLL-U ({error}); mend it."
            ) from None
        if marks := {key.split()[0]: name for key, name in rows.metadata.items() if key in MARKS}:
            yield (
                annotated.Opening(marks["newdoc"] or "")
                if "newdoc" in marks
                else annotated.PARAGRAPH
            )
        if rows:
            yield _sentence(rows)


def _numbered(number: int, line: str) -> str:
    """A token's line with tabs, and with its number as a last field."""
    if line.isspace() or line.lstrip().startswith("#"):
        return line
    fields = [field.strip() for field in line.strip().split("\t" if "\t" in line else None)]
    if len(fields) != 10:
        raise WslabError(
            f"line {number} has {len(fields)} fields; a CoNLL-U token has ten, "
            "with tabs between them and _ for an empty one."
        )
    return "\t".join([*fields, f"{number}\n"])


def _sentence(rows: conllu.TokenList) -> Sentence:
    """A multiword range is the written word for those that it covers; an empty node is no token."""
    tokens: list[Token] = []
    heads = {"_", *map(str, range(sum(isinstance(row["id"], int) for row in rows) + 1))}
    text, words, covered = "", [], 0
    for row in rows:
        first, kind, last = row["id"] if isinstance(row["id"], tuple) else (row["id"], "", 0)
        form, head, place = row["form"], row["governor"], len(tokens) + 1
        if kind == ".":
            continue
        if first != place:
            raise WslabError(
                f"line {row['line']} has the id {first} where {place} is due; number each "
                "sentence's words from 1, and leave an empty line after it."
            )
        if place > covered:
            words.append(form)
            text += form + " " * ((row["misc"] or {}).get("SpaceAfter") != "No")
        if kind:
            covered = last
        elif head in heads:
            token = annotated.token(place - 1, form, row["lemma"], "")._replace(
                tag=row["upos"].strip("_") or "X",
                fine_tag=row["xpos"] or "",
                relation=row["deprel"],
            )
            tokens.append(token if head in ("_", "0") else token._replace(head=int(head) - 1))
        else:
            raise WslabError(
                f"line {row['line']} has the head {head!r}; give the id of a word of its sentence, "
                "0 or _."
            )
    return Sentence(text.rstrip() + " ", tuple(tokens), tuple(words))
