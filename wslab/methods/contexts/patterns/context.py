"""Contexts as the words that a lexico-syntactic pattern links to the target."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from wslab._base.arrays import Floats, Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.settings import YES_OR_NO
from wslab._base.spelling import as_words, spellings
from wslab.corpus import concordance
from wslab.corpus.annotation import triples, usual
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.view import View
from wslab.counting.context import Context, Counts, Cuts, kept_words
from wslab.methods.contexts import cells, parsed_samples
from wslab.methods.contexts.patterns.candidates import is_indexed
from wslab.methods.contexts.patterns.rules import INVERSE, Rule, Source, rules_of
from wslab.methods.contexts.patterns.search import inside, reference, search
from wslab.weighting import Marginals

CAPS = {"none": None, **{str(cap): cap for cap in (1, 2, 5, 10, 20, 50)}}


@dataclass(frozen=True, repr=False)
class Patterns(Context):
    """Pattern matches: *owls and other birds* gives `owl` the context `formal:bird`.

    Targets and features are lemmas, whatever the unit. docs/methods.md has the notation. Only the
    sentences that have a pattern's plain words within reach of a target are parsed: at most 60,000
    without full annotation. A pattern that takes over 20 seconds on a batch of them is refused.

    Column totals are over all targets, with no cap. Without full annotation they are scaled up from
    the background sample, with Witten-Bell smoothing towards the lemmas' frequencies.

    Parameters
    ----------
    source
        A bundled set's name, a `.toml` file, one pattern, or `{relation: pattern or patterns}`.
        In a file each `[[pattern]]` has a `name`, a `relation` and a `pattern`; its `finds` and
        `misses` are examples for tests.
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
    >>> import wslab as ws
    >>> ws.Patterns("katrenko", relations="formal", cap=50)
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
            names = tuple(
                dict.fromkeys(name.replace("^-1", INVERSE) for name in as_words(self.relations))
            )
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

        With no `targets` any word may be one, and the cap is on each pattern's sentences in all.
        `lines` adds the columns of a concordance. `attrs["annotation"]` says what was searched.
        """
        check_corpus(corpus)
        words = None if targets is None else as_words(targets)
        if words is None:
            matches = search(corpus, self.rules, None, self.cap, self.sampled)
        else:
            matches = self._matched(corpus, words).sort("row", maintain_order=True)
            matches = matches.with_columns(target=pl.Series(words, dtype=pl.String)[matches["row"]])
        names = ("target", "feature", "relation", "pattern", "sentence")
        table = pd.DataFrame({name: matches[name].to_numpy() for name in names})
        if lines:
            table = concordance.Lines(table.join(_in_context(corpus, matches, None)))
        searched = str(self.provenance(corpus)["annotation"])
        if words is None:
            searched = searched.replace(parsed_samples.description(), "the background sample")
        table.attrs["annotation"] = searched
        return table

    def choices(self) -> dict[str, dict[str, Any]]:
        relations = {"all": None, **{r.relation: (r.relation,) for r in rules_of(self.source)}}
        return {"relations": relations, "cap": CAPS, "inverses": YES_OR_NO}

    def provenance(self, corpus: Corpus) -> dict[str, object]:
        annotation, scope = corpus.annotation, "in the whole corpus"
        sampled = {
            r.relation: None for r in self.rules if self.sampled or not is_indexed(r.pattern)
        }
        if sampled and not annotation.full:
            is_all = all(rule.relation in sampled for rule in self.rules)
            scope = "" if is_all else f"{scope}, but {', '.join(sampled)} "
            scope += f"in {parsed_samples.description()}"
        searched = f"{annotation.description}; patterns searched {scope}"
        return corpus.record() | {"annotation": searched}

    def _matched(self, corpus: Corpus, words: list[str]) -> pl.DataFrame:
        """The matches of the words, with each word's place in the list as `row`."""
        layer = (corpus.original or corpus).by("lemma").view.layer
        wanted = []
        for row, word in enumerate(words):
            lemma, _, tag = word.rpartition("/") if "/" in word[1:] else (word, "", "")
            lemma = spellings(lemma)[-1]
            if corpus.unit == "word" or layer.find(lemma) is None:
                lemma = layer.aliases.get(lemma, lemma)
            if lemma:
                wanted.append((row, lemma, tag.upper()))
        schema = {"row": pl.Int64, "target": pl.String, "tag": pl.String}
        targets = pl.DataFrame(wanted, schema, orient="row")
        lemmas = tuple(sorted(set(targets["target"])))
        matches = search(corpus, self.rules, lemmas, self.cap, self.sampled)
        matches = matches.join(targets, "target", maintain_order="left")
        matches = matches.filter((pl.col("tag") == "") | (pl.col("tag") == pl.col("target_tag")))
        return inside(matches, corpus)

    def count(self, corpus: Corpus, rows: Numbers, cuts: Cuts) -> Counts:
        relations = tuple(dict.fromkeys(rule.relation for rule in self.rules))
        lemmas = corpus.by("lemma").view
        ids, labels = _columns(lemmas.original or lemmas, relations, cuts._replace(cutoff=0))
        matches = self._matched(
            corpus, np.where(rows < 0, "", corpus.view.layer.vocabulary[rows]).tolist()
        )
        matrix, row_totals = cells.of_pairs(
            matches["row"].to_numpy(),
            _column_of(matches, lemmas, relations, ids),
            matches["times"].to_numpy(),
            (len(rows), len(labels)),
        )
        cuts.drop_small_cells(matrix)
        return Counts(matrix, labels, Marginals(row_totals, *self._totals(corpus, relations, ids)))

    def _totals(
        self, corpus: Corpus, relations: tuple[str, ...], ids: Numbers
    ) -> tuple[Floats, float]:
        """Each column's total over all targets, and the sum of all columns, before any cap."""
        lemmas = corpus.by("lemma").view
        matches = inside(reference(corpus, self.rules), corpus)
        matches = matches.group_by("relation", "feature", "feature_form").agg(pl.sum("times"))
        column, times = _column_of(matches, lemmas, relations, ids), matches["times"].to_numpy()
        totals = np.bincount(column[column >= 0], times[column >= 0], len(relations) * len(ids))
        if corpus.annotation.full:
            return totals.astype(float), float(times.sum())
        # Witten-Bell: the more kinds of feature a relation showed in the sample, the more of its
        # total is shared out among all words, by their frequency.
        parts = [matches.filter(pl.col("relation") == name) for name in relations]
        sums = np.array([part["times"].sum() for part in parts])[:, None]
        kinds = np.array([part["feature"].n_unique() + 1 for part in parts])[:, None]
        prior = np.maximum(lemmas.frequencies[ids], 1) / lemmas.size
        probabilities = (totals.reshape(len(relations), -1) + kinds * prior) / (sums + kinds)
        in_sample = lemmas.selection.times_at(usual.background(corpus.store)).sum()
        estimates = (sums + 1) * lemmas.selection.size() / max(1, in_sample)
        return (probabilities * estimates).ravel(), float(estimates.sum())

    def lines(
        self, corpus: Corpus, word: int, column: str, cuts: Cuts, n: int | None
    ) -> pd.DataFrame:
        matches = self._matched(corpus, [corpus.view.layer.vocabulary[word]])
        lemmas = corpus.by("lemma").view
        features = pl.Series(
            lemmas.layer.vocabulary[_feature_ids(matches, lemmas)].tolist(), dtype=pl.String
        )
        return _in_context(
            corpus, matches.filter(matches["relation"] + ":" + features == column), n
        )


def _in_context(corpus: Corpus, matches: pl.DataFrame, n: int | None) -> pd.DataFrame:
    places = matches.select("sentence", "target_at", "feature_at").to_numpy()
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
    word_ids = (ids.get(lemma, ids.get(usual_lemma.get(form, form), -1)) for lemma, form in pairs)
    return np.fromiter(word_ids, np.int64, len(matches))


def _column_of(
    matches: pl.DataFrame, lemmas: View, relations: tuple[str, ...], ids: Numbers
) -> Numbers:
    """Negative for a feature that has no column."""
    place = pd.Index(ids).get_indexer(pd.Index(_feature_ids(matches, lemmas)))
    block = matches["relation"].cast(pl.Enum(relations)).to_physical().to_numpy().astype(np.int64)
    return np.where(place < 0, -1, block * len(ids) + place)
