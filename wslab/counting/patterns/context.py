"""Contexts as the words that a lexico-syntactic pattern links to the target."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from wslab._base.arrays import Floats, Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.settings import YES_OR_NO
from wslab._base.spelling import as_words, spellings
from wslab.corpus import concordance, parsed_samples
from wslab.corpus.annotation import triples, usual
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.counting.patterns.rules import INVERSE, Rule, Source, rules_of
from wslab.counting.patterns.search import is_sampled, reference, search
from wslab.weighting import Marginals

CAPS = {"none": None, **{str(cap): cap for cap in (1, 2, 5, 10, 20, 50)}}


@dataclass(frozen=True, repr=False)
class Patterns(Context):
    """Pattern matches: *owls and other birds* gives `owl` the context `formal:bird`.

    Targets and features are lemmas, whatever the unit. docs/patterns.md has the notation.

    Parameters
    ----------
    source
        A bundled set's name, a `.toml` file, one pattern, or `{relation: pattern or patterns}`.
    relations
        Which relations to count; by default all. `"formal⁻¹"` or `"formal^-1"` is an inverse.
    inverses
        Whether to add each relation's inverse, in which target and feature change places.
    cap
        The most sentences that one pattern contributes to one target, drawn in a fixed shuffle.
    sampled
        Without full annotation, search only each word's sample of sentences. That is always so
        for a pattern with no literal word.

    Examples
    --------
    >>> Patterns("katrenko", relations="formal", cap=50)
    ws.Patterns('katrenko', relations=('formal',), cap=50)
    """

    source: Source = "katrenko"
    _: KW_ONLY
    relations: Iterable[str] | None = None
    inverses: bool = False
    cap: int | None = None
    sampled: bool = False

    has_fixed_columns = False
    reads_parses = True

    def __post_init__(self) -> None:
        rules = rules_of(self.source)
        if not isinstance(self.source, str) or self.source.endswith(".toml"):
            self.set_fields(source=tuple(map(tuple, rules)))  # a file may change; a setting may not
        if self.cap is not None:
            self.set_fields(cap=whole_number(self.cap, "The cap"))
        if self.relations is not None:
            given = as_words(self.relations) if isinstance(self.relations, Iterable) else []
            names = tuple(dict.fromkeys(name.replace("^-1", INVERSE) for name in given))
            known = dict.fromkeys(rule.relation for rule in [*rules, *map(Rule.inverted, rules)])
            if not names:
                raise WslabError(f"No relation is chosen; choose from {', '.join(known)}.")
            for name in names:
                check_name(name, known, "relation")
            self.set_fields(relations=names)

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The name, relation and pattern of each pattern that is counted."""
        rules = rules_of(self.source)
        if self.relations is not None:
            both = [*rules, *map(Rule.inverted, rules)]
            rules = tuple(rule for name in self.relations for rule in both if rule.relation == name)
        return tuple(dict.fromkeys([*rules, *map(Rule.inverted, rules * bool(self.inverses))]))

    def matches(
        self, corpus: Corpus, targets: Iterable[str] | None = None, *, lines: bool = True
    ) -> pd.DataFrame:
        """Every extraction: target, feature, relation, pattern and the sentence's number.

        With `lines`, also the target in context: left, word, right, title and genre. With no
        `targets` any word may be one, and the cap is on each pattern's sentences in all.
        `attrs["annotation"]` says what was searched.
        """
        check_corpus(corpus)
        words = None if targets is None else as_words(targets)
        if words is None:
            found = search(corpus, self.rules, None, self.cap, self.sampled)
        else:
            found = self._matched(corpus, words).sort("row", maintain_order=True)
            found = found.with_columns(target=pl.Series(words, dtype=pl.String)[found["row"]])
        names = ("target", "feature", "relation", "pattern", "sentence")
        table = pd.DataFrame({name: found[name].to_numpy() for name in names})
        if lines:
            table = concordance.Lines(table.join(_in_context(corpus, found, None)))
        searched = str(self.provenance(corpus)["annotation"])
        if words is None:
            searched = searched.replace(parsed_samples.description(), "the background sample")
        table.attrs["annotation"] = searched
        return table

    def choices(self) -> dict[str, dict[str, Any]]:
        names = list(dict.fromkeys(rule.relation for rule in rules_of(self.source)))
        relations = {"all": None, **{name: (name,) for name in names}}
        return {"relations": relations, "cap": CAPS, "inverses": YES_OR_NO}

    def provenance(self, corpus: Corpus) -> dict[str, object]:
        annotation = corpus.annotation
        few = dict.fromkeys(r.relation for r in self.rules if self.sampled or is_sampled(r))
        how = "; patterns searched in the whole corpus"
        if few and not annotation.full:
            every = len(few) == len({rule.relation for rule in self.rules})
            how = "; patterns searched" if every else f"{how}, but {', '.join(few)}"
            how += f" in {parsed_samples.description()}"
        return corpus.record() | {"annotation": annotation.description + how}

    def _matched(self, corpus: Corpus, words: list[str]) -> pl.DataFrame:
        """The matches of the words, with each word's place in the list as `row`."""
        whole = (corpus.original or corpus).by("lemma").view.layer
        wanted = []
        for row, word in enumerate(words):
            lemma, _, tag = word.rpartition("/") if "/" in word[1:] else (word, "", "")
            lemma = spellings(lemma)[-1]
            if corpus.unit == "word" or whole.find(lemma) is None:
                lemma = whole.aliases.get(lemma, lemma)
            if lemma:
                wanted.append((row, lemma, tag.upper()))
        schema = {"row": pl.Int64, "target": pl.String, "tag": pl.String}
        targets = pl.DataFrame(wanted, schema, orient="row")
        lemmas = tuple(sorted(set(targets["target"])))
        found = search(corpus, self.rules, lemmas, self.cap, self.sampled)
        found = found.join(targets, "target", maintain_order="left")
        found = found.filter((pl.col("tag") == "") | (pl.col("tag") == pl.col("target_tag")))
        return _inside(found, corpus.view)

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        relations = tuple(dict.fromkeys(rule.relation for rule in self.rules))
        lemmas = corpus.by("lemma").view
        ids, labels = _columns(lemmas.original or lemmas, relations, cuts._replace(cutoff=0))
        found = self._matched(
            corpus, np.where(rows < 0, "", corpus.view.layer.vocabulary[rows]).tolist()
        )
        row, times = found["row"].to_numpy(), found["times"].to_numpy()
        column = _column_of(found, lemmas, relations, ids)
        kept = column >= 0
        places = row[kept].astype(np.int32), column[kept].astype(np.int32)
        matrix = sparse.csr_array((times[kept], places), (len(rows), len(labels)))
        matrix.data[matrix.data < cuts.cutoff] = 0
        matrix.eliminate_zeros()
        row_totals = np.bincount(row, times, len(rows)).astype(float)
        return Counts(matrix, labels, Marginals(row_totals, *self._totals(corpus, relations, ids)))

    def _totals(
        self, corpus: Corpus, relations: tuple[str, ...], ids: Numbers
    ) -> tuple[Floats, float]:
        """Each column's total over all targets, and the sum of all columns, before any cap."""
        lemmas = corpus.by("lemma").view
        seen = _inside(reference(corpus, self.rules), lemmas)
        column, times = _column_of(seen, lemmas, relations, ids), seen["times"].to_numpy()
        totals = np.bincount(column[column >= 0], times[column >= 0], len(relations) * len(ids))
        if corpus.annotation.full:
            return totals.astype(float), float(times.sum())
        # Witten-Bell: the more kinds of feature a relation showed in the sample, the more of its
        # total is shared out among all words, by their frequency.
        parts = [seen.filter(pl.col("relation") == name) for name in relations]
        sums = np.array([part["times"].sum() for part in parts])[:, None]
        kinds = np.array([part["feature"].n_unique() + 1 for part in parts])[:, None]
        prior = np.maximum(lemmas.frequencies[ids], 1) / lemmas.size
        shares = (totals.reshape(len(relations), -1) + kinds * prior) / (sums + kinds)
        in_sample = lemmas.selection.times_at(usual.background(corpus.store)).sum()
        estimates = (sums + 1) * lemmas.selection.size() / max(1, in_sample)
        return (shares * estimates).ravel(), float(estimates.sum())

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        found = self._matched(corpus, [corpus.view.layer.vocabulary[word]])
        lemmas = corpus.by("lemma").view
        features = pl.Series(
            lemmas.layer.vocabulary[_feature_ids(found, lemmas)].tolist(), dtype=pl.String
        )
        return _in_context(corpus, found.filter(found["relation"] + ":" + features == column), n)


