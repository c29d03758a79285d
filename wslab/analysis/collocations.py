"""Which words go with a word, and which mark one corpus against another."""

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab import association
from wslab._base.arrays import Numbers
from wslab._base.display import Table
from wslab.analysis.comparable import comparable
from wslab.corpus import sequences
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.view import View
from wslab.counting.window import Window


def collocations(corpus: Corpus, word: str, window: int | tuple[int, int] = 3) -> pd.DataFrame:
    """The words that occur near a word, the most strongly attracted first.

    `corpus.concordance(word, collocate, window=window)` gives a row's lines.

    Parameters
    ----------
    corpus
        The text to count in. For lemmas, give `corpus.by("lemma")`.
    word
        A word, a sequence or a pattern, as in `Corpus.frequency`. It must occur.
    window
        Words on each side, or `(left, right)`, within the document.

    Returns
    -------
    pandas.DataFrame
        For each `word` in reach: how often it is `observed` there and `expected` by chance; its
        `frequency` in the corpus; in how many `documents` the two meet; the observed count to the
        `left` and `right`; and `log_likelihood`, `pmi` and `log_dice`. Where windows overlap,
        `observed` counts each pair of tokens, and `log_dice` counts no token twice: it takes the
        windows that hold the collocate, or its tokens that lie in a window, whichever are fewer.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["A barn owl hoots.", "A barn owl flies.", "A hen lays."])
    >>> ws.collocations(toy, "owl", 1).loc[0, ["word", "observed", "documents", "left"]].tolist()
    ['barn', np.int64(2), np.int64(2), np.int64(2)]
    """
    check_corpus(corpus)
    reach, view = Window(window).sizes(), corpus.view
    positions, lengths = sequences.require(view, word)
    spans, documents = view.spans("document"), _documents(view)
    span = np.searchsorted(spans.ends, positions, "right")
    text, hits = (view.layer.words, len(view.layer.alphabetical)), (positions, lengths, span)
    left, right, spread, nodes, collocates = _around(*text, *hits, *spans, documents, *reach)
    ids = np.flatnonzero(spread)
    observed, frequency = left[ids] + right[ids], view.frequencies[ids]
    # The totals of `count`, so that a row's scores are those of the word's space.
    totals = float(observed.sum()), frequency * float(sum(reach)), float(view.size * sum(reach))
    expected = association.expected(*totals)
    # Dice's coefficient is a share of the two frequencies, so it takes tokens and not pairs.
    together = np.minimum(nodes[ids], collocates[ids])
    table = {
        "word": view.layer.vocabulary[ids],
        "observed": observed,
        "expected": expected,
        "frequency": frequency,
        "documents": spread[ids],
        "left": left[ids],
        "right": right[ids],
        "log_likelihood": association.log_likelihood(observed, *totals),
        "pmi": np.log(observed / expected),
        "log_dice": 14 + np.log2(association.dice(together, spans.times[span].sum(), frequency, 0)),
    }
    return _ranked(table)


def keywords(corpus: Corpus, reference: Corpus) -> pd.DataFrame:
    """The words that mark a corpus against another: the most overused first, the least last.

    Read `documents` beside the score, since one chapter can make a keyword.
    `corpus.concordance(word)` gives a row's lines.

    Parameters
    ----------
    corpus
        The text to describe.
    reference
        The text to set it against. It is read in the first one's unit, and must have been cut
        into words and annotated in the same way.

    Returns
    -------
    pandas.DataFrame
        For each `word` of either: its `frequency` in the corpus and in the `reference`; how many
        of the corpus's `documents` have it; the signed `log_likelihood`; and `log_ratio`, the
        binary logarithm of the ratio of its relative frequencies, with 0.5 for a count of 0.

    Examples
    --------
    >>> import wslab as ws
    >>> night, day = (ws.Corpus.from_texts([text]) for text in ("the owl, the owl", "the lark"))
    >>> ws.keywords(night, day)[["word", "frequency", "reference", "log_ratio"]]
       word  frequency  reference  log_ratio
    0   owl          2          0        1.0
    1   the          2          1        0.0
    2  lark          0          1       -2.0
    """
    other, view = comparable(corpus, reference).view, corpus.view
    words, theirs = view.layer.vocabulary, other.frequencies
    ours, spread = _dispersion(
        view.layer.words, len(words), *view.spans("document"), _documents(view)
    )
    if other.layer.folder != view.layer.folder:
        places, words = pd.factorize(np.concatenate([words, other.layer.vocabulary]))
        theirs = np.bincount(places[len(ours) :], theirs, len(words)).astype(np.int64)
        ours, spread = (np.pad(each, (0, len(words) - len(each))) for each in (ours, spread))
    ids = np.flatnonzero(ours + theirs)
    ours, theirs, size = ours[ids], theirs[ids], float(view.size)
    table = {
        "word": words[ids],
        "frequency": ours,
        "reference": theirs,
        "documents": spread[ids],
        "log_likelihood": association.log_likelihood(ours, size, ours + theirs, size + other.size),
        "log_ratio": np.log2(np.maximum(ours, 0.5) / np.maximum(theirs, 0.5) * (other.size / size)),
    }
    return _ranked(table)


def _ranked(table: dict[str, np.ndarray]) -> pd.DataFrame:
    order = np.argsort(-table["log_likelihood"], kind="stable")
    return Table({name: values[order] for name, values in table.items()}, copy=False)


def _documents(view: View) -> Numbers:
    """The document of each of the view's spans. A sub-corpus may have several pieces of one."""
    starts = view.layer.sentence_starts[view.store.document_starts]
    return np.searchsorted(starts, view.spans("document").starts, "right") - 1


@numba.njit(cache=True, nogil=True)
def _around(
    words: NDArray[np.int32],
    types: int,
    positions: Numbers,
    lengths: Numbers,
    span_of: Numbers,
    starts: Numbers,
    ends: Numbers,
    times: Numbers,
    documents: Numbers,
    before: int,
    after: int,
) -> NDArray[np.int64]:
    """Five counts for each word, which the comments below name."""
    counts, last = np.zeros((5, types), np.int64), np.full((2, types), -1)
    recent = np.full(before + lengths.max() + after, -1)  # a ring of the positions met lately
    for n, position in enumerate(positions):
        span, end = span_of[n], position + lengths[n]
        for at in range(max(starts[span], position - before), min(ends[span], end + after)):
            if not position <= at < end:
                word, repeats, slot = words[at], times[span], at % len(recent)
                counts[int(at > position), word] += repeats  # pairs, to the left and the right
                counts[2, word] += last[0, word] != documents[span]  # documents
                counts[3, word] += repeats * (last[1, word] != n)  # windows that hold it
                counts[4, word] += repeats * (recent[slot] != at)  # its tokens in any window
                last[0, word], last[1, word], recent[slot] = documents[span], n, at
    return counts


@numba.njit(cache=True, nogil=True)
def _dispersion(
    words: NDArray[np.int32],
    types: int,
    starts: Numbers,
    ends: Numbers,
    times: Numbers,
    documents: Numbers,
) -> tuple[Numbers, Numbers]:
    """Each word's tokens in the spans, and its documents."""
    cells = np.zeros((types, 3), np.int64)  # side by side, so that a word takes one cache line
    for span in range(len(starts)):
        repeats, mark = times[span], documents[span] + 1
        for word in words[starts[span] : ends[span]]:
            row = np.uint32(word)
            cells[row, 0] += repeats
            cells[row, 1] += cells[row, 2] != mark
            cells[row, 2] = mark
    return cells[:, 0].copy(), cells[:, 1].copy()
