"""Layers whose words are lemmas, or lemmas with their tags."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from wslab.corpus.annotation import parser, usual
from wslab.corpus.annotation.parses import Parses
from wslab.corpus.store.checksums import write_table
from wslab.corpus.store.layer import Layer, Piece, link
from wslab.corpus.store.tokeniser import normalise

UNITS = {
    "lemma": pl.col("lemma"),
    "lemma/tag": pl.concat_str("lemma", "tag", separator="/"),
}
IS_A_WORD = pl.col("form").str.contains(r"[\p{L}\p{Nd}]")
SENTENCES_IN_A_PIECE = 200_000


def unit_layer(parses: Parses, unit: str, full: bool) -> Layer:
    """The layer of a unit, which is built on first use."""
    name = f"{'full' if full else 'quick'}/{parser.CORRECTIONS}-{unit.replace('/', '-')}"
    forms, sentences = usual_forms(parses, full), parses.store.sentence_count
    if full:
        surface = Layer(
            _built(parses, "full/form", _parsed_pieces(parses, pl.col("form"))), sentences
        )
        pieces = _parsed_pieces(parses, UNITS[unit])
    else:
        surface = parses.store.layer
        pieces = _mapped_pieces(surface, forms, UNITS[unit], parses.store.tokenising.language)
    aliases = dict(forms.select("form", UNITS[unit]).iter_rows())
    return Layer(_built(parses, name, pieces), sentences, surface, aliases, unit == "lemma/tag")


def usual_forms(parses: Parses, full: bool) -> pl.DataFrame:
    """Each form's usual lemma and tag."""

    def make(path: Path) -> None:
        write_table(_from_all(parses) if full else usual.from_sample(parses), path)

    return parses.read(_made(parses, "forms", f"{'full' if full else 'quick'}/forms.parquet", make))


def _made(parses: Parses, lock: str, name: str, make: Callable[[Path], None]) -> Path:
    """A file or folder of the annotation, which one process makes while any others wait."""
    if path := parses.find(name):
        return path
    with parses.adding(lock) as folder:
        path = folder / name
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            make(path)
    return path


def _from_all(parses: Parses) -> pl.DataFrame:
    tallies: list[pl.DataFrame] = []
    for _, tokens in parses.each_chunk():
        tallies.append(usual.tallied(tokens))
        if len(tallies) == 200:
            tallies = [pl.concat(tallies).group_by("form", "lemma", "tag").sum()]
    return usual.usual(pl.concat(tallies))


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

    return _made(parses, "layers", name, make)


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
