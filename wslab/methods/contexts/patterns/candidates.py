"""The sentences in which a pattern may match, found in the index without parsing any."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from math import inf
from operator import or_
from typing import Any

import numpy as np
import polars as pl

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab.corpus.annotation.annotation import Annotation
from wslab.methods.contexts.patterns.notation import Node, Token, read

Items = tuple[Node, ...]

LITERAL = re.compile(r"[^\W_]+(\|[^\W_]+)*")
# The parser cuts these from the end of a word that the index holds whole.
CLITICS = {
    "be": ("'s", "'re", "'m"),
    "have": ("'s", "'ve", "'d"),
    "will": ("'ll", "won't"),
    "would": ("'d",),
    "not": ("n't", "cannot"),
    "can": ("can't", "cannot"),
    "to": ("gonna", "gotta"),
}
SLACK = 2  # a token such as "3.5" or "U.S." is several words of the index


def is_indexed(pattern: str) -> bool:
    """Whether every match has one of the pattern's literal words."""
    return not _may_match((read(pattern),), lambda *_: False)


def anywhere(annotation: Annotation, pattern: str) -> Any:
    """For each sentence, whether it has the pattern's literal words."""
    store = annotation.parses.store

    def has(literal: tuple[str, str], *_: float) -> Any:
        sentences = store.layer.sentence_of(_positions(annotation, *literal))
        return np.bincount(sentences, minlength=store.sentence_count) > 0

    return np.ones(store.sentence_count, bool) & _may_match((read(pattern),), has)


def around(annotation: Annotation, pattern: str, slot: str, lemma: str) -> Numbers:
    """The sentences with the pattern's literal words within reach, if the lemma fills the slot."""
    layer, at = annotation.parses.store.layer, _positions(annotation, "lemma", lemma)
    sentences = layer.sentence_of(at)
    first, last = layer.sentence_starts[sentences], layer.sentence_starts[sentences + 1] - 1

    def has(literal: tuple[str, str], side: int, gap: float) -> Any:
        reach = int(min(gap + 1 + SLACK * (gap > 0), 2**31))
        low = at if side > 0 else np.maximum(at - reach, first)
        high = at if side < 0 else np.minimum(at + reach, last)
        positions = _positions(annotation, *literal)
        return np.searchsorted(positions, high, "right") > np.searchsorted(positions, low)

    possible = np.zeros(len(at), bool)
    for before, after in _beside(read(pattern), slot):
        possible |= _may_match(before, has, -1) & _may_match(after, has, 1)
    return np.unique(sentences[possible])


def _may_match(items: Items, has: Callable[..., Any], side: int = 1, gap: float = 0) -> Any:
    """Whether the literal words that a sequence needs are there: a truth value, or a mask.

    `has(literal, side, gap)` tells of one literal, which may be `gap` tokens off to one side.
    """
    mask = True
    for node in items[::side]:
        found = []
        if isinstance(node, Token):
            found = [has(literal, side, gap) for literal in _literals(node)]
        elif node.least and not node.look:
            found = [_may_match(option, has, side, gap) for option in node.options]
        mask &= reduce(or_, found or [True])
        gap += _width(node)
    return mask


@cached
def _positions(annotation: Annotation, attribute: str, value: str) -> Numbers:
    """Where any of the words or lemmas `a|b` may stand, as the parser will see them."""
    layer, forms, ids = annotation.parses.store.layer, set(), set[int | None]()
    for word in value.lower().split("|"):
        forms.add(word)
        if attribute == "lemma":
            forms.update(_usual_forms(annotation).filter(lemma=word)["form"], _inflected(word))
        if word in CLITICS and (attribute == "lemma" or word in ("not", "can")):
            ids |= {i for i, w in enumerate(layer.vocabulary) if w.endswith(CLITICS[word])}
    for form in forms:
        ids.add(layer.find(form))
        ids.update(*(layer.beginning_with(form + end).tolist() for end in ("'", "n't")))
    occurrences = [layer.occurrences(i) for i in ids if i is not None]
    return np.sort(np.concatenate([np.zeros(0, np.int64), *occurrences]))


@cached
def _usual_forms(annotation: Annotation) -> pl.DataFrame:
    lemmas = annotation.layer("lemma").aliases
    return pl.DataFrame(
        [list(lemmas), list(lemmas.values())], {"form": str, "lemma": str}, orient="col"
    )


def _literals(token: Token) -> list[tuple[str, str]]:
    """A plain word or lemma from each of the token's options, or nothing if one has none."""
    literals = []
    for option in token.options:
        tests = [t for t in option if t.attribute in ("word", "lemma") and not t.negated]
        plain = [(t.attribute, t.value) for t in tests if LITERAL.fullmatch(t.value)]
        if not plain:
            return []
        literals.append(plain[0])
    return literals


def _width(node: Node) -> float:
    """The most tokens that a node takes up."""
    if isinstance(node, Token):
        return 1
    if node.look or node.most == 0:
        return 0
    return node.most * max(sum(map(_width, o)) for o in node.options) if node.most else inf


def _beside(node: Node, slot: str) -> Iterator[tuple[Items, Items]]:
    """What comes before and after each place of a slot."""
    if isinstance(node, Token):
        if node.slot == slot:
            yield (), ()
    elif not node.look:
        repeats = node._replace(least=0, most=node.most and node.most - 1)
        for option in node.options:
            for i, item in enumerate(option):
                for before, after in _beside(item, slot):
                    yield (repeats, *option[:i], *before), (*after, *option[i + 1 :], repeats)


def _inflected(lemma: str) -> set[str]:
    """Regular English forms, which may be too rare to have a usual lemma, or have another."""
    stems = {lemma, lemma + lemma[-1:], re.sub("e$", "", lemma), re.sub("y$", "i", lemma)}
    endings = ("es", "ed", "ing", "er", "est")
    return {lemma + "s", re.sub("fe?$", "ves", lemma), *(s + e for s in stems for e in endings)}
