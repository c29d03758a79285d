"""A file's name or start tells its format, or that it is of one that is not read."""

import re

from wslab._base.errors import WslabError
from wslab.corpus.document import Columns, NoText, OtherFormat
from wslab.corpus.readers import annotated, markup, records, vertical
from wslab.io.tables import column_name

BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
    **dict.fromkeys([".vrt", ".vert"], "vertical"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    ".parquet": "parquet",
    ".conllu": "conllu",
}
TEI = re.compile(r"<(?:\w+:)?(?:TEI|teiCorpus|bncDoc|bnc)\b")
HTML = re.compile(r"<(?:!doctype html|html|body)\b", re.IGNORECASE)
UPPER_TAG = re.compile(r"[A-Z][A-Z0-9$+-]*|\W+")
COLUMN_TAG = re.compile(r"[A-Z][A-Z0-9$+-]+(?:[:./][\w.:]+)?|[^\w\s]+")  # also VER:pres

AS_TEXT, AS_CSV = "save it as plain text (.txt, in UTF-8)", "save it as xlsx or CSV"
PANDOC = "make plain text of it, as `pandoc -t plain` does"
# Office's and its like's files begin as any zip archive or compound file does.
CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CONTAINED = {
    **dict.fromkeys([".docx", ".docm", ".dotx", ".doc"], f"a Word document; {AS_TEXT}"),
    **dict.fromkeys([".odt", ".pages"], f"a word processor's document; {AS_TEXT}"),
    **dict.fromkeys([".pptx", ".ppt", ".odp", ".key"], "a presentation; copy it into plain text"),
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], f"a spreadsheet; {AS_CSV}"),
    ".epub": f"an EPUB e-book; {PANDOC}",
}
BINARY_TEXTS = {
    rb"\s*%PDF-\d": "a PDF; make plain text of it, as `pdftotext` does",
    rb"PK\x03\x04": "a zip archive or an office document; end its name in .zip, or save plain text",
    rb"\xd0\xcf\x11\xe0": f"an old Word or Excel file; {AS_TEXT}",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive; unpack it",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed; end its name in .gz, .bz2 or .xz, as it was made",
    rb"(?s).{257}ustar(?:  )?\0": "a tar archive; end its name in .tar",
}
MARKED_UP = {
    rb"\{\\rtf": f"rich text (RTF); {AS_TEXT}",
    rb"(?:\s|%[^\n]*\n)*\\documentclass": f"LaTeX markup; {PANDOC}",
    rb"\[Script Info\]": "SubStation subtitles; save them as SRT",
    rb"From: <Saved by |bplist00.{0,9}WebMain": "a web archive; save the page as HTML or as text",
}
MEDIA = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....(?:WAVE|WEBP|AVI )|ID3[\2-\4]"
    rb"|OggS\0|fLaC\0|\0...ftyp"
)


def refuse_other_formats(start: bytes, suffix: str, format: str | None) -> None:
    """With a `format`, markup may be what the user means to count."""
    if start.startswith(CONTAINERS) and suffix in CONTAINED:
        raise OtherFormat(f"it is {CONTAINED[suffix]}.")
    for signature, kind in (BINARY_TEXTS | ({} if format else MARKED_UP)).items():
        if re.match(signature, start.removeprefix(b"\xef\xbb\xbf")):
            raise OtherFormat(f"it is {kind}.")
    if MEDIA.match(start):
        raise NoText("it is an image, a sound or a film, not plain text; transcribe it first.")


def check_text(start: bytes, may_be_binary: bool, encoding: str) -> None:
    """Say where the encoding cannot be the file's. None is ever tried in its place."""
    if encoding.startswith(("utf-16", "utf-32")):
        return
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        name = "utf-32" if start.startswith(b"\xff\xfe\0\0") else "utf-16"
        raise WslabError(
            f"it is {name.upper()}, which Notepad and Excel call Unicode; give {name} as the "
            "encoding option."
        )
    if b"\0" in start and may_be_binary:
        raise OtherFormat("it is a binary file, not plain text (or UTF-16 that lacks its mark).")
    if b"\0" in start[:2]:
        raise WslabError("it holds NUL bytes; if it is UTF-16, give the encoding option utf-16-le.")
    if encoding != "utf-8-sig":
        as_utf8 = start.decode("utf-8", "replace")
        if "\ufffd" not in as_utf8[:-1] and not as_utf8.rstrip("\ufffd").isascii():
            raise WslabError(
                f"it looks like UTF-8, not {encoding}; leave out the encoding option, and save all "
                "of the corpus's files as UTF-8."
            )


