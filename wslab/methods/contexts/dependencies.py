"""Contexts as the words that a parse links to the target, each with its relation."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from numpy.typing import NDArray

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, check_name, warn
from wslab._base.settings import YES_OR_NO
from wslab._base.spelling import as_words
from wslab.corpus import concordance
from wslab.corpus.annotation import triples, usual
from wslab.corpus.annotation.annotation import Annotation
from wslab.corpus.annotation.usual import usual_forms
from wslab.corpus.corpus import Corpus
from wslab.corpus.store.layer import Layer
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.methods.contexts import cells, parsed_samples
from wslab.weighting import Marginals

# What the quick path keeps at most, as any word might stand in any relation.
MOST_WORDS, MOST_CONTEXTS = 100_000, 1_000_000
PRIOR_SIGHTINGS = 5  # a word seen so often in the sample counts as much as its tag's habits
# Names that are no slip even where a small corpus lacks them. Others must occur in the parses.
COMMON = ("nsubj", "obj", "dobj", "amod", "advmod", "conj", "compound", "nmod", "appos", "det")
# Other schemes' names for those of Universal Dependencies: the parsed ukWaC's, and TIGER's.
FOREIGN = {
    "SBJ": "nsubj", "OBJ": "obj", "NMOD": "nmod", "ADV": "advmod", "COORD": "conj", "APPO": "appos",
    "sb": "nsubj", "oa": "obj", "cj": "conj", "app": "appos",
}  # fmt: skip
SYNONYMS = {"dobj": "obj", **FOREIGN}  # spaCy's English models have dobj
CONTEXT = ["relation", "other"]  # the columns of a table of arcs that make up a context
CHOICES = {
    "all": None,
    "subjects and objects": ("nsubj", "obj"),
    "subjects": ("nsubj",),
    "objects": ("obj",),
    "adjectives": ("amod",),
    "compounds": ("compound",),
    "coordination": ("conj",),
}
Rates = tuple[pl.Series, NDArray[np.float32]]  # relations, and the commonest words by those


@dataclass(frozen=True, repr=False)
class Dependencies(Context):
    """Dependency triples: in *eat red apples*, `apple` has `amod:red` and `dobj-of:eat`.

    Both words are in the unit that is counted, so give `unit="lemma"` for lemmas. Without full
    annotation, a row holds the counts of a sample of its word's sentences, and one count parses at
    most 60,000. A context's total is then estimated from the background sample, as
    f(w)·(n(r, w) + 5p) / (n(w) + 5): f is the corpus frequency of its word, n counts in the sample,
    and p is the add-one smoothed rate of its relation among words with the same usual tag.

    Parameters
    ----------
    relations
        The parser's names of the relations to count; by default all. A name covers its subtypes
        (`nsubj:pass`), and `obj` and `dobj` stand for each other. The universal names also cover
        those of ukWaC (`SBJ`, `OBJ`, `NMOD`, `ADV`, `COORD`, `APPO`) and TIGER (`sb`, `oa`, `cj`,
        `app`).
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
    """

    relations: Iterable[str] | None = field(default=None, metadata={"bare": False})
    _: KW_ONLY
    inverses: bool = True
    sample: str = "word"

    reads_parses = True

    def __post_init__(self) -> None:
        check_name(self.sample, ("word", "background"), "sample")
        if self.inverses not in (True, False):
            raise WslabError(f"inverses must be True or False, not {self.inverses!r}.")
        if self.relations is not None:
            names = " ".join(as_words(self.relations)).replace(",", " ").split()
            if not names:
                raise WslabError("No relation is chosen; give some like ['amod'], or None for all.")
            self.set_fields(relations=tuple(sorted(set(names))))

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"relations": CHOICES, "inverses": YES_OR_NO}

    def provenance(self, corpus: Corpus) -> dict[str, object]:
        annotation = corpus.annotation
        source = parsed_samples.description() if self.sample == "word" else "the background sample"
        sampled = "" if annotation.full else f"; triples from {source}"
        return corpus.record() | {"annotation": annotation.description + sampled}

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        view, annotation, whole = corpus.view, corpus.annotation, corpus.original or corpus
        if annotation.parses.is_given and not corpus.store.about.get("parsed", True):
            raise WslabError(
                f"The files of {corpus.name} have no dependencies; to parse their text, load them "
                "with a spaCy model, as in parser='en_core_web_sm'."
            )
        kind = replace(self, sample="word")  # the columns do not depend on the rows' sample
        columns, labels = _columns(kind, whole, annotation, cuts._replace(cutoff=0))
        arcs = _triples(self, whole, annotation, tuple(rows.tolist()))
        arcs = arcs.join(columns, CONTEXT, "left")
        matrix, row_totals = cells.of_pairs(
            arcs["row"].to_numpy(),
            arcs["column"].cast(pl.Int32).fill_null(-1).to_numpy(),
            view.selection.times_at(arcs["sentence"].to_numpy()),
            (len(rows), len(labels)),
        )
        cuts.drop_small_cells(matrix)
        if annotation.full:
            counted = _totals(kind, corpus, annotation)
            totals = columns.join(counted, CONTEXT, "left", maintain_order="left")["total"]
            totals, total = totals.fill_null(0), float(counted["total"].sum())
        else:
            frequencies = np.maximum(view.frequencies[columns["other"].to_numpy()], 1)
            totals = pl.Series(columns["rate"].to_numpy() * frequencies)
            _, rates = _rates(kind, whole.view.layer, whole.unit, annotation)
            # The words that are too rare to have rates take the others' mean.
            common = view.frequencies[: len(rates)]
            total = float(rates.sum(axis=1) @ common) * view.size / (int(common.sum()) or 1)
        return Counts(matrix, labels, Marginals(row_totals, totals.to_numpy().astype(float), total))

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        annotation = corpus.annotation
        arcs = _triples(self, corpus.original or corpus, annotation, (int(word),))
        inside = corpus.view.selection.times_at(arcs["sentence"].to_numpy()) > 0
        arcs = arcs.filter(inside, pl.col("other") >= 0)
        arcs = arcs.filter(_labels(arcs, _parsed(corpus, annotation)) == column)
        places = arcs.select("sentence", "at", "other_at").sort(pl.all()).to_numpy()
        return concordance.parsed_lines(corpus.view.store, annotation.parses.of, places, n)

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
    lemmas = annotation.layer("lemma")
    return View(corpus.store, lemmas.surface or lemmas, corpus.selection)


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
    usual_lemma = corpus.by("lemma").view.layer.aliases if corpus.unit == "word" else {}
    samples, needed = [], set[int]()
    for word in words.values():
        lemma = word.rpartition("/")[0] if corpus.unit == "lemma/tag" else word
        samples.append(parsed_samples.sentences_of(corpus, usual_lemma.get(word, lemma)).tolist())
        needed.update(samples[-1])
        parsed_samples.check_size(corpus, len(needed), "sample='background'")
    drawn = pl.DataFrame(
        [list(words), samples], {"row": pl.Int32, "sentence": pl.List(pl.Int64)}, orient="col"
    ).explode("sentence", empty_as_null=False)
    arcs = _arcs_of(np.array(sorted(needed), np.int64).tobytes(), layer, corpus.unit, annotation)
    return context.chosen(arcs).join(targets, "word").join(drawn, ["row", "sentence"], "semi")


@cached  # so that another choice of relations reads no parses
def _arcs_of(sentences: bytes, layer: Layer, unit: str, annotation: Annotation) -> pl.DataFrame:
    tokens = annotation.parses.of(np.frombuffer(sentences, np.int64))
    return triples.arcs(tokens, layer, unit, full=False)


def _background(layer: Layer, unit: str, annotation: Annotation) -> pl.DataFrame:
    return _arcs_of(usual.background(annotation.parses.store).tobytes(), layer, unit, annotation)


def smoothed_rates(arcs: pl.DataFrame, tokens: Numbers, tags: Numbers) -> Rates:
    """How many contexts of each relation a token of each word provides, on average.

    It takes a sample's triples and word ids, and a code for each word's usual tag. A word's own
    rate is drawn towards that of all words with its tag, so a rare verb still has a likely object.
    """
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
    return pl.Series(names, dtype=pl.Categorical), counts


@cached
def _rates(context: Dependencies, layer: Layer, unit: str, annotation: Annotation) -> Rates:
    arcs = context.checked(_background(layer, unit, annotation))
    return smoothed_rates(arcs, *_tokens_and_tags(layer, unit, annotation))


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
    return totals.group_by(CONTEXT).sum()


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
        relations, rates = _rates(context, view.layer, corpus.unit, annotation)
        words = words[words < len(rates)]
        totals = rates[words] * view.frequencies[words, None]
        least = np.partition(totals, -dims, axis=None)[-dims] if dims < totals.size else 0
        word, relation = np.nonzero(totals >= least)
        table = pl.DataFrame(
            {
                "relation": relations.gather(relation),
                "other": words[word].astype(np.int32),
                "total": totals[word, relation],
                "rate": rates[words[word], relation],
            }
        )
    table = table.with_columns(label=_labels(table, view))
    table = table.sort("total", "label", descending=[True, False])[:dims]
    labels = pd.Index(table["label"].to_numpy(), dtype=object)
    return table.drop("total", "label").with_row_index("column"), labels
