"""JSON Lines: a line is one document, with `text` and perhaps `title` and `genre`."""

import json
from collections.abc import Iterator
from typing import IO

from wslab.corpus.document import Document
from wslab.errors import WslabError


def read(file: IO[str], title: str, genre: str) -> Iterator[Document]:
    for number, line in enumerate(file, 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise WslabError(
                f'line {number} is not a JSON object; each line must read like {{"text": "..."}}.'
            )
        fields = {name.strip().lower(): value for name, value in record.items()}
        text = fields.get("text", 0)
        if not isinstance(text, str | None):
            raise WslabError(
                f"line {number} has no string called 'text' (its fields are "
                f"{', '.join(record) or 'none'}); give the field with the text that name."
            )
        yield Document(
            text or "", str(fields.get("title") or ""), str(fields.get("genre") or genre)
        )
