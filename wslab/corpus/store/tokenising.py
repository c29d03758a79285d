"""How sentences become words: by the word pattern, at white space, or by a user's function."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

import polars as pl

from wslab._base.arrays import starts_of
from wslab._base.errors import WslabError
from wslab._base.spelling import check_characters
from wslab.corpus.document import INNER_SPACE, Document, Sentence
from wslab.corpus.store import phrases, tokeniser
from wslab.corpus.store.language import ENGLISH, without_elision
from wslab.corpus.store.layer import Piece

Tokeniser: TypeAlias = str | Callable[[str], Iterable[str]] | None


class Tokenising(NamedTuple):
    tokeniser: Tokeniser = None
    keep_case: bool = False
    language: str = ENGLISH
    phrases: tuple[str, ...] = ()  # in the stored spelling

    def with_phrases(self, texts: Sequence[str]) -> "Tokenising":
        """Each is cut and spelt as the corpus will be. One that is a single word needs no help."""
        check_characters("".join(texts))
        if not texts:
            return self
        piece = self.spelt(self.words(pl.Series(texts, dtype=pl.String)))
        words = piece.types.gather(piece.ids).to_list()
        spelt = {" ".join(words[a:b]) for a, b in pairwise(starts_of(piece.lengths)) if b - a > 1}
        return self._replace(phrases=tuple(sorted(spelt)))

    def words(self, sentences: pl.Series) -> Piece:
        """The words of some sentences, as they are written."""
        words = Piece.of(self.split(sentences))
        if self.tokeniser is not None or self.language == ENGLISH:
            return words
        return words.split(partial(without_elision, code=self.language))

    def given_words(self, sentences: Sequence[Sentence]) -> Piece:
        """Each token of an annotated file is one word, unless it is punctuation."""
        forms = [s.words or [token.form for token in s.tokens] for s in sentences]
        is_word = pl.element().str.contains(tokeniser.TOKEN if self.tokeniser else tokeniser.FIRST)
        return Piece.of(pl.Series(forms, dtype=pl.List(pl.String)).list.filter(is_word))

    def spelt(self, words: Piece) -> Piece:
        """The words as they are stored, with each phrase as one."""
        words = words._replace(
            types=tokeniser.normalise(words.types, self.keep_case, self.language)
        )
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
        sentences, _ = tokeniser.split_sentences(pl.Series([text]), self.language)
        if self.language == ENGLISH and not self.phrases:
            return [word for words in self.split(sentences).to_list() for word in words]
        piece = self.words(sentences)
        piece = self.spelt(piece) if self.phrases else piece
        return piece.types.gather(piece.ids).to_list()

    def edition(self, read: Callable[[], Iterable[Document]]) -> str:
        """What names a choice. A function goes by all its output: nothing less shows a change."""
        if not callable(self.tokeniser):
            return "" if self == Tokenising() else ascii(self)
        digest, texts = hashlib.sha256(), (document.text for document in read())
        while batch := list(islice(texts, 100)):
            for sentence in tokeniser.split_sentences(pl.Series(batch), self.language)[0]:
                digest.update(ascii(self._cut(sentence)).encode())
        return ascii(self._replace(tokeniser=digest.hexdigest()))

    def _cut(self, sentence: str) -> list[str]:
        assert callable(self.tokeniser)
        tokens = self.tokeniser(sentence.strip()) if sentence.strip() else []
        if isinstance(tokens, str) or not isinstance(tokens, Iterable):
            raise WslabError(f"Your tokeniser gave {tokens!r:.40}; it must return a list of words.")
        return [word for token in tokens if (word := str(token).strip())]
