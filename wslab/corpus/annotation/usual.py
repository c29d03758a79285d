"""Each word form's usual lemma and tag: from all the parses, or on the quick path from a sample.

Where the background sample has too few of a form that occurs three times or more, further
occurrences are tagged in short snippets, until each of the 15,000 commonest forms is tagged three
times, and each of the next 15,000 once. Any other form is its own lemma, with the tag `X`.
"""

from pathlib import Path

import numpy as np
import polars as pl

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab.corpus.annotation import parser
from wslab.corpus.annotation.parses import Parses, in_processes
from wslab.corpus.concordance import locate
from wslab.corpus.store.disk import write_table
from wslab.corpus.store.store import Store
from wslab.corpus.store.tokenising import normalise

BACKGROUND = 8_000  # sentences
# So many of the commonest forms are seen so many times at least. Rarer ones may go untagged.
SIGHTINGS = {15_000: 3, 30_000: 1}
LEAST_FREQUENCY = 3
REACH = 3  # words on each side of a form that is tagged by itself
UNTAGGED = "X"


@cached
def background(store: Store) -> Numbers:
    """The seeded sample of sentences that stands for the whole corpus."""
    size = min(BACKGROUND, store.sentence_count)
    return np.sort(np.random.default_rng(0).choice(store.sentence_count, size, replace=False))


def usual_forms(parses: Parses, full: bool) -> pl.DataFrame:
    """The table of form, lemma and tag, which is made on first use."""

    def make(path: Path) -> None:
        write_table(_commonest(_from_all(parses) if full else _from_sample(parses)), path)

    return parses.read(parses.made(f"{'full' if full else 'quick'}/forms.parquet", make))


def _commonest(tokens: pl.DataFrame) -> pl.DataFrame:
    """From rows of form, lemma, tag and n, each form's commonest; ties go by the alphabet."""
    totals = tokens.group_by("form", "lemma", "tag").agg(pl.col("n").sum())
    ranked = totals.sort("n", "lemma", "tag", descending=[True, False, False])
    return ranked.unique("form", keep="first").drop("n")


def _tallied(tokens: pl.DataFrame) -> pl.DataFrame:
    forms = tokens.with_columns(normalise(tokens["form"]))
    return forms.group_by("form", "lemma", "tag").agg(n=pl.len().cast(pl.Int64))


def _from_all(parses: Parses) -> pl.DataFrame:
    tallies: list[pl.DataFrame] = []
    for _, tokens in parses.each_chunk():
        tallies.append(_tallied(tokens))
        if len(tallies) == 200:
            tallies = [pl.concat(tallies).group_by("form", "lemma", "tag").sum()]
    return pl.concat(tallies)


def _from_sample(parses: Parses) -> pl.DataFrame:
    """Tallies of the forms in the background sample, and of all common ones."""
    layer = parses.store.layer
    tallies = _tallied(parses.of(background(parses.store)))
    sightings = dict(tallies.group_by("form").agg(pl.col("n").sum()).iter_rows())
    frequencies, random = np.diff(layer.offsets), np.random.default_rng(0)
    drawn = [np.zeros(0, np.int64)]
    for word in np.flatnonzero(frequencies[: max(SIGHTINGS)] >= LEAST_FREQUENCY):
        wanted = max(n for commonest, n in SIGHTINGS.items() if word < commonest)
        wanted = min(wanted, frequencies[word])
        if (lacking := wanted - sightings.get(layer.vocabulary[word], 0)) > 0:
            drawn.append(layer.offsets[word] + random.choice(frequencies[word], lacking, False))
    positions = np.sort(layer.positions[np.concatenate(drawn)].astype(np.int64))
    jobs = [
        (parses.store.folder, parses.model, positions[first : first + 2_000])
        for first in range(0, len(positions), 2_000)
    ]
    rarer_tallies = in_processes(_tag_occurrences, jobs, "Tagging rarer words")
    return pl.concat([tallies, *map(parses.corrected, rarer_tallies)])


def _tag_occurrences(folder: Path, model: str, positions: Numbers) -> pl.DataFrame:
    store = Store(folder)
    layer = store.layer
    sentences = layer.sentence_of(positions)
    snippets = []
    for position, number, text in zip(
        positions, sentences, store.sentences(sentences), strict=True
    ):
        start, end = layer.sentence_starts[number : number + 2]
        words = layer.vocabulary[layer.words[start : min(end, position + REACH + 1)]].tolist()
        text, places = locate(" ".join(text.split()), words)
        left = places[max(0, position - start - REACH)][0]
        right = len(text) if end <= position + REACH + 1 else places[-1][1]
        snippets.append((text[left:right], places[position - start][0] - left))
    tagged = pl.DataFrame(parser.tag_at(model, snippets), ["lemma", "tag"], orient="row")
    forms = pl.Series("form", layer.vocabulary[layer.words[positions]].tolist())
    # In a snippet the tagger takes many a rare noun for a name, even in lower case.
    is_lower_case = pl.Series([text[place].islower() for text, place in snippets])
    tags = pl.when(is_lower_case & (tagged["tag"] == "PROPN")).then(pl.lit("NOUN")).otherwise("tag")
    lemmas = normalise(tagged["lemma"], language=store.tokenising.language)
    return _tallied(tagged.with_columns(forms, lemmas, tag=tags))
