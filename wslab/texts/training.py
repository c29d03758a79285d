"""The term-by-passage counts that LSA and the topic model both learn from."""

from collections.abc import Callable, Iterable

import numpy as np

from wslab._base import arrays
from wslab._base.cache import Arrays, Recent, on_disk
from wslab._base.errors import WslabError
from wslab.corpus.corpus import Corpus
from wslab.counting.count import check_context, check_corpus, checked_cuts, count
from wslab.counting.documents import Documents
from wslab.spaces.space import Space

# A passage of a few words says little about which words share a topic.
PASSAGES = Documents(300, shortest=50)

_counts: Recent[Space] = Recent(300_000_000, lambda space: 12 * space.matrix.nnz)
_fits: Recent[Arrays] = Recent(300_000_000, lambda fit: sum(a.nbytes for a in fit.values()))


def passage_counts(
    corpus: Corpus, passages: Documents, min_count: int, stop_words: Iterable[str] | str | int
) -> Space:
    """The words seen `min_count` times or more within the passages."""
    check_corpus(corpus)
    check_context(passages)
    if not isinstance(passages, Documents):
        raise WslabError(f"{passages!r} does not give passages; use ws.Documents(300), say.")
    cuts = checked_cuts(None, min_count, stop_words, 0)

    def counted() -> Space:
        every = count(corpus, passages, min_count=cuts.min_count, stop_words=cuts.stop_words)
        frequent = np.flatnonzero(arrays.row_sums(every.matrix) >= cuts.min_count)
        if not len(frequent):
            raise WslabError(
                f"No word but the stop words occurs {cuts.min_count} times; lower min_count."
            )
        return every.select(every.rows[frequent])

    return _counts.get((corpus.fingerprint, passages, cuts), counted)


def fitted(corpus: Corpus, counts: Space, settings: object, fit: Callable[[], Arrays]) -> Arrays:
    """A fit to these counts, from memory or the cache folder if it was made before."""
    key = repr((corpus.fingerprint, counts.record["steps"], settings))
    lasting = corpus._store.temporary is None
    return _fits.get(key, lambda: on_disk("texts", key, fit) if lasting else fit())
