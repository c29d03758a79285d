"""A corpus or sub-corpus as stretches of one layer of a store, with its own frequencies."""

from functools import cached_property
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, suggestion
from wslab._base.spelling import check_word, lower, spellings
from wslab.corpus.store.layer import Layer
from wslab.corpus.store.store import Store


class Spans(NamedTuple):
    """Rising, disjoint, half-open stretches, each taken `times` times."""

    starts: Numbers
    ends: Numbers
    times: Numbers

    def cut_at(self, marks: Numbers) -> "Spans":
        """The same stretches, split at the rising `marks`."""
        first = np.searchsorted(marks, self.starts, side="right")
        inside = np.maximum(np.searchsorted(marks, self.ends, side="left") - first, 0)
        span = np.repeat(np.arange(len(first)), inside + 1)
        opens = np.cumsum(inside + 1) - inside - 1
        mark = np.arange(len(span)) - opens[span] + first[span]
        starts = marks[np.clip(mark - 1, 0, len(marks) - 1)]
        ends = marks[np.minimum(mark, len(marks) - 1)]
        starts[opens], ends[opens + inside] = self.starts, self.ends
        return Spans(starts, ends, self.times[span])

    def pieces(self, marks: Numbers) -> tuple["Spans", Numbers]:
        """As `cut_at`, with the number of the mark at or before each piece."""
        pieces = self.cut_at(marks)
        return pieces, np.searchsorted(marks, pieces.starts, side="right") - 1

    def weighted(self, marks: Numbers, times: NDArray[np.integer] | NDArray[np.bool_]) -> "Spans":
        """Take what lies between `marks[i]` and `marks[i + 1]` `times[i]` times."""
        pieces, numbers = self.pieces(marks)
        total = pieces.times * times[numbers]
        return pieces._replace(times=total).taken(total > 0)

    def taken(self, which: Numbers | NDArray[np.bool_]) -> "Spans":
        """Some of the stretches, by a mask or by rising numbers."""
        starts, ends, total = (each[which] for each in self)
        # Neighbours merge, or windows would stop at a seam that is not in the text.
        opens = np.ones(len(starts), bool)
        opens[1:] = (starts[1:] != ends[:-1]) | (total[1:] != total[:-1])
        return Spans(starts[opens], ends[np.roll(opens, -1)], total[opens])

    def in_tokens(self, sentence_starts: Numbers) -> "Spans":
        """Stretches of sentences as stretches of a layer's tokens."""
        return Spans(sentence_starts[self.starts], sentence_starts[self.ends], self.times)

    def times_at(self, points: Numbers) -> Numbers:
        """How often each point is taken; 0 outside."""
        span = np.maximum(np.searchsorted(self.starts, points, side="right") - 1, 0)
        return self.times[span] * ((self.starts[span] <= points) & (points < self.ends[span]))

    def hold(self, starts: Numbers, ends: Numbers) -> NDArray[np.bool_]:
        """For each of some other stretches, whether it lies within one of these."""
        span = np.minimum(np.searchsorted(self.ends, ends), len(self.ends) - 1)
        return (self.starts[span] <= starts) & (ends <= self.ends[span])

    def size(self) -> int:
        return int((self.ends - self.starts) @ self.times)


