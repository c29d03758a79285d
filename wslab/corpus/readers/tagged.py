"""Text of `word/TAG` or `word_TAG`, a sentence a line, with empty lines between paragraphs."""

import re
from collections.abc import Iterator
from typing import IO

from wslab.corpus.document import Document, Options
from wslab.corpus.readers import annotated

TAGGED = re.compile(r"(.+)[/_]([^/_]+)")


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """A word is its own lemma. One with no tag gets `X`."""

    def events() -> Iterator[annotated.Event]:
        for line in file:
            tokens = []
            for place, item in enumerate(line.split()):
                form, tag = match.groups() if (match := TAGGED.fullmatch(item)) else (item, "")
                tokens.append(annotated.token(place, form.replace("\\/", "/"), "", tag.upper()))
            yield annotated.spaced(tokens) if tokens else annotated.PARAGRAPH

    return annotated.documents(events(), options)
