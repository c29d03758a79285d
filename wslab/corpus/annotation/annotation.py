"""A store's annotation by one model: full where that exists, and otherwise quick."""

import numpy as np
import pandas as pd

from wslab.corpus.annotation import layers, usual
from wslab.corpus.annotation.parses import Parses
from wslab.corpus.store.language import ENGLISH, parser_for, require_english
from wslab.corpus.store.layer import Layer
from wslab.corpus.store.store import Store

SENTENCES_PER_WORD = 200  # that the quick path parses for a target
COMMONEST = 5_000  # words that tell the language


class Annotation:
    """Get one from `annotation_of`.

    Attributes
    ----------
    name : str
        Tells annotations apart, in cache keys.
    description : str
        What a result says about it.
    """

    def __init__(self, parses: Parses, full: bool) -> None:
        self.parses, self.full = parses, full
        self.name = f"{'full' if full else 'quick'}-{parses.edition}"
        how = "every sentence parsed" if full else "each form's usual lemma and tag in a sample"
        self.description = f"{'full' if full else 'quick'} ({how}, by {parses.edition})"
        if parses.is_given:
            self.description = "full (from the corpus's own files)"
        self._layers: dict[str, Layer] = {}

    def layer(self, unit: str) -> Layer:
        if unit not in self._layers:
            self._layers[unit] = layers.unit_layer(self.parses, unit, self.full)
        return self._layers[unit]


def parses_of(store: Store, model: str | None) -> Parses:
    """The store's parses, unless nobody chose the parser and it does not fit."""
    language = store.tokenising.language
    if model is None and language != ENGLISH and not store.about.get("annotated"):
        model = parser_for(language)
    parses = Parses(store, model)
    if model is None and not parses.is_given:
        counts = np.diff(store.layer.offsets[: COMMONEST + 1])
        words = pd.Index(store.layer.vocabulary[:COMMONEST], object)
        require_english(store.about["name"], pd.Series(counts, words))
    return parses


def annotation_of(store: Store, model: str | None) -> Annotation:
    """The best annotation there is. A corpus no larger than the sample is parsed whole."""
    annotation: Annotation | None = store.annotations.get(model)
    parses = annotation.parses if annotation else parses_of(store, model)
    if store.sentence_count <= usual.BACKGROUND and not parses.is_full:
        parses.complete()
    if annotation is None or annotation.full != parses.is_full:
        annotation = store.annotations[model] = Annotation(parses, parses.is_full)
    return annotation
