"""Which of a word's sentences are parsed for its row."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError
from wslab.corpus.annotation import annotation, usual
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import View

MOST_SENTENCES = 60_000  # that one count may ask the quick path to parse


def sentences_of(corpus: Corpus, word: str) -> Numbers:
    """The rising numbers of the sentences that stand for a word's lemma; none if it is unknown.

    Under full annotation these are all that hold it, and otherwise a uniform sample of at most
    `SENTENCES_PER_WORD`. A tag on the word, as in `owl/NOUN`, is ignored.
    """
    view = corpus.by("lemma").view
    lemma = view.find(word)
    if lemma is None and "/" in word:
        lemma = view.find(word.rpartition("/")[0])
    if lemma is None:
        return np.zeros(0, np.int64)
    return _sample(view, lemma, corpus.annotation.full)


def prepare_quick(corpus: Corpus, words: Iterable[str]) -> None:
    """Build the layers of lemmas and parse these words' samples, so that no row need wait."""
    for unit in ("lemma", "lemma/tag"):
        corpus.by(unit)
    samples = [sentences_of(corpus, word) for word in words]
    if samples and not corpus.annotation.full:
        corpus.annotation.parses.of(np.concatenate(samples))


def description() -> str:
    """What a result says of the sample."""
    return f"up to {annotation.SENTENCES_PER_WORD} sentences for each word"


def check_size(corpus: Corpus, sentences: int, remedy: str) -> None:
    """Refuse at once what the quick path would take too long to parse."""
    if sentences > MOST_SENTENCES and not corpus.annotation.full:
        raise WslabError(
            f"This needs over {MOST_SENTENCES:,} parsed sentences; name fewer targets, "
            f"give {remedy}, or run wslab annotate first."
        )


def _sample(view: View, lemma: int, take_all: bool) -> Numbers:
    """The first in one order of the whole store's sentences, so that sub-corpora share parses.

    The order begins with the background sample, which is as random as any and already parsed.
    The rest is seeded by the lemma. A resample reweighs its original's, and parses nothing.
    """
    if view.original:  # a resample draws from what its original has parsed
        drawn = _sample(view.original, lemma, take_all)
        return drawn[view.selection.times_at(drawn) > 0]
    sentences = np.unique(view.layer.sentence_of(view.occurrences(lemma)))
    if take_all or len(sentences) <= annotation.SENTENCES_PER_WORD:
        return sentences
    random_keys = _random_keys(sentences, crc32(view.layer.vocabulary[lemma].encode()))
    order = np.lexsort((random_keys, ~np.isin(sentences, usual.background(view.store))))
    return np.sort(sentences[order[: annotation.SENTENCES_PER_WORD]])


def _random_keys(sentences: Numbers, seed: int) -> Numbers:
    """A random number for each sentence that owes nothing to the others (SplitMix64)."""
    x = (sentences.astype(np.uint64) + np.uint64(seed << 32)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (x ^ (x >> np.uint64(31))).astype(np.int64)
