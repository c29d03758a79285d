"""Contexts as the documents, or passages of them, that a word occurs in."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, whole_number
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import Spans, View
from wslab.counting.context import Context, Counts, Cuts
from wslab.methods.contexts import cells
from wslab.weighting import Marginals


@dataclass(frozen=True, repr=False)
class Documents(Context):
    """A column for each document, or for each passage of about `length` words.

    Passages are runs of whole sentences, of even length within a document. `dims` keeps the
    longest. A column is labelled with its document's title and its own number.

    Parameters
    ----------
    length
        About how many words a passage has; by default each document is whole.
    shortest
        Passages of fewer words get no column.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["owl owl", "owl bat"], ["a", "b"])
    >>> ws.count(toy, ws.Documents()).to_frame()
         a §0  b §1
    owl     2     1
    bat     0     1
    """

    length: int | None = None
    _: KW_ONLY
    shortest: int = 1

    def __post_init__(self) -> None:
        if self.length is not None:
            self.set_fields(length=whole_number(self.length, "A passage's length"))
        self.set_fields(shortest=whole_number(self.shortest, "The shortest passage's length"))

    def reach(self) -> int:
        return 1

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"length": {"100": 100, "300": 300, "1,000": 1_000, "whole documents": None}}

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view = corpus.view
        pieces, column_of, labels, sizes = _passages(view, self, cuts.dims)
        count_batch = partial(cells.in_spans, view, pieces, column_of, len(labels))
        matrix, totals = cells.in_batches(count_batch, view, rows, cuts)
        return Counts(matrix, labels, Marginals(totals, sizes, float(view.size)))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        pieces, column_of, labels, _ = _passages(corpus.view, self, cuts.dims)
        at = corpus.view.occurrences(word)
        columns = column_of[np.searchsorted(pieces.ends, at, side="right")]
        return concordance.lines(corpus.view, at[columns == labels.get_loc(column)], None, n)


@cached
def _passages(
    view: View, context: Documents, dims: int | None
) -> tuple[Spans, Numbers, pd.Index, NDArray[Any]]:
    """Pieces of passages, the column of each piece (or -1), and each column's label and size.

    A sub-corpus may hold a passage in several pieces.
    """
    marks = _marks(view, context.length)

    def cut(text: View) -> tuple[Spans, Numbers, NDArray[Any]]:
        pieces, passage = text.selection.pieces(marks)
        starts, ends, times = tokens = pieces.in_tokens(text.layer.sentence_starts)
        return tokens, passage, np.bincount(passage, (ends - starts) * times, len(marks))

    pieces, passage, sizes = cut(view)
    # A resample keeps the columns of its original.
    original_sizes = cut(view.original)[2] if view.original else sizes
    long_enough = np.count_nonzero(original_sizes >= context.shortest)
    longest = np.argsort(-original_sizes, kind="stable")[:long_enough]
    kept = np.sort(longest[:dims])
    if not len(kept):
        raise WslabError(f"No passage has {context.shortest} words; allow shorter ones.")
    column_of = np.full(len(marks), -1)
    column_of[kept] = np.arange(len(kept))
    titles = view.store.documents["title"].to_numpy()[view.store.document_of(marks[kept])]
    labels = [f"{title} §{number}".lstrip() for title, number in zip(titles, kept, strict=True)]
    return pieces, column_of[passage], pd.Index(labels, dtype=object), sizes[kept]


def _marks(view: View, length: int | None) -> Numbers:
    """The first sentence of each passage of the whole store, and then the end."""
    documents, sentences = view.store.document_starts, view.layer.sentence_starts
    if length is None:
        return documents
    starts, sizes = sentences[documents[:-1]], np.diff(sentences[documents])
    parts = np.maximum(np.round(sizes / length).astype(np.int64), 1)
    document, part = cells.numbered(parts)
    cuts = starts[document] + sizes[document] * part // parts[document]
    return np.union1d(documents, np.searchsorted(sentences, cuts[part > 0]))
