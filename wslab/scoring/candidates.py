"""The words among which a task looks for neighbours, searched a block at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wslab._base.arrays import Floats, Numbers
from wslab._base.errors import WslabError
from wslab._base.spelling import as_words

USUAL = 10_000  # candidates
BLOCK = 2_500
MOST_BLOCKS = 16  # each block repeats the cues' rows, and a long tail of rare words is light
CUES_AT_A_TIME = 256


class Nearest(NamedTuple):
    """A row for each cue, nearest first, filled up with "" and NaN."""

    words: NDArray[Any]
    distances: Floats
    searched: int  # the candidates that the model knows


@dataclass(frozen=True, eq=False)
class Candidates:
    words: Sequence[str]  # commonest first
    label: Callable[[str], str]  # a task's word as `words` would spell it
    model_of: Callable[[list[str]], Any]  # a model that has these words

    @classmethod
    def of(cls, model: Any, n: int | None, given: Iterable[str] | None = None) -> "Candidates":
        """The `given` words, or a finished model's `n` commonest, or with None all of them."""
        label = getattr(model, "row_label", str)
        if given is not None:
            return cls(list(map(label, as_words(given))), label, partial(_finished, model))
        if not hasattr(model, "rows"):
            raise WslabError("This model does not list its words; give them as candidates=[...].")
        words = np.asarray(model.rows, object)
        if getattr(model, "record", {}).get("has_targets") and len(words) < (n or USUAL):
            raise WslabError(
                f"This space has only {len(words):,} chosen words, and the task ranks among "
                "the corpus's commonest, so its score would flatter; call recipe.score(corpus, "
                "task), build the space with no targets, or name the rivals as candidates=[...]."
            )
        if getattr(model, "frequencies", None) is not None:
            words = words[np.argsort(-model.frequencies, kind="stable")]
        return cls(list(words[:n]), label, partial(_finished, model))

    def nearest(
        self, cues: Sequence[str], n: int, metric: Any, also: Iterable[str] = ()
    ) -> Nearest:
        """Each cue's `n` nearest candidates or words of `also`, itself apart.

        Of equally near words the commoner comes first.
        """
        words = np.array([*dict.fromkeys([*self.words, *map(self.label, also)]), ""], object)
        cue_ids = pd.Index(words[:-1], object).get_indexer(pd.Index(map(self.label, cues), object))
        nearest_ids = np.full((len(cues), n), len(words) - 1)
        nearest_distances, searched = np.full((len(cues), n), np.nan), 0
        # Every block takes its share of the common words, whose rows are the heavy ones.
        blocks = min(-(-(len(words) - 1) // BLOCK), MOST_BLOCKS)
        for first in range(blocks):
            block = np.arange(first, len(words) - 1, blocks)
            model = self.model_of([*cues, *words[block]])
            block = block[[word in model for word in words[block]]]
            searched += len(block)
            known = np.flatnonzero([len(block) and cue in model for cue in cues])
            for start in range(0, len(known), CUES_AT_A_TIME):
                rows = known[start : start + CUES_AT_A_TIME]
                to_block = model.distances([cues[row] for row in rows], list(words[block]), metric)
                distances = np.hstack([nearest_distances[rows], np.asarray(to_block, float)])
                word_ids = np.hstack([nearest_ids[rows], np.tile(block, (len(rows), 1))])
                distances[word_ids == cue_ids[rows, None]] = np.nan
                word_ids[np.isnan(distances)] = len(words) - 1
                order = _smallest(distances.round(12), word_ids, n)
                nearest_distances[rows] = np.take_along_axis(distances, order, 1)
                nearest_ids[rows] = np.take_along_axis(word_ids, order, 1)
        return Nearest(words[nearest_ids], nearest_distances, searched)


def _smallest(distances: Floats, word_ids: Numbers, n: int) -> Numbers:
    """The places of each row's `n` least distances, in order, with ties by id and NaN last."""
    last = np.partition(distances, n - 1)[:, n - 1 : n]
    within = ~(distances > last)
    places = np.argsort(~within, kind="stable")[:, : within.sum(axis=1).max()]
    keys = [np.take_along_axis(key, places, 1) for key in (word_ids, distances)]
    return np.take_along_axis(places, np.lexsort(keys)[:, :n], 1)


def _finished(model: Any, words: list[str]) -> Any:
    return model  # a function of the module, so that a result can be sent to another process
