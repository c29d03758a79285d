"""From text to sentences and words."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.arrays import starts_of
from wslab._base.spelling import DOTLESS, INVISIBLE, LOOK_ALIKES, lower, normal
from wslab.corpus.document import SENTENCE_BREAK
from wslab.corpus.store.language import ENGLISH, ends_in_abbreviation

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
