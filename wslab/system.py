"""What recipes of every kind share: they build a model from a corpus, and so can be scored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Self

from wslab.corpus.corpus import Corpus
from wslab.counting.count import check_corpus
from wslab.scoring.catalogue import TaskSource, load_task
from wslab.scoring.result import RECLUSTERINGS, Result, score
from wslab.settings import Setting


class System(Setting, ABC):
    """A frozen description of a model."""

    @abstractmethod
    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Any:
        """The model of these words."""

    @abstractmethod
    def vary(self, **changes: Any) -> Self:
        """A copy with some settings changed."""

    def score(self, corpus: Corpus, task: TaskSource, **options: Any) -> Result:
        """Build the rows that the task needs, and score them. The options are those of `score`."""
        check_corpus(corpus)
        task = load_task(task)
        words = task.words
        result = score(self.build(corpus, words), task, **self._scoring() | options)
        result._rebuild = lambda seed: self.build(_resampled(corpus, seed), words)
        result._resampled_units = corpus._resampling_unit
        return result

    def _scoring(self) -> dict[str, Any]:
        """The options that this system gives to `score`."""
        return {}

    def _described(self) -> dict[str, Any]:
        return {"code": repr(self), **self._record()}


@lru_cache(maxsize=RECLUSTERINGS + 2)  # the settings of a sweep all meet the same resamples
def _resampled(corpus: Corpus, seed: int) -> Corpus:
    return corpus._resampled(seed)