class View:
    """What counting needs of a corpus.

    A resampled corpus has an `original`, whose vocabulary it keeps, so that its spaces have the
    same columns.
    """

    def __init__(
        self, store: Store, layer: Layer, selection: Spans | None, original: "View | None" = None
    ) -> None:
        self.store, self.layer, self.original = store, layer, original
        self.is_whole = selection is None
        self.selection = selection or Spans(
            np.array([0]), np.array([store.sentence_count]), np.array([1])
        )
        self.tokens = self.selection.in_tokens(layer.sentence_starts)
        self.size = self.tokens.size()

    @property
    def frequencies(self) -> Numbers:
        """By word id."""
        return self._of_whole if self.is_whole else self._of_part()

    @cached_property
    def _of_whole(self) -> Numbers:
        return np.diff(self.layer.offsets)

    @cached  # however small the part, this is as long as the vocabulary, so it obeys the budget
    def _of_part(self) -> Numbers:
        return tally(self.layer.words, *self.tokens, len(self.layer.alphabetical))

    @cached_property
    def ranking(self) -> Numbers:
        """The ids of the words that occur, commonest first, ties in alphabetical order."""
        if self.original:
            return self.original.ranking
        if self.is_whole:
            return np.arange(len(self.frequencies))
        present = self.layer.alphabetical[self.frequencies[self.layer.alphabetical] > 0]
        return present[np.argsort(-self.frequencies[present], kind="stable")].astype(np.int64)

    def at_least(self, count: int) -> Numbers:
        """The head of the ranking: the words seen `count` times or more."""
        if self.original:
            return self.original.at_least(count)
        return self.ranking[: np.count_nonzero(self.frequencies >= count)]

    def find(self, word: str) -> int | None:
        """The id of a word that occurs here: as written, in lower case, or with its commonest tag.

        Among lemmas, an inflected form stands for its usual lemma.
        """
        check_word(word)
        exact = self.layer.find(word)
        if exact is not None and self.frequencies[exact]:
            return exact
        language = self.store.tokenising.language
        forms = list(dict.fromkeys(spellings(word, language)))
        usual = self.layer.aliases.get(lower(word.strip(), language))
        if self.layer.tagged and "/" in word:
            lemma, _, tag = lower(word.strip(), language).rpartition("/")
            forms.append(f"{lemma}/{tag.upper()}")
            usual = self.layer.aliases.get(lemma, "").rpartition("/")[0] + "/" + tag.upper()
        elif self.layer.tagged and usual and self._is_mostly_inflected(forms[-1], usual):
            forms.insert(0, usual)
        frequencies = (self.original or self).frequencies
        for form in [*forms, usual] if usual else forms:
            word_id = max(self.layer.with_any_tag(form), key=frequencies.__getitem__, default=None)
            if word_id is not None and self.frequencies[word_id]:
                return word_id
        return None

    def _is_mostly_inflected(self, form: str, usual: str) -> bool:
        """A full parse now and then takes `teeth` for a name. That must not hide `tooth/NOUN`."""
        surface = self.layer.surface or self.store.layer
        written = None if surface is self.store.layer else surface.find(form)
        if written is None or usual.rpartition("/")[0] == form:
            return False
        as_lemma = sum(len(self.layer.occurrences(i)) for i in self.layer.with_any_tag(form))
        return 2 * as_lemma < len(surface.occurrences(written))

    def require(self, word: str) -> int:
        """As `find`, but an unknown word is an error."""
        word_id = self.find(word)
        if word_id is None:
            known = self.layer.vocabulary[self.ranking[:50_000]]
            hint = suggestion(word, known, "try another word or a larger corpus")
            raise WslabError(f"The word {word!r} is not in the corpus; {hint}")
        return word_id

    def occurrences(self, word: int) -> Numbers:
        """The word's positions, in rising order."""
        positions = self.layer.occurrences(word)
        return positions if self.is_whole else positions[self.tokens.times_at(positions) > 0]

    @cached
    def spans(self, boundary: str) -> Spans:
        """The stretches of tokens that a window may not leave."""
        starts = self.layer.sentence_starts
        if not self.is_whole:
            return self.selection.cut_at(self.store.starts(boundary)).in_tokens(starts)
        marks = starts if boundary == "sentence" else starts[self.store.starts(boundary)]
        return Spans(marks[:-1], marks[1:], np.ones(len(marks) - 1, np.int64))


@numba.njit(cache=True, nogil=True)
def tally(
    words: NDArray[np.int32], starts: Numbers, ends: Numbers, times: Numbers, types: int
) -> Numbers:
    """Each word's tokens in the spans, those of a span counted `times` times."""
    frequencies = np.zeros(types, np.int64)
    for span in range(len(starts)):
        for position in range(starts[span], ends[span]):
            frequencies[words[position]] += times[span]
    return frequencies
