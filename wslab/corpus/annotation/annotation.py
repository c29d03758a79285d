"""A store's layers of lemmas by one model: from the full parse if it exists, or else quick."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from wslab.corpus.annotation import parser, usual
from wslab.corpus.annotation.parses import Parses
from wslab.corpus.store.index import Piece, link
from wslab.corpus.store.language import ENGLISH, parser_for, require_english
from wslab.corpus.store.layer import Layer
from wslab.corpus.store.store import Store
from wslab.corpus.store.tokenising import normalise

UNITS = {
    "lemma": pl.col("lemma"),
    "lemma/tag": pl.concat_str("lemma", "tag", separator="/"),
}
IS_A_WORD = pl.col("form").str.contains(r"[\p{L}\p{Nd}]")
SENTENCES_IN_A_PIECE = 200_000
SENTENCES_PER_WORD = 200  # that the quick path parses for a target
COMMONEST = 5_000  # words that tell the language


class Annotation:
    """Get one from `annotation_of`.

    Its `name` tells apart all that a score can owe to it, and `description` is what a result says.
    """

    def __init__(self, parses: Parses, full: bool) -> None:
        self.parses, self.full = parses, full
        self._path = "full" if full else "quick"
        self.name = f"{self._path}-{parses.edition}-{parser.CORRECTIONS}"
        how = "every sentence parsed" if full else "each form's usual lemma and tag in a sample"
        how = "from the corpus's own files" if parses.is_given else f"{how}, by {parses.edition}"
        self.description = f"{self._path} ({how})"
        self._layers: dict[str, Layer] = {}

    def layer(self, unit: str) -> Layer:
        """The layer of a unit, which is built on first use."""
        if unit in self._layers:
            return self._layers[unit]
        parses, store, label = self.parses, self.parses.store, UNITS[unit]
        forms = usual.usual_forms(parses, self.full)
        if self.full:
            words = _built(parses, "full/form", _parsed_pieces(parses, pl.col("form")))
            surface, pieces = Layer(words, store.sentence_count), _parsed_pieces(parses, label)
        else:
            surface = store.layer
            pieces = _mapped_pieces(surface, forms, label, store.tokenising.language)
        name = f"{self._path}/{parser.CORRECTIONS}-{unit.replace('/', '-')}"
        folder, aliases = _built(parses, name, pieces), dict(forms.select("form", label).rows())
        layer = Layer(folder, store.sentence_count, surface, aliases, unit == "lemma/tag")
        return self._layers.setdefault(unit, layer)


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


def _built(parses: Parses, name: str, pieces: Iterator[Piece]) -> Path:
    """Link a layer unless it exists, in which case no piece is computed."""

    def make(folder: Path) -> None:
        partial = folder.with_name(folder.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        piece_folders = []
        for number, piece in enumerate(pieces):
            piece_folders.append(partial / str(number))
            piece.write(piece_folders[-1])
        link(piece_folders, partial / "layer")
        (partial / "layer").rename(folder)
        shutil.rmtree(partial)

    return parses.made(name, make)


def _parsed_pieces(parses: Parses, label: pl.Expr) -> Iterator[Piece]:
    for numbers, tokens in parses.each_chunk():
        words = tokens.filter(IS_A_WORD)
        words = words.with_columns(normalise(words["form"]))
        lengths = np.bincount(words["sentence"].to_numpy() - numbers.start, minlength=len(numbers))
        yield Piece.of(words.select(label.implode()).to_series())._replace(lengths=lengths)


def _mapped_pieces(
    layer: Layer, forms: pl.DataFrame, label: pl.Expr, language: str
) -> Iterator[Piece]:
    """The word layer, with every form replaced by its usual unit."""
    table = pl.DataFrame({"form": normalise(pl.Series(layer.vocabulary.tolist()), False, language)})
    table = table.join(forms, "form", "left", maintain_order="left").with_columns(
        pl.col("lemma").fill_null(pl.col("form")), pl.col("tag").fill_null(usual.UNTAGGED)
    )
    is_phrase = pl.col("form").str.contains(" ")  # the tagger saw only its first word
    table = table.with_columns(lemma=pl.when(is_phrase).then("form").otherwise("lemma"))
    labels = table.select(label).to_series()
    for first in range(0, len(layer.sentence_starts) - 1, SENTENCES_IN_A_PIECE):
        starts = layer.sentence_starts[first : first + SENTENCES_IN_A_PIECE + 1]
        words = layer.words[starts[0] : starts[-1]]
        present = np.bincount(words, minlength=len(labels)) > 0
        ids = (np.cumsum(present) - 1).astype(np.uint32)[words]
        yield Piece(labels.filter(present), ids, np.diff(starts))
