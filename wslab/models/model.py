"""What recipes of every kind share: they build a model from a corpus, and so can be scored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, Self

from wslab._base.errors import check_name
from wslab._base.settings import Setting
from wslab._base.spelling import as_words
from wslab.corpus.corpus import Corpus
from wslab.counting.context import kept_words
from wslab.counting.count import check_corpus
from wslab.scoring.candidates import Candidates
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.result import RECLUSTERINGS, Result, checked_ranking, score
from wslab.scoring.task import KINDS


class System(Setting, ABC):
    """A frozen description of a model."""

    _resamples = True  # whether it is quick enough to build again on resampled corpora

    @abstractmethod
    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Any:
        """The model of these words."""

    def vary(self, **changes: Any) -> Self:
        """A copy with some settings changed."""
        for name in changes:
            check_name(name, [field.name for field in fields(self)], "setting")
        return replace(self, **changes)

    def score(self, corpus: Corpus, task: TaskSource, **options: Any) -> Result:
        """Build the rows that the task needs, and score them. The options are those of `score`."""
        check_corpus(corpus)
        task = load_task(task)
        words = task.words
        wanted = KINDS[task.kind].candidates(checked_ranking(task, options.get("ranking")))
        if wanted != 0:
            given = options.get("candidates")
            given = None if given is None else as_words(given)
            options["candidates"] = self._candidates(corpus, wanted, given)
        result = score(self.build(corpus, words), task, **self._scoring() | options)
        if not self._resamples:
            return result
        if wanted != 0:
            result._recandidates = lambda i: self._candidates(_resampled(corpus, i), wanted, given)
        result._rebuild = lambda seed: self.build(_resampled(corpus, seed), words)
        result._resampled_units = corpus._resampling_unit
        return result

    def _candidates(self, corpus: Corpus, n: int | None, given: list[str] | None) -> Candidates:
        """The corpus's `n` commonest words, alike for all systems; or all that this one keeps."""
        view = self._in_units(corpus)._view

        def label(word: str) -> str:
            found = view.find(word)
            return word if found is None else view.layer.vocabulary[found]

        if given is not None:
            words = [label(word) for word in given]
        elif n is None:
            cuts = getattr(self, "min_count", 1), getattr(self, "stop_words", ())
            words = list(view.layer.vocabulary[kept_words(view, *cuts)])
        else:
            words = list(view.layer.vocabulary[view.ranking[:n]])
        return Candidates(words, label, lambda some: self.build(corpus, some))

    def _in_units(self, corpus: Corpus) -> Corpus:
        check_corpus(corpus)
        return corpus.by(getattr(self, "unit", None) or corpus.unit)

    def _scoring(self) -> dict[str, Any]:
        """The options that this system gives to `score`."""
        return {}

    def _described(self) -> dict[str, Any]:
        return {"code": repr(self), **self._record()}


@lru_cache(maxsize=RECLUSTERINGS + 2)  # the settings of a sweep all meet the same resamples
def _resampled(corpus: Corpus, seed: int) -> Corpus:
    return corpus._resampled(seed)
