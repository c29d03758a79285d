"""The words among which a task looks for neighbours, searched a block at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wslab._base.arrays import Floats
from wslab._base.errors import WslabError
from wslab._base.spelling import as_words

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
        cue_labels = np.array([self.label(cue) for cue in cues], object)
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
                distances[words[word_ids] == cue_labels[rows, None]] = np.nan
                word_ids[np.isnan(distances)] = len(words) - 1
                order = np.lexsort((word_ids, distances.round(12)))[:, :n]
                nearest_distances[rows] = np.take_along_axis(distances, order, 1)
                nearest_ids[rows] = np.take_along_axis(word_ids, order, 1)
        return Nearest(words[nearest_ids], nearest_distances, searched)


def _finished(model: Any, words: list[str]) -> Any:
    return model
