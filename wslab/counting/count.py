"""`count`: choose the rows, refuse too many cells, and let the context count them."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base import display, memory
from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError
from wslab._base.parallel import Executor, capacity, in_order
from wslab._base.spelling import as_words
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.view import View
from wslab.counting.context import (
    BYTES_PER_CELL,
    Context,
    Counts,
    Cuts,
    check_context,
    checked_cuts,
    kept_words,
)
from wslab.counting.window import Window
from wslab.spaces.space import Origin, Space

DEFAULT_CONTEXT = Window(2)
SAMPLED_ROWS = 300


def count(
    corpus: Corpus,
    context: Context = DEFAULT_CONTEXT,
    targets: Iterable[str] | None = None,
    *,
    dims: int | None = None,
    min_count: int = 1,
    stop_words: Iterable[str] | str | int = (),
    cutoff: float = 0,
    unit: str | None = None,
    contexts: Iterable[str] | None = None,
    executor: Executor = None,
) -> Space:
    """Count how often each target occurs with each context.

    A row does not depend on which other rows or columns are asked for.

    Parameters
    ----------
    corpus
        The text to count in.
    context
        What a column is: a `Window`, `Paragraphs`, `Documents`, `Dependencies`, `Links`,
        `Coordination`, `Patterns` or `SecondOrder`.
    targets
        The rows; by default every word, commonest first. An unknown target gets a row of zeros.
    dims
        Keep only this many of the commonest contexts.
    min_count
        The least corpus frequency of a row or column. Named targets are spared.
    stop_words
        Words that get no row or column: a list, a number for so many commonest words, or a
        language. `"english"` gives the closed-class words of the corpus's own language.
    cutoff
        Cells with a smaller count become 0. The marginals stay as they were.
    unit
        Count `corpus.by(unit)`: `"word"`, `"lemma"` or `"lemma/tag"`.
    contexts
        These columns, in this order, in place of `dims`: another space's, for example. One that
        does not occur is all zeros.
    executor
        A Dask `Client`, or a `concurrent.futures` executor, to share the rows among.

    Returns
    -------
    Space
        The raw counts, with the marginals that a weighting needs.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.count(ws.Corpus.from_texts(["x y z"]), ws.Window(1)).to_frame()
       x  y  z
    x  0  1  0
    y  1  0  1
    z  0  1  0
    """
    check_corpus(corpus)
    check_context(context)
    cuts = checked_cuts(dims, min_count, stop_words, cutoff)
    corpus = corpus.by(unit or corpus.unit)
    view = corpus.view
    if contexts is not None and dims is not None:
        raise WslabError("Both dims and contexts choose the columns; give one of them.")
    if targets is None:
        aliases = view.layer.aliases
        rows = kept_words(view, cuts.min_count, cuts.stop_words)
        labels = view.layer.vocabulary[rows]
    else:
        rows, labels, aliases = looked_up(view, targets)

    if corpus.store.tokenising.keep_case and context.reads_parses:
        raise WslabError(
            f"{type(context).__name__} reads lower-case words; load the corpus without keep_case."
        )
    matrix, columns, marginals = _count_in_batches(corpus, context, rows, cuts, executor)
    given = {k: v for k, v in cuts._asdict().items() if v != Cuts._field_defaults[k]}
    call = "".join(f", {name}={value!r}" for name, value in given.items())
    space = Space(
        matrix,
        labels,
        columns,
        marginals=marginals,
        frequencies=view.frequencies[rows] * (rows >= 0),
        record={
            "corpus": context.provenance(corpus),
            "steps": [f"count({context!r}{call})"],
            "has_targets": targets is not None,
        },
        aliases=aliases,
        origin=Origin(partial(_lines, corpus, context, cuts)),
    )
    if contexts is None:
        return space
    wanted = as_words(contexts)
    known = space.columns.get_indexer(pd.Index(wanted, object)) >= 0
    spelt = [c if is_known else corpus.label(c) for c, is_known in zip(wanted, known, strict=True)]
    if not space.columns.isin(spelt).any():
        raise WslabError(
            f"None of these contexts occurs; those of {context!r} look like "
            f"{display.some(list(space.columns[:3]))}."
        )
    step = f"count({context!r}{call}, contexts=...)"
    return space.on(pd.Index(spelt, object), wanted).copy_with(
        record=space.record | {"steps": [step]}
    )


def looked_up(view: View, targets: Iterable[str]) -> tuple[Numbers, np.ndarray, dict[str, str]]:
    """Each distinct target's id (-1 if it has none) and label; and the labels that differ."""
    ids, aliases = dict[str, int](), {}
    for target in as_words(targets):
        row = view.find(target)
        label = target if row is None else view.layer.vocabulary[row]
        ids[label] = -1 if row is None else row
        if label != target:
            aliases[target] = label
    return np.array(list(ids.values()), np.int64), np.array(list(ids), object), aliases


def _lines(
    corpus: Corpus, context: Context, cuts: Cuts, word: str, column: str, n: int | None
) -> pd.DataFrame:
    return context.lines(corpus, corpus.view.require(word), column, cuts, n)


def _count_in_batches(
    corpus: Corpus, context: Context, rows: Numbers, cuts: Cuts, executor: Executor
) -> Counts:
    _check_size(corpus, context, rows, cuts)
    if executor is None:
        return context.count(corpus, rows, cuts)
    n = min(2 * capacity(executor), max(1, len(rows))) if context.has_fixed_columns else 1
    # Every batch takes its part of the common words, whose rows are the heavy ones.
    jobs = ((corpus, context, rows[i::n], cuts, i == 0) for i in range(n))
    batches = list(in_order(_count_batch, jobs, executor=executor))
    order = np.argsort(np.concatenate([np.arange(i, len(rows), n) for i in range(n)]))
    totals = np.concatenate([batch.marginals.rows for batch in batches])[order]
    blocks = [batch.matrix for batch in batches]
    matrix = sparse.vstack(blocks, "csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
    return Counts(matrix[order], batches[0].columns, batches[0].marginals._replace(rows=totals))


def _count_batch(
    corpus: Corpus, context: Context, rows: Numbers, cuts: Cuts, first: bool
) -> Counts:
    counts = context.count(corpus, rows, cuts)
    return counts if first else counts._replace(columns=counts.columns[:0])


def _check_size(corpus: Corpus, context: Context, rows: Numbers, cuts: Cuts) -> None:
    """Estimate the cells from some rows, drawn in proportion to the most that each could hold."""
    view = corpus.view
    columns = context.most_columns(view, cuts)
    most = np.minimum(view.frequencies[rows] * (rows >= 0) * float(context.reach()), columns)
    if most.sum() * BYTES_PER_CELL <= memory.budget() / 2:
        return
    marks = (np.arange(SAMPLED_ROWS) + 0.5) * most.sum() / SAMPLED_ROWS
    drawn, times = np.unique(np.searchsorted(most.cumsum(), marks), return_counts=True)
    cells = np.diff(context.count(corpus, rows[drawn], cuts).matrix.indptr)
    estimate = most.sum() * np.average(cells / most[drawn], weights=times)
    memory.check(
        estimate * BYTES_PER_CELL,
        f"A matrix of {len(rows):,} rows and about {estimate / 1e6:,.0f} million filled cells",
        "name targets, raise min_count or keep fewer dims",
    )
