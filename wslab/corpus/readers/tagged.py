"""Text of `word/TAG` or `word_TAG`, a sentence a line, with empty lines between paragraphs."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from wslab.corpus.document import Document, Options
from wslab.corpus.readers import annotated

TAGGED = re.compile(r"(.+)[/_]([^/_]+)")


def read(file: IO[str], options: Options) -> Iterator[Document]:
    """A word is its own lemma. One with no tag gets `X`."""
    head = list(islice(file, 200))
    items = map(TAGGED.fullmatch, " ".join(head).split()[:5_000])
    tagset = annotated.tagset_of((item[2].upper() for item in items if item), options)

    def events() -> Iterator[annotated.Event]:
        for line in chain(head, file):
            tokens = []
            for place, item in enumerate(line.split()):
                form, tag = match.groups() if (match := TAGGED.fullmatch(item)) else (item, "")
                form = form.replace("\\/", "/")
                tokens.append(annotated.token(place, form, "", tag.upper(), tagset))
            yield annotated.spaced(tokens) if tokens else annotated.PARAGRAPH

    return annotated.documents(events(), options)
