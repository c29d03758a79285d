"""A recipe: every setting between a corpus and a score, as one value."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import pandas as pd

from wslab._base import arrays
from wslab._base.cache import Arrays, Recent, on_disk
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.spelling import as_words
from wslab.clustering.cluster import choose_method
from wslab.corpus.corpus import UNITS, Corpus
from wslab.counting.context import Context, kept_words
from wslab.counting.count import DEFAULT_CONTEXT, check_context, checked_cuts, count
from wslab.metrics import METRICS, Metric
from wslab.models.model import System
from wslab.spaces.reduction import Basis, Reduction
from wslab.spaces.space import Space
from wslab.weighting import WEIGHTINGS, Weighting

# The settings that `vary` passes on to a part of the recipe, and their names there.
OF_CONTEXT = {"window": "size", "side": "side", "shape": "shape", "boundary": "boundary"}
OF_CONTEXT |= {name: name for name in ("relations", "inverses", "longest", "length")}
OF_REDUCTION = {"rank": "dims", "power": "power", "skip": "skip", "fit_on": "fit_on"}

_counts: Recent[Space] = Recent(
    200_000_000, lambda space: 2 * arrays.values(space.matrix).nbytes + 2**20
)
_bases: Recent[Basis] = Recent(400_000_000, lambda basis: basis.components.nbytes)


@dataclass(frozen=True, kw_only=True, repr=False)
class Recipe(System):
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
    >>> Recipe().vary(window=5, metric="kl")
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

    _always_shown = ("context", "dims", "weighting", "metric")

    def __post_init__(self) -> None:
        check_context(self.context)
        check_name(self.unit or "word", UNITS, "unit")
        self._set(**checked_cuts(self.dims, self.min_count, self.stop_words, self.cutoff)._asdict())
        if not callable(self.weighting):
            check_name(self.weighting, WEIGHTINGS, "weighting")
        if not callable(self.metric):
            check_name(self.metric, METRICS, "metric")
        if not isinstance(self.reduction, Reduction | None):
            raise WslabError(
                f"{self.reduction!r} is not a reduction; give one like ws.Reduction('svd', 300)."
            )
        choose_method(self.method, self.metric)

    def vary(self, **changes: Any) -> Self:
        """A copy with some settings changed.

        Besides the recipe's own fields: `window`, `side`, `shape`, `boundary`, `relations`,
        `inverses`, `longest` and `length` change the context alone; `rank` (its dimensions),
        `power`, `skip` and `fit_on` change the reduction, or add an SVD. `rank=None` removes it.
        """
        for name in changes:
            check_name(name, self._settings(), "setting")
        own = {k: v for k, v in changes.items() if k not in OF_CONTEXT | OF_REDUCTION}
        context = own.get("context", self.context)
        for name in OF_CONTEXT.keys() & changes.keys():
            if not hasattr(context, OF_CONTEXT[name]):
                raise WslabError(f"{context!r} has no {name} to change; vary something else.")
        if of_context := {OF_CONTEXT[k]: v for k, v in changes.items() if k in OF_CONTEXT}:
            own["context"] = replace(context, **of_context)
        if changes.get("rank", 1) is None:
            own["reduction"] = None
        elif of_reduction := {OF_REDUCTION[k]: v for k, v in changes.items() if k in OF_REDUCTION}:
            reduction = own.get("reduction", self.reduction) or Reduction()
            own["reduction"] = replace(reduction, **of_reduction)
        if own.get("metric", "cosine") != "cosine" and "method" not in own:
            own["method"] = None  # a method that needs the cosine gives way
        return replace(self, **own)

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        """The space of the `targets`, or of every word."""
        corpus = self._in_units(corpus)
        space = self._weighted(corpus, None if targets is None else tuple(as_words(targets)))
        if self.reduction is not None:
            before, reduction, whole = space, self.reduction, corpus._original or corpus
            space = space._projected(reduction, self._basis(whole))
            # Bases are large: a result that is kept should not keep its own alive.
            space._unreduced = before, lambda rows: reduction._project(rows, self._basis(whole))
        space.record["recipe"] = self._described()
        space._metric = self.metric
        return space

    def neighbours(
        self, corpus: Corpus, word: str, n: int = 10, among: int = 10_000
    ) -> pd.DataFrame:
        """The `n` words nearest to `word`, of the `among` commonest."""
        corpus = self._in_units(corpus)
        word = corpus._view.layer.vocabulary[corpus._view.require(word)]
        common = self.build(corpus, self._commonest(corpus, whole_number(among, "among")))
        if word not in common.rows:
            common = common._with_rows(self.build(corpus, [word]))
        return common.neighbours(word, n, self.metric)

    def _settings(self) -> list[str]:
        return [*(field.name for field in fields(self)), *OF_CONTEXT, *OF_REDUCTION]

    def _scoring(self) -> dict[str, Any]:
        return {"method": self.method, "prune": self.prune, "idf": self.idf}

    def _counting(self) -> dict[str, Any]:
        """The settings that the counts depend on."""
        names = ("context", "dims", "min_count", "stop_words", "cutoff")
        return {name: getattr(self, name) for name in names}

    def _commonest(self, corpus: Corpus, n: int) -> tuple[str, ...]:
        view = self._in_units(corpus)._view
        ids = kept_words(view, self.min_count, self.stop_words)[:n]  # type: ignore[arg-type]
        return tuple(view.layer.vocabulary[ids])

    def _weighted(self, corpus: Corpus, targets: tuple[str, ...] | None) -> Space:
        source = self.context._described(corpus)
        key = (*source.values(), *self._counting().values(), targets)
        counts = _counts.get(key, lambda: count(corpus, targets=targets, **self._counting()))
        return counts.weight(self.weighting)

    def _basis(self, corpus: Corpus) -> Basis:
        reduction = self.reduction
        assert reduction is not None
        # An SVD's leading dimensions do not depend on how many follow, so one fit serves a slider.
        rank = reduction.dims + reduction.skip
        rank = max(300, -(-rank // 100) * 100) if reduction.method == "svd" else rank
        fitted = (reduction.method, rank, reduction.fit_on, reduction.seed)
        source = corpus.fingerprint, self.context._described(corpus).get("annotation")
        key = (*source, *self._counting().values(), self.weighting, *fitted)

        def fit() -> Arrays:
            common = self._weighted(corpus, self._commonest(corpus, reduction.fit_on))
            return reduction._fit(common.matrix, rank)._asdict()

        # A user's function has no name that would tell its versions apart on disk.
        lasting = isinstance(self.weighting, str) and corpus._store.temporary is None
        return _bases.get(
            key, lambda: Basis(**on_disk("bases", repr(key), fit) if lasting else fit())
        )
