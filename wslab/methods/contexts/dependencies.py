"""Contexts as the words that a parse links to the target, each with its relation."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, check_name, warn
from wslab._base.settings import YES_OR_NO
from wslab.corpus import concordance
from wslab.corpus.annotation import triples, usual
from wslab.corpus.annotation.annotation import Annotation
from wslab.corpus.annotation.usual import usual_forms
from wslab.corpus.corpus import Corpus
from wslab.corpus.store.layer import Layer
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.methods.contexts import parsed_samples
from wslab.weighting import Marginals

SAMPLES = ("word", "background")
MOST_SENTENCES = 60_000  # that one count may ask the quick path to parse
# What the quick path keeps at most, as any word might stand in any relation.
MOST_WORDS, MOST_CONTEXTS = 100_000, 1_000_000
PRIOR_SIGHTINGS = 5  # a word seen so often in the sample counts as much as its tag's habits
# Names that are no slip even where a small corpus lacks them. Others must occur in the parses.
COMMON = ("nsubj", "obj", "dobj", "amod", "advmod", "conj", "compound", "nmod", "appos", "det")
# Other schemes' names for those of Universal Dependencies: the parsed ukWaC's, and TIGER's.
FOREIGN = {"SBJ": "nsubj", "OBJ": "obj", "NMOD": "nmod", "ADV": "advmod", "COORD": "conj"}
FOREIGN |= {"APPO": "appos", "sb": "nsubj", "oa": "obj", "cj": "conj", "app": "appos"}
SYNONYMS = {"dobj": "obj", **FOREIGN}  # spaCy's English models have dobj
CHOICES = {
    "all": None,
    "subjects and objects": ("nsubj", "obj"),
    "subjects": ("nsubj",),
    "objects": ("obj",),
    "adjectives": ("amod",),
    "compounds": ("compound",),
    "coordination": ("conj",),
}


@dataclass(frozen=True, repr=False)
class Dependencies(Context):
    """Dependency triples: in *eat red apples*, `apple` has `amod:red` and `dobj-of:eat`.

    Both words are in the unit that is counted, so give `unit="lemma"` for lemmas. Without full
    annotation, a row holds the counts of a sample of its word's sentences.

    Parameters
    ----------
    relations
        The parser's names of the relations to count; by default all. A name covers its subtypes
        (`nsubj:pass`), and `obj` and `dobj` stand for each other, as do `nsubj` and ukWaC's `SBJ`.
    inverses
        Whether a word's head is a context too, besides its dependents.
    sample
        Without full annotation, where rows come from: each `word`'s own sample, or the
        `background` sample, which gives thin rows for any number of words with no more parsing.

    Examples
    --------
    >>> import wslab as ws
    >>> ws.Dependencies(["obj", "amod"], inverses=False)
    ws.Dependencies(relations=('amod', 'obj'), inverses=False)

    Counting needs a parser, or a corpus in CoNLL-U:

    >>> toy = ws.Corpus.from_texts(["We eat red apples."])
    >>> counts = ws.count(toy, ws.Dependencies(), ["apples"])  # doctest: +SKIP
    >>> sorted(counts.top_contexts("apples")["context"])  # doctest: +SKIP
    ['amod:red', 'dobj-of:eat']
    """

    relations: Iterable[str] | None = field(default=None, metadata={"bare": False})
    _: KW_ONLY
    inverses: bool = True
    sample: str = "word"

    reads_parses = True

    def __post_init__(self) -> None:
        check_name(self.sample, SAMPLES, "sample")
        if self.inverses not in (True, False):
            raise WslabError(f"inverses must be True or False, not {self.inverses!r}.")
        if (given := self.relations) is not None:
            given = given.replace(",", " ").split() if isinstance(given, str) else given
            names = list(given) if isinstance(given, Iterable) else []
            if not names or not all(isinstance(name, str) for name in names):
                raise WslabError(
                    f"{self.relations!r:.60} names no relations; give some like "
                    "['nsubj', 'amod'], or None for all."
                )
            self.set_fields(relations=tuple(sorted(set(names))))

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"relations": CHOICES, "inverses": YES_OR_NO}

    def provenance(self, corpus: Corpus) -> dict[str, object]:
        annotation = corpus.annotation
        source = parsed_samples.description() if self.sample == "word" else "the background sample"
        sampled = "" if annotation.full else f"; triples from {source}"
        return corpus.record() | {"annotation": annotation.description + sampled}

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view = corpus.view
        annotation, whole = corpus.annotation, corpus.original or corpus
        if annotation.parses.is_given and not corpus.store.about.get("parsed", True):
            raise WslabError(
                f"The files of {corpus.name} have no dependencies; to parse their text, load them "
                "with a spaCy model, as in parser='en_core_web_sm'."
            )
        columns, labels = _columns(self._kind(), whole, annotation, cuts._replace(cutoff=0))
        arcs = _triples(self, whole, annotation, tuple(rows.tolist()))
        times = view.selection.times_at(arcs["sentence"].to_numpy())
        cells = arcs.select("row", "relation", "other", times=times).filter(times > 0)
        cells = cells.join(columns, ["relation", "other"])
        places = cells["row"].to_numpy(), cells["column"].to_numpy().astype(np.int32)
        matrix = sparse.csr_array((cells["times"].to_numpy(), places), (len(rows), len(labels)))
        cuts.drop_small_cells(matrix)

        if annotation.full:
            corpus_totals = _totals(self._kind(), corpus, annotation)
            joined = columns.join(
                corpus_totals, ["relation", "other"], "left", maintain_order="left"
            )
            totals = joined["total"].fill_null(0).to_numpy()
            total = float(corpus_totals["total"].sum())
        else:
            frequencies = np.maximum(view.frequencies[columns["other"].to_numpy()], 1)
            totals = columns["rate"].to_numpy() * frequencies
            total = _rates(self._kind(), whole.view.layer, whole.unit, annotation).total(view)
        row_totals = np.bincount(arcs["row"].to_numpy(), times, len(rows)).astype(float)
        return Counts(matrix, labels, Marginals(row_totals, totals.astype(float), total))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        annotation = corpus.annotation
        arcs = _triples(self, corpus.original or corpus, annotation, (int(word),))
        arcs = arcs.filter(pl.col("other") >= 0)
        arcs = arcs.filter(_labels(arcs, _parsed(corpus, annotation)) == column)
        arcs = arcs.filter(corpus.view.selection.times_at(arcs["sentence"].to_numpy()) > 0)
        places = arcs.select("sentence", "at", "other_at").sort(pl.all()).to_numpy()
        return concordance.parsed_lines(corpus.view.store, annotation.parses.of, places, n)

    def _kind(self) -> "Dependencies":
        """The settings that the columns and their totals depend on."""
        return Dependencies(self.relations, inverses=self.inverses)

    def chosen(self, arcs: pl.DataFrame) -> pl.DataFrame:
        """The triples of the arcs that are counted, from the head and perhaps the dependent."""
        if self.relations is not None:
            parsed = list(arcs["relation"].unique())
            names = [name for wanted in self.relations for name in _covered(wanted, parsed)]
            arcs = arcs.filter(pl.col("relation").is_in(names))
        return pl.concat([arcs, triples.inverted(arcs)]) if self.inverses else arcs

    def checked(self, arcs: pl.DataFrame) -> pl.DataFrame:
        """As `chosen`, for arcs that show which relations there are."""
        parsed = sorted(arcs["relation"].unique())
        known = dict.fromkeys([*parsed, *(name.partition(":")[0] for name in parsed), *COMMON])
        for name in self.relations or ():
            check_name(name, known, "relation")
        if absent := [name for name in self.relations or () if not _covered(name, parsed)]:
            message = (
                f"The parses have no relation {' or '.join(absent)}; those that occur are "
                f"{', '.join(parsed) or 'none'}."
            )
            if tuple(absent) == self.relations:
                raise WslabError(message)
            if FOREIGN.keys() & parsed:  # the scheme lacks the name, however large the corpus
                warn(message)
        return self.chosen(arcs)


def _covered(wanted: str, parsed: list[str]) -> list[str]:
    """The relations that a name stands for."""
    wanted = SYNONYMS.get(wanted, wanted)
    return [
        name
        for name in parsed
        if wanted in (SYNONYMS.get(part, part) for part in (name, name.partition(":")[0]))
    ]


@cached
def _parsed(corpus: Corpus, annotation: Annotation) -> View:
    """The view that has the parser's tokens: `does` and `n't`, where a corpus has `doesn't`."""
    if corpus.unit != "word" or not annotation.full:
        return corpus.view
    forms = annotation.layer("lemma").surface
    assert forms is not None
    return View(corpus.store, forms, corpus.selection)


