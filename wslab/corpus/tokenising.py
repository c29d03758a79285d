"""How sentences become words: by the word pattern, at white space, or by a user's function."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.errors import WslabError
from wslab._base.settings import name_of
from wslab._base.spelling import check_characters
from wslab.corpus import phrases, tokeniser
from wslab.corpus.document import INNER_SPACE, Document
from wslab.corpus.language import ENGLISH, without_elision
from wslab.corpus.layer import Piece

Tokeniser: TypeAlias = str | Callable[[str], Iterable[str]] | None
Bytes = NDArray[np.uint8]

MAY_BE_IN_A_WORD = np.array([b > 127 or chr(b).isalnum() or chr(b) == "'" for b in range(256)])


class Tokenising(NamedTuple):
    tokeniser: Tokeniser = None
    keep_case: bool = False
    language: str = ENGLISH
    phrases: tuple[str, ...] = ()  # in the stored spelling

    def with_phrases(self, texts: Iterable[str]) -> "Tokenising":
        """Each is cut and spelt as the corpus will be. One that is a single word needs no help."""
        cut = [pl.Series(self.cut(text), dtype=pl.String) for text in texts]
        spelt = {" ".join(tokeniser.normalise(w, self.keep_case)) for w in cut if len(w) > 1}
        return self._replace(phrases=tuple(sorted(spelt)))

    def words(self, sentences: pl.Series, text: bytes, offsets: NDArray[np.int64]) -> Piece:
        """The words, as written, of sentences that are also given as one text and offsets in it."""
        if self.tokeniser is None:  # the quick way to the same words
            return self._elided(_stretches(text, offsets).split(tokeniser.split_words))
        return Piece.of(self.split(sentences))

    def _elided(self, words: Piece) -> Piece:
        if self.tokeniser is not None or self.language == ENGLISH:
            return words
        return words.split(partial(without_elision, code=self.language))

    def spelt(self, words: Piece) -> Piece:
        """The words as they are stored, with each phrase as one."""
        words = words.spelt(partial(tokeniser.normalise, keep_case=self.keep_case))
        return phrases.joined(words, self.phrases) if self.phrases else words

    def split(self, sentences: pl.Series) -> pl.Series:
        """A list of words for each sentence, as they are written."""
        if self.tokeniser is None:
            return tokeniser.split_words(sentences)
        if isinstance(self.tokeniser, str):
            tokens = sentences.str.extract_all(tokeniser.TOKEN)
            return tokens.list.eval(pl.element().str.replace_all(INNER_SPACE, " "))
        return pl.Series([self._cut(sentence) for sentence in sentences], dtype=pl.List(pl.String))

    def cut(self, text: str) -> list[str]:
        """A text's words: as they are written, or where there are phrases, as they are stored."""
        check_characters(text)
        lists = self.split(tokeniser.split_sentences(pl.Series([text]), self.language)[0])
        if self[2:] == Tokenising()[2:] or not lists.list.len().sum():
            return [word for words in lists.to_list() for word in words]
        piece = self._elided(Piece.of(lists))
        piece = self.spelt(piece) if self.phrases else piece
        return piece.types.gather(piece.ids).to_list()

    def edition(self, read: Callable[[], Iterable[Document]]) -> list[object]:
        """What names a choice. A function goes by its source and its first output."""
        # The last two stay out where they are unused, so that older stores keep their keys.
        rest = list(self[1:2] if self[2:] == Tokenising()[2:] else self[1:])
        if not callable(self.tokeniser):
            return [] if self == Tokenising() else [self.tokeniser, *rest]
        source = name_of(self.tokeniser)
        with suppress(OSError, TypeError):
            source = inspect.getsource(self.tokeniser)
        output = [self._cut(document.text[:2_000]) for document in islice(read(), 200)]
        return [hashlib.sha256(ascii((source, output)).encode()).hexdigest(), *rest]

    def output(self, read: Callable[[], Iterable[Document]]) -> str:
        """A digest of all that a function makes of a corpus: nothing less shows every change."""
        if not callable(self.tokeniser):
            return ""
        digest, texts = hashlib.sha256(), (document.text for document in read())
        while batch := list(islice(texts, 100)):
            for sentence in tokeniser.split_sentences(pl.Series(batch), self.language)[0]:
                digest.update(ascii(self._cut(sentence)).encode())
        return digest.hexdigest()

    def _cut(self, sentence: str) -> list[str]:
        assert callable(self.tokeniser)
        tokens = self.tokeniser(sentence.strip()) if sentence.strip() else []
        if isinstance(tokens, str) or not isinstance(tokens, Iterable):
            raise WslabError(f"Your tokeniser gave {tokens!r:.40}; it must return a list of words.")
        return [word for token in tokens if (word := str(token).strip())]


