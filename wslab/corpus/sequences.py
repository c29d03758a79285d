"""Finding a text of one word or several, cut as the corpus was."""

import polars as pl

from wslab._base.arrays import Numbers
from wslab.corpus.tokeniser import split_sentences
from wslab.corpus.view import View


def find(view: View, text: str) -> tuple[Numbers, int]:
    """The positions at which the text starts, and its number of words."""
    if (word := view.find(text)) is not None:
        return view.occurrences(word), 1
    # Words such as owl/NOUN or ice-cream stay whole where the corpus has them so.
    words = [view.find(word) for word in text.split()]
    if None in words:
        words = [view.find(word) for word in view.store.tokenising.cut(text)]
    starts = view.runs(words)
    if len(starts):  # the last word of one sentence and the first of the next are no phrase
        is_one_sentence = len(split_sentences(pl.Series([text.strip()]))[0]) == 1
        spans = view.spans("sentence" if is_one_sentence else "document")
        starts = starts[spans.hold(starts, starts + len(words))]
    return starts, len(words)
