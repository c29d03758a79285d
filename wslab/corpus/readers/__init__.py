"""Readers: each turns one kind of file into documents."""

import io
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from wslab._base import display
from wslab._base.errors import WslabError, warn
from wslab.corpus.document import FILE, Columns, Document, NoText, Options, OtherFormat
from wslab.corpus.readers import (
    annotated,
    conllu,
    folders,
    markup,
    plain,
    recognise,
    records,
    tei,
    vertical,
)
from wslab.corpus.readers.folders import File
from wslab.io.files import COMPRESSIONS, UNREADABLE, codec, uncompressed

READERS: dict[str, Callable[[IO[Any], Options], Iterator[Document]]] = {
    "text": plain.read,
    "jsonl": records.read_jsonl,
    "csv": records.read_csv,
    "xlsx": records.read_xlsx,
    "parquet": records.read_parquet,
    "conllu": conllu.read,
    "vertical": vertical.read,
    "tei": tei.read,
    "tagged": annotated.read_tagged,
    "wikiextractor": plain.read_wikiextractor,
    "leipzig": plain.read_leipzig,
    "html": markup.read_html,
    "subtitles": markup.read_subtitles,
}
EDITION = 2  # Raise it whenever some file is read differently, so that its store is made again.
BINARY = ("parquet", "xlsx", "tei")
TABLES = ("jsonl", "csv", "xlsx", "parquet")
RUNNING_TEXT = ("text", "wikiextractor", "leipzig")
CONTROL = re.compile(r"[\x80-\x9f]")  # in ISO 8859; Windows has letters and dashes there


def read(path: Path) -> Iterator[Document]:
    """The documents of a named download. Its table's texts are taken as they are."""
    return Reading(codec("utf-8"), tidy=False).documents([File(path, partial(path.open, "rb"))])


@dataclass
class Reading:
    """How a corpus's files are read, and what there is to say about them."""

    encoding: str
    format: str | None = None
    columns: Columns = None
    tidy: bool = True
    is_cut: bool = False  # into tokens, a sentence a line
    has_warned: bool = False  # a corpus may be read again, as for its columns
    notes: dict[str, set[PurePath]] = field(default_factory=dict)  # the files that each is about

    def documents(self, files: Collection[File]) -> Iterator[Document]:
        """Those of all the files. Each warning comes once, after the last."""
        outcomes: list[tuple[PurePath, NoText | None]] = []
        yield from self._of_folder(files, outcomes)
        passed = [(name, error) for name, error in outcomes if error]
        errors = [error for _, error in passed if error.args]
        unread = [error for error in errors if isinstance(error, OtherFormat)]
        used = len(outcomes) - len(passed)
        if errors and (not used or len(unread) > used):
            raise WslabError(str((unread or errors)[0]))
        if self.has_warned:
            return
        self.has_warned = True
        if passed:
            names = display.some([name.name for name, _ in passed], 8)
            why = (unread or errors or ["to read such a file, give its own path in a list."])[0]
            warn(
                f"Read {used:,} of {len(outcomes):,} files, and passed over what describes the "
                f"corpus (its README, metadata or licence) or is no plain text: {names}; {why}"
            )
        for note, about in self.notes.items():
            more = f" (like {len(about) - 1:,} more)" if len(about) > 1 else ""
            warn(f"{min(about, key=str)}{more} {note}")

    def _of_folder(
        self, files: Collection[File], outcomes: list[tuple[PurePath, NoText | None]]
    ) -> Iterator[Document]:
        accompanying = folders.accompanying(files)
        for file in files:
            if file.name in accompanying:
                outcomes.append((file.name, NoText()))
                continue
            try:
                with _naming(file.name, self.encoding):
                    if folders.ARCHIVE.search(file.name.name):
                        with folders.members(file) as members:
                            yield from self._of_folder(members, outcomes)
                    else:
                        yield from self._of_file(file)
                        outcomes.append((file.name, None))
            except NoText as error:
                if file.is_named:
                    raise WslabError(str(error)) from None
                outcomes.append((file.name, error))

    def _of_file(self, file: File) -> Iterator[Document]:
        name = file.name
        inner = name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name

        def note(doubt: str) -> None:
            self.notes.setdefault(doubt, set()).add(name)

        options = Options(inner.stem, file.genre, self.columns, note, self.is_cut)
        with file.open() as raw, uncompressed(raw, name) as content:
            format = self._format(content, inner.suffix.lower())
            # As in a browser: Latin-1 has only control characters where the two differ.
            decoding = ("cp1252", "replace") if self.encoding == "iso8859-1" else (self.encoding,)
            stream = content if format in BINARY else io.TextIOWrapper(content, *decoding)
            documents = READERS[format](stream, options)
            if self.tidy and format in TABLES:
                documents = markup.tidied(documents, self.format)
            elif self.tidy and format in RUNNING_TEXT and self.format != "text":
                documents = (d._replace(text=markup.without_html(d.text)) for d in documents)
            for document in documents:
                if self.encoding.startswith("iso8859") and CONTROL.search(document.text):
                    raise WslabError(
                        "it has control characters where text from Windows has letters and dashes;"
                        " give its code page, such as cp1250 or cp1252, as the encoding option."
                    )
                yield document._replace(columns=(*document.columns, (FILE, name.as_posix())))

    def _format(self, content: IO[bytes], suffix: str) -> str:
        format = recognise.BY_SUFFIX.get(suffix)
        if self.format and not (self.format == "html" and format in TABLES):  # with HTML in cells
            format = self.format
        if format in ("parquet", "xlsx"):
            return format
        start = content.read(2**15)
        content.seek(0)
        recognise.refuse_other_formats(start, suffix, self.format)
        text = start.decode(self.encoding, "replace")
        format = format or recognise.by_content(text, suffix, self.columns)
        if format not in BINARY:
            recognise.check_text(start, format == "text" and suffix != ".txt", self.encoding)
        return format


@contextmanager
def _naming(path: PurePath, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        likely = "cp1252, for Western text from Windows" if encoding == "utf-8-sig" else "utf-8"
        raise WslabError(
            f"{path} is not {encoding.removesuffix('-sig')} text; save it as UTF-8, or name its "
            f"encoding with the encoding option (such as {likely})."
        ) from None
    except WslabError as error:
        raise type(error)(f"{path}: {error}") from None
    except (*UNREADABLE, RuntimeError) as error:  # the last is a zip archive's, with a password
        cause = str(error).partition("\n")[0].rstrip(":")
        raise WslabError(f"{path} cannot be read ({cause}); mend or remove the file.") from None
