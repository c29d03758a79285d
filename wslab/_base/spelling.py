"""The one spelling under which a word is stored and looked up."""

from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

import regex

from wslab._base.errors import WslabError

# Soft hyphens, joiners, direction marks and the like. A zero-width space parts words instead.
INVISIBLE = r"[\p{Default_Ignorable_Code_Point}--\u200B]"
# The joiner stays where it makes one emoji of two.
_UNSEEN = regex.compile(rf"(?V1)(?!\u200D\p{{Extended_Pictographic}}){INVISIBLE}")
# Ligatures, and wide, bold or positional forms. Raised letters mean something else, and in the
# three scripts Unicode's plain form is not what people type.
_OTHER_FORMS = regex.compile(
    r"(?V1)[[\p{L}\p{Nd}]--[\p{dt=none}\p{dt=super}\p{dt=sub}\p{Thai}\p{Lao}\p{Hangul}]]"
)
_DOTTED = regex.compile("i\u0307+")
LOOK_ALIKES = {"’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-"}
DOTLESS = ("tr", "az")  # languages in which I is the capital of ı, and İ that of i
_TO_PLAIN = str.maketrans(LOOK_ALIKES)


def normal(word: str) -> str:
    """One spelling, in NFC, for all those of `word` that a reader cannot tell apart."""
    if word.isascii():
        return word
    seen = _UNSEEN.sub("", word) or word
    plain = _OTHER_FORMS.sub(lambda form: normalize("NFKC", form[0]).replace(" ", ""), seen)
    return normalize("NFC", plain).translate(_TO_PLAIN)


def lower(word: str, language: str = "") -> str:
    """As `normal`, in lower case. İ becomes a plain i, with no second dot."""
    if language in DOTLESS:
        word = normal(word).replace("I", "ı")
    if word.isascii():
        return word.lower()
    return normal(_DOTTED.sub("i", normal(word).lower()))


def spellings(word: str, language: str = "") -> tuple[str, ...]:
    """The forms to try in turn: as written, then in lower case."""
    check_word(word)
    bare = word.strip()
    lowered = lower(bare, language)
    return word, normal(bare), lowered if language in DOTLESS else bare.lower(), lowered


def check_word(word: object) -> None:
    if not isinstance(word, str):
        raise WslabError(f"{word!r:.60} is not a word; give each word as a string.")


def check_characters(text: str) -> None:
    """Refuse a lone surrogate, as is left where an emoji was cut in two."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise WslabError(
            f"The text holds half of a character ({text[error.start]!r}); remove it."
        ) from None


def as_list(values: Any) -> list[Any]:
    """Several values, or a lone one, as a list."""
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return list(values) if is_several else [values]


def as_words(words: Iterable[str]) -> list[str]:
    """A list of words; a lone string is one word, not its letters."""
    listed = as_list(words)
    for word in listed:
        check_word(word)
    return listed
