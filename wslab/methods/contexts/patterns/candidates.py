"""The sentences in which a pattern may match, found in the index without parsing any."""

import re
from collections import defaultdict
from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab.corpus.store.layer import Layer
from wslab.methods.contexts.patterns.notation import Edge, Group, Node, Repeat, Token

Mask = NDArray[np.bool_]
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


class Finder:
    """Finds words as the parser will see them, given each form's usual lemma."""

    def __init__(self, layer: Layer, lemmas: dict[str, str]) -> None:
        self.layer = layer
        self.forms: dict[str, list[str]] = defaultdict(list)
        for form, lemma in lemmas.items():
            self.forms[lemma].append(form)

    @cached
    def positions(self, attribute: str, value: str) -> Numbers:
        """Where any of the words or lemmas `a|b` may stand."""
        forms, ids = set(), set[int]()
        for word in value.lower().split("|"):
            forms.add(word)
            if attribute == "lemma":
                forms.update(self.forms.get(word, ()), _inflected(word))
            if word in CLITICS and (attribute == "lemma" or word in ("not", "can")):
                ids |= {i for i, w in enumerate(self.layer.vocabulary) if w.endswith(CLITICS[word])}
        for form in forms:
            word_id = self.layer.find(form)
            ids |= set() if word_id is None else {word_id}
            ids.update(*(self.layer.beginning_with(form + end).tolist() for end in ("'", "n't")))
        return np.sort(np.concatenate([np.zeros(0, np.int64), *map(self.layer.occurrences, ids)]))

    def near(self, tree: Group, slot: str, positions: Numbers) -> Mask:
        """Which of the positions have the pattern's literal words within reach of that slot."""
        sentences = self.layer.sentence_of(positions)
        ends = self.layer.sentence_starts[sentences], self.layer.sentence_starts[sentences + 1] - 1

        def holds(items: Items, side: int, gap: float) -> Mask:
            mask = np.ones(len(positions), bool)
            for node in items[::side]:
                if isinstance(node, Token) and (literals := _literals(node)):
                    reach = int(min(gap + 1 + SLACK * (gap > 0), 2**31))
                    low = positions if side > 0 else np.maximum(positions - reach, ends[0])
                    high = positions if side < 0 else np.minimum(positions + reach, ends[1])
                    mask &= np.any([_between(self.positions(*x), low, high) for x in literals], 0)
                elif options := _required(node):
                    mask &= np.any([holds(option, side, gap) for option in options], axis=0)
                gap += _width(node)
            return mask

        possible = np.zeros(len(positions), bool)
        for before, after in _around(tree, slot):
            possible |= holds(before, -1, 0) & holds(after, 1, 0)
        return possible

    def anywhere(self, node: Node) -> Mask:
        """For each sentence, whether it has the pattern's literal words."""
        mask = np.zeros(len(self.layer.sentence_starts) - 1, bool)
        if isinstance(node, Token) and (literals := _literals(node)):
            for literal in literals:
                mask[self.layer.sentence_of(self.positions(*literal))] = True
        elif options := _required(node):
            for option in options:
                mask |= np.all([self.anywhere(item) for item in option], axis=0)
        else:
            mask[:] = True
        return mask


def is_indexed(node: Node) -> bool:
    """Whether every match has one of the pattern's literal words."""
    if isinstance(node, Token):
        return bool(_literals(node))
    options = _required(node)
    return bool(options) and all(any(map(is_indexed, option)) for option in options)


def _required(node: Node) -> tuple[Items, ...]:
    """The sequences of which one must occur where the node does."""
    if isinstance(node, Repeat) and node.least:
        return ((node.item,),)
    return node.options if isinstance(node, Group) and node.opening == "(" else ()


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
    if isinstance(node, Repeat):
        return inf if node.most is None else node.most and node.most * _width(node.item)
    if isinstance(node, Edge) or node.opening != "(":
        return 0
    return max(sum(map(_width, option)) for option in node.options)


def _around(node: Node, slot: str) -> Iterator[tuple[Items, Items]]:
    """What comes before and after each place of a slot."""
    if isinstance(node, Token) and node.slot == slot:
        yield (), ()
    elif isinstance(node, Repeat):
        others = Repeat(node.item, 0, node.most and node.most - 1)
        for before, after in _around(node.item, slot):
            yield (others, *before), (*after, others)
    elif isinstance(node, Group) and node.opening == "(":
        for option in node.options:
            for i, item in enumerate(option):
                for before, after in _around(item, slot):
                    yield option[:i] + before, after + option[i + 1 :]


def _between(positions: Numbers, low: Numbers, high: Numbers) -> Mask:
    return np.searchsorted(positions, high, "right") > np.searchsorted(positions, low, "left")


def _inflected(lemma: str) -> set[str]:
    """Regular English forms, which may be too rare to have a usual lemma, or have another."""
    stems = {lemma, lemma + lemma[-1:], re.sub("e$", "", lemma), re.sub("y$", "i", lemma)}
    endings = ("es", "ed", "ing", "er", "est")
    return {lemma + "s", re.sub("fe?$", "ves", lemma), *(s + e for s in stems for e in endings)}
