"""Sub-corpora by size, as blocks from one shuffle, so that size is not confounded with genre."""

from numbers import Real

import numpy as np

from wslab._base.errors import WslabError
from wslab.corpus.spans import Spans
from wslab.corpus.store import Store


def blocks(store: Store, selection: Spans, size: float, part: int, seed: int) -> Spans:
    if isinstance(size, bool) or not isinstance(size, Real) or not float(size) > 0:
        raise WslabError(f"A size is a number of tokens or a share such as 0.5, not {size!r}.")
    marks = store.block_starts
    pieces = selection.cut_at(marks)
    starts, ends, times = pieces.in_tokens(store.layer.sentence_starts)
    block = np.searchsorted(marks, pieces.starts, side="right") - 1
    sizes = np.bincount(block, (ends - starts) * times, len(marks) - 1)
    total = int(sizes.sum())
    tokens = size * total if size <= 1 else size
    if tokens * (part + 1) > total + 1e-6:
        wanted = f"{part + 1} disjoint parts of " * (part > 0) + f"{tokens:,.0f} tokens"
        raise WslabError(f"There are only {total:,} tokens, too few for {wanted}; ask for less.")
    order = np.random.default_rng(seed).permutation(len(sizes))
    before = np.empty_like(sizes)
    before[order] = np.cumsum(sizes[order]) - sizes[order]
    chosen = (part * tokens <= before) & (before < (part + 1) * tokens)
    if not sizes[chosen].any():
        raise WslabError("Parts are made of blocks of about 1,000 tokens; ask for a larger size.")
    return selection.weighted(marks, chosen)
