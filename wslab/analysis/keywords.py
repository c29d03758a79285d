"""Which words mark one corpus against another, with a test whose unit is the document."""

from typing import NamedTuple

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special, stats

from wslab import association
from wslab._base import display
from wslab._base.arrays import Floats, Numbers
from wslab._base.errors import warn
from wslab._base.record import with_record
from wslab.analysis.comparable import comparable, the_rest
from wslab.analysis.frequency_lists import FrequencyList, read_frequencies
from wslab.corpus.corpus import Corpus, check_corpus

FEWEST = 5  # documents: on each side for a test, and with a word for that word's test


class _Side(NamedTuple):
    """What the test needs of a corpus. A frequency list is like a single document."""

    size: float
    documents: int
    effective: float  # as many documents of one length would tell as much (Kish)
    frequency: Numbers
    spread: Numbers  # the documents that have each word
    variance: Floats  # of each word's rate

    def at(self, ids: Numbers) -> "_Side":
        """For some words. The id -1 is that of a word that this side lacks."""
        frequency, spread, variance = (np.append(values, 0)[ids] for values in self[3:])
        return self._replace(frequency=frequency, spread=spread, variance=variance)


def keywords(corpus: Corpus, reference: Corpus | FrequencyList) -> pd.DataFrame:
    """The words that mark a corpus against another: the most overused first, the least last.

    They are ordered by `t`, which asks how steadily the documents differ, so a name that fills one
    book does not lead. With one document a side, `t` is the root of the log-likelihood.
    `corpus.concordance(word)` gives a row's lines.

    Parameters
    ----------
    corpus
        The text to describe.
    reference
        The text to set it against, from which the corpus's own documents are left out. It is read
        in the first one's unit, and must have been cut into words and annotated in the same way.
        A frequency list serves too: a dict, Series, DataFrame or file of words and their counts.

    Returns
    -------
    pandas.DataFrame
        For each `word` of either: its `frequency` in the corpus and in the `reference`; how many
        of the corpus's `documents` have it; the signed `log_likelihood`; `log_ratio`, the binary
        logarithm of the ratio of its relative frequencies, with 0.5 for a count of 0; `t`, their
        difference in standard errors over documents; `p`, from a two-sided test of it; and `q`,
        which is `p` corrected for the number of words (Benjamini-Hochberg). There is no `p` for a
        word in under five documents, nor for any word if a side has under five.

    Examples
    --------
    >>> import wslab as ws
    >>> night = ws.Corpus.from_texts(["the owl, the owl", "the owl, the bat"] * 3)
    >>> day = ws.Corpus.from_texts(["the lark, the lark"] * 6)
    >>> ws.keywords(night, day)[["word", "frequency", "reference", "documents", "p"]].round(3)
       word  frequency  reference  documents      p
    0   owl          9          0          6  0.001
    1   bat          3          0          3    NaN
    2   the         12         12          6  1.000
    3  lark          0         12          0  0.000
    """
    check_corpus(corpus)
    ours, words = _side(corpus), corpus.view.layer.vocabulary
    source: Corpus | pd.Series
    if isinstance(reference, Corpus):
        source = the_rest(comparable(corpus, reference), corpus)
        theirs, their_words = _side(source), source.view.layer.vocabulary
        unknown: list[str] = []
        fewest, against = min(ours.documents, theirs.documents), source.name
    else:
        source = read_frequencies(reference, corpus)
        (theirs, unknown), their_words = _listed(source, corpus), source.index.to_numpy()
        fewest, against = ours.documents, "a frequency list"
    if their_words is not words:
        own, other = pd.Index(words), pd.Index(their_words)
        both = own.drop(unknown).union(other, sort=False)
        ours, theirs = ours.at(own.get_indexer(both)), theirs.at(other.get_indexer(both))
        words = both.to_numpy()
    ids = np.flatnonzero(ours.frequency + theirs.frequency)
    ours, theirs, words = ours.at(ids), theirs.at(ids), words[ids]

    a, b = ours.frequency, theirs.frequency
    score = association.log_likelihood(a, ours.size, a + b, ours.size + theirs.size)
    if fewest < FEWEST:
        warn(f"With under {FEWEST} documents on a side there is no test, so p is empty.")
    tested = (ours.spread + theirs.spread >= FEWEST) & (fewest >= FEWEST)
    statistics, freedoms = _tests(ours, theirs, score)
    t = np.sign(score) * np.fmin.reduce(statistics)
    p, q = np.full((2, len(ids)), np.nan)
    p[tested] = 2 * np.fmax.reduce(special.stdtr(freedoms[:, tested], -statistics[:, tested]))
    q[tested] = stats.false_discovery_control(p[tested])
    ratio = np.log2(np.maximum(a, 0.5) / np.maximum(b, 0.5) * (theirs.size / ours.size))
    columns = {"word": words, "frequency": a, "reference": b, "documents": ours.spread}
    columns |= {"log_likelihood": score, "log_ratio": ratio, "t": t, "p": p, "q": q}
    order = np.argsort(-t, kind="stable")
    table = pd.DataFrame({name: values[order] for name, values in columns.items()}, copy=False)
    table = display.searched(table, f"{corpus.name} against {against}.")
    return with_record(table, "keywords", {}, corpus=corpus, reference=source)