def _labels(contexts: pl.DataFrame, view: View) -> pl.Series:
    words = pl.Series(view.layer.vocabulary[contexts["other"].to_numpy()].tolist(), dtype=pl.String)
    return contexts["relation"].cast(pl.String) + ":" + words


@cached
def _triples(
    context: Dependencies, corpus: Corpus, annotation: Annotation, rows: tuple[int, ...]
) -> pl.DataFrame:
    """The triples of each `row`'s word. Resamples reweigh them, and so parse nothing."""
    layer = _parsed(corpus, annotation).layer
    words = {row: corpus.view.layer.vocabulary[i] for row, i in enumerate(rows) if i >= 0}
    ids = triples.ids_of(layer)
    targets = pl.DataFrame(
        [(row, ids[word]) for row, word in words.items() if word in ids],
        {"row": pl.Int32, "word": pl.Int32},
        orient="row",
    )
    if annotation.full:
        arcs = triples.all_arcs(annotation, layer, corpus.unit)
        wanted = targets["word"].implode()
        arcs = arcs.filter(pl.col("word").is_in(wanted) | pl.col("other").is_in(wanted))
        return context.chosen(arcs).join(targets, "word")
    if context.sample == "background":
        return context.chosen(_background(layer, corpus.unit, annotation)).join(targets, "word")
    drawn = _samples(corpus, words)
    arcs = _arcs_of(
        drawn["sentence"].unique().sort().to_numpy().tobytes(), layer, corpus.unit, annotation
    )
    return context.chosen(arcs).join(targets, "word").join(drawn, ["row", "sentence"], "semi")


