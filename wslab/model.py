"""What models of every kind share: they build from a corpus, score, find neighbours and vary."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from wslab._base import arrays, display
from wslab._base.arrays import Floats
from wslab._base.cache import in_memory
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.products import dot, pairs
from wslab._base.settings import Setting, has_function
from wslab._base.spelling import as_words
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.counting.context import kept_words
from wslab.scoring.candidates import Candidates
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.result import Result
from wslab.scoring.score import options_for
from wslab.spaces.space import Space

# A rarer word is a neighbour by accident. In a small corpus the floor sinks, to leave some words.
FLOOR, FEWEST = 20, 1_000
ROWS_AT_ONCE = 30_000  # of a search for neighbours, which bounds its memory
OF_CLUSTERING = ("method", "prune", "idf")


class Model(Setting, ABC):
    """A frozen description of a model, which prints as the Python that rebuilds it.

    It is the base of `Recipe`, `Joined`, `FirstOrder`, `Ranker` and `Word2Vec`. The explorer,
    `sweep`, `Joined`, `Ranker` and the command line take any of them.
    """

    @abstractmethod
    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Any:
        """The model of some words in a corpus, by default of every word. It is usually a `Space`.

        It has `word in model` and `distances(words, candidates, metric)`, as `score` needs.
        """

    def score(self, corpus: Corpus, task: TaskSource, **options: Any) -> Result:
        """Build the rows that a task needs, and score them. The options are those of `ws.score`."""
        check_corpus(corpus)
        task, given = load_task(task), options.get("candidates")
        wanted = task.scorer.candidates(options.get("ranking"))
        trial = _Trial(self, corpus, task.words, wanted, None if given is None else as_words(given))
        built, candidates = trial.built_on(corpus)
        own = {name: value for name, value in self.fields().items() if name in OF_CLUSTERING}
        options["candidates"] = candidates or given
        checked = options_for(built, task, **own | options)
        return Result(built, task, checked, trial if self.resamples else None)

    def neighbours(
        self,
        corpus: Corpus,
        word: str,
        n: int = 10,
        among: int | None = None,
        *,
        min_frequency: int | None = None,
        frequencies: bool = False,
    ) -> pd.DataFrame:
        """The `n` words nearest to a word, among all that are seen `min_frequency` times or more.

        By default that is 20, or less where that would leave under 1,000 words. `among` limits the
        search to so many of the commonest; above 10,000 it also lifts the default floor.

        The table has the word and its `distance`, `association` or `chance`; `frequencies` adds a
        column that a notebook shows in any case. `attrs["among"]` says which words were searched.

        >>> import wslab as ws
        >>> toy = ws.Corpus.from_texts(["an owl flies", "an eagle flies", "my cup broke"])
        >>> list(ws.Recipe().neighbours(toy, "owl", n=1)["word"])
        ['eagle']
        """
        in_units = self.in_units(corpus)
        in_units.view.require(*as_words([word]))
        n = whole_number(n, "The number of neighbours")
        words = self.searchable(corpus)
        among = None if among is None else whole_number(among, "among")
        counts = in_units.vocabulary[words[:among]]
        if min_frequency is None:
            enough = counts.head(max(FEWEST, n + 1)).to_numpy()
            min_frequency = 1 if (among or 0) > 10_000 else int(enough.min(initial=FLOOR))
        common = counts[counts >= whole_number(min_frequency, "min_frequency")]
        if common.empty:
            raise WslabError(
                f"The model keeps no word with a frequency of {min_frequency:,} or more; "
                "lower min_frequency or min_count, or use more text."
            )
        where = f"{len(common):,} of the model's {len(words):,} words"
        where += f", down to a frequency of {common.min():,}"
        table = self.nearest(corpus, word, n, common.index.tolist())
        listed = common.reindex(table["word"])
        if frequencies:
            table = table.assign(frequency=listed.to_numpy())
        return display.searched(table, f"Among {where}.", listed)

    def searchable(self, corpus: Corpus) -> list[str]:
        """The words from which `neighbours` takes the commonest."""
        return self.vocabulary(corpus)

    def nearest(self, corpus: Corpus, word: str, n: int, common: list[str]) -> pd.DataFrame:
        """The search behind `neighbours`, among the first so many of `searchable`."""
        if self.weighs_rows_together:
            return self.build(corpus, [*common, word]).neighbours(word, n)
        # Each block takes its share of the common words, whose rows are the heavy ones.
        blocks, tables = -(-len(common) // ROWS_AT_ONCE), []
        for first in range(blocks):
            tables.append(self.with_word(corpus, common[first::blocks], word).neighbours(word, n))
        return pd.concat(tables).nsmallest(n, "distance").reset_index(drop=True)

    def with_word(self, corpus: Corpus, words: list[str], word: str) -> Space:
        """The rows of `words` and `word`, built apart so that the next search reuses the first."""
        space, word = self.build(corpus, words), self.in_units(corpus).label(word)
        if word not in space.rows:
            space = space.with_rows(self.build(corpus, [word]))
        return space

    def settings(self) -> dict[str, Any]:
        """Everything that `vary` takes, with its present value; `...` where parts differ in it."""
        return self.fields()

    def vary(self, **changes: Any) -> Self:
        """A copy with new values for any of `settings()`.

        Those of a context go by their own names, but its `size` is `window`. `rank`, `power`,
        `skip` and `fit_on` change a recipe's reduction, or add an SVD, and `rank=None` removes it.
        """
        own = {name: changes.pop(name) for name in self.fields() if name in changes}
        if own.get("metric", "cosine") != "cosine":
            own.setdefault("method", None)  # a method that needs the cosine gives way
        return self.with_fields(**own).with_parts_varied(changes)

    def with_fields(self, **values: Any) -> Self:
        """The first half of `vary`: a copy with other values in its own fields."""
        return replace(self, **values)

    def with_parts_varied(self, changes: Mapping[str, Any]) -> Self:
        """The second half of `vary`. Here it only refuses what is no setting."""
        for name in changes:
            check_name(name, self.settings(), "setting")
        return self

    def parts_of(self) -> tuple["Model", ...]:
        """The models that this one is made of."""
        return ()

    @property
    def reads_parses(self) -> bool:
        """Whether a new row may have to wait for the parser."""
        return any(part.reads_parses for part in self.parts_of())

    @property
    def weighs_rows_together(self) -> bool:
        """Whether a row may depend on the others, so that a word must not be built alone."""
        return any(part.weighs_rows_together for part in self.parts_of())

    @property
    def is_fitted(self) -> bool:
        """Whether a new setting means a new fit or training, which takes seconds or minutes."""
        return any(part.is_fitted for part in self.parts_of())

    @property
    def resamples(self) -> bool:
        """Whether it is quick enough to build again on each resample of a corpus."""
        return all(part.resamples for part in self.parts_of())

    def in_units(self, corpus: Corpus) -> Corpus:
        """The corpus in this model's unit."""
        check_corpus(corpus)
        return corpus.by(getattr(self, "unit", None) or corpus.unit)

    def vocabulary(self, corpus: Corpus) -> list[str]:
        """The words that the model keeps, commonest first."""
        view, own = self.in_units(corpus).view, self.fields()
        ids = kept_words(view, own.get("min_count", 1), own.get("stop_words", ()))
        return view.layer.vocabulary[ids].tolist()

    def vectors(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        """A row for each word. Most models build just that."""
        return self.build(corpus, targets)

    def evidence(self, corpus: Corpus, cues: list[str], words: list[str], among: int) -> Floats:
        """For a `Ranker`: how strongly each cue calls up each word. By default, the cosine."""
        common = corpus.vocabulary.index[:among]

        def unit_rows(some: Iterable[str]) -> Space:  # without the counts, which are large
            space = self.vectors(corpus, some)
            return Space(
                arrays.normalise(space.matrix).astype(np.float32), space.rows, space.columns
            )

        rare = list(pd.Index([*cues, *words], object).difference(common))
        if self.weighs_rows_together or has_function(self):
            space = unit_rows([*common, *rare])
        else:
            key = "unit rows", corpus.fingerprint, self, among
            space = in_memory.get(key, lambda: unit_rows(common))
            space = space.with_rows(unit_rows(rare)) if rare else space
        return pairs(dot, *(space.matrix[space.rows.get_indexer(w)] for w in (cues, words)))

    def description(self) -> dict[str, Any]:
        """What a result says of this model, as plain JSON."""
        return {"code": repr(self), **self.record()}


@dataclass(frozen=True)
class _Trial:
    """What a task asks of a model: its words, and so many candidates, or all, or the given ones."""

    model: Model
    corpus: Corpus
    words: list[str]
    wanted: int | None
    given: list[str] | None

    @property
    def unit(self) -> str:
        return self.corpus.resampling_unit

    def __call__(self, seed: int) -> tuple[Any, Candidates | None]:
        return self.built_on(self.corpus.resampled(seed))

    def built_on(self, corpus: Corpus) -> tuple[Any, Candidates | None]:
        build, in_units = partial(self.model.build, corpus), self.model.in_units(corpus)
        if self.wanted == 0:
            return build(self.words), None
        if self.given is not None:
            words = list(map(in_units.label, self.given))
        elif self.wanted is None:
            words = self.model.vocabulary(corpus)
        else:  # alike for all models
            words = list(in_units.vocabulary.index[: self.wanted])
        if self.model.weighs_rows_together:
            built = build([*words, *self.words])
            return built, Candidates.of(built, None, words)
        return build(self.words), Candidates(words, in_units.label, build)
