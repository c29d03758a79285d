"""Doubts that come up in reading a corpus. Each is said once, however many files raise it."""

from collections.abc import Iterable, Iterator

from wslab._base.errors import warn
from wslab.corpus.document import Document
from wslab.corpus.readers import hyphens, markup


class Notes:
    def __init__(self) -> None:
        self._names: dict[str, dict[str, None]] = {}
        self._said: set[str] = set()

    def add(self, name: object, doubt: str) -> None:
        """`doubt` is the rest of a sentence that begins with the name."""
        self._names.setdefault(doubt, {})[str(name)] = None

    def say(self, *more: str) -> None:
        """Warn of all that is new. A corpus may be read again, as for its columns."""
        messages = []
        for doubt, (first, *others) in self._names.items():
            messages.append(f"{first}{f' (like {len(others):,} more)' if others else ''} {doubt}")
        for message in (*more, *messages):
            if message not in self._said:
                self._said.add(message)
                warn(message)


def tidied(documents: Iterable[Document], format: str | None) -> Iterator[Document]:
    """The texts of a table or a list, which may have come from the web or from a PDF."""
    for document in documents:
        if format == "html":
            text = markup.text_of_html(document.text)
        else:
            text = document.text if format == "text" else markup.without_html(document.text)
            text = hyphens.mended(text)
        yield document if text is document.text else document._replace(text=text)