@np.errstate(divide="ignore", invalid="ignore")  # a test that cannot be made is NaN, and ignored
def _tests(ours: _Side, theirs: _Side, log_likelihood: Floats) -> tuple[Floats, Floats]:
    """The unsigned statistics of three tests, and their degrees of freedom. The most cautious wins.

    Welch's t test is fooled by a word that a small side happens to lack. Student's, which pools the
    variances, is fooled by a word that fills one document of a small side. Both are fooled by a
    rare word whose counts happen to be even, but the log-likelihood, which counts tokens, is not.
    """
    rate, other = ours.frequency / ours.size, theirs.frequency / theirs.size
    m, n = ours.effective - 1, theirs.effective - 1
    welch = ours.variance + theirs.variance
    freedom = welch**2 / (ours.variance**2 / (m or 1) + theirs.variance**2 / (n or 1))
    per_token = (m * ours.variance * ours.size + n * theirs.variance * theirs.size) / (m + n)
    pooled = per_token * (1 / ours.size + 1 / theirs.size)
    if theirs.documents == 1:  # nothing to pool, and a rate that is low by chance varies too little
        pooled *= np.maximum(other / rate, 1) ** 2
    squares = (rate - other) ** 2 / welch, (rate - other) ** 2 / pooled, np.abs(log_likelihood)
    return np.sqrt(squares), np.stack(np.broadcast_arrays(freedom, m + n, np.inf))


def _listed(counts: pd.Series, corpus: Corpus) -> tuple[_Side, list[str]]:
    """A frequency list as a side, and the words of the corpus about which it is silent.

    A list that was cut short does not tell its text's size. So the listed words are taken to
    make up the same share of that text as of the corpus.
    """
    frequency, unlisted = counts.to_numpy(), corpus.vocabulary.iloc[:0]
    if (least := frequency[frequency > 0].min()) > 1:
        unlisted = corpus.vocabulary.drop(counts.index, errors="ignore")
    if unknown := unlisted.index.tolist():
        warn(
            f"The frequency list stops at a count of {least:,}, so the words that it lacks cannot "
            f"be compared, and are left out: {display.some(unknown, 5)}."
        )
    size = frequency.sum() / (1 - unlisted.sum() / corpus.size)
    return _Side(size, 1, 1, frequency, 0 * frequency, 0.0 * frequency), unknown


def _side(corpus: Corpus) -> _Side:
    """The variance is the jackknife's: how far a rate moves as each document is left out."""
    layer, (pieces, numbers) = corpus.view.layer, corpus.pieces("documents")
    starts, ends, times = pieces.in_tokens(layer.sentence_starts)
    lengths = np.bincount(numbers, (ends - starts) * times)
    size, n = lengths.sum(), int(np.count_nonzero(lengths))
    weights = (n - 1) / n / np.maximum(size - lengths, 1) ** 2
    text = layer.words, len(layer.vocabulary), starts, ends, times
    frequency, spread, squares, products = _sums(*text, numbers, lengths, weights).T
    rate = frequency / size
    # Σ weight·(count - rate·length)², multiplied out so that one pass over the text is enough.
    variance = np.maximum(squares - 2 * rate * products + rate**2 * (weights @ lengths**2), 0)
    counts = frequency.astype(np.int64), spread.astype(np.int64)
    return _Side(size, n, float(size**2 / (lengths @ lengths)), *counts, variance)


@numba.njit(cache=True, nogil=True)
def _sums(
    words: NDArray[np.int32],
    types: int,
    starts: Numbers,
    ends: Numbers,
    times: Numbers,
    documents: Numbers,
    lengths: Floats,
    weights: Floats,
) -> Floats:
    """For each word, sums over its documents: of count, 1, weight·count², weight·count·length."""
    sums, counts = np.zeros((types, 4)), np.zeros(types, np.int32)
    met, distinct = np.empty(types + 1, np.uint32), 0
    for span, document in enumerate(documents):
        for word in words[starts[span] : ends[span]].view(np.uint32):
            met[distinct] = word
            distinct += counts[word] == 0
            counts[word] += times[span]
        if span + 1 == len(documents) or documents[span + 1] != document:
            for word in met[:distinct]:
                count, counts[word] = counts[word], 0
                sums[word, 0] += count
                sums[word, 1] += 1
                sums[word, 2] += weights[document] * count * count
                sums[word, 3] += weights[document] * count * lengths[document]
            distinct = 0
    return sums
