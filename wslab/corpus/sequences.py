"""Finding a text of one word or several, cut as the corpus was. A `*` stands for any letters."""

import numpy as np
import polars as pl

from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError
from wslab._base.spelling import lower, normal
from wslab.corpus.tokeniser import split_sentences
from wslab.corpus.view import View


def find(view: View, text: str) -> tuple[Numbers, int]:
    """The positions at which the text starts, and its number of words."""
    if (word := view.find(text)) is not None:
        return view.occurrences(word), 1
    # Words such as owl/NOUN or ice-cream stay whole where the corpus has them so.
    slots = [ids_of(view, word) for word in text.split()]
    if (view.store.tokenising.phrases or not all(map(len, slots))) and "*" not in text:
        slots = [ids_of(view, word) for word in view.store.tokenising.cut(text)]
    starts = runs(view, slots)
    if len(starts):  # the last word of one sentence and the first of the next are no phrase
        sentences, _ = split_sentences(pl.Series([text.strip()]), view.store.tokenising.language)
        spans = view.spans("sentence" if len(sentences) == 1 else "document")
        starts = starts[spans.hold(starts, starts + len(slots))]
    return starts, len(slots)


def require(view: View, text: str) -> tuple[Numbers, int]:
    """As `find`, but a text that does not occur is an error."""
    positions, length = find(view, text)
    if not len(positions):
        if "*" in text:
            raise WslabError(f"Nothing in the corpus matches {text!r}; try a shorter pattern.")
        view.require(text)
    return positions, length


def ids_of(view: View, word: str) -> Numbers:
    """The words that can fill one place."""
    if (exact := view.find(word)) is not None or "*" not in word:
        return np.array([] if exact is None else [exact], np.int64)
    layer, spelt = view.layer, normal(word) if view.store.tokenising.keep_case else lower(word)
    head, *rest = spelt.split("*")
    ids = layer.beginning_with(head).astype(np.int64)
    words = pl.Series(layer.vocabulary[ids].tolist(), dtype=pl.String)
    pattern = ".*".join(map(pl.escape_regex, [head, *rest]))
    if layer.tagged:
        words = words.str.to_lowercase() if "/" in word else words.str.replace("/[^/]*$", "")
    return ids[words.str.contains(f"^{pattern}$").to_numpy()]


def runs(view: View, slots: list[Numbers]) -> Numbers:
    """The positions at which such words start in a row, whatever boundary lies between."""
    if not slots or not all(map(len, slots)):
        return np.zeros(0, np.int64)
    tokens = view.layer.words
    rarest = int(np.argmax([ids.min() for ids in slots]))  # ids count from the commonest word
    starts = np.sort(np.concatenate([view.occurrences(i) for i in slots[rarest]])) - rarest
    starts = starts[(starts >= 0) & (starts + len(slots) <= len(tokens))]
    for n, ids in enumerate(slots):
        found = tokens[starts + n]
        starts = starts[found == ids[0] if len(ids) == 1 else np.isin(found, ids)]
    return starts