def by_content(start: str, suffix: str, columns: Columns) -> str:
    """The format of a file that begins so. ukWaC's vertical files, for one, are called `.xml`."""
    start = re.sub(r"\r\n?", "\n", start)
    lines = [line for line in start.split("\n")[:200] if line.strip()]
    lines = lines[:-1] if len(lines) > 3 else lines  # the last may be cut short
    first = lines[0].lstrip() if lines else ""
    tokens = [line for line in lines if not vertical.TAG.match(line)]
    if first.startswith("<"):
        if TEI.search(start):
            return "tei"
        if _most([bool(re.match(r"[^\s<]+\t\S", line)) for line in tokens]):
            return "vertical"
        if first.startswith("<doc "):
            return "wikiextractor"
        if first.startswith(("<text", "<corpus")) and _most([" " not in t for t in tokens]):
            return "vertical"
        if HTML.search(start):
            return "html"
    if suffix == ".xml":
        return "tei"
    if re.match(r'\s*(?:\[\s*)?\{\s*"', start):
        return "jsonl"
    if first.startswith("WEBVTT") or any(map(markup.CUE.match, lines[:2])):
        return "subtitles"
    if any(re.match(r"1(\t[^\t]+){9}$", line) for line in lines):
        return "conllu"
    if _most([bool(re.match(r"\d+\t[^\t]+$", line)) for line in lines]):
        return "leipzig"
    if "\t" in first and "\t" in "".join(lines[1:]) and _is_a_header(first, columns):
        return "csv"  # as Excel saves text
    if _has_a_tag_column([line.split("\t") for line in tokens]):
        return "vertical"
    if _has_a_tag_column([line.split() for line in tokens], must_be_known=True):
        raise WslabError(
            "it has a token and its tag on each line, with spaces between the columns; put tabs "
            "there, or give format='text'."
        )
    matches = [annotated.TAGGED.fullmatch(item) for item in " ".join(lines).split()[:500]]
    return "tagged" if _most([bool(item and _is_a_tag(item[2])) for item in matches]) else "text"


def _is_a_header(line: str, columns: Columns) -> bool:
    if not (columns is None or isinstance(columns, str | dict)):
        return False
    cells = [cell.strip('"') for cell in line.split("\t")]
    has_text = column_name(records.wanted_names(columns)[0]) in map(column_name, cells)
    return has_text and not any(annotated.mapped(cell, "penn") for cell in cells if cell.isupper())


def _has_a_tag_column(rows: list[list[str]], must_be_known: bool = False) -> bool:
    """Rows of one width, each of single words, with tags in one of the columns after the first."""
    width = len(rows[len(rows) // 2]) if len(rows) > 1 else 0
    if not _most([len(row) == width and " " not in "".join(row).strip() for row in rows]):
        return False
    for column in list(zip(*(row for row in rows if len(row) == width), strict=True))[1:4]:
        tags = [tag for tag in column if tag[:1].isalpha()]
        if len(set(tags)) < 2 or 2 * len(tags) < len(column):
            continue
        signs = _most([bool(COLUMN_TAG.fullmatch(t)) for t in tags]), annotated.known_tagset(tags)
        if all(signs) if must_be_known else signs[0] or (signs[1] and width > 2):
            return True
    return False


def _is_a_tag(text: str) -> bool:
    known = (annotated.mapped(text.upper(), tagset) for tagset in ("penn", "brown"))
    return bool(UPPER_TAG.fullmatch(text)) or any(known)


def _most(marks: list[bool]) -> bool:
    return sum(marks) > 0.7 * len(marks)
