"""Each word's dominant sense in WordNet, and the tests of relatedness that the draws share."""

from difflib import SequenceMatcher
from functools import cache
from os.path import commonprefix
from typing import Any

from nltk.stem import PorterStemmer

from drawing.lexicon import Lexicon
from wslab.io.nltk_data import wordnet

Synset = Any


def dominant_senses(lexicon: Lexicon) -> dict[str, Synset]:
    """The sense of each content word that has one with over half of its uses.

    Uses are SemCor's counts, plus a third for each sense, so that a word with few counts and many
    senses has no dominant one. A capitalised sense is open to names alone, and the reverse.
    """
    dominant = {}
    for word in sorted(lexicon.words - lexicon.stop_words):
        if len(word) < 3 or not word.isalpha() or _is_inflected(word):
            continue
        uses = {
            lemma.synset(): lemma.count() + 1 / 3
            for lemma in wordnet().lemmas(word)
            if lemma.name().islower() != lexicon.is_name(word)
        }
        if uses and max(uses.values()) > sum(uses.values()) / 2 + 1e-9:
            dominant[word] = max(uses, key=uses.__getitem__)
    return dominant


def first_noun_senses(lexicon: Lexicon) -> dict[str, Synset]:
    """WordNet's first, commonest, sense of each word that is mostly used as an uninflected noun."""
    first = {}
    for word in sorted(lexicon.words - lexicon.stop_words):
        nouns = [
            lemma
            for lemma in wordnet().lemmas(word, "n")
            if lemma.name().islower() != lexicon.is_name(word)
        ]
        if len(word) > 2 and word.isalpha() and nouns:
            uses = sum(lemma.count() for lemma in wordnet().lemmas(word))
            if 2 * sum(lemma.count() for lemma in nouns) >= uses and not _is_inflected(word):
                first[word] = nouns[0].synset()
    return first


def _is_inflected(word: str) -> bool:
    return any(word not in map(str.lower, s.lemma_names()) for s in wordnet().synsets(word))


def part_of_speech(sense: Synset) -> str:
    return sense.pos().replace("s", "a")


def share_stem(first: str, second: str) -> bool:
    """Whether spelling alone would link two words."""
    stem = PorterStemmer().stem
    return (
        stem(first) in second
        or stem(second) in first
        or len(commonprefix([first, second])) >= 4
        or SequenceMatcher(None, first, second).ratio() >= 0.7
    )


@cache
def _surroundings(word: str) -> frozenset[Synset]:
    """All the word's senses, and those one link away."""
    near = set()
    for sense in wordnet().synsets(word):
        near.update([sense], sense.hypernyms(), sense.hyponyms(), sense.similar_tos())
        near.update(sense.also_sees(), sense.part_meronyms(), sense.part_holonyms())
        near.update(other.synset() for lemma in sense.lemmas() for other in lemma.antonyms())
    return frozenset(near)


def unrelated(first: str, second: str) -> bool:
    """Whether two words differ in stem, and are over two links apart in all their senses."""
    return _surroundings(first).isdisjoint(_surroundings(second)) and not share_stem(first, second)
