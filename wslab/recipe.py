"""A recipe: every setting between a corpus and a score, as one value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Self

from wslab._base.arrays import Matrix, digest
from wslab._base.cache import in_memory, on_disk
from wslab._base.errors import WslabError, check_name
from wslab._base.spelling import as_words
from wslab.clustering.cluster import choose_method
from wslab.corpus.corpus import UNITS, Corpus
from wslab.counting.context import Context, check_context, checked_cuts
from wslab.counting.count import DEFAULT_CONTEXT, count
from wslab.metrics import Metric, check_metric
from wslab.model import Model
from wslab.spaces.reduction import Basis, Reduction
from wslab.spaces.space import Space
from wslab.weighting import ROW_BY_ROW, Weighting, check_weighting

# The settings that `vary` passes on to the reduction, and their names there.
OF_REDUCTION = {"rank": "dims", "power": "power", "skip": "skip", "fit_on": "fit_on"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Recipe(Model):
    """How to count, weight, reduce, compare and cluster. It prints as the Python that rebuilds it.

    Parameters
    ----------
    context, dims, min_count, stop_words, cutoff
        As in `count`; `dims=None` keeps every context.
    unit
        `"word"`, `"lemma"` or `"lemma/tag"`; by default the corpus's own.
    weighting, metric
        Names, or functions of your own.
    reduction : Reduction or None
        It is fitted on the commonest words, once, and other rows are projected.
    method, prune, idf
        As in `cluster`.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.Recipe().vary(window=5, metric="kl")
    ws.Recipe(context=ws.Window(5), dims=50_000, weighting='ppmi', metric='kl')
    """

    context: Context = DEFAULT_CONTEXT
    unit: str | None = None
    dims: int | None = 50_000
    min_count: int = 1
    stop_words: Iterable[str] | str | int = ()
    cutoff: float = 0
    weighting: str | Weighting = "ppmi"
    reduction: Reduction | None = None
    metric: str | Metric = "cosine"
    method: str | None = None
    prune: bool = False
    idf: bool = False

    always_shown = ("context", "dims", "weighting", "metric")

    def __post_init__(self) -> None:
        check_context(self.context)
        check_name(self.unit or "word", UNITS, "unit")
        self.set_fields(
            **checked_cuts(self.dims, self.min_count, self.stop_words, self.cutoff)._asdict()
        )
        check_weighting(self.weighting)
        check_metric(self.metric)
        if not isinstance(self.reduction, Reduction | None):
            raise WslabError(
                f"{self.reduction!r} is not a reduction; give one like ws.Reduction('svd', 300)."
            )
        choose_method(self.method, self.metric)

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        corpus = self.in_units(corpus)
        words = None if targets is None else tuple(as_words(targets))
        if self.reduction is None:
            space = self._weighted(corpus, words)
        else:
            space = self._reduced(self.reduction, corpus, words)
        record = space.record | {"recipe": self.description()}
        return space.copy_with(record=record, metric=self.metric)

    def settings(self) -> dict[str, Any]:
        reduction = self.reduction.fields() if self.reduction else {}
        of_reduction = {name: reduction.get(field) for name, field in OF_REDUCTION.items()}
        return self.fields() | self.context.settings() | of_reduction

    def choices(self) -> dict[str, dict[str, Any]]:
        return self.context.choices()

    def with_parts_varied(self, changes: Mapping[str, Any]) -> Self:
        super().with_parts_varied(changes)
        reduction = self.reduction
        if changes.get("rank", 1) is None:
            reduction = None
        elif of_reduction := {OF_REDUCTION[k]: v for k, v in changes.items() if k in OF_REDUCTION}:
            reduction = replace(reduction or Reduction(), **of_reduction)
        return replace(self, context=self.context.vary(changes), reduction=reduction)

    @property
    def reads_parses(self) -> bool:
        return self.context.reads_parses

    @property
    def weighs_rows_together(self) -> bool:
        return self.weighting not in ROW_BY_ROW

    @property
    def is_fitted(self) -> bool:
        return self.reduction is not None

    def _counting(self) -> dict[str, Any]:
        """The settings that the counts depend on."""
        names = ("context", "dims", "min_count", "stop_words", "cutoff")
        return {name: getattr(self, name) for name in names}

    def _weighted(self, corpus: Corpus, targets: tuple[str, ...] | None) -> Space:
        source = self.context.provenance(corpus)
        key = ("counts", corpus.store, *source.values(), *self._counting().values(), targets)
        counts = in_memory.get(key, lambda: count(corpus, targets=targets, **self._counting()))
        return counts.weight(self.weighting)

    def _reduced(
        self, reduction: Reduction, corpus: Corpus, words: tuple[str, ...] | None
    ) -> Space:
        whole = corpus.original or corpus
        basis = self._basis(reduction, whole)
        if not self.weighs_rows_together:
            # Bases are large, so the space keeps the way to its own and not the basis itself.
            again = partial(self._project, reduction, whole)
            return self._weighted(corpus, words).projected(reduction, basis, again)
        if words is None:
            space = self._weighted(corpus, None)
        else:  # among the rows of the fit, or they would be on another scale
            space = self._weighted(corpus, (*self._fitted_words(reduction, whole), *words))
            space = space.select(words)
        return space.projected(reduction, basis, partial(reduction.project, basis=basis))

    def _project(self, reduction: Reduction, corpus: Corpus, rows: Matrix) -> Matrix:
        return reduction.project(rows, self._basis(reduction, corpus))

    def _fitted_words(self, reduction: Reduction, corpus: Corpus) -> tuple[str, ...]:
        return tuple(self.vocabulary(corpus)[: reduction.fit_on])

    def _basis(self, reduction: Reduction, corpus: Corpus) -> Basis:
        @cache
        def common() -> Matrix:
            return self._weighted(corpus, self._fitted_words(reduction, corpus)).matrix

        source = corpus.fingerprint, self.context.provenance(corpus).get("annotation")
        # A user's function may change under its name, so it is known by the weights that it gives.
        weights = digest(common()) if callable(self.weighting) else self.weighting
        key = repr((*source, *self._counting().values(), weights, reduction.fit_on))
        lasting, store = corpus.store.temporary is None, corpus.store.fingerprint
        return reduction.kept_fit(
            common, lambda size, fit: on_disk("bases", key + size, fit, lasting, store)
        )
