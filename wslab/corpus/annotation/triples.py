"""Dependency triples, as the word ids of a layer."""

import numpy as np
import polars as pl

from wslab._base.cache import cached
from wslab.corpus.annotation.annotation import IS_A_WORD, UNITS, Annotation
from wslab.corpus.store.layer import Layer
from wslab.corpus.store.tokenising import normalise

INVERSE = "-of"


def arcs(tokens: pl.DataFrame, layer: Layer, unit: str, *, full: bool) -> pl.DataFrame:
    """A row for each link between two words: `word` is the head, and `other` its dependent.

    `at` and `other_at` are their places in the `sentence`. A word is what the layer has in
    that place: its own lemma if the annotation is `full`, and otherwise its form's usual one. The
    id of a word that the layer lacks is -1.
    """
    ids = ids_of(layer)
    tokens = tokens.with_columns(normalise(tokens["form"]))
    labels = tokens.select(UNITS.get(unit, pl.col("form"))).to_series()
    aliases = {} if full else layer.aliases
    word_ids = (
        ids.get(aliases.get(form, label), -1)
        for label, form in zip(labels.to_list(), tokens["form"].to_list(), strict=True)
    )
    words = np.fromiter(word_ids, np.int32, len(tokens))
    sentences, heads = tokens["sentence"].to_numpy(), tokens["head"].to_numpy()
    firsts = np.searchsorted(sentences, sentences)
    places = (np.arange(len(tokens)) - firsts).astype(np.int32)
    is_a_word = tokens.select(IS_A_WORD).to_series().to_numpy()
    table = {
        "sentence": sentences,
        "word": words[firsts + heads],
        "relation": tokens["relation"].cast(pl.Categorical),
        "other": words,
        "at": heads,
        "other_at": places,
    }
    return pl.DataFrame(table).filter(is_a_word & is_a_word[firsts + heads] & (heads != places))


@cached
def all_arcs(annotation: Annotation, layer: Layer, unit: str) -> pl.DataFrame:
    """The arcs of a full annotation."""
    chunks = annotation.parses.each_chunk()
    return pl.concat(arcs(tokens, layer, unit, full=True) for _, tokens in chunks)


def inverted(arcs: pl.DataFrame) -> pl.DataFrame:
    """The arcs as their dependents see them: the object of `eat` has `dobj-of` and `eat`."""
    names = {name: name + INVERSE for name in arcs["relation"].unique()}
    relation = pl.col("relation").cast(pl.String).replace(names).cast(pl.Categorical)
    return arcs.with_columns(word="other", other="word", at="other_at", other_at="at").with_columns(
        relation
    )


@cached
def ids_of(layer: Layer) -> dict[str, int]:
    return {word: i for i, word in enumerate(layer.vocabulary)}
