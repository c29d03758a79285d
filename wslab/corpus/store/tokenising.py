"""From text to sentences, and on to words: by a pattern, at white space, or by a function."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.arrays import starts_of
from wslab._base.errors import WslabError
from wslab._base.spelling import DOTLESS, INVISIBLE, LOOK_ALIKES, check_characters, lower, normal
from wslab.corpus.document import INNER_SPACE, SENTENCE_BREAK, Document, Sentence
from wslab.corpus.store.index import Piece
from wslab.corpus.store.language import ENGLISH, ends_in_abbreviation, without_elision

RULES = 2  # Raise it whenever the same text gets other words. Fingerprints and the cache name it.
# A mark cannot open a word: emoji are followed by variation selectors, which are marks.
FIRST, LATER = r"[\p{L}\p{Nd}]", r"[\p{L}\p{M}\p{Nd}]"
WORD = rf"{FIRST}(?:{INVISIBLE}*(?:['’]{INVISIBLE}*)?{LATER})*"
# In text that is cut already, anything with a letter, a number or a symbol is a word.
TOKEN = r"\S*[\p{L}\p{N}\p{Sc}\p{Sm}\p{So}]\S*"
CLOSERS = r"""["”’»')\]」』]"""
STOP = r"\p{Sentence_Terminal}"
WIDE_STOP = "[。！？｡]"  # which needs no space after it
UP_TO_A_STOP = (
    rf"(?s).*?(?:{STOP}{CLOSERS}*\s+|{WIDE_STOP}+{CLOSERS}*\s*|[\n{SENTENCE_BREAK}]\s*|$)"
)
ABBREVIATION = (
    r"(?:^|[\s(])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Col|Capt|Lt|Sgt|Rev"
    r"|Gov|Sen|Rep|Inc|Corp|Co|Ltd|vs|cf|ca|approx|Fig|Jan|Feb|Aug|Sept|Oct|Nov|Dec)\. +$"
)
# Text without punctuation is cut, so that blocks and concordance lines stay short.
LONGEST_SENTENCE = 5_000
STRETCH = re.compile(rf".{{1,{LONGEST_SENTENCE}}}(?:\s+|$)|\S+\s*", re.DOTALL)


def split_sentences(
    texts: pl.Series, language: str = ENGLISH
) -> tuple[pl.Series, NDArray[np.int64]]:
    """The sentences, which join up to the texts exactly, and the number of each text's first."""
    nested = texts.str.extract_all(UP_TO_A_STOP)
    pieces = nested.explode(empty_as_null=False)
    opens_text = np.zeros(len(pieces), bool)
    opens_text[starts_of(nested.list.len().to_numpy())[:-1]] = True

    goes_on = pieces.str.contains(ABBREVIATION) | (
        pieces.str.contains(rf"[!?]{CLOSERS}+ +$") & pieces.shift(-1).str.contains(r"^\p{Ll}")
    )
    if language != ENGLISH:
        goes_on |= ends_in_abbreviation(pieces, language)
    opens = opens_text | ~goes_on.shift(1).fill_null(False).to_numpy()
    sentences = _join(pieces, opens)
    firsts = np.flatnonzero(opens_text[opens])

    if (sentences.str.len_bytes() > LONGEST_SENTENCE).any():
        cut = [STRETCH.findall(s) if len(s) > LONGEST_SENTENCE else [s] for s in sentences]
        firsts = starts_of(np.array([len(stretches) for stretches in cut]))[firsts]
        sentences = pl.Series([stretch for stretches in cut for stretch in stretches])
    return sentences, firsts


def _join(pieces: pl.Series, opens: NDArray[np.bool_]) -> pl.Series:
    """Glue each piece that does not open a sentence to the one before."""
    sentence = np.cumsum(opens) - 1
    in_parts = np.bincount(sentence)[sentence] > 1
    sentences = pieces.filter(opens)
    if not in_parts.any():
        return sentences
    glued = (
        pl.DataFrame({"sentence": sentence[in_parts], "text": pieces.filter(in_parts)})
        .group_by("sentence", maintain_order=True)
        .agg(pl.col("text").str.join(""))
    )
    return sentences.scatter(glued["sentence"], glued["text"])


def split_words(texts: pl.Series) -> pl.Series:
    """A list of words for each text, as they are written."""
    return texts.str.extract_all(WORD)


def normalise(words: pl.Series, keep_case: bool = False, language: str = ENGLISH) -> pl.Series:
    """The stored spelling: that of `spelling.lower`, or of `spelling.normal`."""
    words = words if keep_case else dotless(words, language)
    spelt = words if keep_case else words.str.to_lowercase()
    spelt = spelt.str.normalize("NFC").str.replace_all("’", "'", literal=True)
    # Python is too slow for every word, and gives another answer only for these.
    odd = words.str.contains_any(list({*LOOK_ALIKES, "İ", "\u0307"} - {"’"}))
    odd |= words.str.contains(INVISIBLE) | (words.str.normalize("NFKC") != words)
    if odd.any():
        places = odd.arg_true()
        spelt.scatter(places, list(map(normal if keep_case else lower, words[places])))
    return spelt


def dotless(words: pl.Series, language: str) -> pl.Series:
    """With ı for I where the language has it so, which lower case alone would make an i."""
    return words.str.normalize("NFC").str.replace_all("I", "ı") if language in DOTLESS else words


def joined(piece: Piece, phrases: Sequence[str]) -> Piece:
    """From left to right within each sentence, the longest phrase first.

    Both are in the stored spelling, and a phrase has a space between its words.
    """
    wanted = {tuple(phrase.split(" ")): len(piece.types) + n for n, phrase in enumerate(phrases)}
    sizes = sorted(set(map(len, wanted)), reverse=True)
    first, second = (piece.types.is_in([p[n] for p in wanted]).to_numpy() for n in (0, 1))
    places = np.flatnonzero(first[piece.ids[:-1]] & second[piece.ids[1:]])
    starts, words = starts_of(piece.lengths), piece.types.to_numpy()
    ends = starts[np.searchsorted(starts, places, "right")]
    ids, kept = piece.ids.copy(), np.ones(len(piece.ids), bool)
    for place, end in zip(places.tolist(), ends.tolist(), strict=True):
        ahead = tuple(words[piece.ids[place : min(end, place + sizes[0])]])
        if kept[place] and (found := next((ahead[:n] for n in sizes if ahead[:n] in wanted), ())):
            ids[place], kept[place + 1 : place + len(found)] = wanted[found], False
    used, renumbered = np.unique(ids[kept], return_inverse=True)
    types = pl.concat([piece.types, pl.Series(phrases, dtype=pl.String)]).gather(used)
    return Piece(types, renumbered.astype(np.uint32), np.diff(starts_of(kept)[starts]))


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
        is_word = pl.element().str.contains(TOKEN if self.tokeniser else FIRST)
        return Piece.of(pl.Series(forms, dtype=pl.List(pl.String)).list.filter(is_word))

    def spelt(self, words: Piece) -> Piece:
        """The words as they are stored, with each phrase as one."""
        words = words._replace(types=normalise(words.types, self.keep_case, self.language))
        return joined(words, self.phrases) if self.phrases else words

    def split(self, sentences: pl.Series) -> pl.Series:
        """A list of words for each sentence, as they are written."""
        if self.tokeniser is None:
            return split_words(sentences)
        if isinstance(self.tokeniser, str):
            tokens = sentences.str.extract_all(TOKEN)
            return tokens.list.eval(pl.element().str.replace_all(INNER_SPACE, " "))
        return pl.Series([self._cut(sentence) for sentence in sentences], dtype=pl.List(pl.String))

    def cut(self, text: str) -> list[str]:
        """A text's words: as they are written, or where there are phrases, as they are stored."""
        check_characters(text)
        sentences, _ = split_sentences(pl.Series([text]), self.language)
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
            for sentence in split_sentences(pl.Series(batch), self.language)[0]:
                digest.update(ascii(self._cut(sentence)).encode())
        return ascii(self._replace(tokeniser=digest.hexdigest()))

    def _cut(self, sentence: str) -> list[str]:
        assert callable(self.tokeniser)
        tokens = self.tokeniser(sentence.strip()) if sentence.strip() else []
        if isinstance(tokens, str) or not isinstance(tokens, Iterable):
            raise WslabError(f"Your tokeniser gave {tokens!r:.40}; it must return a list of words.")
        return [word for token in tokens if (word := str(token).strip())]