def _stretches(text: bytes, sentence_starts: NDArray[np.int64]) -> Piece:
    """A first, rough cut of UTF-8 text into stretches that no word crosses.

    The word pattern then reads each distinct stretch once instead of every token. With Polars
    alone, encoding takes about twice as long. `sentence_starts` are in bytes.
    """
    spellings, ids, lengths = _number_stretches(np.frombuffer(text, np.uint8), sentence_starts)
    types = pl.Series([spellings.tobytes().decode()]).str.split(" ")[0][:-1]
    return Piece(types, ids, lengths)


@numba.njit(cache=True, nogil=True)
def _number_stretches(
    text: Bytes, starts: NDArray[np.int64]
) -> tuple[Bytes, NDArray[np.uint32], NDArray[np.int64]]:
    """The distinct stretches, each with a space after it; the ids; the sentences' lengths."""
    most_tokens = len(text) // 2 + len(starts)
    ids, lengths = np.empty(most_tokens, np.uint32), np.zeros(len(starts) - 1, np.int64)
    spellings, places = (
        np.empty(len(text) + most_tokens, np.uint8),
        np.zeros(most_tokens + 1, np.int32),
    )
    hashes = np.empty(most_tokens, np.uint32)
    table = np.full(2**12, -1, np.int32)  # open addressing, at most a quarter full
    tokens = types = 0
    for sentence in range(len(lengths)):
        end, limit = starts[sentence], starts[sentence + 1]
        while end < limit:
            start, code = end, 2166136261
            while end < limit and MAY_BE_IN_A_WORD[text[np.uint64(end)]]:
                code = ((code ^ text[np.uint64(end)]) * 16777619) & 0xFFFFFFFF  # FNV-1a
                end += 1
            size = end - start
            end += 1
            if size == 0:
                continue
            code ^= code >> 15
            slot = code & (len(table) - 1)
            type_id = table[slot]
            while type_id >= 0:
                place = places[type_id]
                if hashes[type_id] == code and places[type_id + 1] - place == size + 1:
                    matched = 0
                    while matched < size and spellings[place + matched] == text[start + matched]:
                        matched += 1
                    if matched == size:
                        break
                slot = (slot + 1) & (len(table) - 1)
                type_id = table[slot]
            if type_id < 0:
                type_id, place = types, places[types]
                for i in range(size):
                    spellings[place + i] = text[start + i]
                spellings[place + size] = ord(" ")
                table[slot], hashes[types], places[types + 1] = types, code, place + size + 1
                types += 1
                if 4 * types > len(table):
                    table = _hash_table(hashes[:types], 4 * len(table))
            ids[tokens] = type_id
            tokens += 1
            lengths[sentence] += 1
    return spellings[: places[types]], ids[:tokens], lengths


@numba.njit(cache=True, nogil=True)
def _hash_table(hashes: NDArray[np.uint32], size: int) -> NDArray[np.int32]:
    table = np.full(size, -1, np.int32)
    for number, code in enumerate(hashes):
        slot = code & (size - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        table[slot] = number
    return table
