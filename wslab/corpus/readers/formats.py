"""The kinds of corpus file, and how to tell them apart."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from wslab.corpus.document import Document
from wslab.corpus.readers import conllu, extracts, plain, records, tagged, tei, vertical
from wslab.corpus.readers.annotated import tagsets
from wslab.corpus.readers.options import Options

READERS: dict[str, Callable[[IO[Any], Options], Iterator[Document]]] = {
    "text": plain.read,
    "jsonl": records.read_jsonl,
    "csv": records.read_csv,
    "parquet": records.read_parquet,
    "conllu": conllu.read,
    "vertical": vertical.read,
    "tei": tei.read,
    "tagged": tagged.read,
    "wikiextractor": extracts.read_wikiextractor,
    "leipzig": extracts.read_leipzig,
}
BINARY = ("parquet", "tei")
BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".vrt", ".vert"], "vertical"),
    ".parquet": "parquet",
    ".conllu": "conllu",
}
TEI = re.compile(r"<(?:\w+:)?(?:TEI|teiCorpus|bncDoc|bnc)\b")
UPPER_TAG = re.compile(r"[A-Z][A-Z0-9$+-]*|\W+")


def by_content(start: str, suffix: str) -> str:
    """The format of a file that begins so. ukWaC's vertical files, for one, are called `.xml`."""
    lines = [line for line in start.split("\n")[:200] if line.strip()]
    lines = lines[:-1] if len(lines) > 3 else lines  # the last may be cut short
    first = lines[0].lstrip() if lines else ""
    if first.startswith("<"):
        if TEI.search(start):
            return "tei"
        tokens = [line for line in lines if not vertical.TAG.match(line)]
        if _most([bool(re.match(r"[^\s<]+\t\S", line)) for line in tokens]):
            return "vertical"
        if first.startswith("<doc "):
            return "wikiextractor"
        if first.startswith(("<text", "<corpus")) and _most([" " not in t for t in tokens]):
            return "vertical"
    if suffix == ".xml":
        return "tei"
    if re.match(r'\{\s*"', first):
        return "jsonl"
    if any(re.match(r"1(\t[^\t]+){9}$", line) for line in lines):
        return "conllu"
    if _most([bool(re.match(r"\d+\t[^\t]+$", line)) for line in lines]):
        return "leipzig"
    found = [tagged.TAGGED.fullmatch(item) for item in " ".join(lines).split()[:500]]
    return "tagged" if _most([bool(item and _is_a_tag(item[2])) for item in found]) else "text"


def _is_a_tag(text: str) -> bool:
    return bool(UPPER_TAG.fullmatch(text)) or ("penn", text.upper()) in tagsets()


def _most(marks: list[bool]) -> bool:
    return sum(marks) > 0.7 * len(marks)
