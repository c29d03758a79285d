"""A user's choice of how sentences become words."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.errors import WslabError, check_name
from wslab._base.settings import name_of
from wslab.corpus import stretches, tokeniser
from wslab.corpus.document import INNER_SPACE, Document
from wslab.corpus.piece import Piece

Tokeniser: TypeAlias = str | Callable[[str], Iterable[str]] | None


class Tokenising(NamedTuple):
    tokeniser: Tokeniser = None
    keep_case: bool = False

    def checked(self) -> "Tokenising":
        if self.tokeniser is not None and not callable(self.tokeniser):
            check_name(self.tokeniser, ["whitespace"], "named tokeniser")
        return Tokenising(self.tokeniser, bool(self.keep_case))

    def words(self, sentences: pl.Series, text: bytes, offsets: NDArray[np.int64]) -> Piece:
        """The words of some sentences, which are also given as one text and their offsets in it."""
        if self.tokeniser is None:
            piece = stretches.cut(text, offsets).split(tokeniser.split_words)
        elif isinstance(self.tokeniser, str):
            # Punctuation takes no place in a window, whoever cut the text.
            piece = Piece.of(sentences.str.extract_all(r"\S*[\p{L}\p{Nd}]\S*"))
            piece = piece.spelt(lambda words: words.str.replace_all(INNER_SPACE, " "))
        else:
            lists = [self._cut(sentence) for sentence in sentences]
            piece = Piece.of(pl.Series(lists, dtype=pl.List(pl.String)))
        return piece.spelt(lambda words: tokeniser.normalise(words, self.keep_case))

    def edition(self, read: Callable[[], Iterable[Document]]) -> list[object]:
        """What tells two choices apart. A function is known by its source and its first output."""
        if not callable(self.tokeniser):
            return [] if self == Tokenising() else list(self)
        source = name_of(self.tokeniser)
        with suppress(OSError, TypeError):
            source = inspect.getsource(self.tokeniser)
        output = [self._cut(document.text[:2_000]) for document in islice(read(), 200)]
        return [hashlib.sha256(ascii((source, output)).encode()).hexdigest(), self.keep_case]

    def _cut(self, sentence: str) -> list[str]:
        assert callable(self.tokeniser)
        given = self.tokeniser(sentence.strip()) if sentence.strip() else []
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise WslabError(f"Your tokeniser gave {given!r:.40}; it must return a list of words.")
        return [word for token in given if (word := str(token).strip())]
