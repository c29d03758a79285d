"""The term-by-passage counts that LSA and the topic model both learn from."""

from collections.abc import Callable, Iterable

import numpy as np

from wslab._base import arrays
from wslab._base.cache import Arrays, cached, on_disk
from wslab._base.errors import WslabError
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.counting.context import Cuts, check_context, checked_cuts
from wslab.counting.count import count
from wslab.methods.contexts.documents import Documents
from wslab.spaces.space import Space

# A passage of a few words says little about which words share a topic.
PASSAGES = Documents(300, shortest=50)


def passage_counts(
    corpus: Corpus, passages: Documents, min_count: int, stop_words: Iterable[str] | str | int
) -> Space:
    """The words seen `min_count` times or more within the passages."""
    check_corpus(corpus)
    check_context(passages)
    if not isinstance(passages, Documents):
        raise WslabError(f"{passages!r} does not give passages; use ws.Documents(300), say.")
    return _passage_counts(corpus, passages, checked_cuts(None, min_count, stop_words, 0))


@cached
def _passage_counts(corpus: Corpus, passages: Documents, cuts: Cuts) -> Space:
    counts = count(corpus, passages, min_count=cuts.min_count, stop_words=cuts.stop_words)
    frequent = np.flatnonzero(arrays.row_sums(counts.matrix) >= cuts.min_count)
    if not len(frequent):
        raise WslabError(
            f"No word but the stop words occurs {cuts.min_count} times; lower min_count."
        )
    return counts.select(counts.rows[frequent]).copy_with(record=counts.record)


def fitted(corpus: Corpus, counts: Space, settings: object, fit: Callable[[], Arrays]) -> Arrays:
    """A fit to these counts, from memory or the cache folder if it was made before."""
    key = repr((corpus.fingerprint, counts.record["steps"], settings))
    return on_disk("texts", key, fit, corpus.store.temporary is None, corpus.store.fingerprint)
