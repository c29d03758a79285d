"""A recipe: every setting between a corpus and a score, as one value.

It is the last of the five files of the core, and ties the others together. `Recipe.build` counts
and weights the rows of some words. `Recipe.score`, which it inherits from `Model` in
`model.py`, builds the rows of a task's words, takes the distances between them, clusters them, and
compares the clusters with the task's classes. Here are those steps by hand:

>>> import wslab as ws
>>> from wslab import cluster_quality, cooccurrence, metrics, weighting
>>> texts = ["an owl flies", "a bat flies", "my cup broke", "a jug broke"]
>>> classes = {"owl": "animal", "bat": "animal", "cup": "thing", "jug": "thing"}
>>> counts, marginals = cooccurrence.count_window([text.split() for text in texts], size=2)
>>> counts[:] = weighting.ppmi(counts.to_numpy(), marginals)
>>> rows = counts.loc[list(classes)]
>>> metrics.cosine(rows.to_numpy(), rows.to_numpy()).round(2)[0]  # from owl to each word
array([0.  , 0.63, 1.  , 1.  ])

A `Space` holds the rows with their words. `cluster` takes those same cosine distances from it,
starts from random groups, and moves one word at a time for as long as that makes the groups
tighter. It is told how many groups to make, and never sees the classes.

>>> clusters = ws.cluster(ws.Space.from_frame(rows), 2)
>>> cluster_quality.purity(clusters.labels, classes)
1.0

A recipe does all that in one call:

>>> task = {"animal": ["owl", "bat"], "thing": ["cup", "jug"]}
>>> ws.Recipe(context=ws.Window(2)).score(ws.Corpus.from_texts(texts), task).summary["purity"]
1.0
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from wslab._base.errors import WslabError, check_name
from wslab._base.spelling import as_words
from wslab.clustering.cluster import choose_method
from wslab.corpus.corpus import UNITS, Corpus
from wslab.counting import cached
from wslab.counting.context import Context, Cuts, StopWords, check_context, checked_cuts
from wslab.counting.count import DEFAULT_CONTEXT
from wslab.metrics import Metric, look_up_metric
from wslab.model import Model
from wslab.spaces.reduction import Reduction
from wslab.spaces.space import Space
from wslab.weighting import ROW_BY_ROW, Weighting, look_up_weighting

# The settings that `vary` passes on to the reduction, and their names there.
OF_REDUCTION = {"rank": "dims", "power": "power", "skip": "skip", "fit_on": "fit_on"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Recipe(Model):
    """How to count, weight, reduce, compare and cluster. It prints as the Python that rebuilds it.

    Parameters
    ----------
    context
        What is counted around a word, such as `Window(2)`.
    dims, min_count, stop_words, cutoff
        Which contexts become columns: the `dims` commonest (all for None), without rare words
        and stop words. A cell under the `cutoff` becomes 0. See `count`.
    unit
        `"word"`, `"lemma"` or `"lemma/tag"`; by default the corpus's own.
    weighting, metric
        Names from `weighting.py` and `metrics.py`, or functions of your own.
    reduction
        Turns the many contexts into a few dimensions, as `Reduction("svd", 300)` does. It is
        fitted on the commonest words, once, and other rows are projected.
    method, prune, idf
        How words are clustered. See `cluster`.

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

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        """A space with a row for each target: count, weight, and perhaps reduce."""
        corpus = self.in_units(corpus)
        words = None if targets is None else tuple(as_words(targets))
        cuts = Cuts(self.dims, self.min_count, cast(StopWords, self.stop_words), self.cutoff)
        if self.reduction is None:
            space = cached.counts(corpus, words, self.context, cuts).weight(self.weighting)
        else:
            steps = self.context, cuts, self.weighting, self.reduction
            space = cached.reduced(corpus, words, steps)
        record = space.record | {"recipe": self.description()}
        return space.copy_with(record=record, metric=self.metric)

    # The rest checks the settings, and lets sliders and sweeps change them.

    def __post_init__(self) -> None:
        check_context(self.context)
        check_name(self.unit or "word", UNITS, "unit")
        self.set_fields(
            **checked_cuts(self.dims, self.min_count, self.stop_words, self.cutoff)._asdict()
        )
        look_up_weighting(self.weighting)
        look_up_metric(self.metric)
        if not isinstance(self.reduction, Reduction | None):
            raise WslabError(
                f"{self.reduction!r} is not a reduction; give one like ws.Reduction('svd', 300)."
            )
        choose_method(self.method, self.metric)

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
