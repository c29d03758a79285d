"""A recipe's slow steps, its counts and the fit of its reduction, kept for the next setting."""

from functools import cache, partial

from wslab._base.arrays import Matrix, digest
from wslab._base.cache import in_memory, on_disk
from wslab.corpus.corpus import Corpus
from wslab.counting.context import Context, Cuts, kept_words
from wslab.counting.count import count
from wslab.spaces.reduction import Basis, Reduction
from wslab.spaces.space import Space
from wslab.weighting import ROW_BY_ROW, Weighting

Targets = tuple[str, ...] | None
Steps = tuple[Context, Cuts, str | Weighting, Reduction]


def counts(corpus: Corpus, targets: Targets, context: Context, cuts: Cuts) -> Space:
    """As `count`. The store is in the key because its metadata show in the corpus lines."""
    key = ("counts", corpus.store, *context.provenance(corpus).values(), context, cuts, targets)
    return in_memory.get(key, lambda: count(corpus, context, targets, **cuts._asdict()))


def reduced(corpus: Corpus, targets: Targets, steps: Steps) -> Space:
    """The targets' weighted rows, projected on a fit to the commonest words."""
    context, cuts, weighting, reduction = steps
    whole = corpus.original or corpus
    basis = _basis(whole, steps)
    if weighting in ROW_BY_ROW:
        space = counts(corpus, targets, context, cuts).weight(weighting)
        # A basis is large, so the space keeps the way to it and not the basis itself.
        return space.projected(reduction, basis, partial(_project, whole, steps))
    # Such a weighting looks at the other rows, which must be those of the fit.
    rows = targets and (*_commonest(whole, steps), *targets)
    space = counts(corpus, rows, context, cuts).weight(weighting)
    space = space.select(targets) if targets else space
    return space.projected(reduction, basis)


def _project(corpus: Corpus, steps: Steps, rows: Matrix) -> Matrix:
    return steps[3].project(rows, _basis(corpus, steps))


def _commonest(corpus: Corpus, steps: Steps) -> tuple[str, ...]:
    _, cuts, _, reduction = steps
    ids = kept_words(corpus.view, cuts.min_count, cuts.stop_words)[: reduction.fit_on]
    return tuple(corpus.view.layer.vocabulary[ids])


def _basis(corpus: Corpus, steps: Steps) -> Basis:
    context, cuts, weighting, reduction = steps

    @cache
    def matrix() -> Matrix:
        return counts(corpus, _commonest(corpus, steps), context, cuts).weight(weighting).matrix

    source = corpus.fingerprint, context.provenance(corpus).get("annotation")
    # A user's function may change under its name, so it is known by the weights that it gives.
    weights = digest(matrix()) if callable(weighting) else weighting
    key = repr((*source, context, *cuts, weights, reduction.fit_on))
    return reduction.kept_fit(
        matrix, lambda size, fit: on_disk("bases", key + size, fit, corpus.store)
    )