def _samples(corpus: Corpus, words: dict[int, str]) -> pl.DataFrame:
    """The sentences of each row."""
    usual_lemma = corpus.by("lemma").view.layer.aliases if corpus.unit == "word" else {}
    parts, needed = [pl.DataFrame(schema={"row": pl.Int32, "sentence": pl.Int64})], set()
    for row, word in words.items():
        lemma = word.rpartition("/")[0] if corpus.unit == "lemma/tag" else word
        sentences = parsed_samples.sentences_of(corpus, usual_lemma.get(word, lemma))
        needed.update(sentences.tolist())
        if len(needed) > MOST_SENTENCES:
            raise WslabError(
                f"The rows of {len(words):,} words need over {MOST_SENTENCES:,} parsed sentences; "
                "name fewer targets, give sample='background', or run wslab annotate first."
            )
        parts.append(
            pl.DataFrame({"row": np.full(len(sentences), row, np.int32), "sentence": sentences})
        )
    return pl.concat(parts)


@cached  # so that another choice of relations reads no parses
def _arcs_of(sentences: bytes, layer: Layer, unit: str, annotation: Annotation) -> pl.DataFrame:
    tokens = annotation.parses.of(np.frombuffer(sentences, np.int64))
    return triples.arcs(tokens, layer, unit, full=False)


def _background(layer: Layer, unit: str, annotation: Annotation) -> pl.DataFrame:
    return _arcs_of(usual.background(annotation.parses.store).tobytes(), layer, unit, annotation)


