"""The Corpus Workbench's vertical files, such as ukWaC's: a token a line, between XML-like tags."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO

from wslab._base.errors import WslabError, check_name
from wslab.corpus.document import SENTENCE_BREAK, Document, Options, Sentence
from wslab.corpus.readers import annotated

NAMES = ("word", "lemma", "tag", "c5", "upos", "id", "head", "relation", "-")
TAG = re.compile(r"<(/?)([A-Za-z?!][\w:.-]*)([^\t]*)>\s*$")
ATTRIBUTE = re.compile(r'([\w:.-]+)="([^"]*)"')
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos);")
NEITHER = re.compile(r"[-_–—]*|\d+|O|[BI]-\S+")  # lemma nor tag: a blank, a head, a chunk
LONGEST_SENTENCE = 1_000  # tokens, where a file marks no ends
FULL_STOPS = {"SENT", "$.", ".", "FS"}  # the tags that end a sentence in a tagger's bare output


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """`<text>` or `<doc>` opens a document, `<p>` or `<head>` a paragraph, `<s>` a sentence.

    The columns are any of `NAMES`. If they are not given, the lemma is the one that most often
    repeats the word, and six columns are those of the parsed ukWaC.
    """
    head = list(islice(file, 2_000))
    rows = [line.rstrip().split("\t") for line in head if line.strip() and not TAG.match(line)]
    names = _columns(options, rows)
    tagset = "c5" if "c5" in names else "penn"
    if "tag" in names and "c5" not in names:
        tags = (dict(zip(names, row, strict=False)).get("tag", "") for row in rows)
        tagset = annotated.tagset_of(tags, Options() if "upos" in names else options)
    is_bare = "head" not in names and len(rows) == len("".join(head).strip().split("\n"))
    documents = annotated.documents(_events(chain(head, file), names, tagset, is_bare), options)
    if set(names) - {"word", "-"}:
        return documents
    return (
        d._replace(text=SENTENCE_BREAK.join(s.text for s in d.sentences), sentences=())
        for d in documents
    )


def attributes(tag: str) -> dict[str, str]:
    return {name: html.unescape(value) for name, value in ATTRIBUTE.findall(tag)}


def _columns(options: Options, rows: list[list[str]]) -> list[str]:
    if (given := options.columns) is not None:
        names = given.replace(",", " ").split() if isinstance(given, str) else list(given)
        for name in names:
            check_name(name, NAMES, "column of a vertical file")
        if "word" not in names:
            raise WslabError("the columns lack 'word'; name them in order, as word, tag, lemma.")
        return names
    width = max(map(len, rows), default=1)
    rows = [row + [""] * (width - len(row)) for row in rows]
    if rows and all(row[0].isdecimal() for row in rows):
        raise WslabError(
            "its first column holds numbers; name the columns with the columns option."
        )
    names = ["word", "-", "-"]
    filled = [i for i in range(1, width)[:2] if not all(NEITHER.fullmatch(row[i]) for row in rows)]
    words = rows if len(filled) == min(2, width - 1) else [r for r in rows if r[0][:1].isalpha()]
    repeats = {i: sum(row[i].lower() == row[0].lower() for row in words) for i in filled}
    if len(filled) == 2:
        names[1:] = ["lemma", "tag"] if repeats[1] > repeats[2] else ["tag", "lemma"]
    elif filled:
        names[filled[0]] = "lemma" if repeats[filled[0]] > len(words) / 3 else "tag"
    if width == 6 and all(row[3].isdecimal() and row[4].isdecimal() for row in rows):
        return [*names, "id", "head", "relation"]  # the parsed ukWaC
    return names[:width]


def _events(
    lines: Iterator[str], names: Sequence[str], tagset: str, is_bare: bool
) -> Iterator[annotated.Event]:
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate(chain(lines, ["</s>"]), 1):
        tag = TAG.match(line) if line[0] == "<" else None
        if not tag and not line.isspace():
            fields = line.rstrip("\r\n").split("\t")
            fields += [""] * (names[-1] == "lemma")  # editors drop a tab at the end of a line
            if len(fields) < len(names):
                raise WslabError(
                    f"line {number} has {line.count(chr(9)) + 1} fields, not the {len(names)} of "
                    f"{', '.join(names)}; put tabs between them, or use the columns option."
                )
            rows.append((number, fields))
            ends = is_bare and "tag" in names and fields[names.index("tag")] in FULL_STOPS
            if not ends and (len(rows) < LONGEST_SENTENCE or "head" in names):
                continue
        name = tag[2].lower() if tag else "s"
        if rows and name in ("s", "p", "head", "text", "doc"):
            yield _sentence(rows, names, tagset)
            rows = []
        if tag and name in ("text", "doc") and not tag[1]:
            about = attributes(tag[3])
            title = about.get("title") or about.get("id", "")
            yield annotated.Opening(title, about.get("genre") or about.get("type", ""))
        elif name in ("p", "head"):
            yield annotated.PARAGRAPH


def _sentence(rows: list[tuple[int, list[str]]], names: Sequence[str], tagset: str) -> Sentence:
    records = [dict(zip(names, map(_unescaped, fields), strict=False)) for _, fields in rows]
    places = {record.get("id", str(place + 1)): place for place, record in enumerate(records)}
    tokens = []
    for place, record in enumerate(records):
        tag = record.get("c5", record.get("tag", ""))
        token = annotated.token(place, record["word"], record.get("lemma", ""), tag, tagset)
        if "upos" in record:
            token = token._replace(tag=record["upos"] or "X")
        if "head" in record:
            head = record["head"]
            if head not in places and head not in ("0", "_", ""):
                raise WslabError(
                    f"line {rows[place][0]} has the head {head!r}, which is no word of its "
                    "sentence; check the columns option."
                )
            token = token._replace(
                head=places.get(head, place), relation=record.get("relation", "")
            )
        tokens.append(token)
    return annotated.spaced(tokens)


def _unescaped(field: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), field) if "&" in field else field
