"""Wandmacher et al.'s LSA, built as their toolkit Infomap builds it.

It is no named recipe, because its weighting needs the number of documents that each column's word
occurs in, and a weighting is given only the marginals.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

import wslab as ws
from wslab import metrics, shared_task
from wslab._base.arrays import Floats, Matrix, apply, scale_columns
from wslab._base.cache import cached
from wslab.model import Model
from wslab.scoring.datasets.catalogue import TaskSource
from wslab.scoring.result import Result
from wslab.weighting import Weighting

CUTS: dict[str, Any] = {"min_count": 24, "stop_words": "english"}
ROWS, COLUMNS, DIMENSIONS = 80_000, 3_000, 300  # Section 4.1
SKIPPED = 50  # Infomap gives no column to the commonest content words


def truncated(a: Matrix, b: Matrix) -> Floats:
    """Minus the cosine, with a negative cosine set to 0."""
    return np.minimum(metrics.cosine(a, b) - 1, 0)


def infomap(corpus: ws.Corpus, index_terms: Iterable[str]) -> Weighting:
    """√(count · tf · idf), as `term_weight` and `transform_matrix` of count_wordvec.c have it."""
    by_document = ws.count(corpus, ws.Documents(), index_terms)
    tf, df = by_document.frequencies, (by_document.matrix > 0).sum(axis=1)
    tf_idf = tf * np.log((len(corpus.documents) + 1) / df)
    return lambda counts, _: apply(np.sqrt, scale_columns(counts, tf_idf))


def lsa(
    corpus: ws.Corpus, words: Iterable[str], window: int = 75, weighting: str | None = None
) -> ws.Space:
    """The rows of U, which Infomap does not scale, for the commonest content words and `words`."""
    commonest, last = ws.Recipe(**CUTS).vocabulary(corpus)[:ROWS], SKIPPED + COLUMNS
    space = ws.count(corpus, ws.Window(window), [*commonest, *words], dims=last, **CUTS)
    space = space.on(space.columns[SKIPPED:])
    space = space.weight(weighting or infomap(corpus, space.columns))
    return space.reduce("svd", DIMENSIONS, power=0).copy_with(origin=None)


@dataclass(frozen=True, repr=False)
class Infomap(Model):
    """The paper's system as an entry for the shared task, whose words all get a row."""

    resamples = False

    def build(self, corpus: ws.Corpus, targets: Iterable[str] | None = None) -> ws.Space:
        return _entry(corpus)

    def score(self, corpus: ws.Corpus, task: TaskSource, **options: Any) -> Result:
        # The usual clustering method needs the plain cosine, and the paper clusters nothing.
        if ws.load_task(task).kind != "clustering":
            options.setdefault("metric", truncated)
        return super().score(corpus, task, **options)


@cached
def _entry(corpus: ws.Corpus) -> ws.Space:
    tasks = [ws.load_task(test.task) for test in shared_task.TESTS.values()]
    return lsa(corpus, [word for task in tasks for word in task.words])