class Rates(NamedTuple):
    """How many contexts of each relation a token of each word provides, on average.

    A word's own rate in the background sample is drawn towards that of all words with its usual
    tag, which is add-one smoothed. So no rate is 0, and a rare verb still has a likely object.
    """

    relations: pl.Series
    rates: NDArray[np.float32]  # the commonest words, by relation

    @classmethod
    def of(cls, arcs: pl.DataFrame, tokens: Numbers, tags: Numbers) -> "Rates":
        """From the sample's triples and its words' ids, and the code of each word's usual tag."""
        names = sorted(arcs["relation"].unique())
        known = arcs.filter(pl.col("other").is_between(0, len(tags) - 1))
        relations = known["relation"].cast(pl.String).cast(pl.Enum(names)).to_physical().to_numpy()
        counts = np.zeros((len(tags), len(names)), np.float32)
        np.add.at(counts, (known["other"].to_numpy(), relations), 1)
        sightings = np.bincount(tokens[tokens < len(tags)], minlength=len(tags))
        of_tag = np.ones((tags.max() + 1, len(names)))
        np.add.at(of_tag, (tags[known["other"].to_numpy()], relations), 1)
        of_tag /= np.bincount(tags, sightings)[:, None] + len(names)
        counts += (PRIOR_SIGHTINGS * of_tag).astype(np.float32)[tags]
        counts /= (sightings + PRIOR_SIGHTINGS)[:, None]
        return cls(pl.Series(names, dtype=pl.Categorical), counts)

    def commonest(self, view: View, words: Numbers, n: int) -> pl.DataFrame:
        """The likeliest `n` contexts of these words, and any that tie with the last."""
        words = words[words < len(self.rates)]
        totals = self.rates[words] * view.frequencies[words, None]
        least = np.partition(totals, -n, axis=None)[-n] if n < totals.size else 0
        word, relation = np.nonzero(totals >= least)
        table = {
            "relation": self.relations.gather(relation),
            "other": words[word].astype(np.int32),
            "total": totals[word, relation],
            "rate": self.rates[words[word], relation],
        }
        return pl.DataFrame(table)

    def total(self, view: View) -> float:
        """The estimated number of all triples; the rarest words take the others' mean rate."""
        frequencies = view.frequencies[: len(self.rates)]
        return (
            float(self.rates.sum(axis=1) @ frequencies) * view.size / (int(frequencies.sum()) or 1)
        )


@cached
def _rates(context: Dependencies, layer: Layer, unit: str, annotation: Annotation) -> Rates:
    arcs = context.checked(_background(layer, unit, annotation))
    return Rates.of(arcs, *_tokens_and_tags(layer, unit, annotation))


@cached
def _tokens_and_tags(layer: Layer, unit: str, annotation: Annotation) -> tuple[Numbers, Numbers]:
    """The background sample's words, and a code for the usual tag of each common word."""
    words = pl.Series(layer.vocabulary[:MOST_WORDS].tolist())
    if unit == "lemma/tag":
        tags = words.str.split("/").list.last()
    else:
        key = "form" if unit == "word" else "lemma"
        # A lemma takes the tag of the form that is spelt like it, where there is one.
        forms = usual_forms(annotation.parses, full=False)
        forms = forms.sort(pl.col("form") != pl.col("lemma"), "form").unique(key, keep="first")
        tags = words.replace_strict(forms[key], forms["tag"], default=usual.UNTAGGED)
    starts = layer.sentence_starts
    sentences = usual.background(annotation.parses.store)
    tokens = np.concatenate([layer.words[starts[s] : starts[s + 1]] for s in sentences])
    return tokens, tags.rank("dense").to_numpy().astype(np.int64) - 1


@cached
def _totals(context: Dependencies, corpus: Corpus, annotation: Annotation) -> pl.DataFrame:
    """The `total` of each `relation` and `other` word in the corpus's sentences."""
    view = _parsed(corpus, annotation)
    arcs = context.checked(triples.all_arcs(annotation, view.layer, corpus.unit))
    times = view.selection.times_at(arcs["sentence"].to_numpy())
    totals = arcs.select("relation", "other", total=times).filter(pl.col("total") > 0)
    return totals.group_by("relation", "other").sum()


@cached
def _columns(
    context: Dependencies, corpus: Corpus, annotation: Annotation, cuts: Cuts
) -> tuple[pl.DataFrame, pd.Index]:
    """The `relation` and `other` word of each `column`, commonest first, and their labels."""
    view = _parsed(corpus, annotation)
    words, dims = kept_words(view, cuts.min_count, cuts.stop_words), cuts.dims
    if annotation.full:
        table = _totals(context, corpus, annotation)
        table = table.filter(np.isin(table["other"].to_numpy(), words))
    else:
        dims = min(dims or MOST_CONTEXTS, MOST_CONTEXTS)
        table = _rates(context, view.layer, corpus.unit, annotation).commonest(view, words, dims)
    table = table.with_columns(label=_labels(table, view))
    table = table.sort("total", "label", descending=[True, False])[:dims]
    labels = pd.Index(table["label"].to_numpy(), dtype=object)
    return table.drop("total", "label").with_row_index("column"), labels