def _inside(found: pl.DataFrame, view: View) -> pl.DataFrame:
    times = view.selection.times_at(found["sentence"].to_numpy())
    return found.with_columns(times=times).filter(pl.col("times") > 0)


def _in_context(corpus: Corpus, found: pl.DataFrame, n: int | None) -> pd.DataFrame:
    places = found.select("sentence", "target_at", "feature_at").to_numpy()
    return concordance.parsed_lines(corpus.store, corpus.annotation.parses.of, places, n)


@cached
def _columns(lemmas: View, relations: tuple[str, ...], cuts: Cuts) -> tuple[Numbers, pd.Index]:
    """Each relation has a column for each kept lemma, so columns owe nothing to the targets."""
    ids = kept_words(lemmas, cuts.min_count, cuts.stop_words)[: cuts.dims]
    words = lemmas.layer.vocabulary[ids]
    return ids, pd.Index(np.concatenate([f"{name}:" + words for name in relations]), dtype=object)


def _feature_ids(matches: pl.DataFrame, lemmas: View) -> Numbers:
    """A rare form may have no usual lemma on the quick path, and then stands for itself."""
    ids, usual_lemma = triples.ids_of(lemmas.layer), lemmas.layer.aliases
    pairs = matches.select("feature", "feature_form").iter_rows()
    own = (ids.get(lemma, ids.get(usual_lemma.get(form, form), -1)) for lemma, form in pairs)
    return np.fromiter(own, np.int64, len(matches))


def _column_of(
    found: pl.DataFrame, lemmas: View, relations: tuple[str, ...], ids: Numbers
) -> Numbers:
    """Negative for a feature that has no column."""
    place = pd.Index(ids).get_indexer(pd.Index(_feature_ids(found, lemmas)))
    block = found["relation"].cast(pl.Enum(relations)).to_physical().to_numpy().astype(np.int64)
    return np.where(place < 0, -1, block * len(ids) + place)
