"""Contexts as the documents, or passages of them, that a word occurs in."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Numbers, starts_of
from wslab._base.cache import cached
from wslab._base.errors import WslabError, whole_number
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus
from wslab.corpus.view import Spans, View
from wslab.counting.context import Context, Counts, Cuts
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
        passages, layer = _passages(view, self, cuts.dims), view.layer
        occurrences = (layer.offsets[rows + 1] - layer.offsets[rows]) * (rows >= 0)
        room = int(np.minimum(occurrences, len(passages.labels)).sum())
        starts, ends, times = passages.pieces
        columns, counts, lengths = _count_rows(
            rows, layer.positions, layer.offsets, starts, ends, times, passages.column_of, room
        )
        shape = len(rows), len(passages.labels)
        matrix = sparse.csr_array((counts, columns, starts_of(lengths)), shape=shape)
        cuts.drop_small_cells(matrix)
        totals = (view.frequencies[rows] * (rows >= 0)).astype(float)
        return Counts(matrix, passages.labels, Marginals(totals, passages.sizes, float(view.size)))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        view = corpus.view
        passages, positions = _passages(view, self, cuts.dims), view.occurrences(word)
        piece = np.searchsorted(passages.pieces.ends, positions, side="right")
        inside = passages.column_of[piece] == passages.labels.get_loc(column)
        return concordance.lines(view, positions[inside], None, n)


class _Passages(NamedTuple):
    pieces: Spans  # of tokens; a sub-corpus may hold a passage in several
    column_of: Numbers  # each piece's column, or -1
    labels: pd.Index
    sizes: NDArray[np.float64]


@cached
def _passages(view: View, context: Documents, dims: int | None) -> _Passages:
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
    return _Passages(pieces, column_of[passage], pd.Index(labels, dtype=object), sizes[kept])


def _marks(view: View, length: int | None) -> Numbers:
    """The first sentence of each passage of the whole store, and then the end."""
    documents, sentences = view.store.document_starts, view.layer.sentence_starts
    if length is None:
        return documents
    starts, sizes = sentences[documents[:-1]], np.diff(sentences[documents])
    parts = np.maximum(np.round(sizes / length).astype(np.int64), 1)
    document = np.repeat(np.arange(len(parts)), parts)
    part = np.arange(len(document)) - starts_of(parts)[document]
    cuts = starts[document] + sizes[document] * part // parts[document]
    return np.union1d(documents, np.searchsorted(sentences, cuts[part > 0]))


@numba.njit(cache=True, nogil=True)
def _count_rows(
    rows: Numbers,
    positions: NDArray[Any],
    offsets: Numbers,
    starts: Numbers,
    ends: Numbers,
    times: Numbers,
    column_of: Numbers,
    room: int,
) -> tuple[NDArray[np.int32], Numbers, Numbers]:
    """Positions rise, and columns with them, so a row's cells come out in order."""
    columns, counts = np.empty(room, np.int32), np.zeros(room, np.int64)
    lengths, filled = np.zeros(len(rows), np.int64), 0
    for row in range(len(rows)):
        if rows[row] < 0:
            continue
        for occurrence in range(offsets[rows[row]], offsets[rows[row] + 1]):
            position = np.int64(positions[occurrence])
            piece = np.searchsorted(ends, position, side="right")
            if piece == len(ends) or position < starts[piece] or column_of[piece] < 0:
                continue
            if lengths[row] == 0 or columns[filled - 1] != column_of[piece]:
                columns[filled] = column_of[piece]
                filled += 1
                lengths[row] += 1
            counts[filled - 1] += times[piece]
    return columns[:filled].copy(), counts[:filled].copy(), lengths
