"""A store's annotation by one model: full where that exists, and otherwise quick."""

from wslab.corpus.annotation import layers, usual
from wslab.corpus.annotation.parses import Parses
from wslab.corpus.layer import Layer
from wslab.corpus.store import Store

SENTENCES_PER_WORD = 200  # that the quick path parses for a target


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


def annotation_of(store: Store, model: str | None) -> Annotation:
    """The best annotation there is. A corpus no larger than the sample is parsed whole."""
    annotation: Annotation | None = store.annotations.get(model)
    parses = annotation.parses if annotation else Parses(store, model)
    if store.sentence_count <= usual.BACKGROUND and not parses.is_full:
        parses.complete()
    if annotation is None or annotation.full != parses.is_full:
        annotation = store.annotations[model] = Annotation(parses, parses.is_full)
    return annotation
