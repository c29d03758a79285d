"""Which words go with a word."""

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab import association
from wslab._base.arrays import Numbers
from wslab._base.display import Table
from wslab._base.errors import WslabError
from wslab._base.record import with_record
from wslab.corpus import sequences
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.counting.window import Window


def collocations(
    corpus: Corpus, word: str, window: Window | int | tuple[int, int] = 3
) -> pd.DataFrame:
    """The words that occur near a word, the most strongly attracted first.

    `corpus.concordance(word, collocate, window=window)` gives a row's lines.

    Parameters
    ----------
    corpus
        The text to count in. For lemmas, give `corpus.by("lemma")`.
    word
        A word, a sequence or a pattern, as in `Corpus.frequency`. It must occur.
    window
        Words on each side, or `(left, right)`, within the document. Or a flat `Window`, such as
        `Window(3, boundary="sentence")`.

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
    window = window if isinstance(window, Window) else Window(window)
    if window.shape != "flat":
        raise WslabError(f"Collocations are counts, which {window!r} would weight; give no shape.")
    reach, view = window.sizes(), corpus.view
    positions, lengths = sequences.require(view, word)
    spans = view.spans(window.boundary)
    starts = view.layer.sentence_starts[view.store.document_starts]
    documents = np.searchsorted(starts, positions, "right")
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
    columns = {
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
    table = Table(columns).sort_values(
        "log_likelihood", ascending=False, kind="stable", ignore_index=True
    )
    return with_record(table, "collocations", {"word": word, "window": window}, corpus=corpus)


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
                counts[2, word] += last[0, word] != documents[n]  # documents
                counts[3, word] += repeats * (last[1, word] != n)  # windows that hold it
                counts[4, word] += repeats * (recent[slot] != at)  # its tokens in any window
                last[0, word], last[1, word], recent[slot] = documents[n], n, at
    return counts
