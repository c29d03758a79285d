"""Searching a corpus: candidates from the index, parses of those alone, and then the matcher."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice
from typing import TypeVar

import numpy as np
import polars as pl

from wslab._base.cache import in_memory
from wslab.corpus.annotation import usual
from wslab.corpus.annotation.annotation import Annotation
from wslab.corpus.corpus import Corpus
from wslab.methods.contexts import parsed_samples
from wslab.methods.contexts.patterns.candidates import anywhere, around, is_indexed
from wslab.methods.contexts.patterns.matcher import MATCHES, Typed, match
from wslab.methods.contexts.patterns.rules import Rule

MANY_TARGETS = 30  # beyond which one pass over a full annotation beats the index
TOGETHER = 25  # chunks that are matched in one go
ANY = ""  # stands for the lemma where no targets are named
REMEDY = "a cap or sampled=True"
SWAPPED = {"target": "feature", "feature": "target"}
PAIRS = pl.Schema({"key": pl.String(), "sentence": pl.Int64()})

T = TypeVar("T")
Lemmas = tuple[str, ...] | None


def search(
    corpus: Corpus, rules: Sequence[Rule], lemmas: Lemmas, cap: int | None, sampled: bool
) -> pl.DataFrame:
    """The matches whose target is one of the lemmas. A resample gets its original's."""
    corpus = (corpus.original or corpus).by("word")
    key = "matches", corpus, corpus.annotation, lemmas, cap, sampled
    return _joined(_together(key, rules, lambda new: _search(corpus, new, lemmas, cap, sampled)))


def reference(corpus: Corpus, rules: Sequence[Rule]) -> pl.DataFrame:
    """The matches that totals come from: all there are, or those of the background sample."""
    return _joined(_reference(corpus.annotation, rules))


