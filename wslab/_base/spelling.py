"""The one spelling under which a word is stored and looked up."""

import unicodedata
from collections.abc import Iterable

from wslab._base.errors import WslabError


def normal(word: str) -> str:
    """`word` in NFC, with a plain apostrophe."""
    return unicodedata.normalize("NFC", word).replace("’", "'")


def spellings(word: str) -> tuple[str, ...]:
    """The forms to try in turn: as written, then in lower case."""
    return word, normal(word), normal(word.lower())


def as_words(words: Iterable[str]) -> list[str]:
    """A list of words; a lone string is one word, not its letters."""
    listed = [words] if isinstance(words, str) else list(words)
    for word in listed:
        if not isinstance(word, str):
            raise WslabError(f"{word!r} is not a word; give words as strings.")
    return listed