def inside(matches: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """The matches in a sub-corpus or resample, with the `times` that it takes each."""
    times = corpus.view.selection.times_at(matches["sentence"].to_numpy())
    return matches.with_columns(times=times).filter(pl.col("times") > 0)


def _together(
    key: tuple[object, ...], wanted: Sequence[T], find: Callable[[list[T]], dict[T, pl.DataFrame]]
) -> dict[T, pl.DataFrame]:
    """Each one's matches. The new ones are found together, so that each sentence is read once."""
    found: dict[T, pl.DataFrame] = {}

    def matches(one: T) -> pl.DataFrame:
        if one not in found:
            new = (each for each in wanted if each not in found and (*key, each) not in in_memory)
            found.update(find(list(dict.fromkeys(new))))
        return found[one]

    return {one: in_memory.get((*key, one), partial(matches, one)) for one in wanted}


def _joined(matches: dict[Rule, pl.DataFrame]) -> pl.DataFrame:
    """Two patterns of one relation that find the same two tokens make one extraction."""
    tables = [
        table.with_columns(relation=pl.lit(rule.relation), pattern=pl.lit(rule.name))
        for rule, table in matches.items()
    ]
    same = ["relation", "sentence", "target", "target_at", "feature_at"]
    return pl.concat(tables).unique(same, keep="first", maintain_order=True)


def _search(
    corpus: Corpus, rules: list[Rule], lemmas: Lemmas, cap: int | None, sampled: bool
) -> dict[Rule, pl.DataFrame]:
    annotation = corpus.annotation
    if annotation.full and (lemmas is None or len(lemmas) > MANY_TARGETS):
        everywhere = _reference(annotation, rules).items()
        return {
            rule: _capped(_keyed(inside(table, corpus), lemmas).drop("times"), cap)
            for rule, table in everywhere
        }

    waiting = _candidates(corpus, rules, lemmas, cap, sampled)
    matches = {rule: _keyed(MATCHES.to_frame(), lemmas) for rule in rules}
    # Under a cap, candidates are parsed in rounds, and only until a word has enough.
    size = 2 * cap if cap else corpus.store.sentence_count
    while any(len(pairs) for pairs in waiting.values()):
        in_round = _rank() <= size
        batch = {rule: pairs.filter(in_round) for rule, pairs in waiting.items()}
        sentences = pl.concat(batch.values())["sentence"].unique().to_numpy()
        parsed_samples.check_size(corpus, len(sentences), REMEDY)
        tokens = annotation.parses.of(sentences)
        for rule, pairs in batch.items():
            candidates = tokens.join(pairs, "sentence", "semi", maintain_order="left")
            table = _turned(rule, match(rule.pattern, candidates))
            table = _keyed(table, lemmas).join(pairs, ["key", "sentence"], "semi")
            matches[rule] = pl.concat([matches[rule], table])
            enough = matches[rule].filter(_rank() == (cap or 0))
            waiting[rule] = waiting[rule].filter(~in_round).join(enough, "key", "anti")
        size *= 2
    return {rule: _capped(table, cap) for rule, table in matches.items()}


def _candidates(
    corpus: Corpus, rules: list[Rule], lemmas: Lemmas, cap: int | None, sampled: bool
) -> dict[Rule, pl.DataFrame]:
    """For each rule, the sentences to try for each lemma."""
    annotation = corpus.annotation
    parts: dict[Rule, list[pl.DataFrame]] = {rule: [PAIRS.to_frame()] for rule in rules}
    indexed = {rule: is_indexed(rule.pattern) for rule in rules}
    needed = np.zeros(corpus.store.sentence_count, bool)
    sample_of = cache(partial(parsed_samples.sentences_of, corpus))
    for lemma in [ANY] if lemmas is None else lemmas:
        for rule in rules:
            if lemma == ANY:
                sentences = np.flatnonzero(anywhere(annotation, rule.pattern))
            else:
                slot = "feature" if rule.is_inverse else "target"
                sentences = around(annotation, rule.pattern, slot, lemma)
            if not annotation.full and (sampled or not indexed[rule]):
                sample = usual.background(corpus.store) if lemma == ANY else sample_of(lemma)
                sentences = np.intersect1d(sentences, sample) if indexed[rule] else sample
            sentences = sentences[corpus.view.selection.times_at(sentences) > 0]
            if len(sentences):
                parts[rule].append(pl.DataFrame({"key": lemma, "sentence": sentences}, PAIRS))
            if cap is None or len(sentences) <= cap:
                needed[sentences] = True
        parsed_samples.check_size(corpus, int(np.count_nonzero(needed)), REMEDY)
    return {rule: pl.concat(tables) for rule, tables in parts.items()}


def _turned(rule: Rule, table: pl.DataFrame) -> pl.DataFrame:
    if rule.is_inverse:
        ends = ("", "_at", "_tag", "_form")
        table = table.rename({a + end: b + end for a, b in SWAPPED.items() for end in ends})
    return table.select(list(MATCHES))


def _keyed(table: pl.DataFrame, lemmas: Lemmas) -> pl.DataFrame:
    """The matches of the lemmas, with a `key` that says whose cap each falls under."""
    if lemmas is None:
        return table.with_columns(key=pl.lit(ANY))
    # The lemmatiser wavers over nouns like "scissors", so one spelt as the lemma counts too.
    spelt = table.filter(pl.col("target_tag") == "NOUN", pl.col("target_form") != pl.col("target"))
    table = pl.concat([table, spelt.with_columns(target=pl.col("target_form"))])
    return table.filter(pl.col("target").is_in(list(lemmas))).with_columns(key=pl.col("target"))


def _rank() -> pl.Expr:
    """A sentence's place in a fixed shuffle, among those of its `key`."""
    lot = (pl.col("sentence").cast(pl.UInt64) * 2_654_435_761) % 4_294_967_291
    return (lot * lot % 4_294_967_291 * 2**32 + lot).rank("dense").over("key")


def _capped(table: pl.DataFrame, cap: int | None) -> pl.DataFrame:
    table = table.filter(_rank() <= cap) if cap else table
    return table.sort("sentence", "target_at", "feature_at").drop("key")


def _reference(annotation: Annotation, rules: Sequence[Rule]) -> dict[Rule, pl.DataFrame]:
    """They are kept by pattern, so that a relation and its inverse share one search."""
    patterns = [rule.pattern for rule in rules]
    matches = _together(("reference", annotation), patterns, partial(_everywhere, annotation))
    return {rule: _turned(rule, matches[rule.pattern]) for rule in rules}


def _everywhere(annotation: Annotation, patterns: list[str]) -> dict[str, pl.DataFrame]:
    if not annotation.full:
        tokens = Typed.of(annotation.parses.of(usual.background(annotation.parses.store)))
        return {pattern: match(pattern, tokens) for pattern in patterns}
    possible = {pattern: anywhere(annotation, pattern) for pattern in patterns}
    found: dict[str, list[pl.DataFrame]] = {pattern: [] for pattern in patterns}
    chunks = (tokens for _, tokens in annotation.parses.each_chunk())
    while batch := list(islice(chunks, TOGETHER)):
        tokens = Typed.of(pl.concat(batch))
        for pattern, mask in possible.items():
            found[pattern].append(match(pattern, tokens.only(mask)))
    return {pattern: pl.concat(tables) for pattern, tables in found.items()}
